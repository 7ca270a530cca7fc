#include "proc/output.h"
#include "base/base.h"
#include "proc/bash.h"
#include "proc/handle.h"
#include "proc/turn.h"

#include <stdlib.h>

enum {
    QUIET_MS = 250,
    DRAIN_MS = 2000,
    RELEASED_LOOK_MS = 10 * 1000,
};

struct Output {
    uv_timer_t timer;
    Outlet *outlet;
    Flow flow;
    OutputEvents events;
    enum { RUNNING, DRAINING, HURRYING, DRAINED, RELEASED } phase;
    size_t owed; /* what is left of the output that had come when the command ended */
    uint64_t ended_at, heard_at;
    bool paused, eof;
};

static void on_timer(uv_timer_t *timer);

static void watch(Output *output)
{
    bool wanted = output->phase >= DRAINED || !output->paused;
    outlet_watch(output->outlet, wanted && !output->eof, output->phase < DRAINED);
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / 1000000; /* the loop's time stands still while a callback is slow */
}

static size_t read_once(Flow *flow, char *buffer, bool *stop)
{
    Output *output = OWNER(flow, Output, flow);
    ssize_t got = outlet_read(output->outlet, buffer, TURN_BUFFER_SIZE);
    if (got <= 0) {
        output->eof = got == 0;
        output->owed = 0;
        return 0;
    }
    outlet_seal(output->outlet);
    output->owed -= MIN(output->owed, (size_t)got);
    if (output->phase < DRAINED)
        output->events.on_data(output->events.user, buffer, (size_t)got);
    output->heard_at = now_ms();
    *stop = output->paused;
    return (size_t)got;
}

static void on_closed(uv_handle_t *timer)
{
    free(OWNER(timer, Output, timer));
}

static void close_at_end(Output *output)
{
    if (!output->eof)
        return;
    outlet_close(output->outlet);
    uv_close((uv_handle_t *)&output->timer, on_closed);
}

/* Milliseconds until the drain is over, or -1 while that depends on the consumer. */
static int64_t drain_left(const Output *output)
{
    uint64_t now = now_ms(), last = output->ended_at + DRAIN_MS;
    bool hurried = output->phase == HURRYING;
    if (output->eof || (hurried && output->paused) || (!output->owed && (hurried || now >= last)))
        return 0;
    if (output->paused)
        return -1;
    uint64_t due = output->owed ? now + 1 : MIN(output->heard_at + QUIET_MS, last);
    return now >= due ? 0 : (int64_t)(due - now);
}

static void on_ready(void *user)
{
    Output *output = user;
    bool released = output->phase == RELEASED;
    if (!output->eof && (!output->paused || output->phase >= DRAINED))
        turn_serve(output->timer.loop, &output->flow, read_once);
    if (uv_is_closing((uv_handle_t *)&output->timer))
        return;
    watch(output);
    if (released) {
        close_at_end(output);
    } else if (output->phase == DRAINING || output->phase == HURRYING) {
        int64_t left = drain_left(output);
        if (left > 0) {
            uv_timer_start(&output->timer, on_timer, (uint64_t)left, 0);
        } else if (left == 0) {
            output->phase = DRAINED;
            uv_timer_stop(&output->timer);
            watch(output);
            output->events.on_drained(output->events.user);
        }
    }
}

static void on_timer(uv_timer_t *timer)
{
    on_ready(OWNER(timer, Output, timer));
}

int output_open(uv_loop_t *loop, const OutputEvents *events, Output **output)
{
    Output *new = xcalloc(1, sizeof *new);
    int error = outlet_open(loop, on_ready, new, &new->outlet);
    if (error) {
        free(new);
        return error;
    }
    new->events = *events;
    uv_timer_init(loop, &new->timer);
    watch(*output = new);
    return 0;
}

const char *output_path(const Output *output)
{
    return outlet_path(output->outlet);
}

void output_pause(Output *output, bool paused)
{
    output->paused = paused;
    output->heard_at = now_ms();
    watch(output);
    if (output->phase == DRAINING || output->phase == HURRYING)
        uv_timer_start(&output->timer, on_timer, 0, 0);
}

void output_drain(Output *output)
{
    if (output->phase != RUNNING)
        return;
    output->phase = DRAINING;
    output->owed = outlet_backlog(output->outlet);
    output->ended_at = output->heard_at = now_ms();
    outlet_seal(output->outlet);
    uv_timer_start(&output->timer, on_timer, 0, 0);
}

void output_hurry(Output *output)
{
    output_drain(output);
    if (output->phase == DRAINING) {
        output->phase = HURRYING;
        output->owed = outlet_backlog(output->outlet);
        uv_timer_start(&output->timer, on_timer, 0, 0);
    }
}

void output_release(Output *output)
{
    output->phase = RELEASED;
    outlet_seal(output->outlet);
    watch(output);
    uv_timer_stop(&output->timer);
    handle_hold(&output->timer, false);
    if (!outlet_announces_end(output->outlet))
        uv_timer_start(&output->timer, on_timer, 0, RELEASED_LOOK_MS);
    close_at_end(output);
}
