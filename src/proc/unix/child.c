/* Exits arrive by SIGCHLD, which costs no descriptor for each child. */
#include "base/base.h"
#include "proc/handle.h"
#include "proc/unix/spawn.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { SWEEP_MS = 1000 };

struct Child {
    Child *next;
    int pid;
    bool held;
    ChildExit on_exit;
    void *user;
};

static _Thread_local struct {
    uv_signal_t signal;
    uv_timer_t sweep;
    Child *first;
    int held;
} children;

/* The pid of a child that has exited, or 0. It is not reaped. */
static int peek(idtype_t kind, int pid, int *status)
{
    siginfo_t info = {0};
    *status = PTY_STATUS_UNKNOWN;
    if (waitid(kind, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT))
        return errno == ECHILD ? pid : 0;
    *status = info.si_code == CLD_EXITED ? info.si_status & 255 : 128 + info.si_status;
    bool ended = info.si_code == CLD_EXITED || info.si_code == CLD_KILLED || info.si_code == CLD_DUMPED;
    return ended || kind == P_ALL ? info.si_pid : 0;
}

static void reap(Child *child, int status)
{
    if (child->on_exit)
        child->on_exit(child->user, status);
    child_hold(child, false);
    waitpid(child->pid, NULL, WNOHANG);
    Child **link = &children.first;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    free(child);
}

static void ask_each(uv_timer_t *sweep)
{
    uv_timer_stop(sweep);
    int status;
    for (Child *child, *next = children.first; (child = next);) {
        next = child->next;
        if (peek(P_PID, child->pid, &status))
            reap(child, status);
    }
}

static void on_signal(uv_signal_t *signal, int number)
{
    (void)signal, (void)number;
    int status, pid = peek(P_ALL, 0, &status);
    /* Other code may have reaped one of ours. Such signals come in bursts, so one look serves them all. */
    if (!pid && children.first && !uv_is_active((uv_handle_t *)&children.sweep))
        uv_timer_start(&children.sweep, ask_each, SWEEP_MS, 0);
    for (; pid; pid = peek(P_ALL, 0, &status)) {
        Child *child = children.first;
        while (child && child->pid != pid)
            child = child->next;
        if (child && peek(P_PID, pid, &status)) {
            reap(child, status);
            continue;
        }
        ask_each(&children.sweep); /* someone else's child is first in line, and hides ours */
        break;
    }
}

int child_spawn(uv_loop_t *loop, const SpawnOptions *options, ChildExit on_exit, void *user, Child **child,
                PtyStep *step)
{
    if (handle_unset(&children.signal, loop)) {
        int error = uv_signal_init(loop, &children.signal);
        *step = PTY_STEP_OPEN;
        if (error)
            return error;
        uv_signal_start(&children.signal, on_signal, SIGCHLD);
        handle_hold(&children.signal, false);
        uv_timer_init(loop, &children.sweep);
        handle_hold(&children.sweep, false);
    }
    int pid = spawn_program(options, step);
    if (pid < 0)
        return pid;
    *child = xcalloc(1, sizeof **child);
    **child = (Child){.next = children.first, .pid = pid, .on_exit = on_exit, .user = user};
    children.first = *child;
    child_hold(*child, true);
    return pid;
}

void child_hold(Child *child, bool held)
{
    children.held += held - child->held;
    child->held = held;
    handle_hold(&children.signal, children.held > 0);
}

bool child_has_exited(const Child *child)
{
    int status;
    return peek(P_PID, child->pid, &status);
}

void child_forget(Child *child)
{
    child->on_exit = NULL;
    child_hold(child, false);
}
