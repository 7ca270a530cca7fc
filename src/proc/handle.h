/* The libuv handles of this folder leave `data` NULL and find their owner by address: luv shares the
 * loop, and when it closes the loop it takes any `data` for its own. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

#define OWNER(pointer, Type, member) ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

/* Says whether an active handle keeps the loop running. */
static inline void handle_hold(void *handle, bool held)
{
    (held ? uv_ref : uv_unref)(handle);
}

/* True if a handle in zeroed storage has yet to be set up for `loop`. */
static inline bool handle_unset(const void *handle, const uv_loop_t *loop)
{
    return ((const uv_handle_t *)handle)->loop != loop || uv_is_closing(handle);
}
