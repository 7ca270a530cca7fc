#include "proc/turn.h"
#include "proc/handle.h"

enum {
    FLOOD_READ = 1024, /* a read of this much means that more is coming */
    TURN_BYTES = 32 << 10,
    TURN_NS = 20 * 1000,
    CROWDED_TURN_NS = 80 * 1000, /* each turn polls every flood, which many must earn back */
};

static _Thread_local struct {
    uv_check_t end;
    size_t bytes;
    uint64_t ns;
    unsigned round;
    bool starved; /* a flood was passed over, so the round goes on */
    bool crowded; /* that was so in the turn before */
    char buffer[TURN_BUFFER_SIZE];
} turn;

static void on_turn_end(uv_check_t *check)
{
    uv_check_stop(check);
    turn.round += !turn.starved;
    turn.crowded = turn.starved;
    turn.starved = false;
    turn.bytes = turn.ns = 0;
}

static bool has_room(void)
{
    return turn.bytes < TURN_BYTES && turn.ns < (turn.crowded ? CROWDED_TURN_NS : TURN_NS);
}

static size_t serve_flood(uv_loop_t *loop, Flow *flow, FlowRead read_once)
{
    if (handle_unset(&turn.end, loop)) {
        uv_check_init(loop, &turn.end);
        handle_hold(&turn.end, false);
    }
    uv_check_start(&turn.end, on_turn_end);
    if (flow->round == turn.round)
        return 0;
    if (!has_room()) {
        turn.starved = true;
        return 0;
    }
    flow->round = turn.round;
    bool stop = false;
    size_t got, total = 0;
    uint64_t began = uv_hrtime() - turn.ns;
    do {
        total += got = read_once(flow, turn.buffer, &stop);
        turn.bytes += got;
        turn.ns = uv_hrtime() - began;
    } while (got >= FLOOD_READ && !stop && has_room());
    flow->flooding = total >= FLOOD_READ;
    return total;
}

size_t turn_serve(uv_loop_t *loop, Flow *flow, FlowRead read_once)
{
    if (flow->flooding)
        return serve_flood(loop, flow, read_once);
    size_t got = read_once(flow, turn.buffer, &(bool){false});
    *flow = (Flow){.flooding = got >= FLOOD_READ, .round = turn.round - 1};
    return got;
}
