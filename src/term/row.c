#include "term/row.h"

#include "base/base.h"
#include "term/run.h"
#include "term/unicode.h"

uint32_t color_rgb(Color color)
{
    static const uint32_t basic[] = {0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                     0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                     0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
    static const uint32_t cube[] = {0, 95, 135, 175, 215, 255};
    if (color & COLOR_RGB)
        return color & 0xffffff;
    uint32_t index = color & 255, step = index - 16;
    if (index < 16)
        return basic[index];
    if (index >= 232)
        return (8 + 10 * (index - 232)) * 0x010101;
    return cube[step / 36] << 16 | cube[step / 6 % 6] << 8 | cube[step % 6];
}

bool style_equal(const Style *a, const Style *b)
{
    return a->fg == b->fg && a->bg == b->bg && a->underline_color == b->underline_color &&
           a->attrs == b->attrs && a->underline == b->underline && bytes_equal(a->link, b->link);
}

static uint32_t get_byte(Reader *in)
{
    if (reader_more(in))
        return (uint8_t)*in->at++;
    reader_fail(in);
    return 0;
}

static Color get_color(Reader *in, unsigned kind)
{
    if (kind > COLOR_RGB >> 24) {
        reader_fail(in);
        return COLOR_DEFAULT;
    }
    Color color = kind << 24;
    for (int i = 0; i < color_size(kind); i++)
        color |= get_byte(in) << 8 * i;
    return color;
}

/* `link` holds the last link that was spelled out. */
static Style get_style(Reader *in, Bytes *link)
{
    uint32_t flags = get_byte(in);
    Style style = {.fg = get_color(in, flags & 3)};
    style.bg = get_color(in, flags >> RUN_BG_SHIFT & 3);
    if (flags & RUN_ATTRS)
        style.attrs = (uint16_t)get_byte(in);
    if (flags & RUN_UNDERLINE) {
        uint32_t underline = get_byte(in);
        style.underline = underline & 7;
        style.underline_color = get_color(in, underline >> 3);
        if (style.underline > UNDERLINE_DASHED)
            reader_fail(in);
    }
    if (flags & RUN_LINK) {
        *link = reader_bytes(in);
        for (size_t i = 0; i < link->len; i++)
            if ((uint8_t)link->data[i] < ' ' || (uint8_t)link->data[i] > '~')
                reader_fail(in);
    }
    if (flags & (RUN_LINK | RUN_SAME_LINK))
        style.link = *link;
    return style;
}

void rowbuf_clear(RowBuf *buf)
{
    buf->text.len = buf->runs.len = 0;
    *buf = (RowBuf){.text = buf->text, .runs = buf->runs};
}

void rowbuf_free(RowBuf *buf)
{
    buf_free(&buf->text);
    buf_free(&buf->runs);
    rowbuf_clear(buf);
}

static Bytes last_link(const RowBuf *buf)
{
    return (Bytes){buf->runs.data + buf->link_at, buf->link_len};
}

int run_put_link(RowBuf *buf, Bytes link)
{
    if (bytes_equal(link, last_link(buf)))
        return RUN_SAME_LINK;
    buf_put_bytes(&buf->runs, link);
    buf->link_at = buf->runs.len - link.len;
    buf->link_len = link.len;
    return RUN_LINK;
}

/* Takes the length off the last run and returns it. Given a style, returns 0 instead unless the run has it.
 */
static size_t reopen_last_run(RowBuf *buf, const Style *style)
{
    Reader in = {buf->runs.data + buf->last_run - 1, buf->runs.data + buf->runs.len, false};
    Bytes link = last_link(buf);
    Style last = get_style(&in, &link);
    if (style && !style_equal(&last, style))
        return 0;
    buf->runs.len = (size_t)(in.at - buf->runs.data);
    return reader_uint(&in);
}

void rowbuf_add(RowBuf *buf, Bytes text, const Style *style)
{
    if (!text.len)
        return;
    size_t start = buf->text.len;
    printable_append(&buf->text, text);
    uint32_t first;
    utf8_decode(buf->text.data + start, buf->text.len - start, &first);
    if (cluster_may_join((Bytes){buf->text.data, start}, first))
        run_cut(buf, start);
    if (style_equal(style, &(Style){0}))
        return;
    size_t len = buf->text.len - start;
    size_t before = buf->last_run && buf->covered == start ? reopen_last_run(buf, style) : 0;
    if (before) {
        buf_put_uint(&buf->runs, before + len);
        buf->covered += len;
    } else {
        run_cut(buf, start);
        run_put(buf, len, style);
    }
}

RowReader row_reader(Row row)
{
    return (RowReader){.rest = row};
}

static Bytes take(Bytes *from, size_t len)
{
    Bytes taken = {from->data, len};
    *from = (Bytes){from->data + len, from->len - len};
    return taken;
}

bool run_next(RowReader *reader, Bytes *text)
{
    Row *rest = &reader->rest;
    uint64_t len = rest->text.len;
    if (!len)
        return false;
    reader->style = (Style){0};
    if (rest->runs.len) {
        Reader in = reader_of(rest->runs);
        Style style = get_style(&in, &reader->link);
        len = reader_uint(&in);
        if (!len) {
            rest->text.len = 0;
            return false;
        }
        reader->style = style;
        take(&rest->runs, (size_t)(in.at - rest->runs.data));
    }
    *text = take(&rest->text, MIN(len, rest->text.len));
    return true;
}

RowReader run_reader_at(Row row, size_t text, size_t run, size_t link, size_t link_len)
{
    RowReader reader = row_reader(row);
    take(&reader.rest.text, text);
    if (row.runs.len) {
        take(&reader.rest.runs, run);
        reader.link = (Bytes){row.runs.data + link, link_len};
    }
    return reader;
}

void run_truncate(RowBuf *buf, size_t len)
{
    buf->text.len = len;
    RowReader reader = row_reader(rowbuf_row(buf));
    Bytes runs = reader.rest.runs;
    size_t last_len = 0;
    *buf = (RowBuf){.text = buf->text, .runs = buf->runs};
    buf->runs.len = 0;
    for (Bytes run; reader.rest.runs.len && run_next(&reader, &run); last_len = run.len) {
        buf->last_run = buf->runs.len + 1;
        buf->runs.len = runs.len - reader.rest.runs.len;
        buf->covered += run.len;
        buf->link_at = reader.link.len ? (size_t)(reader.link.data - runs.data) : 0;
        buf->link_len = reader.link.len;
    }
    if (buf->last_run && buf->runs.data) {
        reopen_last_run(buf, NULL);
        buf_put_uint(&buf->runs, last_len);
    }
}

bool row_next_run(RowReader *reader, Bytes *text)
{
    if (!run_next(reader, text))
        return false;
    size_t good = printable_prefix(*text);
    if (good < text->len)
        reader->rest.text.len = 0;
    text->len = good;
    return good > 0;
}

bool row_next_glyph(RowReader *reader, Glyph *glyph)
{
    Bytes *run = &reader->run;
    if (!run->len && !row_next_run(reader, run))
        return false;
    Cluster cluster = {.first = (uint8_t)run->data[0], .width = 1};
    bool lone_ascii = cluster.first < 0x80 && (run->len == 1 || (uint8_t)run->data[1] < 0x80);
    size_t len = lone_ascii ? 1 : cluster_read(*run, &cluster);
    *glyph = (Glyph){take(run, len), cluster.first, cluster.width};
    return true;
}
