/* Select Graphic Rendition: from parameters to a pen, and back. */
#include "term/state.h"

enum { SGR_CODES = 108 };

#define UNDERLINES LOOK_UNDERLINE(7)
#define ON(attr)                                                                                             \
    {                                                                                                        \
        0, LOOK_ATTRS(attr)                                                                                  \
    }
#define OFF(attrs)                                                                                           \
    {                                                                                                        \
        LOOK_ATTRS(attrs), 0                                                                                 \
    }
#define FG(index)                                                                                            \
    {                                                                                                        \
        COLOR_MASK, COLOR_INDEXED | (index)                                                                  \
    }
#define BG(index)                                                                                            \
    {                                                                                                        \
        LOOK_BG, (uint64_t)(COLOR_INDEXED | (index)) << LOOK_BG_SHIFT                                        \
    }
#define EIGHT(kind, i)                                                                                       \
    kind(i), kind((i) + 1), kind((i) + 2), kind((i) + 3), kind((i) + 4), kind((i) + 5), kind((i) + 6),       \
        kind((i) + 7)

/* What each code without arguments does to a look. */
static const struct {
    uint64_t clear, set;
} effects[SGR_CODES] = {
    [0] = {~LOOK_PROTECTED, 0},
    [1] = ON(ATTR_BOLD),
    [2] = ON(ATTR_DIM),
    [3] = ON(ATTR_ITALIC),
    [4] = {UNDERLINES, LOOK_UNDERLINE(UNDERLINE_SINGLE)},
    [5] = ON(ATTR_BLINK),
    [6] = ON(ATTR_BLINK),
    [7] = ON(ATTR_REVERSE),
    [8] = ON(ATTR_HIDDEN),
    [9] = ON(ATTR_STRIKE),
    [21] = {UNDERLINES, LOOK_UNDERLINE(UNDERLINE_DOUBLE)},
    [22] = OFF(ATTR_BOLD | ATTR_DIM),
    [23] = OFF(ATTR_ITALIC),
    [24] = {UNDERLINES, 0},
    [25] = OFF(ATTR_BLINK),
    [27] = OFF(ATTR_REVERSE),
    [28] = OFF(ATTR_HIDDEN),
    [29] = OFF(ATTR_STRIKE),
    [30] = EIGHT(FG, 0),
    [39] = {COLOR_MASK, 0},
    [40] = EIGHT(BG, 0),
    [49] = {LOOK_BG, 0},
    [53] = ON(ATTR_OVERLINE),
    [55] = OFF(ATTR_OVERLINE),
    [90] = EIGHT(FG, 8),
    [100] = EIGHT(BG, 8),
};

/* Reads "5;n" or "2;r;g;b" from `count` arguments, and returns how many it used. `color` is left alone if
 * they name none. In the colon form a colour space may come before the red. */
static inline int read_color(const int *args, int count, bool colons, Color *color)
{
    if (count >= 2 && args[0] == 5) {
        if (args[1] < 256)
            *color = COLOR_INDEXED | (Color)args[1];
        return 2;
    }
    if (count < 4 || args[0] != 2)
        return count;
    const int *rgb = args + 1 + (colons && count > 4);
    if ((rgb[0] | rgb[1] | rgb[2]) < 256)
        *color = COLOR_RGB | (Color)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
    return 4;
}

void sgr_apply(Pen *pen, const Csi *csi, int from)
{
    uint64_t look = pen->look;
    for (int i = from; i < csi->count; i++) {
        int code = csi->params[i], subs = __builtin_ctzll(~(csi->colons >> i));
        if (code == 38 || code == 48 || code == 58) {
            Color color = COLOR_DEFAULT;
            int used = read_color(&csi->params[i + 1], subs ? subs : csi->count - i - 1, subs, &color);
            int shift = code == 48 ? LOOK_BG_SHIFT : 0;
            if (color && code == 58)
                pen->extra = (pen->extra & ~COLOR_MASK) | color;
            else if (color)
                look = (look & ~(COLOR_MASK << shift)) | (uint64_t)color << shift;
            i += subs ? subs : used;
        } else if (subs) {
            if (code == 4 && csi->params[i + 1] <= UNDERLINE_DASHED)
                look = (look & ~UNDERLINES) | LOOK_UNDERLINE(csi->params[i + 1]);
            i += subs;
        } else if (code < SGR_CODES) {
            look = (look & ~effects[code].clear) | effects[code].set;
            pen->extra &= code == 0 || code == 59 ? ~COLOR_MASK : ~UINT64_C(0);
        }
    }
    pen->look = look;
}

static void describe_color(Buf *out, int base, Color color)
{
    int index = (int)(color & 255);
    if (color & COLOR_RGB)
        buf_printf(out, ";%d:2::%u:%u:%d", base + 8, color >> 16 & 255, color >> 8 & 255, index);
    else if (color && (index >= 16 || base == 50))
        buf_printf(out, ";%d:5:%d", base + 8, index);
    else if (color)
        buf_printf(out, ";%d", index < 8 ? base + index : base + 60 + index - 8);
}

void sgr_describe(Pen pen, const Pool *pool, Buf *out)
{
    static const int codes[] = {1, 2, 3, 5, 7, 8, 9, 53};
    Style style = pen_style(pen, pool);
    buf_put_byte(out, '0');
    for (size_t i = 0; i < COUNT(codes); i++)
        if (pen.look & effects[codes[i]].set)
            buf_printf(out, ";%d", codes[i]);
    if (style.underline)
        buf_printf(out, style.underline == UNDERLINE_SINGLE ? ";4" : ";4:%d", style.underline);
    describe_color(out, 30, style.fg);
    describe_color(out, 40, style.bg);
    describe_color(out, 50, style.underline_color);
}
