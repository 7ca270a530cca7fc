#include "mux/checkpoint.h"

#include "base/base.h"
#include "mux/session.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#define ID_MAX ((uint64_t)1 << 52)

int checkpoint_save_pane(Pane *pane, SaveDepth depth)
{
    Buf out = {0}, part = {0};
    if (depth != SAVE_NOTHING) {
        buf_put_uint(&out, CHECKPOINT_VERSION);
        term_save(pane->term, &part);
        buf_put_bytes(&out, buf_bytes(&part));
        buf_put_uint(&out, pane->scrollback);
        buf_put_bytes(&out, buf_bytes(&pane->reported_cwd));
        buf_put_bytes(&out, buf_bytes(&pane->known_cwd));
        commands_put(&pane->commands, &out);
        buf_put_uint(&out, depth == SAVE_EXACTLY);
        bool input = depth == SAVE_EXACTLY && pane->pty;
        buf_put_bytes(&out, input ? pty_queued(pane->pty) : (Bytes){0});
        buf_put_bytes(&out, input ? buf_bytes(&pane->replies) : (Bytes){0});
    }
    int error = store_commit(pane->store, buf_bytes(&out));
    buf_free(&out);
    buf_free(&part);
    return error;
}

static void get_buf(Reader *in, Buf *buf)
{
    Bytes bytes = reader_bytes(in);
    buf_append(buf, bytes.data, bytes.len);
}

/* The program has drawn more than the checkpoint shows. Some redraw only for a real change of size, which
 * lasts until pane_resize_pty. */
static void ask_for_redraw(Pane *pane)
{
    int group = pty_foreground(pane->pty);
    if (term_modes(pane->term).alternate_screen) {
        pty_resize(pane->pty, term_cols(pane->term),
                   term_rows(pane->term) + (term_rows(pane->term) > 1 ? -1 : 1), 0, 0);
    } else if (group > 1) {
        kill(-group, SIGWINCH);
    }
}

bool checkpoint_load_pane(Mux *mux, KeptPane kept, Trust trust)
{
    TermHost host;
    Pane *pane = pane_restore(mux, kept.id, store_adopt(kept.store_fd), &host);
    Buf saved = {0}, input = {0};
    int error = store_read(pane->store, &saved);
    bool whole = error == -ENOENT || (!error && !saved.len);
    if (trust == TRUST_NOTHING)
        saved.len = 0;
    Reader in = reader_of(buf_bytes(&saved));
    if (reader_uint(&in) != CHECKPOINT_VERSION)
        reader_fail(&in);
    Bytes state = reader_bytes(&in);
    Term *term = trust == TRUST_ALL ? term_load(state, false, &host) : NULL;
    bool exact = false;
    if (term) {
        whole = pane->restoring = true;
        pane->scrollback = (size_t)reader_int(&in, INT32_MAX);
        get_buf(&in, &pane->reported_cwd);
        get_buf(&in, &pane->known_cwd);
        commands_get(&pane->commands, &in);
        exact = reader_int(&in, 1);
        get_buf(&in, &input);
        get_buf(&in, &input);
    } else if ((term = term_load(state, true, &host))) {
        pane->scrollback = (size_t)(term_end_line(term) - term_first_line(term));
    }
    if (!term)
        store_drop_pages(pane->store);
    pane_use_term(pane, term ? term : term_new(80, 24, &host));
    if (!exact) /* the end of a sequence may be among the lost bytes, and all later text would be swallowed */
        term_feed(pane->term, "\030", 1);
    pane->pid = kept.pid;
    pane->status = kept.status;
    pane->exited = kept.pid && kept.pty_fd < 0;
    if (kept.pty_fd >= 0) {
        pane_adopt(pane, kept.pty_fd, kept.pid);
        if (kept.status >= 0)
            pane_report_exit(pane, kept.status);
        if (exact)
            checkpoint_save_pane(pane, SAVE_SCREEN); /* or a crash now would type the input twice */
        else
            ask_for_redraw(pane);
        if (input.len)
            pane_write(pane, buf_bytes(&input));
    }
    buf_free(&saved);
    buf_free(&input);
    return whole;
}

static void put_object(Buf *out, const Object *object)
{
    buf_put_uint(out, object->used);
    buf_put_uint(out, (uint64_t)object->vars.count);
    EACH (Var, var, object->vars) {
        buf_put_string(out, var->name);
        buf_put_bytes(out, buf_bytes(&var->value));
    }
}

/* With a NULL object, skips one. */
static void get_object(Reader *in, Object *object)
{
    uint64_t used = reader_uint(in);
    for (uint64_t count = reader_uint(in); count && !in->failed; count--) {
        char *name = reader_string(in);
        Bytes value = reader_bytes(in);
        if (object && !in->failed)
            object_set(object, name, &value);
        free(name);
    }
    if (object && used < ID_MAX) {
        object->used = used;
        object->mux->clock = MAX(object->mux->clock, used);
    }
}

static uint64_t id_of(const void *object)
{
    return object ? ((const Object *)object)->id : 0;
}

static void put_numbers(Buf *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buf_put_uint(out, numbers[i]);
}

static void put_window(Buf *out, const Window *window)
{
    put_numbers(out,
                (uint64_t[]){window->object.id, window->cols, window->rows, window->synchronized,
                             id_of(window->active), id_of(window->zoomed)},
                6);
    put_object(out, &window->object);
    layout_put(window->root, false, out);
    buf_put_uint(out, (uint64_t)window->floats.count);
    EACH (Pane, pane, window->floats) {
        Rect rect = pane->wanted;
        put_numbers(out, (uint64_t[]){pane->object.id, rect.x, rect.y, rect.cols, rect.rows, pane->hidden},
                    6);
    }
}

