/* An ordered group of windows. A session closes with its last window. */
#pragma once
#include "mux/window.h"

struct Session {
    Object object;
    List windows;
    Window *current; /* where a client that attaches begins */
};

Session *session_new(Mux *mux, uint64_t id); /* it must be given a window at once */
/* Moves `window` to position `at`, from this session, another or none. */
void session_insert(Session *session, Window *window, int at);
void session_release(Window *window); /* accepts a window that has no session */
void session_select(Window *window);
