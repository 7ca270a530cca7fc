#include "client/color.h"

#include "base/base.h"
#include "client/intern.h"
#include "client/outer.h"

#include <curses.h>

enum { BLACK = 0, GREY = 7, BRIGHT = 8, WHITE = 15, CUBE = 16, RAMP = 232 };
enum { PAIRS_MIN = 16384, PAIRS_MANY = 1024 };

static Intern pairs;
static uint32_t pair_limit;

typedef struct {
    int red, green, blue;
} Channels;

static Channels channels_of(Color color)
{
    uint32_t rgb = color_rgb(color);
    return (Channels){(int)(rgb >> 16), (int)(rgb >> 8 & 255), (int)(rgb & 255)};
}

static int distance(Channels a, int index)
{
    Channels b = channels_of(COLOR_INDEXED | (Color)index);
    int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

static int cube_step(int level)
{
    return level < 48 ? 0 : MAX((level - 35) / 40, 1);
}

/* The first 16 are left out, because themes change them. */
static int nearest_of_256(Channels c)
{
    int cube = CUBE + 36 * cube_step(c.red) + 6 * cube_step(c.green) + cube_step(c.blue);
    int grey = RAMP + CLAMP(((c.red + c.green + c.blue) / 3 - 3) / 10, 0, 23);
    return distance(c, grey) < distance(c, cube) ? grey : cube;
}

/* By hue and not by distance, which would turn every soft colour grey. */
static int nearest_of_16(Channels c)
{
    int high = MAX(c.red, MAX(c.green, c.blue)), low = MIN(c.red, MIN(c.green, c.blue));
    int middle = (high + low) / 2;
    if (high - low < 48)
        return middle < 64 ? BLACK : middle < 160 ? BRIGHT : middle < 240 ? GREY : WHITE;
    return (c.red > middle) | (c.green > middle) << 1 | (c.blue > middle) << 2 | (high > 230 ? BRIGHT : 0);
}

static bool is_light(Color color)
{
    Channels c = channels_of(color);
    return 3 * c.red + 6 * c.green + c.blue > 1000;
}

static Color nearest(Color color)
{
    if (!color || (color & COLOR_INDEXED && (int)(color & 255) < MAX(outer.colors, CUBE)))
        return color;
    Channels c = channels_of(color);
    return COLOR_INDEXED | (Color)(outer.colors == 256 ? nearest_of_256(c) : nearest_of_16(c));
}

void color_fit(Style *style)
{
    if (outer.colors == OUTER_TRUE_COLOR)
        return;
    if (!outer.colors) {
        style->attrs ^= style->bg && is_light(style->bg) ? ATTR_REVERSE : 0;
        style->fg = style->bg = COLOR_DEFAULT;
        return;
    }
    Color fg = nearest(style->fg), bg = nearest(style->bg);
    if (outer.colors == 8) {
        style->attrs |= fg & BRIGHT ? ATTR_BOLD : 0;
        fg &= ~(Color)BRIGHT;
        bg &= ~(Color)BRIGHT;
    }
    if (outer.colors < 256 && fg == bg && style->fg != style->bg)
        fg = COLOR_INDEXED | (is_light(bg) ? BLACK : GREY);
    style->fg = fg;
    style->bg = bg;
}

int color_number(Color color)
{
    return !color ? -1 : color & COLOR_RGB ? OUTER_TRUE_COLOR | (int)(color & 0xffffff) : (int)(color & 255);
}

/* Pairs are never redefined, because curses scans the whole screen for each one that is. */
int color_pair(Color fg, Color bg)
{
    if (!fg && !bg)
        return 0;
    Color colors[] = {fg, bg};
    Bytes key = {(const char *)colors, sizeof colors};
    uint32_t pair = intern_find(&pairs, key);
    if (pair)
        return (int)pair;
    /* Curses sorts every pair anew each time that its table grows, so this makes it grow once. */
    if (pairs.count == PAIRS_MANY)
        init_extended_pair((int)pair_limit + 1, BLACK, BLACK);
    if (pairs.count >= pair_limit ||
        init_extended_pair((int)pairs.count + 1, color_number(fg), color_number(bg)) == ERR)
        return -1;
    return (int)intern_add(&pairs, key);
}

void color_reset_pairs(int cells)
{
    pair_limit = (uint32_t)MAX(3 * cells, PAIRS_MIN);
    if (!pairs.count)
        return;
    intern_free(&pairs);
    reset_color_pairs();
    use_default_colors(); /* the reset forgets pair 0 too */
}
