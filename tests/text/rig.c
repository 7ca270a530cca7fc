/* require "tests.text.rig": the text module, and terminals, watches and stores with no server around them.
 *
 *   rig.term(cols, rows)   :feed :resize :scrollback :compact :capture :search :line
 *                          :watch(id, regex, flags) :unwatch(id) :scan(fn) :settle(fn) :pending
 *   rig.store(fd?)         a new one, or one adopted from a copy of the descriptor
 *                          :fd :put :get :drop :dropPages :commit :read
 *   rig.fork(fn)           runs fn in a child process, and returns its id; rig.reap(id) waits for it
 *   rig.needle(regex)
 *
 * Both objects are to be closed. `fn` gets a watch's id and groups, or its id, nil and why it ended. */
#include "api/text.h"
#include "mux/needle.h"
#include "mux/store.h"
#include "mux/watch.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Term *term;
    Store *store;
    Watches *watches;
    lua_State *L; /* during a scan, with the callback as its second argument */
} Rig;

static Rig *check_rig(lua_State *L)
{
    return luaL_checkudata(L, 1, "rig");
}

static Term *find_term(lua_State *L)
{
    return check_rig(L)->term;
}

static PageStore pages(lua_State *L)
{
    return store_pages(check_rig(L)->store);
}

static int check_int(lua_State *L, int arg)
{
    return (int)luaL_checkinteger(L, arg);
}

/* Pushes the bytes, or nil and the error. */
static int push_outcome(lua_State *L, int error, Bytes bytes)
{
    if (!error) {
        lua_pushlstring(L, bytes.data, bytes.len);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, strerror(-error));
    return 2;
}

static void on_hit(void *user, uint64_t id, const Bytes *groups, int count)
{
    lua_State *L = ((Rig *)user)->L;
    lua_pushvalue(L, 2);
    lua_pushinteger(L, (lua_Integer)id);
    for (int i = 0; i < count; i++)
        api_push_group(L, groups[i]);
    lua_call(L, count + 1, 0);
}

static void on_failure(void *user, uint64_t id, const char *reason)
{
    on_hit(user, id, (Bytes[]){{0}, bytes_of(reason)}, 2);
}

static void on_event(void *user, const TermEvent *event)
{
    (void)user, (void)event;
}

static int new_store(lua_State *L)
{
    int fd = (int)luaL_optinteger(L, 1, -1);
    Rig *rig = lua_newuserdatauv(L, sizeof *rig, 0);
    *rig = (Rig){.store = fd < 0 ? NULL : store_adopt(dup(fd))};
    luaL_setmetatable(L, "rig");
    return rig->store || !store_create("lunette-pane", &rig->store) ? 1 : luaL_error(L, "no memory file");
}

static int new_term(lua_State *L)
{
    int cols = check_int(L, 1), rows = check_int(L, 2);
    lua_settop(L, 0);
    new_store(L);
    Rig *rig = check_rig(L);
    rig->term = term_new(cols, rows, &(TermHost){.on_event = on_event, .store = pages(L)});
    term_set_scrollback(rig->term, 2000000);
    rig->watches = watches_new(rig->term, on_hit, rig);
    watches_on_failure(rig->watches, on_failure);
    return 1;
}

static int rig_close(lua_State *L)
{
    Rig *rig = check_rig(L);
    watches_free(rig->watches);
    term_free(rig->term);
    store_free(rig->store);
    *rig = (Rig){0};
    return 0;
}

static int rig_feed(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    term_feed(find_term(L), bytes.data, bytes.len);
    return 0;
}

static int rig_resize(lua_State *L)
{
    term_resize(find_term(L), check_int(L, 2), check_int(L, 3));
    return 0;
}

static int rig_scrollback(lua_State *L)
{
    term_set_scrollback(find_term(L), (size_t)check_int(L, 2));
    return 0;
}

static int rig_compact(lua_State *L)
{
    while (term_compact(find_term(L), 1 << 20))
        ;
    return 0;
}

static int rig_capture(lua_State *L)
{
    return api_term_capture(L, find_term, 2);
}

static int rig_search(lua_State *L)
{
    return api_term_search(L, find_term, 2);
}

static int rig_line(lua_State *L)
{
    RowBuf *row = &api_push_scratch(L)->row;
    term_line(find_term(L), (uint64_t)check_int(L, 2) - 1, row);
    api_push_text(L, rowbuf_row(row));
    return 1;
}

