#include "term/codec.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Term *term_new(int cols, int rows, const TermHost *host)
{
    Term *term = xcalloc(1, sizeof *term);
    if (host)
        term->host = *host;
    term->cols = CLAMP(cols, 1, TERM_MAX_COLS);
    term->rows = CLAMP(rows, 1, TERM_MAX_ROWS);
    term->scanner = scanner_at(0);
    grid_init(&term->screen.grid, term->cols, term->rows);
    history_init(&term->history, term->host.store);
    modes_init(term);
    return term;
}

void term_free(Term *term)
{
    if (!term)
        return;
    grid_free(&term->screen.grid);
    grid_free(&term->hidden.grid);
    history_free(&term->history);
    buf_free(&term->parser.sequence);
    buf_free(&term->pool.entries);
    buf_free(&term->scratch);
    for (int i = 0; i < TITLE_STACK; i++)
        free(term->titles[i]);
    free(term->title);
    free(term->inks);
    free(term);
}

const char *term_use_scanner(Term *term, size_t index)
{
    term->scanner = scanner_at(index);
    return term->scanner ? term->scanner->name : NULL;
}

void term_emit(Term *term, TermEventKind kind, Bytes text, Bytes detail)
{
    Bytes none = {"", 0};
    if (term->host.on_event)
        term->host.on_event(term->host.user,
                            &(TermEvent){kind, text.len ? text : none, detail.len ? detail : none});
}

void term_reply(Term *term, const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    int len = vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (len > 0 && (size_t)len < sizeof text)
        term_emit(term, TERM_REPLY, (Bytes){text, (size_t)len}, (Bytes){0});
}

void term_tidy_pool(Term *term)
{
    /* Waiting for this much keeps the walk over the cells to a constant cost for each byte added. */
    Pool *old = &term->pool, fresh = {0};
    if (old->asked < 4096 + old->entries.len / 2 + 2 * (size_t)term->cols * (size_t)term->rows)
        return;
    grid_move_pool(&term->screen.grid, old, &fresh);
    grid_move_pool(&term->hidden.grid, old, &fresh);
    uint64_t *extra = &term->cursor.pen.extra;
    *extra = extra_with_link(*extra, pool_move(old, extra_link(*extra), &fresh));
    buf_free(&old->entries);
    *old = (Pool){.entries = fresh.entries};
}

void term_set_scrollback(Term *term, size_t lines)
{
    history_set_limit(&term->history, lines);
}

void term_clear_history(Term *term)
{
    history_clear(&term->history);
}

bool term_compact(Term *term, size_t budget)
{
    buf_free(&term->scratch);
    return history_compact(&term->history, budget);
}

void term_allow_screen_reports(Term *term, bool allow)
{
    term->allow_screen_reports = allow;
}

void term_set_look(Term *term, const TermLook *look)
{
    bool was_light = ink_is_light(term);
    term->look = *look;
    if (term->modes & MODE_THEME_REPORTS && ink_is_light(term) != was_light)
        report_theme(term);
}

void term_end_synchronized(Term *term)
{
    term->modes &= ~(uint32_t)MODE_SYNCHRONIZED;
}

TermModes term_modes(const Term *term)
{
    return (TermModes){
        .app_cursor = term->modes & MODE_APP_CURSOR,
        .app_keypad = term->modes & MODE_APP_KEYPAD,
        .newline = term->modes & MODE_NEWLINE,
        .backarrow = term->modes & MODE_BACKARROW,
        .bracketed_paste = term->modes & MODE_PASTE,
        .focus_events = term->modes & MODE_FOCUS,
        .alternate_screen = term->alternate,
        .alternate_scroll = term->modes & MODE_ALTERNATE_SCROLL,
        .synchronized = term->modes & MODE_SYNCHRONIZED,
        .kitty_flags = term->screen.kitty[0],
        .modify_other_keys = term->modify_other_keys,
        .mouse_tracking = term->mouse_tracking,
        .mouse_encoding = term->mouse_encoding,
    };
}

TermCursor term_cursor(const Term *term)
{
    return (TermCursor){term->cursor.x, term->cursor.y, term->modes & MODE_CURSOR_VISIBLE, term->cursor_shape,
                        term->inks ? term->inks[INK_CURSOR] : COLOR_DEFAULT};
}

const char *term_title(const Term *term)
{
    return term->title ? term->title : "";
}

int term_cols(const Term *term)
{
    return term->cols;
}

int term_rows(const Term *term)
{
    return term->rows;
}

static bool is_default_blank(const GridRow *row, int x)
{
    Pen pen = cells_pen(row, x);
    return row->text[x] == ' ' && !(pen.look & ~LOOK_PROTECTED) && !pen.extra;
}

bool term_row(const Term *term, int y, RowBuf *out)
{
    if (y < 0 || y >= term->rows)
        return false;
    const GridRow *row = row_at(term, y);
    int len = row->len;
    while (len && is_default_blank(row, len - 1))
        len--;
    if (term->inks || term->modes & MODE_REVERSE_VIDEO) {
        RowBuf plain = {0};
        codec_encode(term, row, len, &plain);
        ink_recolor(term, rowbuf_row(&plain), term->cols - len, out);
        rowbuf_free(&plain);
    } else {
        codec_encode(term, row, len, out);
    }
    return row->wraps && y < term->rows - 1;
}

void term_redraw(Term *term)
{
    for (int y = 0; y < term->rows; y++)
        row_at(term, y)->shown = 0;
}

void term_take_dirty(Term *term, bool *dirty)
{
    for (int y = 0; y < term->rows; y++) {
        GridRow *row = row_at(term, y);
        if (row->shown != y + 1)
            dirty[y] = true;
        row->shown = (uint16_t)(y + 1);
    }
}
