/* The part of pty.h that PtySession uses, on ConPTY. A pseudo-console gives its end of file only when it is
 * closed, and closing waits for its output to be read, so a worker thread closes it. */
#include "proc/pty.h"
#include "base/base.h"
#include "proc/handle.h"
#include "proc/tree.h"
#include "proc/windows/link.h"

#include <stdlib.h>

/* For the console to draw the last of what the program wrote. */
enum { LAST_FRAME_MS = 50 };

struct Pty {
    Link link;
    uv_timer_t timer;
    PtyEvents events;
    HPCON console;
    TreeEnding *killing;
    int status;
    bool exited, eof, ended;
};

typedef struct {
    uv_work_t work;
    HPCON console;
} Closing;

static void close_on_worker(uv_work_t *work)
{
    ClosePseudoConsole(OWNER(work, Closing, work)->console);
}

static void on_console_closed(uv_work_t *work, int status)
{
    (void)status;
    free(OWNER(work, Closing, work));
}

static void close_console(Pty *pty)
{
    if (!pty->console)
        return;
    Closing *closing = xcalloc(1, sizeof *closing);
    closing->console = pty->console;
    pty->console = NULL;
    uv_queue_work(pty->timer.loop, &closing->work, close_on_worker, on_console_closed);
}

static void end_if_drained(Pty *pty)
{
    if (!pty->exited || !pty->eof || pty->killing || pty->ended || pty->link.closed)
        return;
    pty->ended = true;
    pty->events.on_end(pty->events.user, pty->status);
}

static void on_data(Link *link, Bytes bytes)
{
    Pty *pty = OWNER(link, Pty, link);
    pty->eof = !bytes.len;
    if (bytes.len)
        pty->events.on_data(pty->events.user, bytes.data, bytes.len);
    end_if_drained(pty);
}

static void on_last_frame(uv_timer_t *timer)
{
    close_console(OWNER(timer, Pty, timer));
}

static void on_child_exit(void *link, int status)
{
    Pty *pty = OWNER(link, Pty, link);
    pty->exited = true;
    pty->status = status == PTY_STATUS_UNKNOWN ? 255 : status;
    uv_timer_start(&pty->timer, on_last_frame, LAST_FRAME_MS, 0);
    if (pty->events.on_exit)
        pty->events.on_exit(pty->events.user, pty->status);
    end_if_drained(pty);
}

static void on_link_closed(Link *link)
{
    free(OWNER(link, Pty, link));
}

static void on_timer_closed(uv_handle_t *timer)
{
    link_count_closed(&OWNER(timer, Pty, timer)->link);
}

int pty_spawn(uv_loop_t *loop, const PtyOptions *options, const PtyEvents *events, Pty **pty, PtyStep *step)
{
    Pty *new = xcalloc(1, sizeof *new);
    *new = (Pty){.link = {.on_data = on_data, .on_closed = on_link_closed}, .events = *events};
    uv_timer_init(loop, &new->timer);
    *step = PTY_STEP_OPEN;
    int error = link_open(&new->link, loop);
    if (!error && FAILED(CreatePseudoConsole((COORD){(SHORT)options->cols, (SHORT)options->rows},
                                             uv_get_osfhandle(new->link.theirs[0]),
                                             uv_get_osfhandle(new->link.theirs[1]), 0, &new->console)))
        error = UV_EIO;
    if (!error) {
        char *program = git_find_program(options->argv[0], options->env);
        SpawnOptions spawn = {program, options->argv, options->env, options->cwd, .console = new->console};
        error = link_spawn(&new->link, &spawn, on_child_exit, step);
        free(program);
    }
    if (error)
        pty_close(new);
    else
        *pty = new;
    return error;
}

void pty_close(Pty *pty)
{
    if (pty->killing)
        tree_end_forget(pty->killing);
    close_console(pty);
    pty->link.open_handles++;
    uv_close((uv_handle_t *)&pty->timer, on_timer_closed);
    link_close(&pty->link);
}

int pty_write(Pty *pty, const char *bytes, size_t len)
{
    if (len > PTY_QUEUE_MAX - pty->link.writing.len - pty->link.waiting.len)
        return UV_ENOBUFS;
    link_write(&pty->link, (Bytes){bytes, len});
    return 0;
}

void pty_resize(Pty *pty, int cols, int rows, int width_px, int height_px)
{
    (void)width_px, (void)height_px;
    if (pty->console)
        ResizePseudoConsole(pty->console, (COORD){(SHORT)cols, (SHORT)rows});
}

void pty_pause(Pty *pty, bool paused)
{
    link_read(&pty->link, !paused && !pty->eof);
}

static void on_killed(void *user)
{
    Pty *pty = user;
    pty->killing = NULL;
    end_if_drained(pty);
}

void pty_kill(Pty *pty)
{
    int pid = child_pid(pty->link.child);
    if (!pty->killing && !pty->ended)
        pty->killing =
            tree_end(pty->timer.loop, &(TreeQuery){.pid = pid, .groups = {pid}}, 0, on_killed, pty);
}

const char *pty_shell(void)
{
    return "sh.exe";
}
