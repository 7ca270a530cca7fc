/* term.h and row.h for Lua, nearly one to one. tests/term/pane.lua makes it pleasant. */
#include "base/base.h"
#include "term/term.h"

#include <errno.h>
#include <lauxlib.h>

int luaopen_tests_term_native(lua_State *L);

/* Its user value is the host: a table of the functions event, put, get and drop. */
typedef struct {
    Term *term;
    lua_State *L; /* of the call in progress, which has this at index 1 */
    RowBuf row;
    Buf bytes, transcript;
} Handle;

static Handle *check(lua_State *L)
{
    Handle *handle = luaL_checkudata(L, 1, "Term");
    handle->L = L;
    rowbuf_clear(&handle->row);
    handle->bytes.len = 0;
    return handle;
}

static Bytes check_bytes(lua_State *L, int arg)
{
    Bytes bytes;
    bytes.data = luaL_checklstring(L, arg, &bytes.len);
    return bytes;
}

static int check_int(lua_State *L, int arg)
{
    return (int)luaL_checkinteger(L, arg);
}

static void push_bytes(lua_State *L, Bytes bytes)
{
    lua_pushlstring(L, bytes.data, bytes.len);
}

/* Leaves out what is 0. */
static void set_number(lua_State *L, const char *name, lua_Integer value)
{
    if (value) {
        lua_pushinteger(L, value);
        lua_setfield(L, -2, name);
    }
}

