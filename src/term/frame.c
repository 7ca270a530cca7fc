#include "term/frame.h"

#include "base/base.h"

void frame_put_head(Buf *out, const FrameHead *head)
{
    const TermCursor *cursor = &head->cursor;
    int fields[] = {head->cols,      head->rows,    cursor->x,          cursor->y,
                    cursor->visible, cursor->shape, (int)cursor->color, (int)head->mouse};
    for (size_t i = 0; i < COUNT(fields); i++)
        buf_put_uint(out, (uint64_t)fields[i]);
    buf_put_bytes(out, head->title);
}

void frame_put_row(Buf *out, int y)
{
    buf_put_uint(out, (uint64_t)y);
}

void frame_put_span(Buf *out, FrameSpan span)
{
    buf_put_uint(out, (uint64_t)span.width);
    buf_put_uint(out, (uint64_t)span.x);
    row_put(out, span.row);
}

void frame_end_row(Buf *out)
{
    buf_put_uint(out, 0);
}

FrameHead frame_get_head(Reader *in)
{
    FrameHead head = {0};
    head.cols = reader_int(in, TERM_MAX_COLS);
    head.rows = reader_int(in, TERM_MAX_ROWS);
    if (!head.cols || !head.rows) {
        reader_fail(in);
        head.cols = head.rows = 1;
    }
    head.cursor.x = reader_int(in, head.cols - 1);
    head.cursor.y = reader_int(in, head.rows - 1);
    head.cursor.visible = reader_int(in, 1);
    head.cursor.shape = reader_int(in, 6);
    head.cursor.color = (Color)reader_int(in, COLOR_RGB | 0xffffff);
    head.mouse = (FrameMouse)reader_int(in, FRAME_MOUSE_MOTION);
    head.title = reader_bytes(in);
    return head;
}

bool frame_next_row(Reader *in, const FrameHead *head, int *y)
{
    if (!reader_more(in))
        return false;
    *y = reader_int(in, head->rows - 1);
    return !in->failed;
}

bool frame_next_span(Reader *in, const FrameHead *head, FrameSpan *span)
{
    span->width = reader_int(in, head->cols);
    if (!span->width)
        return false;
    span->x = reader_int(in, head->cols - span->width);
    span->row = row_get(in);
    return !in->failed;
}
