/* The process table, as each operating system gives it. Any thread may call these. They return 0 or a
 * negative errno. */
#pragma once
#include "base/buf.h"

/* Whether processes can be stopped, and the table says which group each is in. */
#ifdef _WIN32
enum { PROCESS_POSIX = false };
#else
enum { PROCESS_POSIX = true };
#endif

typedef enum {
    PROCESS_RUNNING,
    PROCESS_BLOCKED, /* in a wait that signals do not interrupt */
    PROCESS_RESTING, /* asleep or stopped */
    PROCESS_DEAD,    /* not yet reaped */
} ProcessState;

typedef struct {
    int pid, parent, group, session;
    ProcessState state;
    uint64_t start; /* tells it from a later process with the same pid */
} Process;

int process_get(int pid, Process *process);
int process_list(Buf *processes); /* appends a Process for each */
/* Appends an int for each child. Where the system cannot say, it gives -ENOSYS for every process. */
int process_children(int pid, Buf *pids);
int process_environment(int pid, Buf *out); /* each entry ends in a NUL */
/* Where the system has a way, gives this process and its descendants a trace of the pane's and the session's
 * token in `env` that outlasts their environment. It does not allocate. */
void process_mark(char *const *env);
bool process_is_marked(int pid, const char *token); /* `token` is as in a TreeQuery */

typedef enum { PROCESS_STOP = -1, PROCESS_CONTINUE = -2, PROCESS_TERM = 15, PROCESS_KILL = 9 } ProcessSignal;
/* Takes a signal's number or a ProcessSignal. A negative `pid` is a group. */
int process_signal(int pid, int signal);
void process_nap(void); /* sleeps for a moment, so that others can act on a signal */
