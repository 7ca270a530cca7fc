/* Putting text on the screen. print_char is the plain path; the others must give the same result. */
#include "term/codec.h"

/* DEC Special Graphics, from '_' to '~'. */
static const uint16_t graphics[] = u" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

static uint32_t translate(Term *term, uint32_t code)
{
    int charset = term->cursor.charsets[term->single_shift ? term->single_shift : term->cursor.shift];
    term->single_shift = 0;
    if (charset == CHARSET_GRAPHICS && code >= '_' && code <= '~')
        return graphics[code - '_'];
    return charset == CHARSET_BRITISH && code == '#' ? 0xa3 : code;
}

static void wrap(Term *term)
{
    Cursor *cursor = &term->cursor;
    if (full_width(term) && (cursor->y == term->margins.bottom || cursor->y < term->rows - 1))
        row_at(term, cursor->y)->wraps = true;
    edit_index(term);
    cursor->x = term->margins.left;
}

/* Moves on after printing up to column `end`. */
static inline void advance(Term *term, int end, int limit)
{
    term->cursor.pending = end > limit;
    term->cursor.x = MIN(end, limit);
}

/* Insert mode makes room for `inserted` cells, since a cell that widens has one already. */
static void put_cell(Term *term, uint32_t text, int width, int inserted, Pen pen)
{
    Cursor *cursor = &term->cursor;
    width = MIN(width, term->cols);
    if (cursor->pending && term->modes & MODE_WRAP)
        wrap(term);
    if (cursor->x + width - 1 > right_limit(term)) {
        if (!(term->modes & MODE_WRAP))
            return;
        /* The column that is skipped is no part of the line. */
        GridRow *row = row_at(term, cursor->y);
        cells_fill(row, term->cols, row->len, cursor->x, ' ', (Pen){0});
        cells_erase(row, term->cols, cursor->x, cursor->x + 1, (Pen){0});
        wrap(term);
        inserted = width;
    }
    GridRow *row = row_at(term, cursor->y);
    int limit = right_limit(term);
    if (term->modes & MODE_INSERT && between_sides(term))
        cells_shift(row, term->cols, cursor->x, limit + 1, MIN(inserted, width), (Pen){0});
    cells_put(row, term->cols, cursor->x, text, width, pen);
    advance(term, cursor->x + width, limit);
}

/* Adds `code` to the cell before the cursor if it belongs there. False if it needs a cell of its own. */
static bool join(Term *term, uint32_t code, CharClass class)
{
    Cursor *cursor = &term->cursor;
    GridRow *row = row_at(term, cursor->y);
    int x = cursor->x - !cursor->pending;
    if (x < 0 || (class != CHAR_MARK && !term->last))
        return class == CHAR_MARK;
    x -= cells_is_tail(row, x);
    int width = 1 + cells_is_tail(row, x + 1);

    char text[CLUSTER_MAX_BYTES + 4];
    size_t len = cell_bytes(&term->pool, cells_text(row, x), text);
    Cluster cluster = cluster_start((uint8_t)text[0]);
    if (len > 1)
        cluster_read((Bytes){text, len}, &cluster);
    len = (size_t)(utf8_encode(text + len, code) - text);
    if (len > CLUSTER_MAX_BYTES || !cluster_join(&cluster, code))
        return class == CHAR_MARK;

    uint32_t cell = cell_of(&term->pool, (Bytes){text, len}, cluster.first);
    Pen pen = cells_pen(row, x);
    if (!cell_is_pooled(cell) && len > sizeof cell)
        return true; /* the pool is full */
    if (cluster.width <= width || term->cols == 1) {
        cells_put(row, term->cols, x, cell, width, pen);
    } else if (term->modes & MODE_WRAP || !cursor->pending) {
        cursor->x = x;
        cursor->pending = false;
        put_cell(term, cell, 2, 1, pen);
    }
    return true;
}

static void print_code(Term *term, uint32_t code)
{
    CharClass class = char_class(code);
    bool may_join = class > CHAR_WIDE_PICTURE || (class > CHAR_WIDE && term->last == ZERO_WIDTH_JOINER);
    if (may_join)
        term_tidy_pool(term);
    if (!may_join || !join(term, code, class)) {
        char text[4];
        uint32_t cell = cell_of(&term->pool, (Bytes){text, (size_t)(utf8_encode(text, code) - text)}, code);
        put_cell(term, cell, class_width(class), 2, term->cursor.pen);
    }
    term->last = code;
}

void print_char(Term *term, uint32_t code)
{
    if (char_class(code) != CHAR_CONTROL)
        print_code(term, translate(term, code));
}

/* Whether characters simply land in the cells from the cursor on. */
static inline bool prints_plainly(const Term *term)
{
    const Cursor *cursor = &term->cursor;
    return !((term->modes & MODE_INSERT) | cursor->charsets[cursor->shift] | (unsigned)term->single_shift |
             cursor->pending);
}

void print_repeat(Term *term, int count)
{
    uint32_t code = term->last;
    if (!code || char_class(code) > CHAR_WIDE_PICTURE)
        return;
    /* More than fills the screen changes only the column where it ends. */
    int width = class_width(char_class(code)), per_row = MAX(term->cols / width, 1),
        full = per_row * term->rows;
    if (count > full)
        count = full + (count - full) % per_row;
    while (count-- > 0) {
        print_code(term, code);
        if (!term->scanner || width > 1 || !prints_plainly(term))
            continue;
        GridRow *row = row_at(term, term->cursor.y);
        int x = term->cursor.x, limit = right_limit(term), end = MIN(x + count, limit + 1);
        cells_fill(row, term->cols, x, end, row->text[x - 1], term->cursor.pen);
        advance(term, end, limit);
        count -= end - x;
    }
}

