#include "client/standin.h"

#include "base/base.h"
#include "client/color.h"
#include "client/intern.h"
#include "client/outer.h"
#include "term/unicode.h"

enum { STANDINS_MAX = 0xfffd, DECORATION_BYTES_MAX = 4 << 20, STANDIN_LEAD = 0xf4, STANDIN_WIDE_LEN = 3 };

/* A stand-in's key is this, and then the bytes that draw its glyph. */
typedef struct {
    uint32_t decoration, previous, width;
} Standin;

/* A decoration's key is the bytes that start it, a NUL, and the bytes that end it. */
static Intern decorations, standins;
static Buf key, ending;

static bool put_underline_color(Color color)
{
    return (color & COLOR_INDEXED && outer_put_with(&key, "Setulc1", (int)(color & 255))) ||
           outer_put_with(&key, "Setulc", (int)color_rgb(color));
}

static void add_underline(Style *style)
{
    /* The plain one comes first, for terminals that ignore the styles. */
    if (style->underline > UNDERLINE_SINGLE && outer_has("Smulx")) {
        outer_put(&key, "smul");
        outer_put_with(&key, "Smulx", style->underline);
        buf_printf(&ending, "\033[24m");
        style->underline = UNDERLINE_NONE;
    }
    if (style->underline_color && put_underline_color(style->underline_color))
        buf_printf(&ending, "\033[59m");
    /* xterm turns the text black when it skips an SGR with colons. */
    if (key.len && style->fg)
        outer_put_with(&key, "setaf", color_number(style->fg));
    else if (key.len)
        buf_printf(&key, "\033[39m");
}

int standin_decoration(Style *style)
{
    if (!outer.unicode)
        return 0;
    key.len = ending.len = 0;
    if (style->underline)
        add_underline(style);
    if (style->attrs & ATTR_STRIKE && outer_put(&key, "smxx"))
        buf_printf(&ending, "\033[29m");
    if (style->attrs & ATTR_OVERLINE && outer_put(&key, "Smol"))
        buf_printf(&ending, "\033[55m");
    if (style->link.len && outer.modern) {
        buf_printf(&key, "\033]8;%.*s\033\\", (int)style->link.len, style->link.data);
        buf_printf(&ending, "\033]8;;\033\\");
    }
    if (!key.len)
        return 0;
    buf_put_byte(&key, '\0');
    buf_append(&key, ending.data, ending.len);
    uint32_t known = intern_find(&decorations, buf_bytes(&key));
    if (known)
        return (int)known;
    return decorations.keys.len < DECORATION_BYTES_MAX ? (int)intern_add(&decorations, buf_bytes(&key)) : -1;
}

static bool is_picture(uint32_t code)
{
    return char_class(code) >= CHAR_PICTURE && char_class(code) <= CHAR_SKIN_TONE;
}

static int widest(uint32_t code)
{
    int width = wcwidth((wchar_t)code);
    bool kana_mark = !width && code >> 8 == 0x30; /* Unicode calls these both combining and wide */
    return width < 0 || kana_mark || is_picture(code) ? 2 : code == EMOJI_SELECTOR ? 1 : width;
}

/* The most cells that some terminal may take for a glyph, or 0 if they all agree with us. */
static int doubtful_width(const Glyph *glyph)
{
    int most = 0, count = 0;
    for (size_t at = 0; at < glyph->text.len; count++) {
        uint32_t code;
        at += (size_t)utf8_decode(glyph->text.data + at, glyph->text.len - at, &code);
        most += widest(code);
    }
    bool agreed = count == 1 && most == glyph->width && !is_picture(glyph->first);
    return agreed ? 0 : MAX(most, glyph->width);
}

static void put_column(int x)
{
    if (outer_put_with(&key, "hpa", x))
        return;
    buf_put_byte(&key, '\r');
    if (x)
        outer_put_with(&key, "cuf", x);
}

/* Whatever width the terminal gives the glyph, its cells are cleared, the row does not wrap, and the
 * cursor ends up where curses expects it. Curses moves cells only up and down, so `x` stays true. */
static void put_doubtful(const StandinRow *row, int x, const Glyph *glyph, int most)
{
    bool may_wrap = x + most > row->cols;
    if (glyph->width == 2) {
        buf_append(&key, "  ", 2);
        put_column(x);
    }
    if (may_wrap)
        outer_put(&key, "rmam");
    if (char_class(glyph->first) == CHAR_MARK || wcwidth((wchar_t)glyph->first) == 0)
        buf_put_byte(&key, ' '); /* or it would join the cell before */
    buf_append(&key, glyph->text.data, glyph->text.len);
    if (may_wrap)
        outer_put(&key, "smam");
    if (x + glyph->width < row->cols)
        put_column(x + glyph->width);
}

wchar_t standin_for(StandinRow *row, int x, const Glyph *glyph, int decoration)
{
    int most = glyph->text.len > 1 ? doubtful_width(glyph) : 0;
    bool spilled_on = x < row->spill_end;
    if (!most && !decoration && !spilled_on && glyph->first < STANDIN_FIRST)
        return 0;

    /* Cells that a glyph may draw over depend on it, so curses writes them again whenever it writes that. */
    Standin standin = {(uint32_t)decoration, spilled_on ? row->previous : 0, (uint32_t)glyph->width};
    key.len = 0;
    buf_append(&key, &standin, sizeof standin);
    if (most)
        put_doubtful(row, x, glyph, most);
    else
        buf_append(&key, glyph->text.data, glyph->text.len);
    row->spill_end = MAX(row->spill_end, x + most);

    row->previous = intern_find(&standins, buf_bytes(&key));
    if (!row->previous && standins.count < STANDINS_MAX)
        row->previous = intern_add(&standins, buf_bytes(&key));
    row->full |= !row->previous;
    return row->previous ? (wchar_t)(STANDIN_FIRST + row->previous) : 0;
}

static void switch_decoration(Buf *out, uint32_t *current, uint32_t next)
{
    if (*current == next)
        return;
    if (*current) {
        Bytes both = intern_key(&decorations, *current);
        size_t skip = strlen(both.data) + 1;
        buf_append(out, both.data + skip, both.len - skip);
    }
    if (next) {
        const char *start = intern_key(&decorations, next).data;
        buf_append(out, start, strlen(start));
    }
    *current = next;
}

void standin_replace(Buf *out, Bytes written)
{
    const char *at = written.data, *end = at + written.len;
    uint32_t decoration = 0, code;
    for (const char *found; standins.count && (found = memchr(at, STANDIN_LEAD, (size_t)(end - at)));) {
        int len = utf8_decode(found, (size_t)(end - found), &code);
        if (!len)
            break;
        Bytes entry = intern_key(&standins, code - STANDIN_FIRST);
        Standin standin;
        memcpy(&standin, entry.data, sizeof standin);
        ptrdiff_t before = found - at - (standin.width == 2 ? STANDIN_WIDE_LEN : 0);
        if (before > 0) {
            switch_decoration(out, &decoration, 0);
            buf_append(out, at, (size_t)before);
        }
        switch_decoration(out, &decoration, standin.decoration);
        buf_append(out, entry.data + sizeof standin, entry.len - sizeof standin);
        at = found + len;
    }
    switch_decoration(out, &decoration, 0);
    buf_append(out, at, (size_t)(end - at));
}

void standin_reset(void)
{
    intern_free(&decorations);
    intern_free(&standins);
}
