/* The operations on rectangles. */
#include "term/codec.h"

/* Reads top, left, bottom and right from parameter `i` on. False if they enclose nothing. */
static bool read_rect(const Term *term, const Csi *csi, int i, Rect *rect)
{
    Rect area = addressable(term);
    *rect = (Rect){area.top + csi_param(csi, i, 1) - 1, area.left + csi_param(csi, i + 1, 1) - 1,
                   MIN(area.top + csi_param(csi, i + 2, term->rows) - 1, area.bottom),
                   MIN(area.left + csi_param(csi, i + 3, term->cols) - 1, area.right)};
    return rect->top <= rect->bottom && rect->left <= rect->right;
}

static void fill(Term *term, Rect rect, uint32_t text, Pen pen)
{
    for (int y = rect.top; y <= rect.bottom; y++)
        cells_fill(row_at(term, y), term->cols, rect.left, rect.right + 1, text, pen);
}

void rect_align(Term *term)
{
    term->margins = whole_screen(term);
    term->modes &= ~(uint32_t)MODE_ORIGIN;
    cursor_move(term, 0, 0);
    for (int y = 0; y < term->rows; y++)
        edit_end_line_above(term, y);
    fill(term, term->margins, 'E', (Pen){0});
}

static void fill_with_char(Term *term, const Csi *csi)
{
    Rect rect;
    uint32_t code = (uint32_t)csi->params[0];
    CharClass class = char_class(code);
    if ((class != CHAR_NARROW && class != CHAR_PICTURE) || !read_rect(term, csi, 1, &rect))
        return;
    char text[4];
    Bytes bytes = {text, (size_t)(utf8_encode(text, code) - text)};
    fill(term, rect, cell_of(&term->pool, bytes, code), term->cursor.pen);
}

static void erase(Term *term, const Csi *csi, bool spare_protected)
{
    Rect rect;
    if (read_rect(term, csi, 0, &rect))
        for (int y = rect.top; y <= rect.bottom; y++)
            edit_erase(term, y, rect.left, rect.right + 1, spare_protected);
}

static void copy(Term *term, const Csi *csi)
{
    Rect from, area = addressable(term);
    int top = area.top + csi_param(csi, 5, 1) - 1, left = area.left + csi_param(csi, 6, 1) - 1;
    if (!read_rect(term, csi, 0, &from) || left > area.right)
        return;
    int height = MIN(from.bottom - from.top, area.bottom - top) + 1;
    int width = MIN(from.right - from.left, area.right - left) + 1;
    for (int i = 0; i < height; i++) {
        int y = top > from.top ? height - 1 - i : i;
        cells_copy(row_at(term, top + y), term->cols, left, row_at(term, from.top + y), from.left, width);
    }
}

/* DECCARA sets what its SGR parameters say; DECRARA, with `reverse`, flips the attributes that they name. */
static void restyle(Term *term, const Csi *csi, bool reverse)
{
    Rect rect, area = addressable(term);
    bool stream = !(term->modes & MODE_RECTANGLE_EXTENT);
    if (!read_rect(term, csi, 0, &rect) && !(stream && rect.top < rect.bottom && rect.left <= area.right))
        return;
    /* The bits that come out the same from all clear and all set are those that the parameters decide. */
    Pen low = {0}, high = {~UINT64_C(0), 0};
    Csi sgr = *csi;
    while (sgr.count < 5)
        sgr.params[sgr.count++] = 0;
    sgr_apply(&low, &sgr, 4);
    sgr_apply(&high, &sgr, 4);
    uint64_t decided = ~(low.look ^ high.look),
             flippable = LOOK_ATTRS(255) | LOOK_UNDERLINE(UNDERLINE_SINGLE);
    uint64_t all = LOOK_ATTRS(ATTR_BOLD | ATTR_BLINK | ATTR_REVERSE) | LOOK_UNDERLINE(UNDERLINE_SINGLE);
    uint64_t flip = !reverse ? low.look : sgr.params[4] ? low.look & flippable : all;
    for (int y = rect.top; y <= rect.bottom; y++)
        cells_restyle(row_at(term, y), term->cols, stream && y > rect.top ? area.left : rect.left,
                      (stream && y < rect.bottom ? area.right : rect.right) + 1, reverse ? 0 : decided, flip);
}

/* The sum of the characters, a blank counting as a space. */
static void report_checksum(Term *term, const Csi *csi)
{
    Rect rect;
    unsigned sum = 0;
    if (read_rect(term, csi, 2, &rect))
        for (int y = rect.top; y <= rect.bottom; y++)
            for (int x = rect.left; x <= rect.right; x++)
                if (!cells_is_tail(row_at(term, y), x))
                    sum += cell_cluster(&term->pool, cells_text(row_at(term, y), x)).first;
    term_reply(term, "\033P%d!~%04X\033\\", csi->params[0], sum & 0xffff);
}

bool rect_dispatch(Term *term, const Csi *csi)
{
    switch (CSI_KEY(csi->prefix, csi->intermediate, csi->final)) {
    case CSI_KEY(0, '$', 'r'):
    case CSI_KEY(0, '$', 't'):
        restyle(term, csi, csi->final == 't');
        break;
    case CSI_KEY(0, '$', 'v'):
        copy(term, csi);
        break;
    case CSI_KEY(0, '$', 'x'):
        fill_with_char(term, csi);
        break;
    case CSI_KEY(0, '$', 'z'):
        erase(term, csi, false);
        break;
    case CSI_KEY(0, '$', '{'):
        erase(term, csi, !(term->modes & MODE_ISO_PROTECTION));
        break;
    case CSI_KEY(0, '*', 'x'):
        term->modes &= ~(uint32_t)MODE_RECTANGLE_EXTENT;
        term->modes |= csi->params[0] == 2 ? MODE_RECTANGLE_EXTENT : 0;
        break;
    case CSI_KEY(0, '*', 'y'):
        if (term->allow_screen_reports)
            report_checksum(term, csi);
        break;
    default:
        return false;
    }
    return true;
}
