/* The output of one run of a shell. No callback runs from inside an output_ call. */
#pragma once
#include "base/buf.h"

#include <uv.h>

typedef struct Output Output;

typedef struct {
    void (*on_data)(void *user, const char *bytes, size_t len);
    void (*on_drained)(void *user); /* no on_data follows */
    void *user;
} OutputEvents;

int output_open(uv_loop_t *loop, const OutputEvents *events, Output **output);
const char *output_path(const Output *output); /* for bash to open; valid until the loop runs */
void output_pause(Output *output, bool paused);
/* The command has ended. What it wrote itself is delivered, however long that takes. Reading then goes on
 * until the end of file, 250 ms without output or 2 s in all. */
void output_drain(Output *output);
/* The command was ended. Only what is in the pipe is delivered, and only until a pause. */
void output_hurry(Output *output);
/* No callback follows. Background jobs may go on writing, and are read until the last has finished. */
void output_release(Output *output);
