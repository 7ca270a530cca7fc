/* A pipe that a process which is already running can open by its path. */
#pragma once
#include "base/buf.h"

typedef struct {
    int reader;
    int writer;   /* keeps the end of file away until the other process has opened the path */
    Buf path;     /* ends in a NUL */
    bool is_file; /* the path has to be unlinked, and macOS does not announce the end of file */
} NamedPipe;

int named_pipe_open(NamedPipe *named); /* returns 0 or a negative errno */
