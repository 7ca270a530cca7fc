/* A terminal as bytes: a version, its size, its history, then everything else.
 *
 * One function lists the fields for both ways, so saving and loading cannot drift apart. Loading checks
 * each value, since the rest of the emulator trusts them. */
#include "term/codec.h"

enum { VERSION = 1 };

/* Writes if `out` is set, else reads. */
typedef struct {
    Buf *out;
    Reader in;
} Pipe;

static uint64_t pipe_uint(Pipe *pipe, uint64_t value, uint64_t max)
{
    if (pipe->out)
        buf_put_uint(pipe->out, value);
    else if ((value = reader_uint(&pipe->in)) > max)
        reader_fail(&pipe->in);
    return pipe->in.failed ? 0 : value;
}

#define FIELD(field, max) ((field) = (__typeof__(field))pipe_uint(pipe, (uint64_t)(field), (uint64_t)(max)))

static Bytes pipe_bytes(Pipe *pipe, Bytes bytes)
{
    if (!pipe->out)
        return reader_bytes(&pipe->in);
    buf_put_bytes(pipe->out, bytes);
    return bytes;
}

static void require(Pipe *pipe, bool truth)
{
    if (!pipe->out && !truth)
        reader_fail(&pipe->in);
}

static bool is_color(uint64_t color)
{
    return !color || color >> 8 == COLOR_INDEXED >> 8 || color >> 24 == COLOR_RGB >> 24;
}

/* Without its link. */
static void pipe_cursor(Pipe *pipe, const Term *term, Cursor *cursor)
{
    FIELD(cursor->x, term->cols - 1);
    FIELD(cursor->y, term->rows - 1);
    FIELD(cursor->pending, 1);
    for (size_t i = 0; i < COUNT(cursor->charsets); i++)
        FIELD(cursor->charsets[i], CHARSET_BRITISH);
    FIELD(cursor->shift, 3);
    FIELD(cursor->pen.look, UINT64_MAX);
    uint64_t underline_color = pipe_uint(pipe, cursor->pen.extra & COLOR_MASK, COLOR_MASK);
    cursor->pen.extra |= underline_color;
    Style style = pen_style(cursor->pen, &term->pool);
    require(pipe, is_color(style.fg) && is_color(style.bg) && is_color(underline_color) &&
                      style.underline <= UNDERLINE_DASHED);
}

/* Protection is no part of the row encoding, so the stretches that have it follow, ended by an empty one. */
static void save_row(const Term *term, const GridRow *row, RowBuf *encoded, Buf *out)
{
    rowbuf_clear(encoded);
    codec_encode(term, row, row->len, encoded);
    row_put(out, rowbuf_row(encoded));
    for (int x = 0; row->flags & ROW_LOOKS && x < row->len; x++) {
        int from = x;
        while (cells_pen(row, x).look & LOOK_PROTECTED)
            x++;
        if (x > from) {
            buf_put_uint(out, (uint64_t)(x - from));
            buf_put_uint(out, (uint64_t)from);
        }
    }
    buf_put_uint(out, 0);
}

static void load_row(Term *term, GridRow *row, Reader *in)
{
    CellReader cells = {.reader = row_reader(row_get(in))};
    while (row->len < term->cols && codec_next_cell(&cells, &term->pool))
        cells_put(row, term->cols, row->len, cells.text, MIN(cells.width, term->cols - row->len), cells.pen);
    for (int count; (count = reader_int(in, row->len));) {
        int from = reader_int(in, row->len - count);
        cells_restyle(row, term->cols, from, from + count, LOOK_PROTECTED, LOOK_PROTECTED);
    }
}

static void pipe_screen(Pipe *pipe, Term *term, Screen *screen)
{
    pipe_cursor(pipe, term, &screen->saved);
    FIELD(screen->saved_origin, 1);
    for (int i = 0; i < KITTY_STACK; i++)
        FIELD(screen->kitty[i], KITTY_ALL_FLAGS);
    Grid *grid = &screen->grid;
    if (pipe_uint(pipe, grid->rows != NULL, 1) && !grid->rows)
        grid_init(grid, term->cols, term->rows);
    RowBuf encoded = {0};
    for (int y = 0; y < grid->height; y++) {
        if (pipe->out)
            save_row(term, grid->rows[y], &encoded, pipe->out);
        else
            load_row(term, grid->rows[y], &pipe->in);
        FIELD(grid->rows[y]->wraps, 1);
    }
    rowbuf_free(&encoded);
}

