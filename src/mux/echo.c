#include "mux/echo.h"

#include "base/base.h"
#include "mux/compose.h"

enum {
    WAIT_MS = 2,
    APART_MS = 8, /* so that a stream of keys costs a flood a quarter of its time at most */
    FLOOD_OVER_MS = 20,
    FLOODS_MAX = 64,
};

/* It holds ids, since a pane or the client may go at any time. */
typedef struct Echo {
    uv_timer_t timer;
    uint64_t floods[FLOODS_MAX];
    int count;
    uint64_t client, pane; /* the client is 0 unless an echo is on its way */
    uint64_t began_at;
    bool answered;
} Echo;

/* Keeps those that still flood, but not the pane that is typed into. */
static void prune_floods(Mux *mux)
{
    Echo *echo = mux->echo;
    int kept = 0;
    for (int i = 0; i < echo->count; i++) {
        const Pane *pane = mux_find(mux, KIND_PANE, echo->floods[i]);
        if (pane && pane->object.id != echo->pane && uv_now(mux->loop) - pane->output_at <= FLOOD_OVER_MS)
            echo->floods[kept++] = echo->floods[i];
    }
    echo->count = kept;
}

static void pause_floods(Mux *mux, bool paused)
{
    for (int i = 0; i < mux->echo->count; i++) {
        const Pane *pane = mux_find(mux, KIND_PANE, mux->echo->floods[i]);
        if (pane && pane->pty)
            pty_pause(pane->pty, paused);
    }
}

static void release(uv_timer_t *timer)
{
    Mux *mux = timer->data;
    mux->echo->client = 0;
    uv_timer_stop(timer);
    pause_floods(mux, false);
}

void echo_expect(Client *client)
{
    Mux *mux = client->object.mux;
    Echo *echo = mux->echo;
    bool contended = echo->count || mux->objects[KIND_CLIENT].count > 1;
    if (!contended || !client->window || echo->client || uv_now(mux->loop) - echo->began_at < APART_MS)
        return;
    echo->client = client->object.id;
    echo->pane = client->window->active->object.id;
    echo->began_at = uv_now(mux->loop);
    echo->answered = false;
    prune_floods(mux);
    pause_floods(mux, true);
    uv_timer_start(&echo->timer, release, WAIT_MS, 0);
}

void echo_note_output(Pane *pane, bool flooding)
{
    Echo *echo = pane->object.mux->echo;
    echo->answered |= pane->object.id == echo->pane;
    for (int i = 0; flooding && i < echo->count; i++)
        flooding = echo->floods[i] != pane->object.id;
    if (flooding && echo->count < FLOODS_MAX)
        echo->floods[echo->count++] = pane->object.id;
}

void echo_send_frames(Mux *mux)
{
    Echo *echo = mux->echo;
    Client *typist = mux_find(mux, KIND_CLIENT, echo->client);
    if (typist) {
        compose_frame(typist);
        if (!echo->answered || !typist->ready)
            return;
        release(&echo->timer);
    }
    EACH (Client, client, mux->objects[KIND_CLIENT])
        compose_frame(client);
}

Echo *echo_new(Mux *mux)
{
    Echo *echo = xcalloc(1, sizeof *echo);
    uv_timer_init(mux->loop, &echo->timer);
    echo->timer.data = mux;
    return echo;
}
