/* Moving the cursor without touching the text. */
#include "term/state.h"

void cursor_move(Term *term, int x, int y)
{
    Rect area = addressable(term);
    term->cursor.x = CLAMP(area.left + x, area.left, area.right);
    term->cursor.y = CLAMP(area.top + y, area.top, area.bottom);
    term->cursor.pending = false;
}

void cursor_up(Term *term, int count)
{
    Cursor *cursor = &term->cursor;
    cursor->y = MAX(cursor->y - count, cursor->y >= term->margins.top ? term->margins.top : 0);
    cursor->pending = false;
}

void cursor_down(Term *term, int count)
{
    Cursor *cursor = &term->cursor;
    cursor->y =
        MIN(cursor->y + count, cursor->y <= term->margins.bottom ? term->margins.bottom : term->rows - 1);
    cursor->pending = false;
}

void cursor_left(Term *term, int count)
{
    Cursor *cursor = &term->cursor;
    int left = left_limit(term);
    bool wraps = term->modes & MODE_WRAP && term->modes & MODE_REVERSE_WRAP;
    count -= wraps && cursor->pending;
    cursor->pending = false;
    if (!wraps || count <= cursor->x - left) {
        cursor->x = MAX(cursor->x - count, left);
        return;
    }
    /* Off the left edge comes the end of the row above, and above the top comes the bottom. */
    Rect area = term->margins;
    if (cursor->y < area.top || cursor->y > area.bottom) {
        area.top = 0;
        area.bottom = term->rows - 1;
    }
    int beyond = count - (cursor->x - left) - 1;
    int width = area.right - area.left + 1, height = area.bottom - area.top + 1;
    cursor->x = area.right - beyond % width;
    cursor->y = area.bottom - (area.bottom - cursor->y + 1 + beyond / width) % height;
}

void cursor_right(Term *term, int count)
{
    term->cursor.x = MIN(term->cursor.x + count, right_limit(term));
    term->cursor.pending = false;
}

static bool is_tab_stop(const Term *term, int x)
{
    return term->tabs[x / 8] >> x % 8 & 1;
}

void cursor_tab(Term *term, int count)
{
    Cursor *cursor = &term->cursor;
    int step = count > 0 ? 1 : -1, limit = count > 0 ? right_limit(term) : addressable(term).left;
    while (count && (limit - cursor->x) * step > 0) {
        cursor->x += step;
        cursor->pending = false;
        if (is_tab_stop(term, cursor->x))
            count -= step;
    }
}

void cursor_set_tab(Term *term, bool stop)
{
    int x = term->cursor.x;
    term->tabs[x / 8] = (uint8_t)((term->tabs[x / 8] & ~(1 << x % 8)) | stop << x % 8);
}

/* A link is no part of what is saved. */
void cursor_save(Term *term)
{
    term->screen.saved = term->cursor;
    term->screen.saved.pen.extra &= COLOR_MASK;
    term->screen.saved_origin = term->modes & MODE_ORIGIN;
}

void cursor_restore(Term *term)
{
    uint32_t link = extra_link(term->cursor.pen.extra);
    term->cursor = term->screen.saved;
    term->cursor.pen.extra = extra_with_link(term->cursor.pen.extra, link);
    term->modes = (term->modes & ~(uint32_t)MODE_ORIGIN) | (term->screen.saved_origin ? MODE_ORIGIN : 0);
    Rect area = addressable(term);
    term->cursor.x = MIN(term->cursor.x, area.right);
    term->cursor.y = MIN(term->cursor.y, area.bottom);
}
