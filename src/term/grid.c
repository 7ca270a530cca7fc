#include "term/grid.h"

#include "base/base.h"
#include "term/term.h"

#include <stdlib.h>

void grid_init(Grid *grid, int cols, int height)
{
    *grid = (Grid){.cols = cols, .height = height};
    grid->storage = xcalloc((size_t)height, sizeof(GridRow));
    grid->rows = grid->slots = xcalloc(2 * (size_t)height, sizeof(GridRow *));
    for (int y = 0; y < height; y++)
        grid->rows[y] = &grid->storage[y];
}

void grid_free(Grid *grid)
{
    for (int y = 0; y < grid->height; y++)
        cells_free(&grid->storage[y]);
    free(grid->storage);
    free((void *)grid->slots);
    *grid = (Grid){0};
}

void grid_rotate(Grid *grid, int top, int bottom, int count)
{
    GridRow *held[TERM_MAX_ROWS], **rows = grid->rows + top;
    size_t moved = (size_t)abs(count), rest = (size_t)(bottom - top + 1) - moved;
    GridRow **out = count > 0 ? rows : rows + rest, **in = count > 0 ? rows + rest : rows;
    GridRow *first = *out;
    if (moved > 1)
        memcpy(held, out, moved * sizeof(GridRow *));
    memmove(count > 0 ? rows : rows + moved, count > 0 ? rows + moved : rows, rest * sizeof(GridRow *));
    if (moved > 1)
        memcpy(in, held, moved * sizeof(GridRow *));
    *in = first;
}

void grid_move_pool(Grid *grid, Pool *from, Pool *to)
{
    for (int y = 0; y < grid->height; y++) {
        GridRow *row = grid->rows[y];
        for (int x = 0; row->flags & ROW_UNICODE && x < row->len; x++)
            if (cell_is_pooled(row->text[x]))
                row->text[x] = pool_move(from, row->text[x] >> 8, to) << 8 | CELL_POOLED;
        for (int x = 0; row->flags & ROW_EXTRAS && x < row->len; x++)
            row->extras[x] = extra_with_link(row->extras[x], pool_move(from, extra_link(row->extras[x]), to));
    }
}

void cells_free(GridRow *row)
{
    free(row->text);
    free(row->looks);
    free(row->extras);
    *row = (GridRow){0};
}

static void zero_words(uint64_t **words, int cols, int from, int to)
{
    if (!*words)
        *words = xcalloc((size_t)cols + ROW_SLACK, sizeof **words);
    if (from < to)
        fill_words(*words + from, to - from, 0);
}

/* In whole blocks where they fit, since a loop of single cells is several times slower. */
static void fill_text(uint32_t *text, int count, uint32_t value)
{
    uint32_t block[] = {value, value, value, value, value, value, value, value};
    int i = 0;
    for (; i + 8 <= count; i += 8)
        memcpy(text + i, block, sizeof block);
    for (; i < count; i++)
        text[i] = value;
}

void cells_prepare(GridRow *row, int cols, int x, int flags)
{
    int fresh = flags & ~row->flags, end = MAX(x, row->len);
    row->flags |= (uint8_t)flags;
    if (!row->text)
        row->text = xcalloc((size_t)cols + ROW_SLACK, sizeof *row->text);
    fill_text(row->text + row->len, end - row->len, ' ');
    if (row->flags & ROW_LOOKS)
        zero_words(&row->looks, cols, fresh & ROW_LOOKS ? 0 : row->len, end);
    if (row->flags & ROW_EXTRAS)
        zero_words(&row->extras, cols, fresh & ROW_EXTRAS ? 0 : row->len, end);
}

static int text_flags(uint32_t text)
{
    return text < ' ' || text > '~' ? ROW_UNICODE : 0;
}

void cells_put(GridRow *row, int cols, int x, uint32_t text, int width, Pen pen)
{
    bool was_tail = cells_open(row, cols, x, pen_flags(pen) | text_flags(text));
    row->text[x + width - 1] = CELL_TAIL;
    row->text[x] = text;
    cells_commit(row, x, x + width, pen, was_tail);
}

void cells_fill(GridRow *row, int cols, int from, int to, uint32_t text, Pen pen)
{
    if (from >= to)
        return;
    bool was_tail = cells_open(row, cols, from, pen_flags(pen) | text_flags(text));
    fill_text(row->text + from, to - from, text);
    cells_commit(row, from, to, pen, was_tail);
}

void cells_erase(GridRow *row, int cols, int from, int to, Pen pen)
{
    if (pen.look || to < row->len) {
        cells_fill(row, cols, from, to, ' ', pen);
    } else if (from < row->len) {
        row->len = from - cells_is_tail(row, from);
        row->shown = 0;
        if (!row->len)
            row->flags &= ROW_TEXT;
    }
}

static void copy_words(uint64_t *to, const uint64_t *from, int count)
{
    if (from)
        memmove(to, from, (size_t)count * sizeof *to);
    else
        fill_words(to, count, 0);
}

void cells_copy(GridRow *row, int cols, int x, const GridRow *source, int source_x, int count)
{
    int used = CLAMP(source->len - source_x, 0, count), flags = source->flags;
    if (used) {
        bool cut = cells_is_tail(source, source_x + used), was_tail = cells_open(row, cols, x, flags);
        memmove(row->text + x, source->text + source_x, (size_t)used * sizeof *row->text);
        if (row->flags & ROW_LOOKS)
            copy_words(row->looks + x, flags & ROW_LOOKS ? source->looks + source_x : NULL, used);
        if (row->flags & ROW_EXTRAS)
            copy_words(row->extras + x, flags & ROW_EXTRAS ? source->extras + source_x : NULL, used);
        if (row->text[x] == CELL_TAIL)
            row->text[x] = ' ';
        if (cut)
            row->text[x + used - 1] = ' ';
        cells_seal(row, x, x + used, was_tail);
    }
    if (used < count)
        cells_erase(row, cols, x + used, x + count, (Pen){0});
}

void cells_shift(GridRow *row, int cols, int from, int to, int count, Pen pen)
{
    int gap = MIN(abs(count), to - from), kept = to - from - gap;
    if (count > 0) {
        cells_copy(row, cols, from + gap, row, from, kept);
        cells_erase(row, cols, from, from + gap, pen);
    } else {
        cells_copy(row, cols, from, row, from + gap, kept);
        cells_erase(row, cols, from + kept, to, pen);
    }
}

void cells_restyle(GridRow *row, int cols, int from, int to, uint64_t clear, uint64_t flip)
{
    from -= cells_is_tail(row, from);
    to += cells_is_tail(row, to);
    cells_prepare(row, cols, to, ROW_TEXT | ROW_LOOKS);
    row->len = MAX(row->len, to);
    row->shown = 0;
    for (int x = from; x < to; x++)
        row->looks[x] = (row->looks[x] & ~clear) ^ flip;
}
