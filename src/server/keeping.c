#include "server/keeping.h"

#include "base/base.h"
#include "mux/checkpoint.h"
#include "mux/upkeep.h"
#include "wire/channel.h"
#include "wire/protocol.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

/* After this many failed starts in a row, a server leaves out one more thing that may be the cause. */
enum {
    FAILURES_SKIP_CONFIG = 3,
    FAILURES_SKIP_SCREENS = 5,
    FAILURES_SKIP_LAYOUT = 7,
    FAILURES_SKIP_HISTORY = 9
};

enum {
    NEW_KEEPER_MS = 10, /* lets a signal that was sent to both daemons arrive */
    REDRAW_MS = 100,
    PATIENCE_MS = 2000,
};

struct Keeping {
    Server *server;
    Channel *channel;
    uv_timer_t replace, redraw;
    int pid, lock;
    bool ready;
    uint64_t failures;
    Store *layout;
    List handed; /* of KeptPane, until they are loaded */
};

static void replace_keeper(uv_timer_t *timer);

static KeptPane *handed_pane(Keeping *keeping, uint64_t id)
{
    EACH (KeptPane, kept, keeping->handed)
        if (kept->id == id)
            return kept;
    KeptPane *kept = xcalloc(1, sizeof *kept);
    *kept = (KeptPane){.id = id, .store_fd = -1, .pty_fd = -1, .status = -1};
    list_add(&keeping->handed, kept);
    return kept;
}

static void on_message(void *user, Message message)
{
    Keeping *keeping = user;
    Reader in = reader_of(message.body);
    uint64_t key = reader_uint(&in);
    if (message.type == KEEP_READY) {
        keeping->pid = (int)key;
        keeping->failures = reader_uint(&in);
        keeping->ready = true;
    } else if (message.type == KEEP_PROGRAM) {
        int pid = reader_int(&in, INT32_MAX), status = reader_int(&in, INT32_MAX) - 1;
        Pane *pane = mux_find(keeping->server->mux, KIND_PANE, key / 2);
        if (!keeping->ready) {
            handed_pane(keeping, key / 2)->pid = pid;
            handed_pane(keeping, key / 2)->status = status;
        } else if (pane && pane->pid == pid) {
            pane_report_exit(pane, status);
        }
    } else if (message.fd < 0) {
        return;
    } else if (key == KEY_LOCK) {
        keeping->lock = message.fd;
    } else if (key == KEY_LAYOUT) {
        keeping->layout = store_adopt(message.fd);
    } else {
        KeptPane *kept = handed_pane(keeping, key / 2);
        *(key == KEY_PTY(kept->id) ? &kept->pty_fd : &kept->store_fd) = message.fd;
    }
}

static void on_keeper_end(void *user)
{
    Keeping *keeping = user;
    channel_close(keeping->channel);
    keeping->channel = NULL;
    uv_timer_start(&keeping->replace, replace_keeper, NEW_KEEPER_MS, 1000);
}

static void connect_keeper(Keeping *keeping, int socket)
{
    keeping->channel = channel_open(keeping->server->mux->loop, socket,
                                    &(ChannelEvents){on_message, on_keeper_end, NULL, keeping});
}

static void keep_own_files(Keeping *keeping)
{
    keeping_file(keeping, KEY_LOCK, keeping->lock);
    keeping_file(keeping, KEY_LAYOUT, keeping->layout ? store_fd(keeping->layout) : -1);
}

static void replace_keeper(uv_timer_t *timer)
{
    Keeping *keeping = timer->data;
    if (keeping->pid > 0)
        waitpid(keeping->pid, NULL, WNOHANG);
    int socket;
    keeping->pid = daemon_start(DAEMON_KEEPER, &keeping->server->setup, &socket);
    if (keeping->pid < 0)
        return;
    uv_timer_stop(timer);
    connect_keeper(keeping, socket);
    keep_own_files(keeping);
    EACH (Pane, pane, keeping->server->mux->objects[KIND_PANE])
        if (!pane->closed)
            pane_keep_files(pane);
    keeping_started(keeping);
}

static void finish_redraw(uv_timer_t *timer)
{
    EACH (Pane, pane, ((Mux *)timer->data)->objects[KIND_PANE])
        pane_resize_pty(pane);
}

