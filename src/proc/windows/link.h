/* A program with a pipe to it and a pipe from it: what a bash and a pty have in common on Windows. */
#pragma once
#include "proc/windows/spawn.h"

typedef struct Link Link;
struct Link {
    uv_pipe_t input, output;
    uv_file theirs[2]; /* the other ends, until link_spawn */
    Child *child;
    uv_write_t write;
    Buf writing, waiting;
    bool finishing, closed;
    int open_handles;
    /* The owner sets these. */
    void (*on_data)(Link *link, Bytes bytes); /* empty at the end of file */
    void (*on_broken)(Link *link, int error); /* may be NULL */
    void (*on_closed)(Link *link);
};

/* On failure too, the link has to be closed. */
int link_open(Link *link, uv_loop_t *loop);
/* Starts reading. The pipes in `options` are filled in. */
int link_spawn(Link *link, SpawnOptions *options, void (*on_exit)(void *link, int status), PtyStep *step);
void link_write(Link *link, Bytes bytes);
void link_finish(Link *link); /* closes the input, after what was written */
void link_read(Link *link, bool wanted);
void link_catch_up(Link *link); /* delivers what has come but the loop has not yet seen */
void link_close(Link *link);
void link_count_closed(Link *link); /* for a handle that the owner has added to `open_handles` */
