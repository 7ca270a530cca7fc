#include "mux/client.h"

#include "base/base.h"

#include <stdlib.h>

static const Bytes NOTHING = {"", 0};

void client_send(Client *client, ClientOutput kind, Bytes first, Bytes second)
{
    client->sink(client->user, kind, first, second);
}

void client_warn(const Client *client, const char *text)
{
    object_emit(&client->object, "clientWarned", 0, (Bytes[]){bytes_of(text)}, 1);
}

Client *client_showing(const Window *window, const Client *except)
{
    Client *latest = NULL;
    EACH (Client, client, window->object.mux->objects[KIND_CLIENT])
        if (client != except && client->window == window &&
            (!latest || client->object.used > latest->object.used))
            latest = client;
    return latest;
}

static Pane *focused_pane(const Client *client)
{
    return client->window && client->has_focus && !client->read_only ? client->window->active : NULL;
}

Client *client_focusing(const Pane *pane)
{
    EACH (Client, client, pane->object.mux->objects[KIND_CLIENT])
        if (client->window && !client->read_only && client->window->active == pane)
            return client;
    return NULL;
}

bool client_ask_colors(const Session *session)
{
    Client *latest = NULL;
    EACH (Client, client, session->object.mux->objects[KIND_CLIENT])
        if (client->window && client->window->session == session && client->look.bg &&
            (!latest || client->object.used > latest->object.used))
            latest = client;
    if (latest)
        client_send(latest, OUTPUT_ASK_COLORS, NOTHING, NOTHING);
    return latest;
}

void client_share_look(Client *client)
{
    Mux *mux = client->object.mux;
    if (!client->window || (!client->look.bg && !client->look.cell_width))
        return;
    mux->look = client->look;
    EACH (Pane, pane, mux->objects[KIND_PANE])
        if (pane->window && pane->window->session == client->window->session)
            pane_set_look(pane, &client->look);
}

void client_damage(Client *client, int y, int rows)
{
    for (int row = MAX(y, 0); row < MIN(y + rows, client->rows); row++)
        client->dirty[row] = client->any_dirty = true;
}

Rect client_area(const Client *client)
{
    const MuxOptions *options = &client->object.mux->options;
    int rows = client->rows - options->top - options->bottom;
    return (Rect){0, rows > 0 ? options->top : 0, client->cols, MAX(rows, 1)};
}

void client_use(Client *client)
{
    if (!client->window || (client->read_only && client_showing(client->window, client)))
        return;
    object_touch(&client->object);
    object_touch(&client->window->session->object);
    Rect area = client_area(client);
    window_resize(client->window, area.cols, area.rows);
}

static void leave_window(Client *client)
{
    Window *window = client->window;
    client->window = NULL;
    Client *other = window && window->session ? client_showing(window, NULL) : NULL;
    if (other)
        client_use(other);
}

void client_detach(Client *client, Bytes why)
{
    if (!client->window)
        return;
    EMIT(client, "clientDetached");
    leave_window(client);
    client_send(client, OUTPUT_DETACH, why, NOTHING);
}

void client_show(Client *client, Window *window)
{
    if (window == client->window)
        return;
    bool new_session = !client->window || client->window->session != window->session;
    list_remove(&client->visited, window->session);
    if (new_session && client->window && client->window->session)
        list_add(&client->visited, client->window->session);
    leave_window(client);
    client->window = window;
    window->activity = false;
    if (!client->read_only)
        session_select(window);
    client_use(client);
    client_damage(client, 0, client->rows);
    if (new_session)
        client_share_look(client);
    client_send(client, OUTPUT_MOVED, NOTHING, NOTHING);
    EMIT(client, "windowFocused");
    EMIT(window->active, "paneFocused");
}

void client_forget_session(Client *client, const Session *session, const Window *last)
{
    list_remove(&client->visited, session);
    if (client->window != last)
        return;
    if (client->visited.count)
        client_show(client, ((Session *)client->visited.items[client->visited.count - 1])->current);
    else
        client_detach(client, bytes_of("[exited]\n"));
}

void client_resize(Client *client, int cols, int rows)
{
    cols = CLAMP(cols, 1, TERM_MAX_COLS);
    rows = CLAMP(rows, 1, TERM_MAX_ROWS);
    bool changed = client->cols && (cols != client->cols || rows != client->rows);
    client->cols = cols;
    client->rows = rows;
    client->dirty = xrealloc(client->dirty, (size_t)rows * sizeof(bool));
    client_damage(client, 0, rows);
    client_use(client);
    if (changed)
        EMIT(client, "clientResized");
}

