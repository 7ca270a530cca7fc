/* A persistent bash that runs one command at a time. No callback runs from inside a shell_ call. */
#pragma once
#include "proc/environment.h"

#include <uv.h>

typedef struct Shell Shell;

typedef struct {
    void (*on_data)(void *user, const char *bytes, size_t len);
    /* The run is over and the next may start. `failure` is NULL or a message for the user. */
    void (*on_end)(void *user, int status, const char *failure);
    void *user;
} ShellEvents;

/* All but `command` may be NULL. */
typedef struct {
    const char *command, *cwd;
    Variables env;
    const char *job; /* exported as LUNETTE_JOB, to tell this run's programs from those of the runs before */
    bool last;       /* drops the session afterwards */
    /* These count only if the run has to create a session. */
    const char *host_cwd, *snapshot;
    Variables host_env, session_env;
} ShellRun;

Shell *shell_new(uv_loop_t *loop, const ShellEvents *events);
/* A running command runs on, unheard. */
void shell_free(Shell *shell);
/* Only while no run is under way. Returns false, and a message in `failure`, if nothing started. */
bool shell_run(Shell *shell, const ShellRun *run, Buf *failure);
void shell_pause(Shell *shell, bool paused); /* stops or resumes on_data */
bool shell_command_ended(Shell *shell);      /* only its output is still to come */
/* Ends the command with all that the session has started. on_end follows when they are gone. */
void shell_cancel(Shell *shell);

static inline bool shell_path_is_absolute(const char *path)
{
#ifdef _WIN32
    if (path[0] == '\\' || (path[0] && path[1] == ':'))
        return true;
#endif
    return path[0] == '/';
}
