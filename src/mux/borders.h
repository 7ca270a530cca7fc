/* The lines between a window's tiled panes, and around its floats. */
#pragma once
#include "mux/window.h"

/* Row `y` of the lines between tiled panes, with blanks where the panes are. Borrowed. */
Row borders_row(Window *window, int y);
void borders_forget(Window *window);
/* Appends row `y` of a float's box, which lies one cell outside it, so `y` is from -1 to its rows. */
void borders_box_row(const Pane *pane, int y, RowBuf *out);