static void pipe_title(Pipe *pipe, char **title)
{
    if (!pipe_uint(pipe, *title != NULL, 1))
        return;
    Bytes text = pipe_bytes(pipe, bytes_of(*title ? *title : ""));
    if (!pipe->out)
        *title = title_of(text);
}

static void pipe_parser(Pipe *pipe, Parser *parser)
{
    FIELD(parser->state, PARSE_SKIPPED_STRING);
    FIELD(parser->escaped, 1);
    FIELD(parser->too_long, 1);
    Bytes sequence = pipe_bytes(pipe, buf_bytes(&parser->sequence));
    require(pipe, sequence.len <= (parser->state == PARSE_GROUND ? 3 : CLIPBOARD_MAX_BYTES));
    if (!pipe->out)
        buf_append(&parser->sequence, sequence.data, sequence.len);
}

static void pipe_modes(Pipe *pipe, Term *term)
{
    Rect *margins = &term->margins;
    FIELD(margins->bottom, term->rows - 1);
    FIELD(margins->top, margins->bottom);
    FIELD(margins->right, term->cols - 1);
    FIELD(margins->left, MAX(margins->right - 1, 0));
    require(pipe, margins->right > 0 || term->cols == 1);
    FIELD(term->modes, MODE_ALL);
    FIELD(term->saved_modes, UINT32_MAX);
    int tracking = FIELD(term->mouse_tracking, 1003), encoding = FIELD(term->mouse_encoding, 1016);
    require(pipe, !tracking || tracking == 9 || tracking == 1000 || tracking >= 1002);
    require(pipe, !encoding || encoding == 1005 || encoding == 1006 || encoding >= 1015);
    FIELD(term->modify_other_keys, 2);
    FIELD(term->cursor_shape, 6);
    FIELD(term->level, TOP_LEVEL);
    FIELD(term->single_shift, 3);
    FIELD(term->last, 0x10ffff);
    FIELD(term->at_prompt, 1);
    FIELD(term->prompt_line, UINT64_MAX);
    FIELD(term->input_line, UINT64_MAX);
    Bytes tabs = pipe_bytes(pipe, (Bytes){(const char *)term->tabs, sizeof term->tabs});
    memmove(term->tabs, tabs.data, MIN(tabs.len, sizeof term->tabs));
}

static void pipe_colors(Pipe *pipe, Term *term)
{
    if (pipe_uint(pipe, term->inks != NULL, 1) && !term->inks)
        term->inks = xcalloc(INK_COUNT, sizeof *term->inks);
    for (int ink = 0; term->inks && ink < INK_COUNT; ink++)
        require(pipe, is_color(FIELD(term->inks[ink], UINT32_MAX)));
}

static void pipe_state(Pipe *pipe, Term *term)
{
    FIELD(term->alternate, 1);
    pipe_screen(pipe, term, &term->screen);
    pipe_screen(pipe, term, &term->hidden);
    if (term->alternate) {
        require(pipe, term->hidden.grid.rows);
        pipe_cursor(pipe, term, &term->parked);
    }
    pipe_cursor(pipe, term, &term->cursor);
    Bytes link = pipe_bytes(pipe, pen_style(term->cursor.pen, &term->pool).link);
    if (!pipe->out)
        osc_set_link(term, link);
    pipe_modes(pipe, term);
    pipe_colors(pipe, term);
    pipe_title(pipe, &term->title);
    for (int i = 0; i < TITLE_STACK; i++)
        pipe_title(pipe, &term->titles[i]);
    pipe_parser(pipe, &term->parser);
}

void term_save(Term *term, Buf *out)
{
    buf_put_uint(out, VERSION);
    buf_put_uint(out, (uint64_t)term->cols);
    buf_put_uint(out, (uint64_t)term->rows);
    history_save(&term->history, out);
    pipe_state(&(Pipe){.out = out}, term);
}

Term *term_load(Bytes saved, bool history_only, const TermHost *host)
{
    Pipe pipe = {.in = reader_of(saved)};
    int version = reader_int(&pipe.in, VERSION);
    int cols = reader_int(&pipe.in, TERM_MAX_COLS), rows = reader_int(&pipe.in, TERM_MAX_ROWS);
    if (!version || !cols || !rows)
        return NULL;
    Term *term = term_new(cols, rows, host);
    history_load(&term->history, &pipe.in);
    if (!history_only && !pipe.in.failed) {
        pipe_state(&pipe, term);
        require(&pipe, !reader_more(&pipe.in));
    }
    if (pipe.in.failed) {
        term_free(term);
        return NULL;
    }
    if (history_only)
        history_close(&term->history);
    return term;
}
