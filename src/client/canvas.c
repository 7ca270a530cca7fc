#include "client/canvas.h"

#include "base/base.h"
#include "client/color.h"
#include "client/outer.h"
#include "client/standin.h"
#include "client/substitute.h"
#include "term/unicode.h"

#include <curses.h>
#include <limits.h>
#include <stdlib.h>

/* A style as curses and the stand-ins draw it. Zeroed is the default. */
typedef struct {
    attr_t attrs;
    int pair, decoration;
} Pen;

typedef struct {
    Glyph glyph; /* a width of 0 is the right half of a wide one */
    Pen pen;
} Cell;

static const Glyph blank = {{" ", 1}, ' ', 1};

static struct {
    int cols, rows; /* of the terminal */
    FrameHead size; /* of the frames; nothing else in it is kept */
    Buf *spans;     /* each row as it last came, to draw it again without the server */
    Cell *cells;    /* the row being composed */
    int used;       /* how many of those are set */
    cchar_t *line;  /* and the same for curses */
    Buf written;
    bool valid; /* curses knows what the terminal shows */
    bool full;  /* pairs or stand-ins ran out */
} canvas;

static Pen pen_for(Style style)
{
    static const attr_t attrs[] = {A_BOLD, A_DIM, A_ITALIC, A_BLINK, A_REVERSE, A_INVIS}; /* by ATTR_ bit */
    color_fit(&style);
    Pen pen = {0, color_pair(style.fg, style.bg), standin_decoration(&style)};
    canvas.full |= pen.pair < 0 || pen.decoration < 0;
    pen.pair = MAX(pen.pair, 0);
    pen.decoration = MAX(pen.decoration, 0);
    for (size_t i = 0; i < COUNT(attrs); i++)
        pen.attrs |= style.attrs >> i & 1 ? attrs[i] : 0;
    pen.attrs |= style.underline ? A_UNDERLINE : 0;
    return pen;
}

static void fill_blank(int from, int to)
{
    for (int x = from; x < to; x++)
        canvas.cells[x] = (Cell){.glyph = blank};
}

/* Blanks a wide glyph that lies across the left edge of cell `x`. */
static void cut_at(int x)
{
    if (x < canvas.used && !canvas.cells[x].glyph.width)
        canvas.cells[x - 1].glyph = canvas.cells[x].glyph = blank;
}

static void compose_span(FrameSpan span)
{
    int x = span.x, end = MIN(span.x + span.width, canvas.cols);
    if (x >= end)
        return;
    cut_at(x);
    cut_at(end);
    RowReader reader = row_reader(span.row);
    Style style = {0};
    Cell cell = {0};
    while (x < end && row_next_glyph(&reader, &cell.glyph)) {
        if (!style_equal(&style, &reader.style)) {
            style = reader.style;
            cell.pen = pen_for(style);
        }
        if (x + cell.glyph.width > end)
            cell.glyph = blank;
        canvas.cells[x++] = cell;
        if (cell.glyph.width == 2)
            canvas.cells[x++] = (Cell){.pen = cell.pen};
    }
    fill_blank(x, MIN(end, canvas.used));
    if (x > span.x) {
        fill_blank(canvas.used, span.x);
        canvas.used = MAX(canvas.used, x);
    }
}

static bool locale_has(const Glyph *glyph)
{
    char bytes[MB_LEN_MAX];
    return wcwidth((wchar_t)glyph->first) == glyph->width && glyph->first < STANDIN_FIRST &&
           wcrtomb(bytes, (wchar_t)glyph->first, &(mbstate_t){0}) != (size_t)-1;
}

/* Sets the character of `out` without a stand-in. Returns how many of curses' cells that took. */
static int put_plain(cchar_t *out, const Glyph *glyph)
{
    out->chars[0] = (wchar_t)glyph->first;
    if (glyph->first < 128 || locale_has(glyph))
        return 1;
    char line = substitute_line(glyph->first);
    out->attr |= line ? A_ALTCHARSET : 0;
    out->chars[0] = line ? line : substitute_ascii(glyph->first);
    if (glyph->width == 2) {
        out[1] = *out;
        out[1].chars[0] = ' ';
    }
    return glyph->width;
}

