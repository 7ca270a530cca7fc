/* Scrolling, inserting, deleting and erasing. */
#include "term/codec.h"

#include <stdlib.h>

/* Moving the cursor back and feeding a line again repeats a long line for a few bytes of output. */
enum { TRANSCRIPT_MAX_BYTES = 32 << 20 };

static inline __attribute__((always_inline)) void keep_row(Term *term, const GridRow *row)
{
    codec_encode(term, row, row->len, &term->history.tail);
    if (row->wraps)
        history_continue_line(&term->history);
    else
        history_end_line(&term->history);
}

void edit_keep_row(Term *term, const GridRow *row)
{
    keep_row(term, row);
}

void edit_end_line_above(Term *term, int y)
{
    if (y > 0)
        row_at(term, y - 1)->wraps = false;
    else if (!term->alternate)
        history_close(&term->history);
}

static inline void blank_row(Term *term, GridRow *row)
{
    cells_clear(row);
    if (erase_pen(term).look)
        cells_erase(row, term->cols, 0, term->cols, erase_pen(term));
}

static void scroll_between_sides(Term *term, int top, int count)
{
    Rect area = term->margins;
    int step = count > 0 ? 1 : -1, y = count > 0 ? top : area.bottom;
    for (; y >= top && y <= area.bottom; y += step) {
        GridRow *row = row_at(term, y);
        if (y + count >= top && y + count <= area.bottom)
            cells_copy(row, term->cols, area.left, row_at(term, y + count), area.left,
                       area.right - area.left + 1);
        else
            cells_erase(row, term->cols, area.left, area.right + 1, erase_pen(term));
    }
}

/* Scrolls from row `top` to the bottom margin. With `keep`, rows that leave the main screen enter history. */
static void scroll(Term *term, int top, int count, bool keep)
{
    int bottom = term->margins.bottom, moved = MIN(abs(count), bottom - top + 1);
    if (!full_width(term)) {
        scroll_between_sides(term, top, count);
        return;
    }
    keep = keep && count > 0 && top == 0 && !term->alternate;
    if (!keep)
        edit_end_line_above(term, top);
    for (int i = 0; i < moved; i++) {
        GridRow *row = row_at(term, count > 0 ? top + i : bottom - i);
        if (keep)
            keep_row(term, row);
        blank_row(term, row);
    }
    grid_rotate(&term->screen.grid, top, bottom, count > 0 ? moved : -moved);
    if (count < 0)
        row_at(term, bottom)->wraps = false;
}

void edit_scroll(Term *term, int count)
{
    scroll(term, term->margins.top, count, true);
}

static bool inside_margins(const Term *term)
{
    return between_sides(term) && term->cursor.y >= term->margins.top &&
           term->cursor.y <= term->margins.bottom;
}

static inline __attribute__((always_inline)) void index_down(Term *term)
{
    Cursor *cursor = &term->cursor;
    cursor->pending = false;
    if (cursor->y != term->margins.bottom) {
        cursor->y += cursor->y < term->rows - 1;
    } else if (cursor->y - term->margins.top == term->rows - 1 && full_width(term)) {
        GridRow *row = row_at(term, 0);
        if (!term->alternate)
            keep_row(term, row);
        blank_row(term, row);
        grid_slide(&term->screen.grid);
    } else if (between_sides(term)) {
        edit_scroll(term, 1);
    }
}

void edit_index(Term *term)
{
    index_down(term);
}

static inline void transcribe(Term *term, Buf *out)
{
    int y = term->cursor.y;
    const GridRow *row = row_at(term, y);
    if ((y == 0 || row_at(term, y - 1)->wraps) && out->len < TRANSCRIPT_MAX_BYTES)
        lines_text_above(term, y, out);
    codec_text(term, row, row->len, out);
    buf_put_byte(out, '\n');
}

void edit_line_feed(Term *term)
{
    if (term->transcript)
        transcribe(term, term->transcript);
    index_down(term);
    if (term->modes & MODE_NEWLINE)
        carriage_return(term);
}

void edit_reverse_index(Term *term)
{
    if (term->cursor.y != term->margins.top)
        cursor_up(term, 1);
    else if (between_sides(term))
        edit_scroll(term, -1);
    term->cursor.pending = false;
}

void edit_lines(Term *term, int count)
{
    if (!inside_margins(term))
        return;
    scroll(term, term->cursor.y, count, false);
    carriage_return(term);
}

void edit_chars(Term *term, int count)
{
    if (!between_sides(term))
        return;
    cells_shift(row_at(term, term->cursor.y), term->cols, term->cursor.x, term->margins.right + 1, -count,
                erase_pen(term));
    term->cursor.pending = false;
}

static void shift_columns(Term *term, int from, int count)
{
    for (int y = term->margins.top; y <= term->margins.bottom; y++)
        cells_shift(row_at(term, y), term->cols, from, term->margins.right + 1, -count, erase_pen(term));
}

void edit_columns(Term *term, int from, int count)
{
    if (inside_margins(term))
        shift_columns(term, from, count);
}

void edit_step_sideways(Term *term, int step)
{
    Cursor *cursor = &term->cursor;
    if (cursor->x == (step > 0 ? term->margins.right : term->margins.left))
        edit_columns(term, term->margins.left, step);
    else
        cursor->x = CLAMP(cursor->x + step, 0, term->cols - 1);
    cursor->pending = false;
}

void edit_erase(Term *term, int y, int from, int to, bool spare_protected)
{
    GridRow *row = row_at(term, y);
    for (int x = from; spare_protected && x < MIN(to, row->len); x++) {
        if (cells_pen(row, x).look & LOOK_PROTECTED) {
            if (from < x)
                cells_erase(row, term->cols, from, x, erase_pen(term));
            from = x + 1;
        }
    }
    cells_erase(row, term->cols, from, to, erase_pen(term));
    if (to == term->cols)
        row->wraps = false;
}

void edit_erase_line(Term *term, int how, bool selective)
{
    Cursor *cursor = &term->cursor;
    if (how > 2)
        return;
    edit_erase(term, cursor->y, how == 0 ? cursor->x : 0, how == 1 ? cursor->x + 1 : term->cols,
               selective || term->modes & MODE_ISO_PROTECTION);
    cursor->pending = false;
}

/* Clearing the main screen loses nothing: what was on it enters the history. */
static void keep_screen(Term *term)
{
    int used = term->rows;
    while (used && !row_at(term, used - 1)->len)
        used--;
    for (int y = 0; y < used; y++)
        edit_keep_row(term, row_at(term, y));
}

void edit_erase_display(Term *term, int how, bool selective)
{
    Cursor *cursor = &term->cursor;
    if (how == 3 && !selective)
        history_clear(&term->history);
    if (how > 2)
        return;
    selective = selective || term->modes & MODE_ISO_PROTECTION;
    if (!term->alternate && !selective && (how == 2 || (how == 0 && !cursor->x && !cursor->y))) {
        if (how == 2)
            keep_screen(term);
        history_close(&term->history);
        term->history.cleared = term->prompt_line = term->history.end;
        term->input_line = UINT64_MAX;
    }
    edit_erase_line(term, how, selective);
    for (int y = how == 0 ? cursor->y + 1 : 0; y < (how == 1 ? cursor->y : term->rows); y++)
        edit_erase(term, y, 0, term->cols, selective);
}
