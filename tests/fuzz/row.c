/* Decodes any bytes as a row, encodes its glyphs again, and requires the same glyphs back. */
#include "term/row.h"

#include "base/base.h"
#include "term/unicode.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 1)
        return 0;
    const char *bytes = (const char *)data + 1;
    size_t text_len = MIN(data[0], size - 1);
    Row row = {{bytes, text_len}, {bytes + text_len, size - 1 - text_len}};

    RowBuf copy = {0};
    RowReader reader = row_reader(row);
    Glyph glyph, again;
    while (row_next_glyph(&reader, &glyph))
        rowbuf_add(&copy, glyph.text, &reader.style);

    reader = row_reader(row);
    RowReader second = row_reader(rowbuf_row(&copy));
    while (row_next_glyph(&reader, &glyph))
        if (!row_next_glyph(&second, &again) || !bytes_equal(glyph.text, again.text) ||
            glyph.width != again.width || glyph.text.len > CLUSTER_MAX_BYTES ||
            !style_equal(&reader.style, &second.style))
            abort();

    /* Any bytes become printable text. */
    rowbuf_add(&copy, (Bytes){bytes, size - 1}, &reader.style);
    if (printable_prefix(buf_bytes(&copy.text)) != copy.text.len)
        abort();
    rowbuf_free(&copy);
    return 0;
}
