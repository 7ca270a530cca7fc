/* Between the cells of a screen and the row encoding. */
#pragma once
#include "term/state.h"

/* The cell for a cluster of valid UTF-8. A full pool gives U+FFFD. */
uint32_t cell_of(Pool *pool, Bytes text, uint32_t first);
/* Writes at most CLUSTER_MAX_BYTES and returns how many. */
size_t cell_bytes(const Pool *pool, uint32_t cell, char *out);
/* The cluster in a cell that is not a tail. */
Cluster cell_cluster(const Pool *pool, uint32_t cell);

/* The general cases of codec_text and codec_encode. */
void codec_unicode(const Term *term, const GridRow *row, int count, Buf *out);
void codec_runs(const Term *term, const GridRow *row, int count, RowBuf *out);

static inline void codec_ascii(const uint32_t *cells, int count, Buf *out)
{
    char *text = buf_reserve(out, (size_t)count + ROW_SLACK);
    out->len += (size_t)count;
    for (int x = 0; x < count; x += 16)
        narrow_16(text + x, cells + x);
}

/* Appends the text of the first `count` cells, which is at most `row->len`. */
static inline void codec_text(const Term *term, const GridRow *row, int count, Buf *out)
{
    if (row->flags & ROW_UNICODE)
        codec_unicode(term, row, count, out);
    else
        codec_ascii(row->text, count, out);
}

/* Likewise, with their styles. */
static inline void codec_encode(const Term *term, const GridRow *row, int count, RowBuf *out)
{
    if (row->flags & ~ROW_TEXT)
        codec_runs(term, row, count, out);
    else
        codec_ascii(row->text, count, &out->text);
}

/* Reads encoded text as cells. Start it zeroed but for `reader`. */
typedef struct {
    RowReader reader;
    Bytes link;
    uint32_t link_id;
    /* The cell just read. */
    uint32_t text;
    int width;
    Pen pen;
} CellReader;

bool codec_next_cell(CellReader *cells, Pool *pool);
