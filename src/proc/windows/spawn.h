/* Starting a program in a job of its own, which stands in for its process group. Errors are libuv's. */
#pragma once
#include "proc/pty.h"

typedef struct {
    const char *program;
    char *const *argv, *const *env;
    const char *cwd;
    HPCON console;        /* or NULL, for no console and these two pipes */
    HANDLE input, output; /* its standard error is `output` too */
} SpawnOptions;

typedef struct Child Child;

int child_spawn(uv_loop_t *loop, const SpawnOptions *options, void (*on_exit)(void *user, int status),
                void *user, Child **child, PtyStep *step);
int child_pid(const Child *child);
void child_hold(Child *child, bool held); /* whether it keeps the loop running */
bool child_has_exited(const Child *child);
void child_free(Child *child); /* the program runs on, and its job can no longer be ended */
/* The job of a child, or NULL. Any thread may call it. The caller closes the handle. */
HANDLE child_open_job(int pid);

/* Opens `ours` as one end of a new pipe, and gives the other as a descriptor that the caller closes. */
int pipe_open(uv_pipe_t *ours, bool we_read, uv_file *theirs);

/* Both results are for the caller to free. */
wchar_t *wide_from(Bytes text);
char *utf8_from(const wchar_t *text);
bool file_exists(const char *path);
/* Makes a file with this text, open for reading, that the system removes when the last handle is closed,
 * however this process ends. The path has slashes, for bash, and the caller frees it. */
int temporary_file(const char *text, HANDLE *file, char **path);

/* Where Git for Windows has this program, or else where the PATH of `env` does. The caller frees it. */
char *git_find_program(const char *name, char *const *env);
