#include "term/text.h"

#include "base/base.h"

static const Style plain;

Style style_patched(Style style, const StylePatch *patch)
{
    const Style *over = &patch->style;
    return (Style){
        .fg = patch->fields & PATCH_FG ? over->fg : style.fg,
        .bg = patch->fields & PATCH_BG ? over->bg : style.bg,
        .underline_color =
            patch->fields & PATCH_UNDERLINE_COLOR ? over->underline_color : style.underline_color,
        .attrs = (uint16_t)((style.attrs & ~patch->attrs) | (over->attrs & patch->attrs)),
        .underline = patch->fields & PATCH_UNDERLINE ? over->underline : style.underline,
        .link = patch->fields & PATCH_LINK ? over->link : style.link,
    };
}

static void read_glyph(TextWalk *walk)
{
    if (!row_next_glyph(&walk->glyphs, &walk->glyph))
        walk->glyph = (Glyph){0};
}

static void pass_glyph(TextWalk *walk)
{
    walk->at.offset += walk->glyph.text.len;
    walk->at.column += (size_t)walk->glyph.width;
    read_glyph(walk);
}

TextWalk text_walk(Row row)
{
    TextWalk walk = {.glyphs = row_reader(row), .runs = row_reader(row)};
    read_glyph(&walk);
    return walk;
}

void text_advance(TextWalk *walk, TextPlace limit)
{
    while (walk->glyph.width && walk->at.offset + walk->glyph.text.len <= limit.offset &&
           walk->at.column + (size_t)walk->glyph.width <= limit.column)
        pass_glyph(walk);
}

static void advance_to(TextWalk *walk, size_t column)
{
    text_advance(walk, (TextPlace){SIZE_MAX, column});
}

/* Appends what the walk has passed since the last copy, a run at a time. With no `out` it is left out. */
static void copy_passed(TextWalk *walk, RowBuf *out, const StylePatch *patch)
{
    while (walk->copied < walk->at.offset && (walk->run.len || row_next_run(&walk->runs, &walk->run))) {
        Bytes piece = {walk->run.data, MIN(walk->run.len, walk->at.offset - walk->copied)};
        Style style = patch ? style_patched(walk->runs.style, patch) : walk->runs.style;
        if (out)
            rowbuf_add(out, piece, &style);
        walk->run = (Bytes){piece.data + piece.len, walk->run.len - piece.len};
        walk->copied += piece.len;
    }
}

bool text_next_row(TextWalk *walk, size_t width, RowBuf *out)
{
    advance_to(walk, walk->at.column + MAX(width, (size_t)walk->glyph.width));
    copy_passed(walk, out, NULL);
    return walk->glyph.width;
}

size_t text_width(Row row)
{
    TextWalk walk = text_walk(row);
    advance_to(&walk, SIZE_MAX);
    return walk.at.column;
}

bool text_equal(Row a, Row b)
{
    if (!bytes_equal(a.text, b.text))
        return false;
    if (bytes_equal(a.runs, b.runs))
        return true;
    RowReader left = row_reader(a), right = row_reader(b);
    for (Glyph one, other; row_next_glyph(&left, &one) && row_next_glyph(&right, &other);)
        if (one.text.len != other.text.len || !style_equal(&left.style, &right.style))
            return false;
    return true;
}

void text_append(RowBuf *out, Row row, const Style *under)
{
    RowReader reader = row_reader(row);
    for (Bytes run; row_next_run(&reader, &run);) {
        const Style *own = &reader.style;
        Style style = {
            .fg = own->fg ? own->fg : under->fg,
            .bg = own->bg ? own->bg : under->bg,
            .underline_color = own->underline_color ? own->underline_color : under->underline_color,
            .attrs = own->attrs | under->attrs,
            .underline = own->underline ? own->underline : under->underline,
            .link = own->link.len ? own->link : under->link,
        };
        rowbuf_add(out, run, &style);
    }
}

