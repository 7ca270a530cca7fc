/* Sources that flood share one budget for each turn of the loop, and take turns at it. An echo then waits
 * no longer beside fifty floods than beside one. A source that gives little at a time is read at once. */
#pragma once
#include <stdbool.h>
#include <uv.h>

enum { TURN_BUFFER_SIZE = 16 << 10 };

/* Zeroed is a source that is not flooding. */
typedef struct Flow {
    bool flooding;
    unsigned round; /* in which it was last served */
} Flow;

/* Reads once into `buffer`, and returns the length that it passed on. Sets `stop` if it must not be called
 * again in this turn. */
typedef size_t (*FlowRead)(Flow *flow, char *buffer, bool *stop);

/* Serves a source that is ready, or leaves it for a later turn. Returns the length read. */
size_t turn_serve(uv_loop_t *loop, Flow *flow, FlowRead read_once);
