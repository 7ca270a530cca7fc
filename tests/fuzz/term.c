/* Feeds two terminals the same output and requires that they end up the same. One takes the plain path. The
 * other takes a fast one, and is now and then replaced by its saved self.
 *
 * The input is columns, rows and a scanner, then output. In that, 0xff and two bytes are a call by the host.
 */
#include "term/term.h"
#include "base/base.h"

#include <stdlib.h>

static void require(bool truth)
{
    if (!truth)
        abort();
}

static void require_twins(Term *a, Term *b)
{
    Buf saved[2] = {0};
    term_save(a, &saved[0]);
    term_save(b, &saved[1]);
    require(bytes_equal(buf_bytes(&saved[0]), buf_bytes(&saved[1])));
    buf_free(&saved[0]);
    buf_free(&saved[1]);
}

/* Every row decodes whole and fits, and the last lines read the same with and without styles. */
static void require_readable(Term *term)
{
    RowBuf row = {0};
    for (int y = 0; y < term_rows(term); y++) {
        rowbuf_clear(&row);
        term_row(term, y, &row);
        RowReader reader = row_reader(rowbuf_row(&row));
        size_t len = 0;
        int width = 0;
        for (Glyph glyph; row_next_glyph(&reader, &glyph); len += glyph.text.len)
            width += glyph.width;
        require(len == row.text.len && width <= MAX(term_cols(term), 2));
    }
    uint64_t end = term_end_line(term);
    for (uint64_t line = end - MIN(end - term_first_line(term), 30); line < end; line++) {
        TermText text;
        rowbuf_clear(&row);
        require(term_line(term, line, &row) && term_text(term, line, &text));
        require(line >= text.first && line < text.first + text.count);
        buf_put_byte(&row.text, '\n');
        require(memmem(text.text.data, text.text.len, row.text.data, row.text.len));
    }
    rowbuf_free(&row);
}

static void call(Term *term, int what, int argument)
{
    if (what < 128)
        term_resize(term, 1 + what % 64, 1 + argument % 12);
    else if (what % 8 == 0)
        term_set_scrollback(term, (size_t)argument);
    else if (what % 8 == 1)
        term_compact(term, SIZE_MAX);
    else if (what % 8 == 2)
        term_reset_modes(term);
    else if (what % 8 == 3)
        term_clear_history(term);
}

static Term *reloaded(Term *term)
{
    Buf saved = {0};
    term_save(term, &saved);
    term_free(term);
    term = term_load(buf_bytes(&saved), false, NULL);
    require(term);
    buf_free(&saved);
    return term;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    Term *plain = term_new(1 + data[0] % 64, 1 + data[1] % 12, NULL);
    Term *fast = term_new(term_cols(plain), term_rows(plain), NULL);
    term_use_scanner(plain, SIZE_MAX / 2);
    term_allow_screen_reports(plain, true);
    for (size_t at = 3, len; at < size; at += len + 3) {
        const uint8_t *stop = memchr(data + at, 0xff, size - at);
        len = stop ? (size_t)(stop - data) - at : size - at;
        term_use_scanner(fast, data[2] % 3);
        term_feed(plain, (const char *)data + at, len);
        term_feed(fast, (const char *)data + at, len);
        if (at + len + 2 < size) {
            call(plain, data[at + len + 1], data[at + len + 2]);
            call(fast, data[at + len + 1], data[at + len + 2]);
            if (data[at + len + 2] % 2)
                fast = reloaded(fast);
        }
    }
    require_twins(plain, fast);
    require_readable(fast);
    term_free(plain);
    term_free(fast);
    return 0;
}
