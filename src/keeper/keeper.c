#include "keeper/keeper.h"

#include "base/base.h"
#include "base/list.h"
#include "proc/system.h"
#include "wire/channel.h"
#include "wire/protocol.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SETTLED_MS = 10000, /* a server that crashes sooner than this has failed to start */
    QUICK_TRIES = 14,   /* after these, one try a second */
};

typedef struct {
    uint64_t key, pid, status; /* as in KEEP_PROGRAM */
    int fd;
} Held;

typedef struct {
    DaemonSetup setup;
    char binary[PATH_MAX];
    uv_loop_t *loop;
    uv_signal_t children;
    uv_timer_t retry;
    Channel *server;
    List held;
    int server_pid, server_status;
    uint64_t server_since, failures;
    bool server_started, server_left;
} Keeper;

static void start_server(uv_timer_t *timer);

static Held *find(Keeper *keeper, uint64_t key)
{
    EACH (Held, held, keeper->held)
        if (held->key == key)
            return held;
    return NULL;
}

static void drop(Keeper *keeper, Held *held)
{
    if (held) {
        list_remove(&keeper->held, held);
        close(held->fd);
        free(held);
    }
}

static void on_message(void *user, Message message)
{
    Keeper *keeper = user;
    Reader in = reader_of(message.body);
    uint64_t key = reader_uint(&in);
    Held *held = find(keeper, key);
    if (message.type == KEEP_FILE && message.fd >= 0) {
        drop(keeper, held);
        held = xcalloc(1, sizeof *held);
        *held = (Held){.key = key, .fd = message.fd};
        list_add(&keeper->held, held);
    } else if (message.type == KEEP_DROP) {
        drop(keeper, held);
    } else if (message.type == KEEP_PROGRAM && held) {
        held->pid = reader_uint(&in);
        held->status = reader_uint(&in);
    } else if (message.type == KEEP_STARTED) {
        keeper->server_started = true;
        keeper->server_pid = (int)key;
    } else if (message.type == KEEP_BINARY) {
        snprintf(keeper->binary, sizeof keeper->binary, "%.*s", (int)message.body.len, message.body.data);
        keeper->server_left = true;
    } else if (message.type == KEEP_QUIT) {
        _exit(0);
    }
}

static void on_server_end(void *user)
{
    Keeper *keeper = user;
    channel_close(keeper->server);
    keeper->server = NULL;
    if (keeper->server_pid > 0)
        waitpid(keeper->server_pid, &keeper->server_status, 0);
    keeper->server_pid = 0;
    /* Once it has started, a SIGKILL comes from outside and says nothing about its checkpoint. */
    bool killed = WIFSIGNALED(keeper->server_status) && WTERMSIG(keeper->server_status) == SIGKILL;
    bool soon = uv_now(keeper->loop) - keeper->server_since < SETTLED_MS;
    bool failed = !keeper->server_left && (!keeper->server_started || (soon && !killed));
    keeper->failures = failed ? keeper->failures + 1 : 0;
    bool programs = false;
    EACH (Held, held, keeper->held)
        programs |= held->pid && !held->status;
    if (keeper->failures > QUICK_TRIES && !programs)
        _exit(1);
    uv_timer_start(&keeper->retry, start_server, keeper->failures > QUICK_TRIES ? 1000 : 0, 0);
}

static void greet(Keeper *keeper, int socket)
{
    keeper->server =
        channel_open(keeper->loop, socket, &(ChannelEvents){on_message, on_server_end, NULL, keeper});
    keeper->server_since = uv_now(keeper->loop);
    keeper->server_started = keeper->server_left = false;
    keeper->server_status = 0;
    EACH (Held, held, keeper->held) {
        CHANNEL_SEND(keeper->server, KEEP_FILE, held->fd, held->key);
        if (held->pid)
            CHANNEL_SEND(keeper->server, KEEP_PROGRAM, -1, held->key, held->pid, held->status);
        channel_flush(keeper->server, -1); /* a backlog would need a second descriptor for each */
    }
    CHANNEL_SEND(keeper->server, KEEP_READY, -1, (uint64_t)getpid(), keeper->failures);
}

static void start_server(uv_timer_t *timer)
{
    Keeper *keeper = timer->data;
    int socket;
    keeper->server_pid = daemon_start(DAEMON_SERVER, &keeper->setup, &socket);
    if (keeper->server_pid > 0)
        greet(keeper, socket);
    else
        uv_timer_start(timer, start_server, 1000, 0);
}

static void on_children(uv_signal_t *handle, int signal)
{
    (void)signal;
    Keeper *keeper = handle->data;
    for (int pid, status; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == keeper->server_pid) {
            keeper->server_status = status;
            keeper->server_pid = 0;
        }
        /* The server's last words may be that this program exists. */
        while (keeper->server && channel_receive(keeper->server, 0)) {
        }
        EACH (Held, held, keeper->held) {
            if (held->pid != (uint64_t)pid || held->status)
                continue;
            held->status = 1U + (WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
            if (keeper->server)
                CHANNEL_SEND(keeper->server, KEEP_PROGRAM, -1, held->key, held->pid, held->status);
        }
    }
}

int keeper_main(DaemonSetup setup)
{
    static Keeper keeper;
    system_close_from(DAEMON_PEER_FD + 1);
    system_adopt_orphans();
    system_raise_file_limit();
    signal(SIGHUP, SIG_IGN);
    snprintf(keeper.binary, sizeof keeper.binary, "%s", setup.binary);
    keeper.setup = setup;
    keeper.setup.binary = keeper.binary;
    keeper.loop = uv_default_loop();
    uv_timer_init(keeper.loop, &keeper.retry);
    uv_signal_init(keeper.loop, &keeper.children);
    keeper.retry.data = keeper.children.data = &keeper;
    uv_signal_start(&keeper.children, on_children, SIGCHLD);
    greet(&keeper, DAEMON_PEER_FD);
    return uv_run(keeper.loop, UV_RUN_DEFAULT);
}
