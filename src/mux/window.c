#include "mux/window.h"

#include "base/base.h"
#include "mux/borders.h"
#include "mux/client.h"
#include "mux/session.h"

#include <errno.h>
#include <stdlib.h>

Window *window_new(Mux *mux, uint64_t id, int cols, int rows)
{
    Window *window = xcalloc(1, sizeof *window);
    object_add(mux, &window->object, KIND_WINDOW, id);
    window->cols = cols;
    window->rows = rows;
    return window;
}

void window_free(Window *window)
{
    object_remove(&window->object);
    borders_forget(window);
    list_free(&window->tiled);
    list_free(&window->floats);
    free(window);
}

bool window_shows(const Window *window, const Pane *pane)
{
    return pane->node ? !window->zoomed || window->zoomed == pane : !pane->hidden;
}

void window_redraw(Window *window)
{
    borders_forget(window);
    EACH (Client, client, window->object.mux->objects[KIND_CLIENT])
        if (client->window == window)
            client_damage(client, 0, client->rows);
}

void window_note_output(Window *window)
{
    if (window->activity || client_showing(window, NULL))
        return;
    window->activity = true;
    EMIT(window, "activity");
}

/* Keeps a float and its border inside the window. */
static Rect fit_float(const Window *window, Rect rect)
{
    rect.cols = CLAMP(rect.cols, 1, window->cols - 2);
    rect.rows = CLAMP(rect.rows, 1, window->rows - 2);
    rect.x = CLAMP(rect.x, 1, window->cols - 1 - rect.cols);
    rect.y = CLAMP(rect.y, 1, window->rows - 1 - rect.rows);
    return rect;
}

static Pane *last_used(const Window *window)
{
    Pane *best = NULL;
    for (int i = 0; i < 2; i++)
        EACH (Pane, pane, i ? window->floats : window->tiled)
            if (window_shows(window, pane) && (!best || pane->object.used > best->object.used))
                best = pane;
    return best;
}

void window_arrange(Window *window)
{
    Rect whole = {0, 0, window->cols, window->rows};
    int cols = layout_minimum(window->root, AXIS_RIGHT), rows = layout_minimum(window->root, AXIS_DOWN);
    layout_arrange(window->root, (Rect){0, 0, MAX(cols, whole.cols), MAX(rows, whole.rows)});
    List leaves = {0};
    layout_leaves(window->root, &leaves);
    window->tiled.count = 0;
    EACH (Node, leaf, leaves) {
        leaf->pane->window = window;
        leaf->pane->node = leaf;
        leaf->pane->hidden = false;
        list_add(&window->tiled, leaf->pane);
        pane_place(leaf->pane, leaf->pane == window->zoomed ? whole : leaf->rect);
    }
    list_free(&leaves);
    EACH (Pane, pane, window->floats)
        pane_place(pane, fit_float(window, pane->wanted));
    if (!window->active || window->active->window != window || !window_shows(window, window->active)) {
        bool lost_focus = window->session != NULL;
        window->active = last_used(window);
        if (lost_focus)
            EMIT(window->active, "paneFocused");
    }
    window->object.mux->layout_changed = true;
    window_redraw(window);
    EMIT(window, "layoutChanged");
}

/* Takes a pane out of its window, and leaves that in need of settle. */
static Window *unlink_pane(Pane *pane)
{
    Window *window = pane->window;
    if (!window)
        return NULL;
    if (pane->node) {
        layout_remove(&window->root, pane->node);
        window->zoomed = NULL;
    }
    list_remove(pane->node ? &window->tiled : &window->floats, pane);
    pane->window = NULL;
    pane->node = NULL;
    return window;
}

static void settle(Window *window)
{
    if (!window)
        return;
    if (!window->root && window->floats.count) { /* no program is lost because the pane under it ended */
        Pane *top = window->floats.items[--window->floats.count];
        window->root = layout_leaf(top);
    }
    if (window->root) {
        window_arrange(window);
        return;
    }
    EMIT(window, "windowClosed");
    session_release(window);
    window_free(window);
}

void window_release(Pane *pane)
{
    settle(unlink_pane(pane));
}

int window_set_layout(Window *window, Node *root, Pane *zoomed)
{
    List leaves = {0}, panes = {0};
    layout_leaves(root, &leaves);
    int own = 0;
    EACH (Node, leaf, leaves) {
        own += leaf->pane->window == window && leaf->pane->node;
        if (list_index(&panes, leaf->pane) < 0)
            list_add(&panes, leaf->pane);
    }
    bool valid = panes.count == leaves.count && own == window->tiled.count;
    if (valid) {
        EACH (Pane, pane, panes)
            if (pane->window != window || !pane->node)
                window_release(pane);
        layout_free(window->root);
        window->root = root;
        window->zoomed = list_index(&panes, zoomed) < 0 ? NULL : zoomed;
        window_arrange(window);
    } else {
        layout_free(root);
    }
    list_free(&leaves);
    list_free(&panes);
    return valid ? 0 : -EINVAL;
}

int window_split_size(const Pane *target, Axis axis, int size)
{
    int room = rect_extent(target->node->rect, axis) - 1;
    return room < 2 ? 0 : size ? MIN(size, room - 1) : room / 2;
}

void window_split(Pane *target, Pane *pane, Axis axis, int size, bool before)
{
    Window *window = target->window;
    window_release(pane);
    layout_split(&window->root, target->node, layout_leaf(pane), axis,
                 MAX(1, window_split_size(target, axis, size)), before);
    window->zoomed = NULL;
    window_arrange(window);
}

void window_float(Window *window, Pane *pane, Rect wanted)
{
    if (pane->window != window || pane->node) {
        Window *old = unlink_pane(pane);
        if (old != window)
            settle(old);
        list_add(&window->floats, pane);
        pane->window = window;
    }
    pane->wanted = wanted;
    window_arrange(window);
}

static void take_place(Pane *pane, const Pane *place, int float_index)
{
    pane->window = place->window;
    pane->node = place->node;
    pane->wanted = place->wanted;
    pane->hidden = place->hidden;
    if (place->node)
        place->node->pane = pane;
    else
        place->window->floats.items[float_index] = pane;
    place->window->zoomed = NULL;
}

void window_swap(Pane *a, Pane *b)
{
    Pane was_a = *a, was_b = *b;
    int index_a = list_index(&a->window->floats, a), index_b = list_index(&b->window->floats, b);
    take_place(a, &was_b, index_b);
    take_place(b, &was_a, index_a);
    window_arrange(a->window);
    if (b->window != a->window)
        window_arrange(b->window);
}

void window_resize(Window *window, int cols, int rows)
{
    if (cols != window->cols || rows != window->rows) {
        window->cols = cols;
        window->rows = rows;
        window_arrange(window);
    }
}

void window_focus(Pane *pane)
{
    Window *window = pane->window;
    object_touch(&pane->object);
    if (window->active == pane)
        return;
    window->active = pane;
    if (!pane->node) {
        list_remove(&window->floats, pane);
        list_add(&window->floats, pane);
        pane->hidden = false;
    } else if (window->zoomed != pane) {
        window_zoom(window, NULL);
    }
    window->object.mux->layout_changed = true;
    window_redraw(window);
    EMIT(pane, "paneFocused");
}

void window_zoom(Window *window, Pane *pane)
{
    if (window->zoomed != pane) {
        window->zoomed = pane;
        window_arrange(window);
    }
}

void window_hide(Pane *pane, bool hidden)
{
    pane->hidden = hidden;
    window_arrange(pane->window);
}
