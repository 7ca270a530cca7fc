/* The bytes of a row's runs, for the code that writes them in bulk.
 *
 * A run is a byte of RUN_ flags, the fields that they announce, then the length of its text. A colour takes
 * 0, 1 or 3 bytes, by its kind. No cluster reaches across two runs, which keeps separate cells apart. */
#pragma once
#include "term/row.h"

enum {
    RUN_BG_SHIFT = 2,       /* two bits for the kind of the foreground, two for the background */
    RUN_ATTRS = 1 << 4,     /* a byte of ATTR_ flags */
    RUN_UNDERLINE = 1 << 5, /* a byte of its shape and, from bit 3, the kind of its colour; the colour */
    RUN_LINK = 1 << 6,      /* a length and a link */
    RUN_SAME_LINK = 1 << 7, /* the last link that was spelled out */
};

static inline int color_size(unsigned kind)
{
    return (1 << kind) - 1;
}

static inline char *run_put_color(char *out, Color color)
{
    out[0] = (char)color;
    out[1] = (char)(color >> 8);
    out[2] = (char)(color >> 16);
    return out + color_size(color >> 24);
}

/* Writes the link unless it is the last one again, and returns the flag that says which. */
int run_put_link(RowBuf *buf, Bytes link);

/* Gives a style to the next `len` bytes of text that no run covers yet. */
static inline __attribute__((always_inline)) void run_put(RowBuf *buf, size_t len, const Style *style)
{
    size_t start = buf->runs.len;
    char *out = buf_reserve(&buf->runs, 16) + 1;
    unsigned flags = style->fg >> 24 | style->bg >> 24 << RUN_BG_SHIFT | (style->attrs ? RUN_ATTRS : 0);
    out = run_put_color(run_put_color(out, style->fg), style->bg);
    *out = (char)style->attrs;
    out += style->attrs != 0;
    if (style->underline || style->underline_color) {
        flags |= RUN_UNDERLINE;
        *out = (char)(style->underline | style->underline_color >> 24 << 3);
        out = run_put_color(out + 1, style->underline_color);
    }
    buf->runs.len = (size_t)(out - buf->runs.data);
    if (style->link.len)
        flags |= (unsigned)run_put_link(buf, style->link);
    buf->runs.data[start] = (char)flags;
    buf_put_uint(&buf->runs, len);
    buf->covered += len;
    buf->last_run = start + 1;
}

/* Ends the runs at byte `at` of the text, so that a new one starts there. */
static inline void run_cut(RowBuf *buf, size_t at)
{
    if (buf->covered < at)
        run_put(buf, at - buf->covered, &(Style){0});
    buf->last_run = 0;
}

/* Like row_next_run, but leaves the text unchecked: for history, whose text holds line ends. */
bool run_next(RowReader *reader, Bytes *text);
/* A reader that goes on from these offsets, with the link at that offset of the runs as the last one. */
RowReader run_reader_at(Row row, size_t text, size_t run, size_t link, size_t link_len);
/* Keeps the first `len` bytes of text. It works the private fields out afresh. */
void run_truncate(RowBuf *buf, size_t len);
