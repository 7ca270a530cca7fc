/* The one encoding of styled text, used by history, frames and checkpoints: plain UTF-8, and beside it
 * runs that give its styles. It holds no pointers and no control characters. */
#pragma once
#include "base/buf.h"

typedef uint32_t Color; /* COLOR_DEFAULT, COLOR_INDEXED | 0..255, or COLOR_RGB | 0xRRGGBB */
enum { COLOR_DEFAULT = 0, COLOR_INDEXED = 1 << 24, COLOR_RGB = 2 << 24 };
uint32_t color_rgb(Color color); /* as 0xRRGGBB, taking xterm's palette for an indexed colour */

enum {
    ATTR_BOLD = 1 << 0,
    ATTR_DIM = 1 << 1,
    ATTR_ITALIC = 1 << 2,
    ATTR_BLINK = 1 << 3,
    ATTR_REVERSE = 1 << 4,
    ATTR_HIDDEN = 1 << 5,
    ATTR_STRIKE = 1 << 6,
    ATTR_OVERLINE = 1 << 7,
};

/* The values are those of SGR 4:n. */
enum {
    UNDERLINE_NONE,
    UNDERLINE_SINGLE,
    UNDERLINE_DOUBLE,
    UNDERLINE_CURLY,
    UNDERLINE_DOTTED,
    UNDERLINE_DASHED
};

/* Zeroed is the default style. */
typedef struct {
    Color fg, bg, underline_color;
    uint16_t attrs;
    uint8_t underline;
    Bytes link; /* OSC 8 as "params;uri", printable ASCII; empty for none */
} Style;

/* A borrowed row or line. Text beyond the last run has the default style. */
typedef struct {
    Bytes text, runs;
} Row;

/* A row being built. Zeroed is empty. */
typedef struct {
    Buf text, runs;
    /* The rest is private. */
    size_t covered;           /* bytes of text that the runs describe */
    size_t last_run;          /* where the last run starts in `runs`, plus 1; 0 if it may not grow */
    size_t link_at, link_len; /* the last link that `runs` spells out */
} RowBuf;

static inline Row rowbuf_row(const RowBuf *buf)
{
    return (Row){buf_bytes(&buf->text), buf_bytes(&buf->runs)};
}

void rowbuf_clear(RowBuf *buf);
void rowbuf_free(RowBuf *buf);
/* Appends any bytes as text: control characters and invalid UTF-8 become U+FFFD. The text starts a new
 * glyph, whatever is before it. */
void rowbuf_add(RowBuf *buf, Bytes text, const Style *style);
bool style_equal(const Style *a, const Style *b);

/* One grapheme cluster, as it fills one or two cells. A mark with nothing before it gets a cell. */
typedef struct {
    Bytes text;
    uint32_t first; /* its first code point */
    int width;      /* 1 or 2 */
} Glyph;

/* Walks a row by runs or by glyphs, not both. Safe on any bytes: damage ends the row early. */
typedef struct {
    Style style; /* of the run or glyph just returned */
    /* The rest is private. */
    Row rest;
    Bytes run, link;
} RowReader;

RowReader row_reader(Row row);
bool row_next_run(RowReader *reader, Bytes *text);
bool row_next_glyph(RowReader *reader, Glyph *glyph);

static inline void row_put(Buf *out, Row row)
{
    buf_put_bytes(out, row.text);
    buf_put_bytes(out, row.runs);
}

static inline Row row_get(Reader *reader)
{
    Bytes text = reader_bytes(reader);
    return (Row){text, reader_bytes(reader)};
}
