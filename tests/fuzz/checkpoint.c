/* Starts from damaged checkpoints as a new server does, and requires that every pane then has a place and
 * works.
 *
 * The first byte chooses what is damaged. The rest is edits to the good checkpoint, or stands in its place.
 */
#include "mux/checkpoint.h"
#include "mux/client.h"
#include "world.h"

#include <unistd.h>

enum { PANES = 12, LAYOUT = 0, PANE, FILE_OF_PANE, PARTS, REPLACE = 64 };

static const char output[] =
    "\033]133;A\a$ \033]133;B\als\r\n\033]133;C\a\033[31m漢 text\r\n\033]133;D;1\a\033]7;file:///tmp\a\033[3";

static Mux *mux;
static Buf good[PARTS];

static void clear_world(void)
{
    for (int i = 0; i < mux->objects[KIND_PANE].count; i++)
        pane_close(mux->objects[KIND_PANE].items[i]);
    upkeep_forget_closed(mux, true);
    while (mux->object.vars.count) {
        char *name = xstrdup(((Var *)mux->object.vars.items[0])->name);
        object_set(&mux->object, name, NULL);
        free(name);
    }
    memset(mux->last_id, 0, sizeof mux->last_id);
    mux->events.len = mux->clock = 0;
    if (mux->objects[KIND_WINDOW].count || mux->objects[KIND_SESSION].count)
        abort();
}

static Store *new_store(void)
{
    Store *store;
    if (store_create("fuzz", &store) < 0)
        abort();
    return store;
}

static void make_good(void)
{
    Session *first = session_new(mux, 0);
    world_window(first);
    window_zoom(first->current, first->current->active);
    world_window(first);
    world_window(session_new(mux, 0));
    Store *layout = new_store();
    checkpoint_save_layout(mux, layout);
    store_read(layout, &good[LAYOUT]);
    store_free(layout);

    Pane *pane = mux_find(mux, KIND_PANE, 1);
    for (int i = 0; i < 1400; i++) /* a little more than a page */
        pane_feed(pane, bytes_of("\033[1ma line\033[m of history\r\n"));
    pane_feed(pane, bytes_of(output));
    term_compact(pane->term, SIZE_MAX);
    checkpoint_save_pane(pane, SAVE_EXACTLY);
    store_read(pane->store, &good[PANE]);
    enum { ENOUGH = 1 << 20 };
    good[FILE_OF_PANE].len =
        (size_t)pread(store_fd(pane->store), buf_reserve(&good[FILE_OF_PANE], ENOUGH), ENOUGH, 0);
    clear_world();
}

/* An edit is two bytes of distance from either end, and one of value. */
static Bytes damage(Buf *out, Bytes whole, const uint8_t *data, size_t size)
{
    buf_append(out, whole.data, whole.len);
    for (size_t i = 0; i + 2 < size; i += 3) {
        size_t at = (size_t)(data[i] | data[i + 1] << 8), distance = at / 2 % whole.len;
        out->data[at % 2 ? distance : whole.len - 1 - distance] = (char)data[i + 2];
    }
    return buf_bytes(out);
}

static void load_pane(uint64_t id, Bytes file, Bytes checkpoint, Trust trust)
{
    Store *store = new_store();
    int fd = dup(store_fd(store));
    store_free(store);
    if (write(fd, file.data, file.len) < 0)
        abort();
    if (checkpoint.len) {
        store = store_adopt(dup(fd));
        store_commit(store, checkpoint);
        store_free(store);
    }
    checkpoint_load_pane(mux, (KeptPane){.id = id, .store_fd = fd, .pty_fd = -1, .pid = 1, .status = 0},
                         trust);
}

static void ignore_output(void *user, ClientOutput kind, Bytes first, Bytes second)
{
    (void)user, (void)kind, (void)first, (void)second;
}

static void use_world(void)
{
    if (mux->objects[KIND_PANE].count != PANES)
        abort();
    EACH (Pane, pane, mux->objects[KIND_PANE])
        if (!pane->window || !pane->window->session || pane->window->active->window != pane->window)
            abort();
    EACH (Window, window, mux->objects[KIND_WINDOW]) {
        Client *client = client_new(window, 20, 6, false, ignore_output, NULL);
        client->ready = true;
        compose_frame(client);
        client_free(client);
    }
    Pane *pane = mux_find(mux, KIND_PANE, 1);
    RowBuf row = {0};
    term_line(pane->term, term_first_line(pane->term), &row);
    rowbuf_free(&row);
    pane_feed(pane, bytes_of(output));
    term_compact(pane->term, SIZE_MAX);
    checkpoint_save_pane(pane, SAVE_SCREEN);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!mux) {
        mux = world_new();
        make_good();
    }
    if (!size--)
        return 0;
    int how = *data++, part = how % PARTS;
    Buf edited = {0};
    Bytes parts[] = {buf_bytes(&good[LAYOUT]), {"", 0}, buf_bytes(&good[FILE_OF_PANE])};
    parts[part] = how & REPLACE ? (Bytes){(const char *)data, size}
                                : damage(&edited, buf_bytes(&good[part]), data, size);

    load_pane(1, parts[FILE_OF_PANE], parts[PANE], how & 128 ? TRUST_HISTORY : TRUST_ALL);
    for (uint64_t id = 2; id <= PANES; id++)
        load_pane(id, (Bytes){"", 0}, (Bytes){"", 0}, TRUST_ALL);
    checkpoint_load_layout(mux, parts[LAYOUT]);
    use_world();
    clear_world();
    buf_free(&edited);
    return 0;
}
