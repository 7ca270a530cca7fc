/* A change of size. The main screen is rewrapped, and trades rows with the history at its top. The
 * alternate screen is cropped, since its program redraws it. */
#include "term/codec.h"

#include <stdlib.h>

/* Rows of the new width, filled a cell at a time. */
typedef struct {
    GridRow *rows;
    int count, capacity, cols;
} Flow;

static GridRow *last_row(const Flow *flow)
{
    return &flow->rows[flow->count - 1];
}

static GridRow *add_row(Flow *flow)
{
    if (flow->count == flow->capacity) {
        flow->capacity = 2 * flow->capacity + 16;
        flow->rows = xrealloc(flow->rows, (size_t)flow->capacity * sizeof *flow->rows);
    }
    flow->rows[flow->count++] = (GridRow){0};
    return last_row(flow);
}

/* Returns the column where the cell lands, in the last row. */
static int add_cell(Flow *flow, uint32_t text, int width, Pen pen)
{
    GridRow *row = last_row(flow);
    width = MIN(width, flow->cols);
    if (row->len + width > flow->cols) {
        row->wraps = true;
        row = add_row(flow);
    }
    cells_put(row, flow->cols, row->len, text, width, pen);
    return row->len - width;
}

/* Takes the last rows of the history's open line, at most `most` of them, and adds them to `flow`. */
static void pull_rows(Term *term, Flow *flow, int most)
{
    History *history = &term->history;
    RowBuf line = {0};
    history_line(history, history->end, &line);

    /* Where each of the last rows starts, as a ring. */
    RowReader *starts = xcalloc((size_t)most, sizeof *starts), reader = row_reader(rowbuf_row(&line));
    RowReader before = starts[0] = reader;
    int count = 1, x = 0;
    for (Glyph glyph; row_next_glyph(&reader, &glyph); before = reader) {
        if (x && x + glyph.width > flow->cols) {
            starts[count++ % most] = before;
            x = 0;
        }
        x += glyph.width;
    }
    CellReader cells = {.reader = starts[count > most ? count % most : 0]};
    history_cut_open(history, MIN(line.text.len - cells.reader.rest.text.len - cells.reader.run.len,
                                  history_open_text(history).len));
    add_row(flow);
    while (codec_next_cell(&cells, &term->pool))
        add_cell(flow, cells.text, cells.width, cells.pen);
    free(starts);
    rowbuf_free(&line);
}

/* A cursor being carried through a rewrap. Until it is placed, `x` and `y` are where it was. */
typedef struct {
    Cursor *cursor;
    int x, y;
} Follower;

enum { FOLLOWERS = 2 }; /* the cursor, then the saved one */

static void place(Follower *follower, const Flow *flow, int x)
{
    Cursor *cursor = follower->cursor;
    cursor->y = flow->count - 1;
    cursor->x = MIN(x, flow->cols - 1);
    cursor->pending = x >= flow->cols;
}

/* A screen of one column holds a wide cell without its tail. */
static int width_at(const Term *term, const Grid *grid, const GridRow *row, int x)
{
    return grid->cols == 1 ? cell_cluster(&term->pool, row->text[x]).width : 1 + cells_is_tail(row, x + 1);
}

/* Where the blanks start that an erase painted up to the right edge, or the row's length. They are no text,
 * so they reach the new edge instead of wrapping. */
static int painted_from(const GridRow *row, int cols)
{
    int x = row->len;
    Pen pen = cells_pen(row, cols - 1);
    if (row->wraps || !pen.look || pen.look & ~LOOK_BG || pen.extra)
        return x;
    while (x && row->text[x - 1] == ' ' && row->looks[x - 1] == pen.look && !cells_pen(row, x - 1).extra)
        x--;
    return x;
}

static void rewrap_row(Term *term, const Grid *grid, int y, Flow *flow, Follower *followers)
{
    const GridRow *row = grid->rows[y];
    int len = painted_from(row, grid->cols);
    if (followers->y == y)
        len = CLAMP(followers->x, len, row->len);
    for (int x = 0, width; x < len; x += width) {
        width = width_at(term, grid, row, x);
        int landed = add_cell(flow, row->text[x], width, cells_pen(row, x));
        for (Follower *f = followers; f < followers + FOLLOWERS; f++)
            if (f->y == y && f->x >= x && f->x < MIN(x + width, len))
                place(f, flow, MIN(landed + f->x - x, flow->cols - 1));
    }
    int end = last_row(flow)->len;
    for (Follower *f = followers; f < followers + FOLLOWERS; f++)
        if (f->y == y && f->x >= len)
            place(f, flow, MIN(end + f->x - len, MAX(end, flow->cols - 1)));
    if (len < row->len)
        cells_erase(last_row(flow), flow->cols, end, flow->cols, cells_pen(row, len));
}

