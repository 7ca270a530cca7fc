/* A style packed for the screen. Cells hold it by value, so no table of styles can fill up. */
#pragma once
#include "term/pool.h"
#include "term/row.h"

/* Zeroed is the default style. */
typedef struct {
    uint64_t look;  /* from the low end: foreground, background, attributes, underline, protection */
    uint64_t extra; /* what few cells have: the underline's colour, then the pool id of a link */
} Pen;

enum { LOOK_BG_SHIFT = 26, LOOK_ATTRS_SHIFT = 52, LOOK_UNDERLINE_SHIFT = 60, EXTRA_LINK_SHIFT = 32 };
#define COLOR_MASK ((UINT64_C(1) << LOOK_BG_SHIFT) - 1)
#define LOOK_BG (COLOR_MASK << LOOK_BG_SHIFT)
#define LOOK_ATTRS(attrs) ((uint64_t)(attrs) << LOOK_ATTRS_SHIFT)
#define LOOK_UNDERLINE(shape) ((uint64_t)(shape) << LOOK_UNDERLINE_SHIFT)
#define LOOK_PROTECTED (UINT64_C(1) << 63)

static inline uint32_t extra_link(uint64_t extra)
{
    return (uint32_t)(extra >> EXTRA_LINK_SHIFT);
}

static inline uint64_t extra_with_link(uint64_t extra, uint32_t link)
{
    return (extra & COLOR_MASK) | (uint64_t)link << EXTRA_LINK_SHIFT;
}

/* The link is borrowed from the pool. */
static inline Style pen_style(Pen pen, const Pool *pool)
{
    return (Style){
        .fg = (Color)(pen.look & COLOR_MASK),
        .bg = (Color)(pen.look >> LOOK_BG_SHIFT & COLOR_MASK),
        .underline_color = (Color)(pen.extra & COLOR_MASK),
        .attrs = pen.look >> LOOK_ATTRS_SHIFT & 255,
        .underline = pen.look >> LOOK_UNDERLINE_SHIFT & 7,
        .link = pool_get(pool, extra_link(pen.extra)),
    };
}

static inline Pen pen_of(const Style *style, uint32_t link)
{
    return (Pen){style->fg | (uint64_t)style->bg << LOOK_BG_SHIFT | LOOK_ATTRS(style->attrs) |
                     LOOK_UNDERLINE(style->underline),
                 extra_with_link(style->underline_color, link)};
}
