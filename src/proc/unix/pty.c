#include "proc/pty.h"
#include "base/base.h"
#include "proc/handle.h"
#include "proc/process.h"
#include "proc/queue.h"
#include "proc/tree.h"
#include "proc/turn.h"
#include "proc/unix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum {
    WRITE_MAX = 16 << 10,
    KERNEL_HOLDS = 68 << 10, /* more than can be on its way through a pty */
    DRAIN_MS = 300,
    STATUS_WAIT_MS = 1000,
};

struct Pty {
    uv_poll_t poll;
    uv_timer_t timer; /* the drain, or the wait for an adopted program's status */
    PtyEvents events;
    int fd, pid, status;
    int slave; /* held only while a living program has closed its own, or the master would never rest */
    Child *child;
    TreeEnding *killing;
    Queue input;
    int watched; /* what `poll` waits for */
    int closing; /* handles */
    Flow flow;
    size_t owed; /* after the exit: how much more may be the program's own */
    bool paused, eof;
    bool missing; /* adopted, and seen to be gone */
    bool exited, exit_untold, overdue, ended, closed;
};

static void on_ready(uv_poll_t *poll, int status, int events);
static void on_timer(uv_timer_t *timer);

static void watch(Pty *pty)
{
    int wanted =
        (pty->paused || pty->eof || pty->ended ? 0 : UV_READABLE) | (pty->input.buf.len ? UV_WRITABLE : 0);
    if (wanted != pty->watched && !pty->closed && pty->poll.loop)
        uv_poll_start(&pty->poll, pty->watched = wanted, on_ready);
}

static void end_if_drained(Pty *pty)
{
    if (pty->closed || pty->ended || !pty->exited || pty->exit_untold || pty->killing ||
        !(pty->eof || (pty->overdue && !pty->owed)))
        return;
    pty->ended = true;
    uv_timer_stop(&pty->timer);
    watch(pty);
    pty->events.on_end(pty->events.user, pty->status);
}

static int open_slave(int master)
{
    const char *name = ptsname(master);
    return name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
}

static void release_slave(Pty *pty)
{
    if (pty->slave >= 0)
        close(pty->slave);
    pty->slave = -1;
}

/* An adopted program's exit sends us no signal. */
static void look_for_program(Pty *pty)
{
    Process process;
    if (pty->child || pty->exited || pty->missing)
        return;
    int error = process_get(pty->pid, &process);
    pty->missing = error ? process_signal(pty->pid, 0) == -ESRCH : process.state == PROCESS_DEAD;
    if (pty->missing || pty->slave >= 0 || pty->eof)
        uv_timer_start(&pty->timer, on_timer, STATUS_WAIT_MS, 0);
}

/* Nobody has the terminal open. A program that runs on may open it again. */
static void on_hangup(Pty *pty)
{
    if (pty->exited || pty->slave >= 0 || (pty->slave = open_slave(pty->fd)) < 0) {
        pty->eof = true;
        queue_clear(&pty->input);
    }
    look_for_program(pty);
    watch(pty);
}

static size_t read_once(Flow *flow, char *buffer, bool *stop)
{
    Pty *pty = OWNER(flow, Pty, flow);
    ssize_t got = read(pty->fd, buffer, TURN_BUFFER_SIZE);
    if (got > 0) {
        pty->owed -= MIN(pty->owed, (size_t)got);
        pty->events.on_data(pty->events.user, buffer, (size_t)got);
        *stop = pty->paused || pty->closed;
        return (size_t)got;
    }
    if (got < 0 && errno == EAGAIN)
        pty->owed = 0;
    else if (got == 0 || errno != EINTR)
        on_hangup(pty);
    return 0;
}

static void read_output(Pty *pty)
{
    size_t got = turn_serve(pty->timer.loop, &pty->flow, read_once);
    if (got && pty->events.on_batch && !pty->closed)
        pty->events.on_batch(pty->events.user);
    /* Only a read that finds nothing shows that the program's own output has all come. */
    if (pty->overdue && pty->owed && !pty->eof && !pty->closed && !pty->paused)
        uv_timer_start(&pty->timer, on_timer, 1, 0);
}

