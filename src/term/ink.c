/* The colours that a program can ask for and change: the palette, the default text and background, and the
 * cursor. A change shows in its own pane alone. */
#include "term/state.h"

#include <stdlib.h>

/* xterm's, for as long as the user's terminal has not told its own. */
static Color usual_color(int ink)
{
    return color_rgb(COLOR_INDEXED | (Color)(ink < INK_FG ? ink : ink == INK_BG ? 0 : 7));
}

static Color ink_color(const Term *term, int ink)
{
    const TermLook *look = &term->look;
    if (term->inks && term->inks[ink])
        return term->inks[ink];
    Color known = ink < 16        ? look->palette[ink]
                  : ink == INK_FG ? look->fg
                  : ink == INK_BG ? look->bg
                                  : COLOR_DEFAULT;
    if (ink == INK_CURSOR)
        known = look->cursor ? look->cursor : look->fg;
    return known ? known : COLOR_RGB | usual_color(ink);
}

bool ink_is_light(const Term *term)
{
    Color bg = ink_color(term, INK_BG);
    return 299 * (bg >> 16 & 255) + 587 * (bg >> 8 & 255) + 114 * (bg & 255) > 1000 * 127;
}

/* "rgb:r/g/b" scales each part of 1 to 4 digits; "#rgb" takes each part as its high bits. Default if neither.
 */
static Color parse_color(Bytes spec)
{
    bool sharp = spec.len && spec.data[0] == '#';
    size_t digits = spec.len / 3;
    if (sharp ? spec.len % 3 != 1 : !bytes_are(next_field(&spec, ':'), "rgb"))
        return COLOR_DEFAULT;
    Color color = 0;
    for (size_t i = 0; i < 3; i++) {
        Bytes part = sharp ? (Bytes){spec.data + 1 + i * digits, digits} : next_field(&spec, '/');
        int value = number_value(part, 16), bits = 4 * (int)part.len;
        if (value < 0)
            return COLOR_DEFAULT;
        color = color << 8 | (Color)(bits == 4 && !sharp ? value * 17 : value << 8 >> bits);
    }
    return COLOR_RGB | color;
}

static void set_ink(Term *term, int ink, Color color)
{
    if (!term->inks && !color)
        return;
    if (!term->inks)
        term->inks = xcalloc(INK_COUNT, sizeof *term->inks);
    if (term->inks[ink] != color && ink != INK_CURSOR)
        term_redraw(term);
    term->inks[ink] = color;
}

static void ask_or_set(Term *term, int ink, Bytes spec, const char *terminator)
{
    if (!bytes_are(spec, "?")) {
        Color color = parse_color(spec);
        if (color)
            set_ink(term, ink, color);
        return;
    }
    Color color = ink_color(term, ink);
    term_reply(term, "\033]%s%d;rgb:%04x/%04x/%04x%s", ink < INK_FG ? "4;" : "",
               ink < INK_FG ? ink : ink - INK_FG + 10, (color >> 16 & 255) * 257, (color >> 8 & 255) * 257,
               (color & 255) * 257, terminator);
}

void ink_dispatch(Term *term, int command, Bytes args, const char *terminator)
{
    if (command == 104 && !args.len) {
        for (int ink = 0; ink < INK_FG; ink++)
            set_ink(term, ink, COLOR_DEFAULT);
    } else if (command == 4 || command == 104) {
        while (args.len) {
            int ink = number_value(next_field(&args, ';'), 10);
            if (ink < 0 || ink >= INK_FG)
                return;
            if (command == 4)
                ask_or_set(term, ink, next_field(&args, ';'), terminator);
            else
                set_ink(term, ink, COLOR_DEFAULT);
        }
    } else if (command >= 10 && command <= 12) {
        for (int ink = INK_FG + command - 10; ink < INK_COUNT && args.len; ink++)
            ask_or_set(term, ink, next_field(&args, ';'), terminator);
    } else if (command >= 110 && command <= 112) {
        set_ink(term, INK_FG + command - 110, COLOR_DEFAULT);
    }
}

void ink_reset(Term *term)
{
    free(term->inks);
    term->inks = NULL;
    term_redraw(term);
}

static Color recolor(const Term *term, Color color, int default_ink)
{
    int ink = color ? (int)(color & 255) : default_ink;
    return term->inks && !(color & COLOR_RGB) && term->inks[ink] ? term->inks[ink] : color;
}

static Style restyle(const Term *term, Style style)
{
    style.fg = recolor(term, style.fg, INK_FG);
    style.bg = recolor(term, style.bg, INK_BG);
    if (style.underline_color)
        style.underline_color = recolor(term, style.underline_color, INK_FG);
    if (term->modes & MODE_REVERSE_VIDEO)
        style.attrs ^= ATTR_REVERSE;
    return style;
}

void ink_recolor(const Term *term, Row row, int blanks, RowBuf *out)
{
    RowReader reader = row_reader(row);
    for (Bytes text; row_next_run(&reader, &text);) {
        Style style = restyle(term, reader.style);
        rowbuf_add(out, text, &style);
    }
    Style blank = restyle(term, (Style){0});
    char spaces[TERM_MAX_COLS];
    if (blank.bg || blank.attrs)
        rowbuf_add(out, (Bytes){memset(spaces, ' ', (size_t)blanks), (size_t)blanks}, &blank);
}
