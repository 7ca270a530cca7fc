#include "mux/mux.h"

#include "base/base.h"
#include "mux/client.h"
#include "mux/echo.h"
#include "mux/session.h"
#include "mux/upkeep.h"

#include <stdlib.h>

/* Handlers that keep causing events get this many rounds before the ptys have their turn. */
enum { EVENT_ROUNDS = 8 };

static void deliver_events(Mux *mux)
{
    Buf events = mux->events;
    mux->events = (Buf){0};
    for (Reader in = reader_of(buf_bytes(&events)); reader_more(&in);) {
        Event event = {.name = reader_bytes(&in)};
        for (int kind = 0; kind < KIND_SERVER; kind++)
            event.ids[kind] = reader_uint(&in);
        event.number = (int64_t)reader_uint(&in);
        event.texts = in;
        int count = reader_int(&in, INT32_MAX);
        event.texts.at = in.at;
        while (count--)
            reader_bytes(&in);
        event.texts.end = in.at;
        mux->host.on_event(mux->host.user, &event);
    }
    buf_free(&events);
}

static void on_turn(uv_prepare_t *turn)
{
    Mux *mux = turn->data;
    for (int round = 0; mux->events.len && round < EVENT_ROUNDS; round++)
        deliver_events(mux);
    EACH (Client, client, mux->objects[KIND_CLIENT])
        client_report_focus(client);
    echo_send_frames(mux);
    upkeep_save_layout(mux);
    if (mux->events.len)
        mux_wake_in(mux, 0);
    mux->host.on_settled(mux->host.user);
}

static void on_alarm(uv_timer_t *alarm)
{
    (void)alarm; /* on_turn follows */
}

void mux_wake_in(Mux *mux, uint64_t ms)
{
    if (!uv_is_active((uv_handle_t *)&mux->alarm) || uv_timer_get_due_in(&mux->alarm) > ms)
        uv_timer_start(&mux->alarm, on_alarm, ms, 0);
}

Mux *mux_new(uv_loop_t *loop, const MuxHost *host)
{
    Mux *mux = xcalloc(1, sizeof *mux);
    mux->object = (Object){.mux = mux, .kind = KIND_SERVER};
    mux->loop = loop;
    mux->host = *host;
    uv_timer_init(loop, &mux->alarm);
    uv_prepare_init(loop, &mux->turn);
    mux->turn.data = mux;
    uv_prepare_start(&mux->turn, on_turn);
    mux->upkeep = upkeep_new(mux);
    mux->echo = echo_new(mux);
    return mux;
}

void mux_set_options(Mux *mux, const MuxOptions *options)
{
    bool new_margins = options->top != mux->options.top || options->bottom != mux->options.bottom;
    bool new_scrollback = options->scrollback != mux->options.scrollback;
    mux->options = *options;
    EACH (Client, client, mux->objects[KIND_CLIENT])
        if (new_margins)
            client_use(client);
    EACH (Pane, pane, mux->objects[KIND_PANE]) {
        term_allow_screen_reports(pane->term, options->screen_reports);
        if (new_scrollback && !pane->restoring && options->scrollback > pane->scrollback)
            pane_set_scrollback(pane, options->scrollback);
    }
    EACH (Window, window, mux->objects[KIND_WINDOW])
        window_redraw(window);
}

/* The index of the first item of a sorted list that is not below `key`. */
static inline int position(const List *list, bool (*is_below)(const void *item, const void *key),
                           const void *key)
{
    int low = 0;
    for (int high = list->count; low < high;) {
        int middle = (low + high) / 2;
        if (is_below(list->items[middle], key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool id_is_below(const void *object, const void *id)
{
    return ((const Object *)object)->id < *(const uint64_t *)id;
}

static bool name_is_below(const void *var, const void *name)
{
    return strcmp(((const Var *)var)->name, name) < 0;
}

void *mux_find(const Mux *mux, Kind kind, uint64_t id)
{
    const List *objects = &mux->objects[kind];
    int at = position(objects, id_is_below, &id);
    return at < objects->count && ((Object *)objects->items[at])->id == id ? objects->items[at] : NULL;
}

void object_add(Mux *mux, Object *object, Kind kind, uint64_t id)
{
    *object = (Object){.mux = mux, .kind = kind, .id = id ? id : mux->last_id[kind] + 1};
    mux->last_id[kind] = MAX(mux->last_id[kind], object->id);
    list_insert(&mux->objects[kind], position(&mux->objects[kind], id_is_below, &object->id), object);
    mux->layout_changed = true;
}

static void free_var(Var *var)
{
    free(var->name);
    buf_free(&var->value);
    free(var);
}

void object_remove(Object *object)
{
    list_remove(&object->mux->objects[object->kind], object);
    EACH (Var, var, object->vars)
        free_var(var);
    list_free(&object->vars);
    object->mux->layout_changed = true;
}

void object_touch(Object *object)
{
    object->used = ++object->mux->clock;
}

const Var *object_get(const Object *object, const char *name)
{
    int at = position(&object->vars, name_is_below, name);
    const Var *var = at < object->vars.count ? object->vars.items[at] : NULL;
    return var && !strcmp(var->name, name) ? var : NULL;
}

void object_set(Object *object, const char *name, const Bytes *value)
{
    Var *old = (Var *)object_get(object, name);
    if (old) {
        list_remove(&object->vars, old);
        free_var(old);
    }
    if (value) {
        Var *var = xcalloc(1, sizeof *var);
        var->name = xstrdup(name);
        buf_append(&var->value, value->data, value->len);
        list_insert(&object->vars, position(&object->vars, name_is_below, name), var);
    }
    object->mux->layout_changed |= object->kind != KIND_CLIENT;
}

static const Object *holder(const Object *object)
{
    switch (object->kind) {
    case KIND_PANE:
        return (const Object *)((const Pane *)object)->window;
    case KIND_WINDOW:
        return (const Object *)((const Window *)object)->session;
    case KIND_CLIENT:
        return (const Object *)((const Client *)object)->window;
    default:
        return NULL;
    }
}

void object_emit(const Object *about, const char *name, int64_t number, const Bytes *texts, int count)
{
    Buf *out = &about->mux->events;
    uint64_t ids[KIND_SERVER + 1] = {0};
    for (const Object *object = about; object; object = holder(object))
        ids[object->kind] = object->id;
    buf_put_string(out, name);
    for (int kind = 0; kind < KIND_SERVER; kind++)
        buf_put_uint(out, ids[kind]);
    buf_put_uint(out, (uint64_t)number);
    buf_put_uint(out, (uint64_t)count);
    for (int i = 0; i < count; i++)
        buf_put_bytes(out, texts[i]);
}
