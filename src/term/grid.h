/* The cells of one screen. Rows and columns count from 0, and ranges of columns leave out their end.
 *
 * A row keeps text, looks and extras in three arrays, and touches only those that it needs: plain text
 * costs four bytes a cell. Cells from `len` on are default blanks whatever the arrays hold, so clearing a
 * row writes nothing. */
#pragma once
#include "term/pen.h"

/* A cell's text is up to four bytes of UTF-8, the first one lowest, or one of these. */
enum {
    CELL_TAIL = 0,   /* the right half of a wide cell; it has the same pen */
    CELL_POOLED = 1, /* in the low byte, under a pool id */
};

enum {
    ROW_TEXT = 1 << 0,    /* `text` is allocated */
    ROW_LOOKS = 1 << 1,   /* `looks` is in use; otherwise all are 0 */
    ROW_EXTRAS = 1 << 2,  /* likewise `extras` */
    ROW_UNICODE = 1 << 3, /* some cell may hold more than an ASCII character */
};

enum { ROW_SLACK = 16 }; /* cells past the last column, so that loops may run in whole blocks */

/* Zeroed is blank. */
typedef struct {
    uint32_t *text;
    uint64_t *looks, *extras;
    int len;
    uint16_t shown; /* y + 1 when it was last drawn; 0 once it changes */
    uint8_t flags;
    bool wraps; /* its line goes on in the next row */
} GridRow;

/* Zeroed holds nothing. */
typedef struct {
    GridRow **rows; /* slides along `slots` as the whole screen scrolls */
    GridRow **slots, *storage;
    int cols, height;
} Grid;

void grid_init(Grid *grid, int cols, int height);
void grid_free(Grid *grid); /* leaves it zeroed */
/* Moves rows top..bottom up by `count`, or down if it is negative. Those pushed out come in at the other end.
 */
void grid_rotate(Grid *grid, int top, int bottom, int count);
/* Moves all that the cells use from one pool to another. */
void grid_move_pool(Grid *grid, Pool *from, Pool *to);

/* grid_rotate for the whole screen and a count of 1. */
static inline void grid_slide(Grid *grid)
{
    grid->rows[grid->height] = grid->rows[0];
    if (++grid->rows == grid->slots + grid->height)
        grid->rows = memcpy(grid->slots, grid->rows, (size_t)grid->height * sizeof(GridRow *));
}

static inline bool cell_is_pooled(uint32_t text)
{
    return (text & 255) == CELL_POOLED;
}

static inline int pen_flags(Pen pen)
{
    return ROW_TEXT | (pen.look ? ROW_LOOKS : 0) | (pen.extra ? ROW_EXTRAS : 0);
}

static inline uint32_t cells_text(const GridRow *row, int x)
{
    return x < row->len ? row->text[x] : ' ';
}

static inline Pen cells_pen(const GridRow *row, int x)
{
    int flags = x < row->len ? row->flags : 0;
    return (Pen){flags & ROW_LOOKS ? row->looks[x] : 0, flags & ROW_EXTRAS ? row->extras[x] : 0};
}

static inline bool cells_is_tail(const GridRow *row, int x)
{
    return cells_text(row, x) == CELL_TAIL;
}

static inline void cells_clear(GridRow *row)
{
    row->len = row->shown = 0;
    row->flags &= ROW_TEXT;
    row->wraps = false;
}

void cells_free(GridRow *row);
void cells_prepare(GridRow *row, int cols, int x, int flags);

/* Readies the arrays that `flags` names, and the cells before `x`. The caller may then fill `text` from `x`
 * on, and calls cells_commit if it did. Returns whether cell `x` was a tail, which cells_commit needs. */
static inline bool cells_open(GridRow *row, int cols, int x, int flags)
{
    if (flags & ~row->flags || x > row->len)
        cells_prepare(row, cols, x, flags);
    return row->flags & ROW_UNICODE && cells_is_tail(row, x);
}

static inline void fill_words(uint64_t *words, int count, uint64_t value)
{
    uint64_t four[] = {value, value, value, value};
    if (count < 4) {
        words[0] = words[count >> 1] = words[count - 1] = value;
        return;
    }
    for (int i = 0; i < count - 4; i += 4)
        memcpy(words + i, four, sizeof four);
    memcpy(words + count - 4, four, sizeof four);
}

/* Takes in cells that were just written, and blanks what is left of wide cells that they half covered. */
static inline void cells_seal(GridRow *row, int from, int to, bool was_tail)
{
    if (was_tail)
        row->text[from - 1] = ' ';
    if (row->flags & ROW_UNICODE && cells_is_tail(row, to))
        row->text[to] = ' ';
    row->len = to > row->len ? to : row->len;
    row->shown = 0;
}

/* Gives a pen to at least one cell whose text was just written. */
static inline void cells_commit(GridRow *row, int from, int to, Pen pen, bool was_tail)
{
    if (row->flags & ROW_LOOKS)
        fill_words(row->looks + from, to - from, pen.look);
    if (row->flags & ROW_EXTRAS)
        fill_words(row->extras + from, to - from, pen.extra);
    cells_seal(row, from, to, was_tail);
}

void cells_put(GridRow *row, int cols, int x, uint32_t text, int width, Pen pen);
void cells_fill(GridRow *row, int cols, int from, int to, uint32_t text, Pen pen);
void cells_erase(GridRow *row, int cols, int from, int to, Pen pen);
/* The two ranges may overlap. A wide cell that either one cuts becomes blanks. */
void cells_copy(GridRow *row, int cols, int x, const GridRow *source, int source_x, int count);
/* Moves cells from..to right by `count`, or left if it is negative, and erases those left behind. */
void cells_shift(GridRow *row, int cols, int from, int to, int count, Pen pen);
/* For each cell's look: clears the bits of `clear`, then flips those of `flip`. */
void cells_restyle(GridRow *row, int cols, int from, int to, uint64_t clear, uint64_t flip);