static int put_cell(cchar_t *out, StandinRow *row, int x, Cell cell)
{
    char substitute[4];
    Glyph *glyph = &cell.glyph;
    if (outer.console && substitute_console(glyph->first) != glyph->first) {
        glyph->first = substitute_console(glyph->first);
        glyph->text = (Bytes){substitute, (size_t)(utf8_encode(substitute, glyph->first) - substitute)};
    }
    /* Not setcchar, which would refuse a wide stand-in. */
    *out = (cchar_t){.attr = cell.pen.attrs, .ext_color = cell.pen.pair};
    wchar_t standin = outer.unicode ? standin_for(row, x, glyph, cell.pen.decoration) : 0;
    if (!standin)
        return put_plain(out, glyph);
    out->chars[0] = STANDIN_WIDE;
    out->chars[glyph->width - 1] = standin;
    return 1;
}

static void draw_row(int y)
{
    canvas.used = 0;
    if (y < canvas.size.rows) {
        Reader in = reader_of(buf_bytes(&canvas.spans[y]));
        for (FrameSpan span; frame_next_span(&in, &canvas.size, &span);)
            compose_span(span);
    }
    if (outer.inserts_corner && y == canvas.rows - 1 && canvas.cols > 2)
        cut_at(canvas.cols - 2); /* half of a wide glyph cannot be inserted */
    StandinRow row = {.cols = canvas.cols};
    int count = 0, x = 0;
    while (x < canvas.used || x < MIN(row.spill_end, canvas.cols)) {
        Cell cell = x < canvas.used ? canvas.cells[x] : (Cell){.glyph = blank};
        count += put_cell(&canvas.line[count], &row, x, cell);
        x += cell.glyph.width;
    }
    canvas.full |= row.full;
    wmove(newscr, y, 0);
    wclrtoeol(newscr);
    wadd_wchnstr(newscr, canvas.line, count);
}

static void draw_afresh(void)
{
    color_reset_pairs(canvas.cols * canvas.rows);
    standin_reset();
    clearok(curscr, TRUE);
    for (int y = 0; y < canvas.rows; y++)
        draw_row(y);
    canvas.full = false; /* if even one screen is too much, the rest goes without */
}

void canvas_resize(int cols, int rows)
{
    if (cols == canvas.cols && rows == canvas.rows)
        return;
    /* Rows go straight to curses' virtual screen, which saves a copy of every cell. */
    wresize(stdscr, 1, 1);
    resize_term(rows, cols);
    idlok(stdscr, TRUE);
    idcok(stdscr, FALSE);
    canvas.cols = cols;
    canvas.rows = rows;
    canvas.cells = xrealloc(canvas.cells, (size_t)cols * sizeof *canvas.cells);
    canvas.line = xrealloc(canvas.line, (size_t)cols * sizeof *canvas.line);
    canvas.valid = false;
}

static void resize_frames(const FrameHead *head)
{
    for (int y = 0; y < canvas.size.rows; y++)
        buf_free(&canvas.spans[y]);
    free(canvas.spans);
    canvas.spans = xcalloc((size_t)head->rows, sizeof *canvas.spans);
    canvas.size = (FrameHead){.cols = head->cols, .rows = head->rows};
    canvas.valid = false;
}

/* Keeps the spans of the row that `in` is at. False if they are the ones it has already. */
static bool keep_row(Reader *in, int y)
{
    const char *start = in->at;
    for (FrameSpan span; frame_next_span(in, &canvas.size, &span);)
        continue;
    Bytes spans = {start, (size_t)(in->at - start)};
    Buf *kept = &canvas.spans[y];
    if (bytes_equal(spans, buf_bytes(kept)))
        return false;
    kept->len = 0;
    buf_append(kept, spans.data, spans.len);
    return true;
}

void canvas_draw(Buf *out, Reader *in, const FrameHead *head, int cols, int rows)
{
    canvas_resize(cols, rows);
    if (head->cols != canvas.size.cols || head->rows != canvas.size.rows)
        resize_frames(head);
    for (int y; frame_next_row(in, head, &y);)
        if (keep_row(in, y) && y < rows && canvas.valid && !canvas.full)
            draw_row(y);
    if (!canvas.valid) {
        if (outer.ansi) /* a scroll may have set margins for another size */
            buf_printf(out, "\033[r");
        outer_put(out, "sgr0");
    }
    if (!canvas.valid || canvas.full)
        draw_afresh();
    canvas.valid = true;

    wmove(newscr, MIN(head->cursor.y, rows - 1), MIN(head->cursor.x, cols - 1));
    doupdate();
    canvas.written.len = 0;
    outer_take_output(&canvas.written);
    standin_replace(out, buf_bytes(&canvas.written));
}

void canvas_invalidate(void)
{
    canvas.valid = false;
}