void text_pad(RowBuf *out, size_t count, const Style *style)
{
    static const char spaces[] = "                                                                ";
    for (size_t len; count; count -= len) {
        len = MIN(count, sizeof spaces - 1);
        rowbuf_add(out, (Bytes){spaces, len}, style);
    }
}

size_t text_slice(RowBuf *out, Row row, size_t from, size_t to)
{
    TextWalk walk = text_walk(row);
    advance_to(&walk, from);
    if (from >= to || !walk.glyph.width)
        return 0;
    if (walk.at.column < from) {
        text_pad(out, 1, &walk.glyphs.style);
        pass_glyph(&walk);
    }
    copy_passed(&walk, NULL, NULL);
    advance_to(&walk, to);
    copy_passed(&walk, out, NULL);
    if (walk.at.column == to || !walk.glyph.width)
        return walk.at.column - from;
    text_pad(out, 1, &walk.glyphs.style);
    return to - from;
}

void text_restyle(RowBuf *out, Row row, size_t from, size_t to, const StylePatch *patch)
{
    TextWalk walk = text_walk(row);
    if (from < to) {
        advance_to(&walk, from);
        copy_passed(&walk, out, NULL);
        advance_to(&walk, to);
        if (walk.at.column < to)
            pass_glyph(&walk);
        copy_passed(&walk, out, patch);
    }
    advance_to(&walk, SIZE_MAX);
    copy_passed(&walk, out, NULL);
    if (from < to && walk.at.column < to) {
        size_t start = MAX(from, walk.at.column);
        Style style = style_patched(plain, patch);
        text_pad(out, start - walk.at.column, &plain);
        text_pad(out, to - start, &style);
    }
}

/* `base` is 30 for the text, 40 for the background and 50 for the underline, which has no short forms. */
static void put_color(Buf *out, Color color, unsigned base)
{
    unsigned value = color & 0xffffff;
    if (color & COLOR_RGB)
        buf_printf(out, ";%u;2;%u;%u;%u", base + 8, value >> 16, value >> 8 & 255, value & 255);
    else if (color && value < 16 && base != 50)
        buf_printf(out, ";%u", base + value % 8 + (value < 8 ? 0 : 60));
    else if (color)
        buf_printf(out, ";%u;5;%u", base + 8, value);
}

static void put_change(Buf *out, Style from, Style to)
{
    static const char *const attributes[] = {";1", ";2", ";3", ";5", ";7", ";8", ";9", ";53"};
    if (!bytes_equal(from.link, to.link)) {
        Bytes link = to.link.len ? to.link : bytes_of(";");
        buf_printf(out, "\033]8;%.*s\033\\", (int)link.len, link.data);
    }
    from.link = to.link = plain.link;
    if (style_equal(&from, &to))
        return;
    size_t start = out->len;
    buf_append(out, "\033[0", 3);
    bool fresh = style_equal(&from, &plain);
    out->len -= fresh ? 2 : 0;
    for (size_t i = 0; i < COUNT(attributes); i++)
        if (to.attrs & 1 << i)
            buf_append(out, attributes[i], strlen(attributes[i]));
    if (to.underline)
        buf_printf(out, to.underline == UNDERLINE_SINGLE ? ";4" : ";4:%d", to.underline);
    put_color(out, to.fg, 30);
    put_color(out, to.bg, 40);
    put_color(out, to.underline_color, 50);
    buf_put_byte(out, 'm');
    /* With nothing to reset, the first parameter's ';' stands where the bracket belongs. */
    out->data[start + 1] = '[';
}

void text_ansi(Buf *out, Row row)
{
    RowReader reader = row_reader(row);
    Style style = plain;
    for (Bytes run; row_next_run(&reader, &run); style = reader.style) {
        put_change(out, style, reader.style);
        buf_append(out, run.data, run.len);
    }
    put_change(out, style, plain);
}
