#include "mux/compose.h"

#include "base/base.h"
#include "mux/borders.h"
#include "term/frame.h"
#include "term/text.h"

#include <stdlib.h>

/* Pacing is for each pane, so an echo is never held up by the flood beside it. A pane is drawn at once until
 * its output and its frames have run up a debt; from then on, at a steady rate and as soon as it pauses. */
enum {
    DEBT_FREE = 32 << 10,
    DEBT_MAX = 128 << 10,
    DEBT_PER_FRAME = 8 << 10,
    DEBT_PAID_PER_MS = 1 << 10,
    FLOOD_FRAME_MS = 25,
    FLOOD_FRAME_MAX_MS = 100,
    FLOOD_FRAME_COSTS = 4, /* a client spends at most one part in this many drawing a flood */
    PAUSE_MS = 3,
    SYNCHRONIZED_MAX_MS = 500,
};

void compose_forget(Pane *pane)
{
    for (int y = 0; pane->picture.rows && y < term_rows(pane->term); y++)
        rowbuf_free(&pane->picture.rows[y]);
    free(pane->picture.rows);
    pane->picture.rows = NULL;
}

bool compose_is_paced(const Pane *pane)
{
    return pane->picture.debt >= DEBT_FREE;
}

/* How long the pane's picture should stay as it is. */
static uint64_t time_to_hold(const Client *client, Pane *pane, uint64_t now)
{
    Picture *picture = &pane->picture;
    if (term_modes(pane->term).synchronized) {
        picture->held_since = picture->held_since ? picture->held_since : now;
        if (now < picture->held_since + SYNCHRONIZED_MAX_MS)
            return picture->held_since + SYNCHRONIZED_MAX_MS - now;
        term_end_synchronized(pane->term);
    }
    picture->held_since = 0;
    size_t debt = MIN(picture->debt, DEBT_MAX), paid = (now - picture->drained_at) * DEBT_PAID_PER_MS;
    picture->debt = debt - MIN(debt, paid);
    picture->drained_at = now;
    uint64_t period = CLAMP(FLOOD_FRAME_COSTS * client->frame_cost_ms, FLOOD_FRAME_MS, FLOOD_FRAME_MAX_MS);
    uint64_t due = MIN(picture->drawn_at + period, pane->output_at + PAUSE_MS);
    return !compose_is_paced(pane) || due <= now ? 0 : due - now;
}

static void refresh_picture(const Client *asking, Pane *pane)
{
    Mux *mux = pane->object.mux;
    Picture *picture = &pane->picture;
    uint64_t now = uv_now(mux->loop);
    if (picture->rows && !picture->stale)
        return;
    uint64_t hold = picture->rows ? time_to_hold(asking, pane, now) : 0;
    if (hold) {
        mux_wake_in(mux, hold);
        return;
    }
    int rows = term_rows(pane->term);
    bool dirty[TERM_MAX_ROWS];
    memset(dirty, !picture->rows || pane->banner.text.len, (size_t)rows);
    term_take_dirty(pane->term, dirty);
    if (!picture->rows)
        picture->rows = xcalloc((size_t)rows, sizeof(RowBuf));
    for (int y = 0; y < rows; y++) {
        if (!dirty[y])
            continue;
        rowbuf_clear(&picture->rows[y]);
        term_row(pane->term, y, &picture->rows[y]);
        EACH (Client, client, mux->objects[KIND_CLIENT])
            if (client->window == pane->window)
                client_damage(client, client_area(client).y + pane->rect.y + y, 1);
    }
    picture->cursor = term_cursor(pane->term);
    picture->stale = false;
    picture->drawn_at = now;
    picture->debt += DEBT_PER_FRAME;
}

static void put_span(const Client *client, Buf *out, int x, int width, Row row)
{
    width = MIN(width, client->cols - x);
    if (width > 0)
        frame_put_span(out, (FrameSpan){x, width, row});
}

/* A banner goes under the pane's text where there is room, so that it hides none of it. */
static int banner_row(const Pane *pane)
{
    int y = pane->rect.rows - 1;
    while (y > 0 && !pane->picture.rows[y].text.len && !pane->picture.rows[y - 1].text.len)
        y--;
    return y;
}