static int rig_watch(lua_State *L)
{
    int flags = (int)luaL_optinteger(L, 4, 0);
    Buf *error = &api_push_scratch(L)->bytes;
    if (watches_add(check_rig(L)->watches, (uint64_t)check_int(L, 2), api_check_bytes(L, 3), flags, error))
        return luaL_error(L, "%s", lua_pushlstring(L, error->data, error->len));
    return 0;
}

static int rig_unwatch(lua_State *L)
{
    watches_remove(check_rig(L)->watches, (uint64_t)check_int(L, 2));
    return 0;
}

static Watches *ready_watches(lua_State *L)
{
    check_rig(L)->L = L;
    return check_rig(L)->watches;
}

static int rig_scan(lua_State *L)
{
    watches_scan(ready_watches(L));
    return 0;
}

static int rig_settle(lua_State *L)
{
    watches_settle(ready_watches(L));
    return 0;
}

static int rig_pending(lua_State *L)
{
    lua_pushboolean(L, watches_pending(check_rig(L)->watches));
    return 1;
}

static int rig_fd(lua_State *L)
{
    lua_pushinteger(L, store_fd(check_rig(L)->store));
    return 1;
}

static int rig_put(lua_State *L)
{
    uint64_t at;
    if (pages(L).put(pages(L).user, api_check_bytes(L, 2), &at))
        return luaL_error(L, "cannot put a page");
    lua_pushinteger(L, (lua_Integer)at);
    return 1;
}

static int rig_get(lua_State *L)
{
    size_t len = (size_t)check_int(L, 3);
    char *page = lua_newuserdatauv(L, len, 0);
    int error = pages(L).get(pages(L).user, (uint64_t)luaL_checkinteger(L, 2), page, len);
    return push_outcome(L, error, (Bytes){page, len});
}

static int rig_drop(lua_State *L)
{
    pages(L).drop(pages(L).user, (uint64_t)luaL_checkinteger(L, 2), (size_t)check_int(L, 3));
    return 0;
}

static int rig_drop_pages(lua_State *L)
{
    store_drop_pages(check_rig(L)->store);
    return 0;
}

static int rig_commit(lua_State *L)
{
    return store_commit(check_rig(L)->store, api_check_bytes(L, 2)) ? luaL_error(L, "cannot commit") : 0;
}

static int rig_read(lua_State *L)
{
    Buf *out = &api_push_scratch(L)->bytes;
    int error = store_read(check_rig(L)->store, out);
    return push_outcome(L, error, buf_bytes(out));
}

static int rig_fork(lua_State *L)
{
    pid_t child = fork();
    if (!child)
        _exit(lua_pcall(L, 0, 0, 0));
    lua_pushinteger(L, child);
    return child > 0 ? 1 : luaL_error(L, "cannot fork");
}

/* Returns the signal that ended the child, or 0. */
static int rig_reap(lua_State *L)
{
    int status = 0;
    waitpid(check_int(L, 1), &status, 0);
    lua_pushinteger(L, WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    return 1;
}

static int rig_needle(lua_State *L)
{
    Buf *needle = &api_push_scratch(L)->bytes;
    api_push_group(L, needle_of(api_check_bytes(L, 1), false, needle) ? buf_bytes(needle) : (Bytes){0});
    return 1;
}

__attribute__((visibility("default"))) int luaopen_tests_text_rig(lua_State *L);

int luaopen_tests_text_rig(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"feed", rig_feed},
        {"resize", rig_resize},
        {"scrollback", rig_scrollback},
        {"compact", rig_compact},
        {"capture", rig_capture},
        {"search", rig_search},
        {"line", rig_line},
        {"watch", rig_watch},
        {"unwatch", rig_unwatch},
        {"scan", rig_scan},
        {"settle", rig_settle},
        {"pending", rig_pending},
        {"fd", rig_fd},
        {"put", rig_put},
        {"get", rig_get},
        {"drop", rig_drop},
        {"dropPages", rig_drop_pages},
        {"commit", rig_commit},
        {"read", rig_read},
        {0},
    };
    static const luaL_Reg functions[] = {
        {"term", new_term}, {"store", new_store},   {"fork", rig_fork},
        {"reap", rig_reap}, {"needle", rig_needle}, {0},
    };
    api_define_type(L, "rig", (luaL_Reg[]){{"__close", rig_close}, {"__gc", rig_close}, {0}}, methods);
    luaL_newlib(L, functions);
    api_open_text(L);
    lua_setfield(L, -2, "text");
    return 1;
}
