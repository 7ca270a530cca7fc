/* Between the cells of a screen and the row encoding. */
#pragma once
#include "term/grid.h"
#include "term/unicode.h"

/* The cell for a cluster of valid UTF-8. A full pool gives U+FFFD. */
uint32_t cell_of(Pool *pool, Bytes text, uint32_t first);
/* Writes at most CLUSTER_MAX_BYTES and returns how many. */
size_t cell_bytes(const Pool *pool, uint32_t cell, char *out);
/* The cluster in a cell that is not a tail. */
Cluster cell_cluster(const Pool *pool, uint32_t cell);

/* These append the first `count` cells, which is at most `row->len`. */
void codec_encode(const GridRow *row, int count, const Pool *pool, RowBuf *out);
void codec_text(const GridRow *row, int count, const Pool *pool, Buf *out);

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