static void put_pane_row(const Client *client, Buf *out, const Pane *pane, int window_y)
{
    Rect rect = pane->rect;
    int y = window_y - rect.y;
    if (!pane->node && y >= -1 && y <= rect.rows) {
        RowBuf box = {0};
        borders_box_row(pane, y, &box);
        put_span(client, out, rect.x - 1, rect.cols + 2, rowbuf_row(&box));
        rowbuf_free(&box);
        Row label = rowbuf_row(&pane->label);
        if (y < 0)
            put_span(client, out, rect.x + 1, MIN((int)text_width(label), rect.cols - 2), label);
    }
    if (y < 0 || y >= rect.rows)
        return;
    put_span(client, out, rect.x, rect.cols, rowbuf_row(&pane->picture.rows[y]));
    if (pane->banner.text.len && y == banner_row(pane)) {
        Row banner = rowbuf_row(&pane->banner);
        int width = MIN((int)text_width(banner), rect.cols);
        put_span(client, out, pane->picture.rows[y].text.len ? rect.x + rect.cols - width : rect.x, width,
                 banner);
    }
}

static void put_row(const Client *client, const List *panes, Buf *out, int y)
{
    frame_put_row(out, y);
    Rect area = client_area(client);
    if (rect_holds(area, 0, y)) {
        Row borders = borders_row(client->window, y - area.y);
        if (borders.text.len)
            put_span(client, out, 0, client->window->cols, borders);
        EACH (Pane, pane, *panes)
            put_pane_row(client, out, pane, y - area.y);
    }
    EACH (Overlay, overlay, client->overlays)
        if (rect_holds(overlay->rect, overlay->rect.x, y))
            put_span(client, out, overlay->rect.x, overlay->rect.cols,
                     rowbuf_row(&overlay->rows[y - overlay->rect.y]));
    frame_end_row(out);
}

/* The cursor is that of the active pane or of the highest overlay with one, unless something covers it. */
static TermCursor find_cursor(const Client *client, const List *panes)
{
    const Pane *active = client->window->active;
    Rect area = client_area(client);
    TermCursor cursor = active->picture.cursor;
    cursor.x += active->rect.x;
    cursor.y += active->rect.y;
    bool above = false;
    EACH (Pane, pane, *panes) {
        Rect box = {pane->rect.x - 1, pane->rect.y - 1, pane->rect.cols + 2, pane->rect.rows + 2};
        cursor.visible &= !above || pane->node || !rect_holds(box, cursor.x, cursor.y);
        above |= pane == active;
    }
    cursor.y += area.y;
    cursor.visible &= !active->banner.text.len && rect_holds(area, cursor.x, cursor.y);
    EACH (Overlay, overlay, client->overlays) {
        if (overlay->has_cursor) {
            cursor = overlay->cursor;
            cursor.x += overlay->rect.x;
            cursor.y += overlay->rect.y;
        } else {
            cursor.visible &= !rect_holds(overlay->rect, cursor.x, cursor.y);
        }
    }
    cursor.visible &= cursor.x < client->cols && cursor.y < client->rows;
    cursor.x = MIN(cursor.x, client->cols - 1);
    cursor.y = MIN(cursor.y, client->rows - 1);
    return cursor;
}

static FrameMouse mouse_mode(const Client *client)
{
    int tracking = term_modes(client->window->active->term).mouse_tracking;
    if (tracking == 1003)
        return FRAME_MOUSE_MOTION;
    return tracking || client->object.mux->options.mouse ? FRAME_MOUSE_DRAG : FRAME_MOUSE_OFF;
}

void compose_frame(Client *client)
{
    Window *window = client->window;
    if (!window || !client->ready)
        return;
    List panes = {0};
    for (int i = 0; i < 2; i++)
        EACH (Pane, pane, i ? window->floats : window->tiled)
            if (window_shows(window, pane))
                list_add(&panes, pane);
    EACH (Pane, pane, panes)
        refresh_picture(client, pane);
    Buf frame = {0};
    frame_put_head(&frame, &(FrameHead){client->cols, client->rows, find_cursor(client, &panes),
                                        mouse_mode(client), buf_bytes(&client->title)});
    if (client->any_dirty || !bytes_equal(buf_bytes(&frame), buf_bytes(&client->head))) {
        client->head.len = 0;
        buf_append(&client->head, frame.data, frame.len);
        for (int y = 0; y < client->rows; y++)
            if (client->dirty[y])
                put_row(client, &panes, &frame, y);
        memset(client->dirty, false, (size_t)client->rows);
        client->any_dirty = client->ready = false;
        client->frame_sent_at = uv_now(client->object.mux->loop);
        client_send(client, OUTPUT_FRAME, buf_bytes(&frame), (Bytes){0});
    }
    buf_free(&frame);
    list_free(&panes);
}