int checkpoint_save_layout(const Mux *mux, Store *store)
{
    Buf out = {0};
    buf_put_uint(&out, CHECKPOINT_VERSION);
    put_numbers(&out, mux->last_id, KIND_SERVER);
    put_object(&out, &mux->object);
    EACH (Pane, pane, mux->objects[KIND_PANE]) {
        if (!pane->closed) {
            buf_put_uint(&out, pane->object.id);
            put_object(&out, &pane->object);
        }
    }
    buf_put_uint(&out, 0);
    EACH (Session, session, mux->objects[KIND_SESSION]) {
        put_numbers(&out, (uint64_t[]){session->object.id, id_of(session->current), session->windows.count},
                    3);
        put_object(&out, &session->object);
        EACH (Window, window, session->windows)
            put_window(&out, window);
    }
    int error = store_commit(store, buf_bytes(&out));
    buf_free(&out);
    return error;
}

/* An id for a new object of `kind`; fails on one that is taken. */
static uint64_t get_new_id(Mux *mux, Reader *in, Kind kind)
{
    uint64_t id = reader_uint(in);
    if (!id || id >= ID_MAX || mux_find(mux, kind, id))
        reader_fail(in);
    return in->failed ? 0 : id;
}

static bool all_unplaced(Node *root)
{
    List leaves = {0};
    layout_leaves(root, &leaves);
    bool unplaced = true;
    EACH (Node, leaf, leaves)
        unplaced &= !leaf->pane->window;
    list_free(&leaves);
    return unplaced;
}

static void get_floats(Mux *mux, Reader *in, Window *window)
{
    for (int count = reader_int(in, PANES_MAX); count && !in->failed; count--) {
        Pane *pane = mux_find(mux, KIND_PANE, reader_uint(in));
        Rect rect;
        rect.x = reader_int(in, TERM_MAX_COLS);
        rect.y = reader_int(in, TERM_MAX_ROWS);
        rect.cols = reader_int(in, TERM_MAX_COLS);
        rect.rows = reader_int(in, TERM_MAX_ROWS);
        bool hidden = reader_int(in, 1);
        if (window && pane && !pane->window && !in->failed) {
            pane->hidden = hidden;
            window_float(window, pane, rect);
        }
    }
}

/* NULL if none of its tiled panes is left. */
static Window *get_window(Mux *mux, Reader *in)
{
    uint64_t id = get_new_id(mux, in, KIND_WINDOW);
    int cols = reader_int(in, TERM_MAX_COLS), rows = reader_int(in, TERM_MAX_ROWS);
    Window *window = window_new(mux, id, MAX(cols, 1), MAX(rows, 1));
    window->synchronized = reader_int(in, 1);
    Pane *active = mux_find(mux, KIND_PANE, reader_uint(in)),
         *zoomed = mux_find(mux, KIND_PANE, reader_uint(in));
    get_object(in, &window->object);
    Node *root = layout_get(mux, in);
    if (root && !all_unplaced(root)) {
        layout_free(root);
        root = NULL;
    }
    if (!root || window_set_layout(window, root, zoomed) < 0) {
        window_free(window);
        window = NULL;
    }
    get_floats(mux, in, window);
    if (window && active && active->window == window && window_shows(window, active))
        window->active = active;
    return window;
}

static void get_session(Mux *mux, Reader *in)
{
    uint64_t id = get_new_id(mux, in, KIND_SESSION), current = reader_uint(in);
    int count = reader_int(in, PANES_MAX);
    Reader vars = *in;
    get_object(in, NULL);
    Session *session = NULL;
    for (; count && !in->failed; count--) {
        Window *window = get_window(mux, in);
        if (!window)
            continue;
        if (!session)
            session = session_new(mux, id);
        if (!session->current || window->object.id == current)
            session->current = window;
        session_insert(session, window, session->windows.count);
    }
    if (session)
        get_object(&vars, &session->object);
}

/* A pane that never got as far as a place or a program is no loss. */
static void drop_unborn(Mux *mux)
{
    for (int i = mux->objects[KIND_PANE].count; i-- > 0;) {
        Pane *pane = mux->objects[KIND_PANE].items[i];
        if (!pane->window && !pane->pid && !pane->object.vars.count)
            pane_free(pane);
    }
}

static void shelter_strays(Mux *mux)
{
    Session *shelter = NULL;
    EACH (Pane, pane, mux->objects[KIND_PANE]) {
        if (pane->window)
            continue;
        Window *window = window_new(mux, 0, pane->rect.cols, pane->rect.rows);
        window_set_layout(window, layout_leaf(pane), NULL);
        shelter = shelter ? shelter : session_new(mux, 0);
        session_insert(shelter, window, shelter->windows.count);
    }
}

bool checkpoint_load_layout(Mux *mux, Bytes saved)
{
    Reader in = reader_of(saved);
    if (reader_uint(&in) != CHECKPOINT_VERSION)
        reader_fail(&in);
    for (int kind = 0; kind < KIND_SERVER; kind++) {
        uint64_t last = reader_uint(&in) % ID_MAX;
        mux->last_id[kind] = MAX(mux->last_id[kind], last);
    }
    get_object(&in, &mux->object);
    for (uint64_t id; (id = reader_uint(&in));)
        get_object(&in, mux_find(mux, KIND_PANE, id));
    while (reader_more(&in))
        get_session(mux, &in);
    if (!in.failed)
        drop_unborn(mux);
    shelter_strays(mux);
    mux->events.len = 0; /* nothing has happened that Lua should hear of */
    return !in.failed;
}
