/* Finding and ending processes. Nothing here signals pid 1 or the caller. */
#pragma once
#include "base/buf.h"

#include <uv.h>

/* A set of processes: all that match any field that is set, and their descendants. */
typedef struct {
    int pid;
    int session;       /* every member of this terminal session */
    const char *token; /* every process with NAME=VALUE in its environment; more values follow a space */
    const char *spare; /* except processes whose argv[0] starts with this, and what lies below them */
    int groups[2];     /* every member of these process groups */
    Bytes sessions;    /* ints: as `session`, for any number of them. Only for tree_kill */
} TreeQuery;

/* Signals the deepest first, and returns how many were signalled. Signal 0 only counts the living. */
int tree_kill(const TreeQuery *query, int signal);
/* The id of the session and group that a reaped process led, or 0 if its pid has passed to a stranger. */
int tree_left_by(int pid);
/* Appends an int for each descendant, parents before their children. */
void tree_descendants(int pid, Buf *pids);

typedef struct TreeEnding TreeEnding;

/* Ends the processes without holding up the loop: SIGTERM, and SIGKILL for what is left after `grace_ms`,
 * or at once if that is 0. `on_gone` may be NULL, and never runs from inside this call. The query is copied.
 * Endings that overlap share their walks of the process table. */
TreeEnding *tree_end(uv_loop_t *loop, const TreeQuery *query, int grace_ms, void (*on_gone)(void *user),
                     void *user);
void tree_end_forget(TreeEnding *ending); /* it goes on, but `on_gone` is not called */
