/* A program on a pseudo-terminal. Panes and PtySession both use it. */
#pragma once
#include "base/buf.h"

#include <uv.h>

enum { PTY_STATUS_UNKNOWN = -1, PTY_QUEUE_MAX = 64 << 20 };

typedef struct Pty Pty;

/* No callback runs from inside a pty_ call, and any of them may call pty_close. All but on_data and on_end
 * may be NULL. */
typedef struct {
    void (*on_data)(void *user, const char *bytes, size_t len);
    /* After the last on_data of a turn of the loop. A pty has a byte budget for each turn. */
    void (*on_batch)(void *user);
    void (*on_written)(void *user); /* queued input went down */
    /* The child has exited and is not yet reaped, so its status can be put somewhere safe. */
    void (*on_exit)(void *user, int status);
    /* It has exited and its output is drained. `status` is its code, 128 + signal, or unknown. */
    void (*on_end)(void *user, int status);
    void *user;
} PtyEvents;

typedef struct {
    char *const *argv; /* argv[0] is looked up in the PATH of `env` */
    char *const *env;
    const char *cwd; /* NULL keeps ours */
    int cols, rows;
} PtyOptions;

typedef enum { PTY_STEP_OPEN, PTY_STEP_CWD, PTY_STEP_EXEC } PtyStep;

/* Starts a session leader with default signals and no descriptor but its terminal.
 * Returns 0, or a negative errno and the step that failed. */
int pty_spawn(uv_loop_t *loop, const PtyOptions *options, const PtyEvents *events, Pty **pty, PtyStep *step);
/* Takes over the master `fd` of a program that is not our child. Its status comes by pty_report_exit. If
 * the program is gone for a second and none has come, it ends with PTY_STATUS_UNKNOWN. */
Pty *pty_adopt(uv_loop_t *loop, int fd, int pid, const PtyEvents *events);
void pty_report_exit(Pty *pty, int status);
/* Closes the master, which hangs up, and frees `pty`. No callback follows; the child is still reaped. */
void pty_close(Pty *pty);

/* Never blocks. Returns 0, or -ENOBUFS with nothing written if the queue would pass PTY_QUEUE_MAX. */
int pty_write(Pty *pty, const char *bytes, size_t len);
Bytes pty_queued(const Pty *pty); /* input that the program has not taken; borrowed */
void pty_resize(Pty *pty, int cols, int rows, int width_px, int height_px);
void pty_pause(Pty *pty, bool paused); /* stops or resumes reading */

int pty_fd(const Pty *pty);
int pty_pid(const Pty *pty);
int pty_foreground(const Pty *pty); /* the foreground process group, or -1 */
bool pty_is_raw(const Pty *pty);    /* its program reads keys, and not whole lines */
bool pty_echoes(const Pty *pty);    /* false while a line editor or a password prompt has echo off */
/* Ends the child's tree, its process group and the foreground group with SIGKILL. on_end follows. */
void pty_kill(Pty *pty);
/* The POSIX shell that runs a command line. */
const char *pty_shell(void);
