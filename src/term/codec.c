#include "term/codec.h"

#include "base/base.h"
#include "term/run.h"

uint32_t cell_of(Pool *pool, Bytes text, uint32_t first)
{
    uint32_t cell = 0;
    /* A cell that could join its left neighbour is pooled too: only pooled cells need a second look. */
    if (text.len > sizeof cell || char_class(first) > CHAR_WIDE_PICTURE) {
        uint32_t id = pool_add(pool, text);
        return id ? id << 8 | CELL_POOLED : 0xbdbfef;
    }
    for (size_t i = 0; i < text.len; i++)
        cell |= (uint32_t)(uint8_t)text.data[i] << 8 * i;
    return cell;
}

/* Writes four bytes, and returns how many of them count. */
static inline size_t put_inline(char *out, uint32_t cell)
{
    memcpy(out, &cell, sizeof cell);
    return (size_t)(63 - __builtin_clzll((uint64_t)cell << 8 | 1)) / 8;
}

size_t cell_bytes(const Pool *pool, uint32_t cell, char *out)
{
    if (!cell_is_pooled(cell))
        return put_inline(out, cell);
    const PoolEntry *entry = pool_entry(pool, cell >> 8);
    memcpy(out, entry->data, entry->len);
    return entry->len;
}

Cluster cell_cluster(const Pool *pool, uint32_t cell)
{
    char text[CLUSTER_MAX_BYTES];
    Cluster cluster = cluster_start(' ');
    cluster_read((Bytes){text, cell_bytes(pool, cell, text)}, &cluster);
    return cluster;
}

/* Appends cells up to the first pooled one, and returns where that is. */
static int put_unpooled(const Term *term, const uint32_t *cells, int x, int end, Buf *out)
{
    char *text = buf_reserve(out, (size_t)(end - x) * sizeof *cells);
    if (term->scanner && term->scanner->pack)
        x += term->scanner->pack(cells + x, end - x, &text);
    for (; x < end && !cell_is_pooled(cells[x]); x++)
        text += put_inline(text, cells[x]);
    out->len = (size_t)(text - out->data);
    return x;
}

void codec_unicode(const Term *term, const GridRow *row, int count, Buf *out)
{
    for (int x = 0; (x = put_unpooled(term, row->text, x, count, out)) < count; x++) {
        Bytes text = pool_get(&term->pool, row->text[x] >> 8);
        buf_append(out, text.data, text.len);
    }
}

/* Where the stretch of cells that have the style of cell `x` ends. */
static inline int style_end(const GridRow *row, int x, int count, const Pool *pool)
{
    int end = count;
    if (row->flags & ROW_LOOKS)
        for (end = x + 1; end < count && row->looks[end] == row->looks[x];)
            end++;
    if (!(row->flags & ROW_EXTRAS))
        return end;
    for (x++; x < end; x++) {
        if (row->extras[x] == row->extras[x - 1])
            continue;
        Style left = pen_style((Pen){0, row->extras[x - 1]}, pool),
              right = pen_style((Pen){0, row->extras[x]}, pool);
        if (!style_equal(&left, &right))
            break;
    }
    return x;
}

static void end_run(RowBuf *out, Pen pen, const Pool *pool)
{
    Style style = pen_style(pen, pool);
    if (out->covered < out->text.len)
        run_put(out, out->text.len - out->covered, &style);
}

/* Appends cells of one style, and ends a run wherever two of them would otherwise read as one. */
static void put_apart(const Term *term, const uint32_t *cells, int x, int end, Pen pen, RowBuf *out)
{
    const Pool *pool = &term->pool;
    for (; (x = put_unpooled(term, cells, x, end, &out->text)) < end; x++) {
        Bytes text = pool_get(pool, cells[x] >> 8);
        uint32_t first;
        utf8_decode(text.data, text.len, &first);
        if (cluster_may_join(buf_bytes(&out->text), first))
            end_run(out, pen, pool);
        buf_append(&out->text, text.data, text.len);
        if (ends_in_joiner(text))
            end_run(out, pen, pool);
    }
}

void codec_runs(const Term *term, const GridRow *row, int count, RowBuf *out)
{
    const Pool *pool = &term->pool;
    bool ascii = !(row->flags & ROW_UNICODE);
    size_t at = out->text.len;
    if (ascii)
        codec_ascii(row->text, count, &out->text);
    for (int x = 0, end; x < count; x = end) {
        Pen pen = cells_pen(row, x);
        bool styled = pen.look || pen.extra;
        end = style_end(row, x, count, pool);
        if (styled)
            run_cut(out, at);
        if (!ascii)
            put_apart(term, row->text, x, end, pen, out);
        at = ascii ? at + (size_t)(end - x) : out->text.len;
        if (styled && out->covered < at) {
            Style style = pen_style(pen, pool);
            run_put(out, at - out->covered, &style);
        }
    }
}

bool codec_next_cell(CellReader *cells, Pool *pool)
{
    Glyph glyph;
    if (!row_next_glyph(&cells->reader, &glyph))
        return false;
    const Style *style = &cells->reader.style;
    if (style->link.len && style->link.data != cells->link.data) {
        cells->link = style->link;
        cells->link_id = pool_add(pool, style->link);
    }
    cells->text = cell_of(pool, glyph.text, glyph.first);
    cells->width = glyph.width;
    cells->pen = pen_of(style, style->link.len ? cells->link_id : 0);
    return true;
}
