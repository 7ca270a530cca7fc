/* Starting lunette's own processes. Each is the same binary, told its part by argv[0]. */
#pragma once

#define DAEMON_PREFIX "lunette: "
#define DAEMON_SERVER DAEMON_PREFIX "server"
#define DAEMON_KEEPER DAEMON_PREFIX "keeper"

typedef struct {
    const char *binary;
    const char *socket; /* "" for a server that has only its caller, and no keeper */
    const char *config; /* "" for the usual places */
    /* A fork of a process that has no event loop yet can skip the exec, a fifth of the start-up, and call
     * `main` again. Both are NULL otherwise. */
    int (*main)(int argc, char **argv);
    char **argv; /* as that process got it */
} DaemonSetup;

/* Becomes the daemon `part`. `fds` go to the DAEMON_ descriptors in order; -1 leaves one closed. */
_Noreturn void daemon_exec(const char *part, const DaemonSetup *setup, const int fds[3]);
/* Starts `part` as a child. Returns its pid and our end of its peer socket, or a negative errno. */
int daemon_start(const char *part, const DaemonSetup *setup, int *peer);
/* What every daemon does first. `argv` is that of daemon_exec. */
DaemonSetup daemon_enter(char **argv);