/* Returns how much is dealt with. Input that nobody can ever read counts. */
static size_t write_some(Pty *pty, const char *bytes, size_t len)
{
    ssize_t put = write(pty->fd, bytes, MIN(len, WRITE_MAX));
    return put >= 0 ? (size_t)put : errno == EAGAIN || errno == EINTR ? 0 : len;
}

static void write_input(Pty *pty)
{
    Bytes queued = queue_bytes(&pty->input);
    size_t put = write_some(pty, queued.data, queued.len);
    /* Woken with no room: a hang-up does that, again and again. */
    if (!put && pty->slave < 0 && (pty->slave = open_slave(pty->fd)) < 0)
        put = queued.len;
    if (!put) {
        look_for_program(pty);
        return;
    }
    queue_take(&pty->input, put);
    watch(pty);
    if (pty->events.on_written)
        pty->events.on_written(pty->events.user);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    Pty *pty = OWNER(poll, Pty, poll);
    if (status < 0) { /* libuv has stopped the watch; a read or write will say why */
        events = pty->watched;
        pty->watched = 0;
        watch(pty);
    }
    if (events & UV_READABLE && !pty->paused)
        read_output(pty);
    if (events & UV_WRITABLE && pty->input.buf.len && !pty->closed)
        write_input(pty);
    end_if_drained(pty);
}

static void note_exit(Pty *pty, int status)
{
    pty->exited = pty->exit_untold = true;
    pty->status = status;
    pty->owed = KERNEL_HOLDS;
    pty->eof = !pty->poll.loop;
    release_slave(pty);
    queue_clear(&pty->input);
    watch(pty);
}

static void tell_exit(Pty *pty)
{
    pty->exit_untold = false;
    uv_timer_start(&pty->timer, on_timer, DRAIN_MS, 0);
    if (pty->events.on_exit)
        pty->events.on_exit(pty->events.user, pty->status);
    end_if_drained(pty);
}

static void on_child_exit(void *user, int status)
{
    Pty *pty = user;
    pty->child = NULL;
    note_exit(pty, status);
    tell_exit(pty);
}

static void on_timer(uv_timer_t *timer)
{
    Pty *pty = OWNER(timer, Pty, timer);
    if (pty->exit_untold) {
        tell_exit(pty);
    } else if (pty->exited) {
        pty->overdue = true;
        if (!pty->paused && !pty->eof && pty->owed)
            read_output(pty);
        end_if_drained(pty);
    } else if (pty->missing) {
        on_child_exit(pty, PTY_STATUS_UNKNOWN);
    } else {
        look_for_program(pty);
    }
}

static void start(Pty *pty, uv_loop_t *loop, int fd, int pid, const PtyEvents *events)
{
    pty->events = *events;
    pty->fd = fd;
    pty->pid = pid;
    pty->slave = -1;
    uv_timer_init(loop, &pty->timer);
    if (uv_poll_init(loop, &pty->poll, fd) == 0) /* which also makes it non-blocking */
        watch(pty);
    else
        pty->eof = true;
}

/* Returns the slave, or a negative errno. */
static int open_terminal(const PtyOptions *options, int *master)
{
    struct termios modes;
    struct winsize size = {.ws_col = (unsigned short)options->cols, .ws_row = (unsigned short)options->rows};
    if ((*master = posix_openpt(O_RDWR | O_NOCTTY)) < 0)
        return -errno;
    int slave = grantpt(*master) || unlockpt(*master) ? -1 : open_slave(*master);
    if (slave < 0) {
        int error = -errno;
        close(*master);
        return error;
    }
    fcntl(*master, F_SETFD, FD_CLOEXEC);
    ioctl(slave, TIOCSWINSZ, &size);
    if (tcgetattr(slave, &modes) == 0) {
        modes.c_iflag |= IUTF8;
        tcsetattr(slave, TCSANOW, &modes);
    }
    return slave;
}

int pty_spawn(uv_loop_t *loop, const PtyOptions *options, const PtyEvents *events, Pty **pty, PtyStep *step)
{
    int master, slave = open_terminal(options, &master);
    *step = PTY_STEP_OPEN;
    if (slave < 0)
        return slave;
    Pty *new = xcalloc(1, sizeof *new);
    SpawnOptions spawn = {options->argv, options->env, options->cwd, {slave, slave, slave}, true};
    int pid = child_spawn(loop, &spawn, on_child_exit, new, &new->child, step);
    close(slave);
    if (pid < 0) {
        close(master);
        free(new);
        return pid;
    }
    start(*pty = new, loop, master, pid, events);
    return 0;
}

