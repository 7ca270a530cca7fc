/* Turns the rows of frames into curses' cells, and those into the bytes that update the terminal. */
#pragma once
#include "term/frame.h"

/* Takes the rows that follow `head` in `in`, and appends what brings a terminal of `cols` by `rows` up to
 * date, the cursor's place included. A frame of another size is cut or padded. */
void canvas_draw(Buf *out, Reader *in, const FrameHead *head, int cols, int rows);
void canvas_resize(int cols, int rows); /* canvas_draw does this itself */
/* The next canvas_draw assumes nothing about what the terminal shows. */
void canvas_invalidate(void);
