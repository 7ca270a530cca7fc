#include "server/keeping.h"

#include "base/base.h"
#include "mux/checkpoint.h"
#include "mux/upkeep.h"
#include "wire/channel.h"
#include "wire/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a server leaves out after this many failed starts in a row, in case it is the cause. */
static const struct Caution {
    uint64_t failures;
    Trust panes;
    bool skip_config, skip_layout;
} CAUTIONS[] = {
    {0, TRUST_ALL, false, false}, {3, TRUST_ALL, true, false},    {5, TRUST_HISTORY, true, false},
    {7, TRUST_ALL, true, true},   {9, TRUST_HISTORY, true, true}, {11, TRUST_NOTHING, true, true},
};

static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
static struct sigaction actions_before[COUNT(FAULTS)];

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
    for (int i = keeping->handed.count; i-- > 0;) /* it is mostly the latest */
        if (((KeptPane *)keeping->handed.items[i])->id == id)
            return keeping->handed.items[i];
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
    const struct Caution *caution = &CAUTIONS[COUNT(CAUTIONS) - 1];
    while (caution->failures > keeping->failures)
        caution--;
    EACH (KeptPane, kept, keeping->handed) {
        if (kept->store_fd >= 0)
            report->screens_lost |= !checkpoint_load_pane(mux, *kept, caution->panes);
        free(kept);
    }
    list_free(&keeping->handed);
    Buf saved = {0};
    if (keeping->layout && !caution->skip_layout)
        store_read(keeping->layout, &saved);
    report->layout_lost = !checkpoint_load_layout(mux, buf_bytes(&saved)) && mux->objects[KIND_PANE].count;
    report->restored = mux->objects[KIND_PANE].count || !keeping->failures; /* else the first start failed */
    report->skip_config = caution->skip_config;
    buf_free(&saved);
    uv_timer_init(mux->loop, &keeping->redraw);
    keeping->redraw.data = mux;
    uv_update_time(mux->loop);
    uv_timer_start(&keeping->redraw, finish_redraw, REDRAW_MS, 0);
}

/* A fault that another process has sent says nothing about our config or checkpoint. Dying of SIGKILL tells
 * the keeper so. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code == SI_USER && info->si_pid != getpid())
        raise(SIGKILL);
    for (size_t i = 0; i < COUNT(FAULTS); i++)
        sigaction(FAULTS[i], &actions_before[i], NULL);
    if (info->si_code <= 0 || info->si_code == SI_USER ||
        number == SIGABRT) /* a real one comes again by itself */
        raise(number);
}

Keeping *keeping_start(Server *server, int lock, ApiSetup *report)
{
    Keeping *keeping = server->keeping = xcalloc(1, sizeof *keeping);
    *keeping = (Keeping){.server = server, .lock = lock};
    uv_timer_init(server->mux->loop, &keeping->replace);
    keeping->replace.data = keeping;
    for (size_t i = 0; i < COUNT(FAULTS); i++)
        sigaction(FAULTS[i],
                  &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  &actions_before[i]);
    connect_keeper(keeping, DAEMON_PEER_FD);
    if (lock < 0) {
        restore(keeping, report);
    } else {
        keeping->pid = getppid();
        fcntl(lock, F_SETFD, FD_CLOEXEC);
    }
    if (!keeping->layout)
        store_create("lunette-layout", &keeping->layout);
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

bool keeping_catch_up(Keeping *keeping)
{
    if (keeping_pid(keeping) <= 0)
        return false;
    kill(keeping->pid, SIGCONT);
    channel_flush(keeping->channel, PATIENCE_MS);
    return !channel_backlog(keeping->channel);
}

void keeping_hand_over(Keeping *keeping, Bytes binary)
{
    say_last(keeping, KEEP_BINARY, binary);
}

void keeping_end(Keeping *keeping)
{
    keeping_catch_up(keeping);
    say_last(keeping, KEEP_QUIT, (Bytes){"", 0});
    while (keeping_pid(keeping) && channel_receive(keeping->channel, PATIENCE_MS)) {
    }
    flock(keeping_lock(keeping), LOCK_UN);
}