static lua_Integer get_number(lua_State *L, int table, const char *name)
{
    lua_getfield(L, table, name);
    lua_Integer value = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

static lua_State *push_callback(void *user, const char *name)
{
    lua_State *L = ((Handle *)user)->L;
    lua_getiuservalue(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    return L;
}

static void on_event(void *user, const TermEvent *event)
{
    static const char *const kinds[] = {"reply", "bell", "title", "cwd", "clipboard", "notify", "mark"};
    lua_State *L = push_callback(user, "event");
    lua_pushstring(L, kinds[event->kind]);
    push_bytes(L, event->text);
    push_bytes(L, event->detail);
    lua_call(L, 3, 0);
}

static int put_page(void *user, Bytes page, uint64_t *at)
{
    lua_State *L = push_callback(user, "put");
    push_bytes(L, page);
    lua_call(L, 1, 1);
    *at = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return *at ? 0 : -ENOSPC;
}

static int get_page(void *user, uint64_t at, void *out, size_t len)
{
    lua_State *L = push_callback(user, "get");
    lua_pushinteger(L, (lua_Integer)at);
    lua_call(L, 1, 1);
    bool found = lua_rawlen(L, -1) == len;
    if (found)
        memcpy(out, lua_tostring(L, -1), len);
    lua_pop(L, 1);
    return found ? 0 : -EIO;
}

static void drop_page(void *user, uint64_t at, size_t len)
{
    lua_State *L = push_callback(user, "drop");
    lua_pushinteger(L, (lua_Integer)at);
    lua_pushinteger(L, (lua_Integer)len);
    lua_call(L, 2, 0);
}

/* new(host, cols, rows), or new(host, saved, historyOnly), which gives nil if `saved` does not load. */
static int new (lua_State *L)
{
    Handle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
    *handle = (Handle){0};
    luaL_setmetatable(L, "Term");
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    TermHost host = {on_event, handle, {put_page, get_page, drop_page, handle}};
    handle->term = lua_type(L, 2) == LUA_TSTRING ? term_load(check_bytes(L, 2), lua_toboolean(L, 3), &host)
                                                 : term_new(check_int(L, 2), check_int(L, 3), &host);
    return handle->term != NULL;
}

static int collect(lua_State *L)
{
    Handle *handle = check(L);
    term_free(handle->term);
    rowbuf_free(&handle->row);
    buf_free(&handle->bytes);
    buf_free(&handle->transcript);
    return 0;
}

/* A row is a list of its glyphs, each with its style. */
static int push_row(lua_State *L, Row row)
{
    lua_newtable(L);
    RowReader reader = row_reader(row);
    Glyph glyph;
    for (int i = 1; row_next_glyph(&reader, &glyph); i++) {
        lua_createtable(L, 0, 2);
        push_bytes(L, glyph.text);
        lua_setfield(L, -2, "text");
        set_number(L, "width", glyph.width);
        set_number(L, "fg", reader.style.fg);
        set_number(L, "bg", reader.style.bg);
        set_number(L, "underlineColor", reader.style.underline_color);
        set_number(L, "attrs", reader.style.attrs);
        set_number(L, "underline", reader.style.underline);
        if (reader.style.link.len) {
            push_bytes(L, reader.style.link);
            lua_setfield(L, -2, "link");
        }
        lua_rawseti(L, -2, i);
    }
    return 1;
}

/* decode(text, runs) */
static int decode(lua_State *L)
{
    return push_row(L, (Row){check_bytes(L, 1), check_bytes(L, 2)});
}

/* encode(piece...) -> text, runs. A piece has the fields of a glyph. */
static int encode(lua_State *L)
{
    RowBuf row = {0};
    for (int i = 1, count = lua_gettop(L); i <= count; i++) {
        Style style = {(Color)get_number(L, i, "fg"),
                       (Color)get_number(L, i, "bg"),
                       (Color)get_number(L, i, "underlineColor"),
                       (uint16_t)get_number(L, i, "attrs"),
                       (uint8_t)get_number(L, i, "underline"),
                       {0}};
        if (lua_getfield(L, i, "link"))
            style.link = check_bytes(L, -1);
        lua_getfield(L, i, "text");
        rowbuf_add(&row, check_bytes(L, -1), &style);
        lua_pop(L, 2);
    }
    push_bytes(L, rowbuf_row(&row).text);
    push_bytes(L, rowbuf_row(&row).runs);
    rowbuf_free(&row);
    return 2;
}

static int feed(lua_State *L)
{
    Bytes bytes = check_bytes(L, 2);
    term_feed(check(L)->term, bytes.data, bytes.len);
    return 0;
}

static int resize(lua_State *L)
{
    term_resize(check(L)->term, check_int(L, 2), check_int(L, 3));
    return 0;
}

static int set_scrollback(lua_State *L)
{
    term_set_scrollback(check(L)->term, (size_t)luaL_checkinteger(L, 2));
    return 0;
}

static int allow_screen_reports(lua_State *L)
{
    term_allow_screen_reports(check(L)->term, true);
    return 0;
}

static int reset_modes(lua_State *L)
{
    term_reset_modes(check(L)->term);
    return 0;
}

static int end_synchronized(lua_State *L)
{
    term_end_synchronized(check(L)->term);
    return 0;
}

static int set_look(lua_State *L)
{
    TermLook look = {.fg = (Color)get_number(L, 2, "fg"),
                     .bg = (Color)get_number(L, 2, "bg"),
                     .palette[1] = (Color)get_number(L, 2, "red"),
                     .cell_width = (int)get_number(L, 2, "cellWidth"),
                     .cell_height = (int)get_number(L, 2, "cellHeight")};
    term_set_look(check(L)->term, &look);
    return 0;
}

static int use_scanner(lua_State *L)
{
    lua_pushstring(L, term_use_scanner(check(L)->term, (size_t)check_int(L, 2)));
    return 1;
}

/* All that the getters without arguments give, in one table. */
static int state(lua_State *L)
{
    const Term *term = check(L)->term;
    TermModes modes = term_modes(term);
    TermCursor cursor = term_cursor(term);
    const struct {
        const char *name;
        lua_Integer value;
    } fields[] = {
        {"cols", term_cols(term)},
        {"rows", term_rows(term)},
        {"firstLine", (lua_Integer)term_first_line(term)},
        {"endLine", (lua_Integer)term_end_line(term)},
        {"x", cursor.x},
        {"y", cursor.y},
        {"visible", cursor.visible},
        {"shape", cursor.shape},
        {"color", cursor.color},
        {"appCursor", modes.app_cursor},
        {"appKeypad", modes.app_keypad},
        {"newline", modes.newline},
        {"backarrow", modes.backarrow},
        {"paste", modes.bracketed_paste},
        {"focus", modes.focus_events},
        {"alternate", modes.alternate_screen},
        {"alternateScroll", modes.alternate_scroll},
        {"synchronized", modes.synchronized},
        {"kitty", modes.kitty_flags},
        {"modifyOtherKeys", modes.modify_other_keys},
        {"tracking", modes.mouse_tracking},
        {"encoding", modes.mouse_encoding},
    };
    lua_newtable(L);
    for (size_t i = 0; i < COUNT(fields); i++) {
        lua_pushinteger(L, fields[i].value);
        lua_setfield(L, -2, fields[i].name);
    }
    lua_pushstring(L, term_title(term));
    lua_setfield(L, -2, "title");
    return 1;
}

static int row(lua_State *L)
{
    Handle *handle = check(L);
    bool wraps = term_row(handle->term, check_int(L, 2), &handle->row);
    push_row(L, rowbuf_row(&handle->row));
    lua_pushboolean(L, wraps);
    return 2;
}

static int line(lua_State *L)
{
    Handle *handle = check(L);
    return term_line(handle->term, (uint64_t)luaL_checkinteger(L, 2), &handle->row) &&
           push_row(L, rowbuf_row(&handle->row));
}

static int text(lua_State *L)
{
    TermText found;
    if (!term_text(check(L)->term, (uint64_t)luaL_checkinteger(L, 2), &found))
        return 0;
    push_bytes(L, found.text);
    lua_pushinteger(L, (lua_Integer)found.first);
    lua_pushinteger(L, (lua_Integer)found.count);
    return 3;
}

static int locate(lua_State *L)
{
    size_t offset;
    lua_pushinteger(L, (lua_Integer)term_locate(check(L)->term, check_int(L, 2), check_int(L, 3), &offset));
    lua_pushinteger(L, (lua_Integer)offset);
    return 2;
}

static int take_dirty(lua_State *L)
{
    bool dirty[TERM_MAX_ROWS] = {0};
    term_take_dirty(check(L)->term, dirty);
    lua_newtable(L);
    for (int y = 0, count = 0; y < TERM_MAX_ROWS; y++) {
        if (dirty[y]) {
            lua_pushinteger(L, y);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

/* Starts the transcript, and returns it so far. */
static int transcript(lua_State *L)
{
    Handle *handle = check(L);
    term_set_transcript(handle->term, &handle->transcript);
    push_bytes(L, buf_bytes(&handle->transcript));
    return 1;
}

static int compact(lua_State *L)
{
    lua_pushboolean(L, term_compact(check(L)->term, (size_t)luaL_optinteger(L, 2, -1)));
    return 1;
}

static int save(lua_State *L)
{
    Handle *handle = check(L);
    term_save(handle->term, &handle->bytes);
    push_bytes(L, buf_bytes(&handle->bytes));
    return 1;
}

int luaopen_tests_term_native(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"__gc", collect},
        {"feed", feed},
        {"resize", resize},
        {"setScrollback", set_scrollback},
        {"allowScreenReports", allow_screen_reports},
        {"resetModes", reset_modes},
        {"endSynchronized", end_synchronized},
        {"setLook", set_look},
        {"useScanner", use_scanner},
        {"state", state},
        {"row", row},
        {"line", line},
        {"text", text},
        {"locate", locate},
        {"takeDirty", take_dirty},
        {"transcript", transcript},
        {"compact", compact},
        {"save", save},
        {NULL, NULL},
    };
    static const luaL_Reg functions[] = {{"new", new}, {"encode", encode}, {"decode", decode}, {NULL, NULL}};
    luaL_newmetatable(L, "Term");
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