Client *client_new(Window *window, int cols, int rows, bool read_only, ClientSink sink, void *user)
{
    Mux *mux = window->object.mux;
    Client *client = xcalloc(1, sizeof *client);
    *client = (Client){.sink = sink, .user = user, .read_only = read_only, .has_focus = true};
    object_add(mux, &client->object, KIND_CLIENT, 0);
    client_resize(client, cols, rows);
    client_show(client, window);
    return client;
}

static void free_overlay(Overlay *overlay)
{
    for (int y = 0; y < overlay->rect.rows; y++)
        rowbuf_free(&overlay->rows[y]);
    free(overlay->rows);
    free(overlay);
}

void client_free(Client *client)
{
    client_detach(client, NOTHING);
    client_report_focus(client);
    object_remove(&client->object);
    EACH (Overlay, overlay, client->overlays)
        free_overlay(overlay);
    list_free(&client->overlays);
    list_free(&client->visited);
    buf_free(&client->head);
    buf_free(&client->title);
    free(client->dirty);
    free(client);
}

static bool same_row(const RowBuf *a, const RowBuf *b)
{
    return bytes_equal(buf_bytes(&a->text), buf_bytes(&b->text)) &&
           bytes_equal(buf_bytes(&a->runs), buf_bytes(&b->runs));
}

void client_set_overlay(Client *client, Overlay overlay)
{
    Overlay *old = NULL;
    int at = 0;
    EACH (Overlay, other, client->overlays) {
        if (other->id == overlay.id)
            old = other;
        else
            at += other->z < overlay.z || (other->z == overlay.z && other->id < overlay.id);
    }
    bool in_place = old && old->z == overlay.z && !memcmp(&old->rect, &overlay.rect, sizeof(Rect));
    for (int y = 0; y < overlay.rect.rows; y++)
        if (!in_place || !same_row(&old->rows[y], &overlay.rows[y]))
            client_damage(client, overlay.rect.y + y, 1);
    if (old) {
        if (!in_place)
            client_damage(client, old->rect.y, old->rect.rows);
        list_remove(&client->overlays, old);
        free_overlay(old);
    }
    if (overlay.rect.rows)
        list_insert(&client->overlays, at, memcpy(xcalloc(1, sizeof overlay), &overlay, sizeof overlay));
    else
        free(overlay.rows);
}

/* The panes that get what is typed into `pane`. The list is borrowed, and may point at `*pane`. */
static List listeners(Pane **pane)
{
    const Window *window = (*pane)->window;
    return window && window->synchronized && (*pane)->node ? window->tiled : (List){(void **)pane, 1, 1};
}

void client_key(Client *client, const Key *key, Bytes typed)
{
    if (!client->window || client->read_only)
        return;
    List panes = listeners(&client->window->active);
    EACH (Pane, pane, panes)
        pane_key(pane, key, typed);
}

size_t client_paste(Client *client, InputKind kind, Bytes bytes)
{
    if (kind == INPUT_PASTE_BEGIN)
        client->paste_pane = client->window && !client->read_only ? client->window->active->object.id : 0;
    Pane *target = mux_find(client->object.mux, KIND_PANE, client->paste_pane);
    if (!target || target->closed)
        return 0;
    size_t waiting = 0;
    List panes = listeners(&target);
    EACH (Pane, pane, panes) {
        if (kind == INPUT_PASTE_BEGIN)
            pane->in_paste = term_modes(pane->term).bracketed_paste;
        if (kind == INPUT_PASTE)
            pane_write(pane, bytes);
        else if (pane->in_paste)
            pane_write(pane, bytes_of(kind == INPUT_PASTE_BEGIN ? "\033[200~" : "\033[201~"));
        if (pane->pty)
            waiting = MAX(waiting, pty_queued(pane->pty).len);
    }
    if (kind == INPUT_PASTE_END)
        client->paste_pane = 0;
    return waiting;
}

static void tell_focus(const Client *client, const char *report)
{
    Pane *pane = mux_find(client->object.mux, KIND_PANE, client->focused_pane);
    if (!pane || pane->closed || !term_modes(pane->term).focus_events)
        return;
    EACH (Client, other, client->object.mux->objects[KIND_CLIENT])
        if (other != client && other->focused_pane == client->focused_pane)
            return;
    pane_write(pane, bytes_of(report));
}

void client_report_focus(Client *client)
{
    const Pane *pane = focused_pane(client);
    uint64_t id = pane ? pane->object.id : 0;
    if (id != client->focused_pane) {
        tell_focus(client, "\033[O");
        client->focused_pane = id;
        tell_focus(client, "\033[I");
    }
}