static void crop_row(const Term *term, const Grid *grid, int y, Flow *flow, Follower *followers)
{
    GridRow *row = add_row(flow);
    const GridRow *old = grid->rows[y];
    if (grid->cols == 1 && old->len)
        add_cell(flow, old->text[0], width_at(term, grid, old, 0), cells_pen(old, 0));
    else
        cells_copy(row, flow->cols, 0, old, 0, MIN(grid->cols, flow->cols));
    row->wraps = old->wraps;
    for (Follower *f = followers; f < followers + FOLLOWERS; f++)
        if (f->y == y)
            place(f, flow, MIN(f->x, flow->cols - (f->x != grid->cols)));
}

/* The row from which a shell will redraw, or the height if none will. The shell moves up by as many rows as
 * it drew, so those must not be rewrapped. */
static int prompt_row(const Term *term)
{
    /* Lines below the input may be a background job's, which nobody will draw again. */
    if (!term->at_prompt || term->alternate || lines_at_row(term, term->cursor.y) > term->input_line)
        return term->rows;
    uint64_t line = term->history.end;
    for (int y = 0; y <= term->cursor.y; line += !row_at(term, y++)->wraps)
        if (line == term->prompt_line)
            return y == 0 && history_open_text(&term->history).len ? term->rows : y;
    return term->rows;
}

/* Puts the rows of `flow` from `from` on into the grid from row `y` down, and frees the rest of it. */
static void install(Grid *grid, int y, Flow *flow, int from)
{
    for (int i = 0; i < flow->count; i++) {
        if (i >= from && y < grid->height)
            *grid->rows[y++] = flow->rows[i];
        else
            cells_free(&flow->rows[i]);
    }
    free(flow->rows);
}

/* Fills the top `room` rows from the history, from the bottom up. Returns how many stay empty. */
static int pull_history(Term *term, Grid *grid, int room)
{
    History *history = &term->history;
    while (room) {
        bool open = history_open_text(history).len;
        if (!open && !history_reopen(history))
            break;
        Flow flow = {.cols = grid->cols};
        pull_rows(term, &flow, room);
        last_row(&flow)->wraps = open;
        room -= flow.count;
        install(grid, room, &flow, 0);
    }
    return room;
}

static void resize_screen(Term *term, Screen *screen, Cursor *cursor, int cols, int rows)
{
    Grid *grid = &screen->grid;
    bool is_main = screen == main_screen(term);
    Follower followers[FOLLOWERS] = {
        {cursor, cursor->x + cursor->pending, cursor->y},
        {&screen->saved, screen->saved.x + screen->saved.pending, screen->saved.y}};
    int used = grid->height;
    while (used > cursor->y + 1 && !grid->rows[used - 1]->len && !grid->rows[used - 2]->wraps)
        used--;
    int rewrapped = is_main && cols != grid->cols ? MIN(prompt_row(term), used) : 0;

    Flow flow = {.cols = cols};
    bool open = rewrapped && history_open_text(&term->history).len;
    if (open)
        pull_rows(term, &flow, 1);
    for (int y = 0; y < rewrapped; open = grid->rows[y++]->wraps) {
        if (!open)
            add_row(&flow);
        rewrap_row(term, grid, y, &flow, followers);
    }
    for (int y = rewrapped; y < used; y++)
        crop_row(term, grid, y, &flow, followers);
    if (followers[1].y >= used) {
        place(&followers[1], &flow, MIN(followers[1].x, cols - 1));
        screen->saved.y += followers[1].y - used + 1;
    }

    int gone = MAX((is_main ? flow.count : cursor->y + 1) - rows, 0),
        room = is_main ? MAX(rows - flow.count, 0) : 0;
    for (int y = 0; is_main && y < gone; y++)
        edit_keep_row(term, &flow.rows[y]);
    grid_free(grid);
    grid_init(grid, cols, rows);
    install(grid, room, &flow, gone);
    int empty = pull_history(term, grid, room);
    if (empty)
        grid_rotate(grid, 0, rows - 1, empty);
    for (Follower *f = followers; f < followers + FOLLOWERS; f++)
        f->cursor->y = CLAMP(f->cursor->y - gone + room - empty, 0, rows - 1);
}

void term_resize(Term *term, int cols, int rows)
{
    cols = CLAMP(cols, 1, TERM_MAX_COLS);
    rows = CLAMP(rows, 1, TERM_MAX_ROWS);
    if (cols == term->cols && rows == term->rows)
        return;
    term_tidy_pool(term);
    Cursor unused = {0};
    if (term->hidden.grid.rows)
        resize_screen(term, &term->hidden, term->alternate ? &term->parked : &unused, cols, rows);
    else
        term->hidden.saved = (Cursor){0};
    resize_screen(term, &term->screen, &term->cursor, cols, rows);
    term->cols = cols;
    term->rows = rows;
    term->margins = whole_screen(term);
    term_redraw(term);
}
