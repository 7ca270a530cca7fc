/* Panes that share a screen: a tree of tiled ones, and floats above them. A window always has a tiled pane;
 * it closes with the last one. */
#pragma once
#include "mux/pane.h"

struct Window {
    Object object;
    Session *session;
    int cols, rows; /* the tree is larger if its panes would not fit */
    Node *root;
    List tiled;  /* of Pane, in the tree's order */
    List floats; /* of Pane, lowest first */
    Pane *active, *zoomed;
    bool synchronized; /* typing goes to every pane */
    bool activity;     /* there was output while no client showed it */
    RowBuf *borders;   /* a row for each of `border_rows`; NULL until it is drawn */
    int border_rows;
};

/* Makes a window that is not yet in a session; it must be given a layout and a session at once. */
Window *window_new(Mux *mux, uint64_t id, int cols, int rows);
void window_free(Window *window);

/* These take their panes from wherever they are, which may close the window that they leave. */
/* Takes over `root`, which must hold each of the window's tiled panes, and none twice. Else -EINVAL.
 * `zoomed` is one of its panes, or NULL. */
int window_set_layout(Window *window, Node *root, Pane *zoomed);
/* The size that a new pane beside `target` would get if it asked for `size` (0 for half); 0 without room. */
int window_split_size(const Pane *target, Axis axis, int size);
void window_split(Pane *target, Pane *pane, Axis axis, int size, bool before);
void window_float(Window *window, Pane *pane, Rect wanted); /* not for the window's only tiled pane */
void window_swap(Pane *a, Pane *b);
void window_release(Pane *pane); /* accepts a pane that has no window */

void window_resize(Window *window, int cols, int rows);
void window_focus(Pane *pane);                /* shows and raises a float, and ends another pane's zoom */
void window_zoom(Window *window, Pane *pane); /* NULL ends it */
void window_hide(Pane *pane, bool hidden);    /* a float */
void window_arrange(Window *window);          /* call after changing sizes in its tree */
void window_redraw(Window *window);
void window_note_output(Window *window);
bool window_shows(const Window *window, const Pane *pane);
