/* Putting text on the screen. print_char is the plain path; the others must give the same result. */
#include "term/state.h"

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
    cursor->x = term->margins.left;
    edit_index(term);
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
    if (term->modes & MODE_INSERT)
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
        if (!term->scanner || width > 1 || term->cursor.pending)
            continue;
        GridRow *row = row_at(term, term->cursor.y);
        int x = term->cursor.x, limit = right_limit(term), end = MIN(x + count, limit + 1);
        if (term->modes & MODE_INSERT && end > x)
            cells_shift(row, term->cols, x, limit + 1, end - x, (Pen){0});
        cells_fill(row, term->cols, x, end, row->text[x - 1], term->cursor.pen);
        advance(term, end, limit);
        count -= end - x;
    }
}

static inline void widen(uint32_t *cells, const char *text, int count)
{
    if (count >= 8) {
        for (int i = 0; i < count - 8; i += 8)
            widen_8(cells + i, text + i);
        widen_8(cells + count - 8, text + count - 8);
    } else {
        for (int i = 0; i < count; i++)
            cells[i] = (uint8_t)text[i];
    }
}

const char *print_ascii(Term *term, const char *at, const char *end)
{
    if (!prints_plainly(term))
        return at;
    int x = term->cursor.x, limit = right_limit(term), room = limit + 1 - x;
    size_t len = MIN((size_t)(end - at), (size_t)room + SCAN_BLOCK);
    int count = len > 1 && (uint8_t)at[1] < ' ' ? 1 : (int)term->scanner->ascii(at, len);
    count = MIN(count, room);
    GridRow *row = row_at(term, term->cursor.y);
    Pen pen = term->cursor.pen;
    bool was_tail = cells_open(row, term->cols, x, pen_flags(pen));
    widen(row->text + x, at, count);
    cells_commit(row, x, x + count, pen, was_tail);
    advance(term, x + count, limit);
    term->last = (uint8_t)at[count - 1];
    return at + count;
}

/* How a character of each length is laid out, read as a word with its first byte lowest. */
static const struct {
    uint32_t bytes, fixed, expected, least;
} layouts[] = {
    {0xff, 0x80, 0x00, 0},
    {0xffff, 0xc0e0, 0x80c0, 0x80},
    {0xffffff, 0xc0c0f0, 0x8080e0, 0x800},
    {0xffffffff, 0xc0c0c0f8, 0x808080f0, 0x10000},
};

/* Decodes a character whose length is known, with no branch on that length. Reads four bytes. Gives DEL for
 * one that is invalid or lies beyond the table of classes. */
static inline uint32_t decode_sized(const char *at, unsigned len, uint32_t *cell)
{
    unsigned kind = (len - 1) & 3;
    memcpy(cell, at, sizeof *cell);
    *cell &= layouts[kind].bytes;
    uint32_t bits = __builtin_bswap32(*cell & ~layouts[kind].fixed) >> (24 - 8 * kind);
    uint32_t code = (bits & 0x7f) | (bits >> 2 & 0xfc0) | (bits >> 4 & 0x3f000) | (bits >> 6 & 0x1c0000);
    bool valid = ((*cell & layouts[kind].fixed) == layouts[kind].expected) & (code >= layouts[kind].least) &
                 (code < CHAR_TABLE_SIZE) & (len <= 4);
    return valid ? code : 0x7f;
}

/* Prints characters that need no more than their own cells, while they fit in the row. */
static const char *print_blocks(Term *term, const char *at, const char *end)
{
    int from = term->cursor.x, x = from, limit = right_limit(term);
    GridRow *row = row_at(term, term->cursor.y);
    Pen pen = term->cursor.pen;
    bool was_tail = cells_open(row, term->cols, x, pen_flags(pen) | ROW_UNICODE);
    uint32_t *cells = row->text, last = 0;
    for (bool going = true; going && end - at > SCAN_BLOCK + 4;) {
        /* Each start marks the end of the character before it. */
        const char *block = at + 1;
        uint32_t ends = term->scanner->starts(block);
        for (going = ends != 0; ends; ends &= ends - 1) {
            const char *next = block + __builtin_ctz(ends);
            uint32_t cell, code = decode_sized(at, (unsigned)(next - at), &cell);
            int class = char_classes[code], tail = x + (class & 1);
            if (class > CHAR_WIDE_PICTURE || tail > limit) {
                going = false;
                break;
            }
            cells[tail] = CELL_TAIL;
            cells[x] = cell;
            x = tail + 1;
            last = code;
            at = next;
        }
    }
    if (x > from) {
        cells_commit(row, from, x, pen, was_tail);
        advance(term, x, limit);
        term->last = last;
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
