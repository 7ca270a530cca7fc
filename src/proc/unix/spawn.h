/* Starting a session leader, and learning of its exit. Other children of this process are left alone. */
#pragma once
#include "proc/pty.h"

typedef struct {
    char *const *argv; /* argv[0] is looked up in the PATH of `env` */
    char *const *env;
    const char *cwd;
    int fds[3];    /* its only descriptors */
    bool terminal; /* fds[0] becomes its controlling terminal */
} SpawnOptions;

typedef struct {
    int error; /* a negative errno */
    PtyStep step;
} SpawnFailure;

/* Returns the pid, or a negative errno and the step that failed. */
int spawn_program(const SpawnOptions *options, PtyStep *step);
/* Each system's way to call spawn_become in a new process and wait for the outcome. Returns the pid or a
 * negative errno. */
int spawn_fork(const SpawnOptions *options, SpawnFailure *failure);
/* Returns only on failure. `kept` is -1 or a close-on-exec descriptor, which it moves to SPAWN_KEPT_FD. */
void spawn_become(const SpawnOptions *options, int kept, SpawnFailure *failure);
enum { SPAWN_KEPT_FD = 3 };

typedef struct Child Child;
/* Runs before the child is reaped. The Child is freed when it returns. */
typedef void (*ChildExit)(void *user, int status);

/* As spawn_program. The child keeps the loop running until it exits. */
int child_spawn(uv_loop_t *loop, const SpawnOptions *options, ChildExit on_exit, void *user, Child **child,
                PtyStep *step);
void child_hold(Child *child, bool held);  /* whether it keeps the loop running */
bool child_has_exited(const Child *child); /* sooner than the loop would say */
void child_forget(Child *child);           /* no callback follows; it is still reaped */
