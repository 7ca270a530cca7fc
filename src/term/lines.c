/* The history and the screen read as one numbered series of lines. */
#include "term/codec.h"

static bool ends_line(const Term *term, int y)
{
    return !row_at(term, y)->wraps || y == term->rows - 1;
}

uint64_t lines_at_row(const Term *term, int y)
{
    /* The open line goes on in the main screen, so the alternate one starts after it. */
    uint64_t line = term->history.end + (term->alternate && history_open_text(&term->history).len);
    for (int above = 0; above < y; above++)
        line += ends_line(term, above);
    return line;
}

uint64_t term_first_line(const Term *term)
{
    return history_first(&term->history);
}

uint64_t term_end_line(const Term *term)
{
    return lines_at_row(term, term->rows);
}

void lines_text_above(const Term *term, int y, Buf *out)
{
    int top = y;
    while (top > 0 && row_at(term, top - 1)->wraps)
        top--;
    if (top == 0 && !term->alternate) {
        Bytes open = history_open_text(&term->history);
        buf_append(out, open.data, open.len);
    }
    for (; top < y; top++)
        codec_text(term, row_at(term, top), row_at(term, top)->len, out);
}

uint64_t term_locate(Term *term, int x, int y, size_t *offset)
{
    y = CLAMP(y, 0, term->rows - 1);
    if (offset) {
        const GridRow *row = row_at(term, y);
        x = CLAMP(x, 0, row->len);
        term->scratch.len = 0;
        lines_text_above(term, y, &term->scratch);
        codec_text(term, row, x - cells_is_tail(row, x), &term->scratch);
        *offset = term->scratch.len;
    }
    return lines_at_row(term, y);
}

bool term_line(Term *term, uint64_t line, RowBuf *out)
{
    History *history = &term->history;
    if (line < history_first(history))
        return false;
    bool found = line < history->end || (line == history->end && history_open_text(history).len);
    if (found)
        history_line(history, line, out);
    uint64_t at = lines_at_row(term, 0);
    for (int y = 0; y < term->rows && at <= line; at += ends_line(term, y++)) {
        if (at == line) {
            codec_encode(term, row_at(term, y), row_at(term, y)->len, out);
            found = true;
        }
    }
    return found;
}

bool term_text(Term *term, uint64_t line, TermText *out)
{
    History *history = &term->history;
    if (line < history_first(history))
        return false;
    if (line < history->end) {
        *out = history_text(history, line);
        return true;
    }
    uint64_t end = term_end_line(term);
    if (line >= end)
        return false;
    Buf *text = &term->scratch;
    Bytes open = history_open_text(history);
    text->len = 0;
    buf_append(text, open.data, open.len);
    if (open.len && term->alternate)
        buf_put_byte(text, '\n');
    for (int y = 0; y < term->rows; y++) {
        codec_text(term, row_at(term, y), row_at(term, y)->len, text);
        if (ends_line(term, y))
            buf_put_byte(text, '\n');
    }
    *out = (TermText){buf_bytes(text), history->end, end - history->end};
    return true;
}

void term_set_transcript(Term *term, Buf *out)
{
    term->transcript = out;
}
