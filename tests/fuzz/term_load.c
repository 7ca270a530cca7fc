/* Loads a damaged terminal and, if that works, uses it.
 *
 * Random bytes would seldom get past the first few fields. So the input is tried as it is, and then as
 * edits to a good save: two bytes of position and one of value each. */
#include "base/base.h"
#include "term/term.h"

#include <stdlib.h>

static const char output[] =
    "\033]2;title\a\033[22t\033]4;1;#123\a\033[1;31mred \033]8;;http://a\alink\033]8;;\a\r\n"
    "\033[m漢字 e\u0301 🇩🇪 long enough to wrap\r\n\033[1\"qkept\0337\033[?69h\033[2;9s"
    "\033[?1049h\033[4:3mother\033[2b\033[L\033[P\033[6n\033[38;5";

static void read_all(Term *term)
{
    RowBuf row = {0};
    TermText text;
    size_t offset;
    for (int y = 0; y < MIN(term_rows(term), 8); y++) {
        term_row(term, y, &row);
        term_locate(term, y, y, &offset);
    }
    for (uint64_t i = 0; i < 8; i++) {
        term_line(term, term_first_line(term) + i, &row);
        term_line(term, term_end_line(term) - i, &row);
        term_text(term, term_first_line(term) + i, &text);
    }
    rowbuf_free(&row);
}

static void use(Bytes saved, bool history_only)
{
    Term *term = term_load(saved, history_only, NULL);
    if (!term)
        return;
    read_all(term);
    term_feed(term, output, sizeof output - 1);
    term_resize(term, 7, 9);
    term_compact(term, SIZE_MAX);
    read_all(term);
    term_free(term);
}

static Bytes good_save(void)
{
    static Buf saved;
    if (!saved.len) {
        Term *term = term_new(12, 2, NULL);
        for (int i = 0; i < 1200; i++)
            term_feed(term, "\033[7mrepeated\033[m line of old history\r\n", 37);
        term_resize(term, 12, 3);
        term_compact(term, SIZE_MAX);
        term_feed(term, output, sizeof output - 1);
        term_save(term, &saved);
        term_free(term);
    }
    return buf_bytes(&saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    use((Bytes){(const char *)data, size}, size % 2);

    Bytes good = good_save();
    char *damaged = xstrndup(good.data, good.len);
    for (size_t i = 0; i + 2 < size; i += 3) {
        /* Most of the fields are at the two ends. */
        size_t at = (size_t)(data[i] | data[i + 1] << 8), distance = at / 2 % 1024 % good.len;
        damaged[at % 2 ? distance : good.len - 1 - distance] = (char)data[i + 2];
    }
    use((Bytes){damaged, good.len}, size % 3 == 1);
    free(damaged);
    return 0;
}
