/* What a shell session needs from the operating system. Errors are libuv's. */
#pragma once
#include "proc/environment.h"
#include "proc/pty.h"
#include "proc/tree.h"

/* A bash that reads our script on its standard input and replies on its standard output. */
typedef struct Bash Bash;

typedef struct {
    void (*on_reply)(void *user, Bytes bytes);
    void (*on_broken)(void *user, int error); /* it takes no more input */
    void (*on_exit)(void *user, int status);  /* after its last reply; may call bash_free */
    void *user;
} BashEvents;

/* May add to `env`. */
int bash_start(uv_loop_t *loop, Environment *env, const char *cwd, const BashEvents *events, Bash **bash,
               PtyStep *step);
void bash_send(Bash *bash, Bytes script);
void bash_finish(Bash *bash); /* ends its input, after what was sent */
/* Delivers the replies that have come but the loop has not yet seen, and says whether bash lives. */
bool bash_catch_up(Bash *bash);
void bash_hold(Bash *bash, bool held); /* whether it keeps the loop running */
int bash_pid(const Bash *bash);
void bash_free(Bash *bash); /* it exits when it has run what it was sent */

/* Where a run writes: a pipe that bash opens by its path. */
typedef struct Outlet Outlet;

/* `on_ready` runs on each turn of the loop while the outlet is watched and a read would not block. */
int outlet_open(uv_loop_t *loop, void (*on_ready)(void *user), void *user, Outlet **outlet);
const char *outlet_path(const Outlet *outlet);
void outlet_seal(Outlet *outlet); /* nobody else will open it, so the end of file may come */
void outlet_watch(Outlet *outlet, bool watched, bool held);
size_t outlet_backlog(const Outlet *outlet);                   /* bytes that wait to be read */
bool outlet_announces_end(const Outlet *outlet);               /* if not, only a read finds it */
ssize_t outlet_read(Outlet *outlet, char *buffer, size_t cap); /* 0 at the end, or UV_EAGAIN */
void outlet_close(Outlet *outlet);
