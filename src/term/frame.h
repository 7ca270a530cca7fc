/* What the server sends a client to draw: a head, then each row that changed.
 *
 * A row is its y, then spans, then a zero. The row starts blank and the spans are painted in order,
 * so a later one covers an earlier one. A span fills exactly its width: its text is cut there, or padded
 * with default blanks. A wide character that is cut or half covered becomes a blank. */
#pragma once
#include "term/term.h"

typedef enum { FRAME_MOUSE_OFF, FRAME_MOUSE_DRAG, FRAME_MOUSE_MOTION } FrameMouse;

typedef struct {
    int cols, rows;
    TermCursor cursor;
    FrameMouse mouse; /* what the terminal should report */
    Bytes title;      /* printable UTF-8; empty leaves the terminal's own */
} FrameHead;

typedef struct {
    int x, width;
    Row row;
} FrameSpan;

void frame_put_head(Buf *out, const FrameHead *head);
void frame_put_row(Buf *out, int y);
void frame_put_span(Buf *out, FrameSpan span); /* its width is at least 1 */
void frame_end_row(Buf *out);

/* The readers are safe on any bytes, and give only positions that lie inside the head's size. */
FrameHead frame_get_head(Reader *in);
bool frame_next_row(Reader *in, const FrameHead *head, int *y);
bool frame_next_span(Reader *in, const FrameHead *head, FrameSpan *span);
