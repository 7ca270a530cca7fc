/* A mux with no Lua and no keeper, for the targets that need one. */
#pragma once
#include "base/base.h"
#include "mux/compose.h"
#include "mux/upkeep.h"

#include <stdlib.h>

static void ignore_event(void *user, Event *event)
{
    (void)user, (void)event;
}

static void ignore_settled(void *user)
{
    (void)user;
}

static void ignore_file(void *user, uint64_t key, int fd)
{
    (void)user, (void)key, (void)fd;
}

static void ignore_program(void *user, uint64_t key, int pid, int status)
{
    (void)user, (void)key, (void)pid, (void)status;
}

static Mux *world_new(void)
{
    Mux *mux = mux_new(uv_default_loop(),
                       &(MuxHost){ignore_event, ignore_settled, ignore_file, ignore_program, NULL});
    mux_set_options(mux, &(MuxOptions){.scrollback = 2000, .checkpoint_ms = 1000});
    return mux;
}

static Pane *world_pane(Mux *mux)
{
    Pane *pane;
    if (pane_create(mux, 20, 6, &pane) < 0)
        abort();
    return pane;
}

/* Adds a window with three tiled panes and a float. */
static Window *world_window(Session *session)
{
    Mux *mux = session->object.mux;
    Window *window = window_new(mux, 0, 20, 6);
    window_set_layout(window, layout_leaf(world_pane(mux)), NULL);
    session_insert(session, window, 0);
    window_split(window->active, world_pane(mux), AXIS_RIGHT, 0, false);
    window_split(window->active, world_pane(mux), AXIS_DOWN, 0, false);
    window_float(window, world_pane(mux), (Rect){2, 2, 5, 2});
    object_set(&window->object, "name", &(Bytes){"=name", 5});
    return window;
}