const char *print_ascii(Term *term, const char *at, const char *end)
{
    if (!prints_plainly(term))
        return at;
    int x = term->cursor.x, limit = right_limit(term), room = limit + 1 - x;
    int len = (int)MIN(end - at, room + SCAN_BLOCK), count = (int)term->scanner->ascii(at, (size_t)len);
    count = MIN(count, room);
    GridRow *row = row_at(term, term->cursor.y);
    Pen pen = term->cursor.pen;
    bool was_tail = cells_open(row, term->cols, x, pen_flags(pen));
    uint32_t *cells = row->text + x;
    if (count >= 8) {
        for (int i = 0; i < count - 8; i += 8)
            widen_8(cells + i, at + i);
        widen_8(cells + count - 8, at + count - 8);
    } else if (x >= row->len && len >= 8) {
        widen_8(cells, at); /* what lands past the row's length does not count */
    } else {
        for (int i = 0; i < count; i++)
            cells[i] = (uint8_t)at[i];
    }
    cells_commit(row, x, x + count, pen, was_tail);
    advance(term, x + count, limit);
    term->last = (uint8_t)at[count - 1];
    return at + count;
}

/* A character of each length, read as a word with its first byte lowest. Other lengths have no codes. */
static const struct {
    uint32_t bytes, fixed, expected, shift, least, codes, unused[2];
} layouts[SCAN_BLOCK + 1] = {
    [1] = {0xff, 0x80, 0x00, 24, 0, 0x80, {0}},
    [2] = {0xffff, 0xc0e0, 0x80c0, 16, 0x80, 0x800 - 0x80, {0}},
    [3] = {0xffffff, 0xc0c0f0, 0x8080e0, 8, 0x800, 0x10000 - 0x800, {0}},
    [4] = {0xffffffff, 0xc0c0c0f8, 0x808080f0, 0, 0x10000, CHAR_TABLE_SIZE - 0x10000, {0}},
};

/* Decodes a character whose length is known, with no branch on that length. Reads four bytes. False for one
 * that is invalid or lies beyond the table of classes. */
static inline bool decode_sized(const char *at, size_t len, uint32_t *cell, uint32_t *code)
{
    memcpy(cell, at, sizeof *cell);
    *cell &= layouts[len].bytes;
    uint32_t payload = *cell ^ layouts[len].expected;
    if (payload & layouts[len].fixed)
        return false;
    /* Close the gaps between the groups of six bits: within each pair of bytes, then between the pairs. */
    uint32_t bits = __builtin_bswap32(payload) >> layouts[len].shift;
    bits -= (bits >> 8 & 0xff00ff) * (0x100 - 0x40);
    *code = bits - (bits >> 16) * (0x10000 - 0x1000);
    return *code - layouts[len].least < layouts[len].codes;
}

/* Writes the characters that need no more than their own cells, while they end before `cells_end`. Returns
 * the end of the cells, and moves `text` on. */
static __attribute__((noinline)) uint32_t *decode_blocks(const Scanner *scanner, const char **text,
                                                         const char *end, uint32_t *cells,
                                                         const uint32_t *cells_end)
{
    const char *at = *text;
    for (uint32_t ends; end - at > SCAN_BLOCK + 4 && (ends = scanner->starts(at + 1));) {
        /* Each start marks the end of the character before it. */
        for (const char *block = at + 1; ends; ends &= ends - 1) {
            size_t len = (size_t)(block - at) + (size_t)__builtin_ctzll(ends);
            uint32_t cell, code;
            if (!decode_sized(at, len, &cell, &code) || char_classes[code] > CHAR_WIDE_PICTURE)
                goto done;
            uint32_t *tail = cells + (char_classes[code] & 1);
            if (tail >= cells_end)
                goto done;
            *tail = CELL_TAIL;
            *cells = cell;
            cells = tail + 1;
            at += len;
        }
    }
done:
    *text = at;
    return cells;
}

static const char *print_blocks(Term *term, const char *at, const char *end)
{
    int from = term->cursor.x, limit = right_limit(term);
    GridRow *row = row_at(term, term->cursor.y);
    Pen pen = term->cursor.pen;
    bool was_tail = cells_open(row, term->cols, from, pen_flags(pen) | ROW_UNICODE);
    int to =
        (int)(decode_blocks(term->scanner, &at, end, row->text + from, row->text + limit + 1) - row->text);
    if (to > from) {
        cells_commit(row, from, to, pen, was_tail);
        advance(term, to, limit);
        const uint32_t *last = &row->text[to - 1 - (row->text[to - 1] == CELL_TAIL)];
        utf8_decode((const char *)last, sizeof *last, &term->last);
    }
    return at;
}

const char *print_unicode(Term *term, const char *at, const char *end)
{
    if (prints_plainly(term) && term->last != ZERO_WIDTH_JOINER)
        at = print_blocks(term, at, end);
    uint32_t code;
    int len = (uint8_t)*at < 0x80 ? 0 : utf8_decode(at, (size_t)(end - at), &code);
    if (len)
        print_char(term, code);
    return at + len;
}
