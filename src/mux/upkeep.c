#include "mux/upkeep.h"

#include "base/base.h"
#include "mux/checkpoint.h"

enum {
    TICK_MS = 100,
    SETTLE_MS = 20,        /* of quiet, before a match at the end of an open line counts as whole */
    SETTLE_TICKS_MAX = 25, /* for a pane that is never quiet */
    COMPACT_MS = 1000,
    SLICE_BYTES = 32 << 10,
    CLOSED_KEPT_MS = 60000,
    CLOSED_KEPT_MAX = 200,
};

struct Upkeep {
    uv_timer_t tick, expiry;
    uv_idle_t slices;
    List busy;   /* panes that have changed since their checkpoint */
    List saving; /* those whose checkpoint is due, in order */
    List closed; /* oldest first */
    Store *layout;
};

static void on_tick(uv_timer_t *tick);

static void tick_within(Upkeep *upkeep, uint64_t ms)
{
    if (!uv_is_active((uv_handle_t *)&upkeep->tick) || uv_timer_get_due_in(&upkeep->tick) > ms)
        uv_timer_start(&upkeep->tick, on_tick, ms, 0);
}

static void on_slice(uv_idle_t *slices)
{
    Mux *mux = slices->data;
    Upkeep *upkeep = mux->upkeep;
    if (!upkeep->saving.count) {
        uv_idle_stop(slices);
        return;
    }
    Pane *pane = upkeep->saving.items[0];
    list_remove(&upkeep->saving, pane);
    if (term_compact(pane->term, SLICE_BYTES)) {
        list_add(&upkeep->saving, pane);
        return;
    }
    checkpoint_save_pane(pane, mux->options.checkpoint_ms && !pane->closed ? SAVE_SCREEN : SAVE_NOTHING);
    pane->unsaved_since = 0;
    EMIT(pane, "paneCheckpointed");
}

static void on_tick(uv_timer_t *tick)
{
    Mux *mux = tick->data;
    Upkeep *upkeep = mux->upkeep;
    uint64_t now = uv_now(mux->loop);
    uint64_t period = mux->options.checkpoint_ms ? (uint64_t)mux->options.checkpoint_ms : COMPACT_MS;
    int kept = 0;
    EACH (Pane, pane, upkeep->busy) {
        if (pane->probe_due)
            pane_probe(pane);
        /* One more look once it is quiet finds the program that a shell started after its last output. */
        pane->probe_due = now - pane->output_at < TICK_MS;
        pane_send_replies(pane);
        bool open_match = pane->watches && watches_pending(pane->watches);
        pane->open_match_ticks = open_match ? pane->open_match_ticks + 1 : 0;
        if (open_match &&
            (now - pane->output_at >= SETTLE_MS || pane->open_match_ticks % SETTLE_TICKS_MAX == 0))
            watches_settle(pane->watches);
        else if (open_match)
            tick_within(upkeep, SETTLE_MS);
        if (pane->unsaved_since && now - pane->unsaved_since >= period &&
            list_index(&upkeep->saving, pane) < 0) {
            list_add(&upkeep->saving, pane);
            uv_idle_start(&upkeep->slices, on_slice);
        }
        pane->busy = pane->unsaved_since || pane->probe_due || open_match || pane->replies.len;
        if (pane->busy)
            upkeep->busy.items[kept++] = pane;
    }
    upkeep->busy.count = kept;
    if (kept)
        tick_within(upkeep, TICK_MS);
}

void upkeep_pane_changed(Pane *pane)
{
    Mux *mux = pane->object.mux;
    if (!pane->busy)
        list_add(&mux->upkeep->busy, pane);
    pane->busy = true;
    if (!pane->unsaved_since)
        pane->unsaved_since = uv_now(mux->loop);
    tick_within(mux->upkeep, pane->watches && watches_pending(pane->watches) ? SETTLE_MS : TICK_MS);
}

static void on_expiry(uv_timer_t *expiry)
{
    upkeep_forget_closed(expiry->data, false);
}

void upkeep_forget_closed(Mux *mux, bool all)
{
    Upkeep *upkeep = mux->upkeep;
    while (upkeep->closed.count) {
        Pane *oldest = upkeep->closed.items[0];
        uint64_t age = uv_now(mux->loop) - oldest->closed_at;
        if (!all && age < CLOSED_KEPT_MS && upkeep->closed.count <= CLOSED_KEPT_MAX) {
            uv_timer_start(&upkeep->expiry, on_expiry, CLOSED_KEPT_MS - age, 0);
            return;
        }
        EMIT(oldest, "paneForgotten");
        pane_free(oldest);
    }
}

void upkeep_pane_closed(Pane *pane)
{
    Mux *mux = pane->object.mux;
    pane->closed_at = uv_now(mux->loop);
    list_add(&mux->upkeep->closed, pane);
    uv_timer_start(&mux->upkeep->expiry, on_expiry, 1, 0);
}

void upkeep_pane_freed(Pane *pane)
{
    Upkeep *upkeep = pane->object.mux->upkeep;
    list_remove(&upkeep->busy, pane);
    list_remove(&upkeep->saving, pane);
    list_remove(&upkeep->closed, pane);
}

void upkeep_use_store(Mux *mux, Store *layout)
{
    mux->upkeep->layout = layout;
}

static int save_layout(Mux *mux)
{
    mux->layout_changed = false;
    return mux->upkeep->layout ? checkpoint_save_layout(mux, mux->upkeep->layout) : 0;
}

void upkeep_save_layout(Mux *mux)
{
    if (mux->layout_changed)
        save_layout(mux);
}

int upkeep_save_all(Mux *mux)
{
    int error = save_layout(mux);
    EACH (Pane, pane, mux->objects[KIND_PANE]) {
        if (error || pane->closed)
            continue;
        while (term_compact(pane->term, SLICE_BYTES)) {
        }
        error = checkpoint_save_pane(pane, SAVE_EXACTLY);
        upkeep_pane_changed(pane); /* if the restart is called off, a plain checkpoint replaces this one */
    }
    return error;
}

Upkeep *upkeep_new(Mux *mux)
{
    Upkeep *upkeep = xcalloc(1, sizeof *upkeep);
    uv_timer_init(mux->loop, &upkeep->tick);
    uv_timer_init(mux->loop, &upkeep->expiry);
    uv_idle_init(mux->loop, &upkeep->slices);
    upkeep->tick.data = upkeep->expiry.data = upkeep->slices.data = mux;
    return upkeep;
}
