/* What a curses cell cannot hold: clusters, characters whose width is in doubt, and decorations (underline
 * styles and colours, strike-through, overline, links).
 *
 * Curses gets a private-use character that stands for all of it, and compares, scrolls and writes that
 * like any other. On the way out each one is replaced by the real bytes. So these cells are sent exactly
 * when curses would send them, and only once. */
#pragma once
#include "term/row.h"

#include <wchar.h>

/* Stand-ins are one cell wide. A wide glyph's is preceded, in the same cell, by STANDIN_WIDE. */
enum { STANDIN_FIRST = 0x100000, STANDIN_WIDE = 0x3000 };

/* Takes out of `style` what curses cannot draw, and returns a number for it: 0 for nothing, or -1 when
 * the table is full. */
int standin_decoration(Style *style);

/* Follows one row from left to right. Starts zeroed, apart from `cols`. */
typedef struct {
    int cols;
    int spill_end;     /* the end of the cells that an earlier glyph may have drawn over */
    uint32_t previous; /* the last stand-in */
    bool full;         /* a glyph went without, because the table is full */
} StandinRow;

/* Returns the stand-in for the glyph at `x`, or 0 if curses is to draw its first character itself. */
wchar_t standin_for(StandinRow *row, int x, const Glyph *glyph, int decoration);
/* Appends what curses wrote, with its stand-ins replaced. */
void standin_replace(Buf *out, Bytes written);
/* Forgets all stand-ins and decorations. The screen must then be repainted. */
void standin_reset(void);