static void restore(Keeping *keeping, ApiSetup *report)
{
    Mux *mux = keeping->server->mux;
    while (!keeping->ready && keeping->channel)
        channel_receive(keeping->channel, -1);
    uint64_t failures = keeping->failures;
    Trust trust = failures >= FAILURES_SKIP_HISTORY   ? TRUST_NOTHING
                  : failures >= FAILURES_SKIP_SCREENS ? TRUST_HISTORY
                                                      : TRUST_ALL;
    EACH (KeptPane, kept, keeping->handed) {
        if (kept->store_fd >= 0)
            checkpoint_load_pane(mux, *kept, trust);
        free(kept);
    }
    list_free(&keeping->handed);
    Buf saved = {0};
    if (!keeping->layout || failures >= FAILURES_SKIP_LAYOUT || store_read(keeping->layout, &saved) < 0)
        saved.len = 0;
    report->layout_lost = !checkpoint_load_layout(mux, buf_bytes(&saved)) && mux->objects[KIND_PANE].count;
    report->restored = true;
    report->skip_config = failures >= FAILURES_SKIP_CONFIG;
    buf_free(&saved);
    uv_timer_init(mux->loop, &keeping->redraw);
    keeping->redraw.data = mux;
    uv_update_time(mux->loop);
    uv_timer_start(&keeping->redraw, finish_redraw, REDRAW_MS, 0);
}

Keeping *keeping_start(Server *server, int lock, ApiSetup *report)
{
    Keeping *keeping = server->keeping = xcalloc(1, sizeof *keeping);
    *keeping = (Keeping){.server = server, .lock = lock};
    uv_timer_init(server->mux->loop, &keeping->replace);
    keeping->replace.data = keeping;
    connect_keeper(keeping, DAEMON_PEER_FD);
    if (lock < 0) {
        restore(keeping, report);
    } else {
        keeping->pid = getppid();
        fcntl(lock, F_SETFD, FD_CLOEXEC);
    }
    if (!keeping->layout)
        store_create(&keeping->layout);
    upkeep_use_store(server->mux, keeping->layout);
    keep_own_files(keeping);
    return keeping;
}

void keeping_started(Keeping *keeping)
{
    if (keeping_pid(keeping))
        CHANNEL_SEND(keeping->channel, KEEP_STARTED, -1, (uint64_t)getpid());
}

int keeping_pid(const Keeping *keeping)
{
    return keeping && keeping->channel ? keeping->pid : 0;
}

void keeping_file(Keeping *keeping, uint64_t key, int fd)
{
    if (!keeping_pid(keeping))
        return;
    bool keeping_up = !channel_backlog(keeping->channel);
    CHANNEL_SEND(keeping->channel, fd < 0 ? KEEP_DROP : KEEP_FILE, fd, key);
    if (keeping_up) /* what waits in our memory would die with us; but a stopped keeper must not stop us */
        channel_flush(keeping->channel, PATIENCE_MS);
}

void keeping_program(Keeping *keeping, uint64_t key, int pid, int status)
{
    if (keeping_pid(keeping))
        CHANNEL_SEND(keeping->channel, KEEP_PROGRAM, -1, key, (uint64_t)pid, (uint64_t)status + 1);
}

int keeping_lock(const Keeping *keeping)
{
    return keeping ? keeping->lock : -1;
}

void keeping_set_lock(Keeping *keeping, int lock)
{
    if (!keeping)
        return;
    close(keeping->lock);
    keeping->lock = lock;
    keeping_file(keeping, KEY_LOCK, lock);
}

static void say_last(Keeping *keeping, int type, Bytes body)
{
    if (keeping_pid(keeping)) {
        channel_send(keeping->channel, type, body, -1);
        channel_flush(keeping->channel, PATIENCE_MS);
    }
}

void keeping_hand_over(Keeping *keeping, Bytes binary)
{
    say_last(keeping, KEEP_BINARY, binary);
}

void keeping_end(Keeping *keeping)
{
    say_last(keeping, KEEP_QUIT, (Bytes){"", 0});
    while (keeping_pid(keeping) && channel_receive(keeping->channel, PATIENCE_MS)) {
    }
    flock(keeping_lock(keeping), LOCK_UN);
}