Pty *pty_adopt(uv_loop_t *loop, int fd, int pid, const PtyEvents *events)
{
    Pty *pty = xcalloc(1, sizeof *pty);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    start(pty, loop, fd, pid, events);
    look_for_program(pty);
    return pty;
}

void pty_report_exit(Pty *pty, int status)
{
    if (pty->exited || pty->child)
        return;
    note_exit(pty, status);
    uv_timer_start(&pty->timer, on_timer, 0, 0);
}

static void on_timer_closed(uv_handle_t *timer)
{
    Pty *pty = OWNER(timer, Pty, timer);
    if (--pty->closing == 0)
        free(pty);
}

static void on_poll_closed(uv_handle_t *poll)
{
    on_timer_closed((uv_handle_t *)&OWNER(poll, Pty, poll)->timer);
}

void pty_close(Pty *pty)
{
    pty->closed = true;
    if (pty->child)
        child_forget(pty->child);
    if (pty->killing)
        tree_end_forget(pty->killing);
    pty->closing = pty->poll.loop ? 2 : 1;
    uv_close((uv_handle_t *)&pty->timer, on_timer_closed);
    if (pty->poll.loop)
        uv_close((uv_handle_t *)&pty->poll, on_poll_closed);
    release_slave(pty);
    close(pty->fd);
    queue_clear(&pty->input);
}

int pty_write(Pty *pty, const char *bytes, size_t len)
{
    size_t queued = queue_bytes(&pty->input).len;
    if (len > PTY_QUEUE_MAX - queued)
        return -ENOBUFS;
    if (pty->exited || pty->eof || !len)
        return 0;
    size_t put = queued ? 0 : write_some(pty, bytes, len);
    buf_append(&pty->input.buf, bytes + put, len - put);
    watch(pty);
    /* A job that it left behind may hold the terminal open, and then no hang-up tells. */
    if (!pty->child && process_signal(pty->pid, 0) == -ESRCH)
        look_for_program(pty);
    return 0;
}

Bytes pty_queued(const Pty *pty)
{
    return queue_bytes(&pty->input);
}

void pty_resize(Pty *pty, int cols, int rows, int width_px, int height_px)
{
    struct winsize size = {(unsigned short)rows, (unsigned short)cols, (unsigned short)MIN(width_px, 65535),
                           (unsigned short)MIN(height_px, 65535)};
    ioctl(pty->fd, TIOCSWINSZ, &size);
}

void pty_pause(Pty *pty, bool paused)
{
    pty->paused = paused;
    watch(pty);
    if (!paused && pty->overdue && !pty->ended)
        uv_timer_start(&pty->timer, on_timer, 0, 0);
}

int pty_fd(const Pty *pty)
{
    return pty->fd;
}

int pty_pid(const Pty *pty)
{
    return pty->pid;
}

int pty_foreground(const Pty *pty)
{
    int group = tcgetpgrp(pty->fd);
    return group > 0 ? group : -1;
}

bool pty_is_raw(const Pty *pty)
{
    struct termios modes;
    return tcgetattr(pty->fd, &modes) == 0 && !(modes.c_lflag & ICANON);
}

bool pty_echoes(const Pty *pty)
{
    struct termios modes;
    return tcgetattr(pty->fd, &modes) == 0 && modes.c_lflag & ECHO;
}

static void on_killed(void *user)
{
    Pty *pty = user;
    pty->killing = NULL;
    end_if_drained(pty);
}

void pty_kill(Pty *pty)
{
    TreeQuery query = {.pid = pty->pid, .groups = {pty->pid, pty_foreground(pty)}};
    if (pty->exited) /* and the terminal has no foreground group any more */
        query = (TreeQuery){.groups = {tree_left_by(pty->pid)}};
    if (!pty->killing && !pty->ended)
        pty->killing = tree_end(pty->timer.loop, &query, 0, on_killed, pty);
}

const char *pty_shell(void)
{
    return "/bin/sh";
}
