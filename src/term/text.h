/* Measuring, cutting and printing rows. Columns count from 0, and a range ends before `to`. */
#pragma once
#include "term/row.h"

/* Some fields of a style, to lay over another. Zeroed changes nothing. */
typedef struct {
    Style style;
    uint16_t attrs;  /* the ATTR_ bits that it decides */
    uint16_t fields; /* the PATCH_ fields that it decides */
} StylePatch;
enum { PATCH_FG = 1, PATCH_BG = 2, PATCH_UNDERLINE_COLOR = 4, PATCH_UNDERLINE = 8, PATCH_LINK = 16 };

Style style_patched(Style style, const StylePatch *patch);

/* A place between two glyphs. */
typedef struct {
    size_t offset, column;
} TextPlace;

/* Moves forward through a row, glyph by glyph. */
typedef struct {
    TextPlace at;
    Glyph glyph; /* the one after `at`; its width is 0 at the end */
    /* The rest is private. */
    RowReader glyphs, runs;
    Bytes run;     /* what is left of the run that holds `copied` */
    size_t copied; /* the offset that `runs` has reached */
} TextWalk;

TextWalk text_walk(Row row);

static inline const Style *text_walk_style(const TextWalk *walk) /* of `glyph` */
{
    return &walk->glyphs.style;
}

/* Passes the glyphs that end at or before both `limit.offset` and `limit.column`. */
void text_advance(TextWalk *walk, TextPlace limit);
/* Appends the next row of at most `width` columns, as a terminal wraps: a wide glyph that does not fit waits
 * for the next row. True if more follows. */
bool text_next_row(TextWalk *walk, size_t width, RowBuf *out);

size_t text_width(Row row);
bool text_equal(Row a, Row b); /* in glyphs and styles */

/* Appends `row`, with `under` in place of each default in its styles. */
void text_append(RowBuf *out, Row row, const Style *under);
void text_pad(RowBuf *out, size_t count, const Style *style);
/* Appends the columns that exist of the range. Half a wide glyph becomes a blank. Returns how many. */
size_t text_slice(RowBuf *out, Row row, size_t from, size_t to);
/* Appends `row`, padded to reach `to`, with `patch` over every glyph that the range touches. */
void text_restyle(RowBuf *out, Row row, size_t from, size_t to, const StylePatch *patch);

/* Appends the text with SGR and OSC 8 sequences. It starts and ends in the default style. */
void text_ansi(Buf *out, Row row);
