/* The display for specs, without a server: its calls, a way to make frames, and our emulator to show what
 * libvterm cannot. A colour is 0..255 or "#rrggbb". Positions count from 1. */
#include "api/api.h"
#include "client/display.h"
#include "term/frame.h"

#include <signal.h>
#include <stdlib.h>

#define TYPE "tests.client.Emulator"

int luaopen_tests_client_native(lua_State *L);

static int get_int(lua_State *L, const char *name, int absent)
{
    lua_getfield(L, -1, name);
    int value = (int)luaL_optinteger(L, -1, absent);
    lua_pop(L, 1);
    return value;
}

/* The table keeps the string alive. */
static Bytes get_bytes(lua_State *L, const char *name)
{
    Bytes bytes;
    lua_getfield(L, -1, name);
    bytes.data = luaL_optlstring(L, -1, "", &bytes.len);
    lua_pop(L, 1);
    return bytes;
}

static Color get_color(lua_State *L, const char *name)
{
    int type = lua_getfield(L, -1, name);
    Color color = type == LUA_TNUMBER   ? COLOR_INDEXED | (Color)lua_tointeger(L, -1)
                  : type == LUA_TSTRING ? COLOR_RGB | (Color)strtol(lua_tostring(L, -1) + 1, NULL, 16)
                                        : COLOR_DEFAULT;
    lua_pop(L, 1);
    return color;
}

/* Makes each item of the list on top of the stack the top in turn. Start with `*index` at 0. */
static bool next_item(lua_State *L, int *index)
{
    lua_pop(L, *index ? 1 : 0);
    if (lua_rawgeti(L, -1, ++*index) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

static void put_span(lua_State *L, Buf *out, int cols)
{
    RowBuf row = {0};
    for (int i = 0; next_item(L, &i);) {
        Style style = {get_color(L, "fg"),
                       get_color(L, "bg"),
                       get_color(L, "underlineColor"),
                       (uint16_t)get_int(L, "attrs", 0),
                       (uint8_t)get_int(L, "underline", 0),
                       get_bytes(L, "link")};
        rowbuf_add(&row, get_bytes(L, "text"), &style);
    }
    int x = get_int(L, "x", 1) - 1;
    frame_put_span(out, (FrameSpan){x, get_int(L, "width", cols - x), rowbuf_row(&row)});
    rowbuf_free(&row);
}

/* makeFrame { cols, rows, x, y, hidden, shape, color, mouse, title, row... } -> bytes
 * A row is { y, span... }, a span { x, width, run... }, and a run its text and the fields of its style. */
static int make_frame(lua_State *L)
{
    lua_settop(L, 1);
    FrameHead head = {get_int(L, "cols", 1),
                      get_int(L, "rows", 1),
                      {get_int(L, "x", 1) - 1, get_int(L, "y", 1) - 1, !get_int(L, "hidden", 0),
                       get_int(L, "shape", 0), get_color(L, "color")},
                      (FrameMouse)get_int(L, "mouse", 0),
                      get_bytes(L, "title")};
    Buf out = {0};
    frame_put_head(&out, &head);
    for (int row = 0; next_item(L, &row);) {
        frame_put_row(&out, get_int(L, "y", row) - 1);
        for (int span = 0; next_item(L, &span);)
            put_span(L, &out, head.cols);
        frame_end_row(&out);
    }
    lua_pushlstring(L, out.data, out.len);
    buf_free(&out);
    return 1;
}

/* call(name, bytes?, bytes?) calls display_NAME, with the terminal on standard input. */
static int call(lua_State *L)
{
    enum { OPEN, CLOSE, RESCUE, FRAME, INVALIDATE, BELL, COPY, NOTIFY, ASK_COLORS };
    static const char *const names[] = {"open", "close", "rescue", "frame",      "invalidate",
                                        "bell", "copy",  "notify", "ask_colors", NULL};
    static void (*const plain[])(void) = {[CLOSE] = display_close,
                                          [RESCUE] = display_rescue,
                                          [INVALIDATE] = display_invalidate,
                                          [BELL] = display_bell,
                                          [ASK_COLORS] = display_ask_colors};
    int which = luaL_checkoption(L, 1, NULL, names);
    const char *problem = NULL;
    if (which == OPEN)
        problem = display_open(0);
    else if (which == FRAME)
        display_frame(api_check_bytes(L, 2));
    else if (which == COPY)
        display_copy(api_check_bytes(L, 2));
    else if (which == NOTIFY)
        display_notify(api_check_bytes(L, 2), api_check_bytes(L, 3));
    else
        plain[which]();
    lua_pushstring(L, problem);
    return 1;
}

/* handlers() -> how many of the signals that curses likes to catch have a handler */
static int count_handlers(lua_State *L)
{
    int count = 0;
    for (const int *number = (const int[]){SIGTERM, SIGTSTP, SIGWINCH, 0}; *number; number++) {
        struct sigaction action;
        sigaction(*number, NULL, &action);
        count += action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    }
    lua_pushinteger(L, count);
    return 1;
}

static Term *check_term(lua_State *L)
{
    return *(Term **)luaL_checkudata(L, 1, TYPE);
}

static void ignore_event(void *user, const TermEvent *event)
{
    (void)user, (void)event;
}

/* emulator(cols, rows) */
static int emulator_new(lua_State *L)
{
    int cols = (int)luaL_checkinteger(L, 1), rows = (int)luaL_checkinteger(L, 2);
    *(Term **)lua_newuserdatauv(L, sizeof(Term *), 0) =
        term_new(cols, rows, &(TermHost){.on_event = ignore_event});
    luaL_setmetatable(L, TYPE);
    return 1;
}

static int emulator_free(lua_State *L)
{
    term_free(check_term(L));
    return 0;
}

static int emulator_feed(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    term_feed(check_term(L), bytes.data, bytes.len);
    return 0;
}

static void set_color(lua_State *L, const char *name, Color color)
{
    char hex[8];
    snprintf(hex, sizeof hex, "#%06x", color & 0xffffff);
    if (color & COLOR_INDEXED)
        lua_pushinteger(L, color & 255);
    else
        lua_pushstring(L, color ? hex : NULL);
    lua_setfield(L, -2, name);
}

static void set_int(lua_State *L, const char *name, int value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static void set_bytes(lua_State *L, const char *name, Bytes bytes)
{
    lua_pushlstring(L, bytes.data, bytes.len);
    lua_setfield(L, -2, name);
}

/* :row(y) -> its glyphs by column, each as a run of makeFrame, without the blanks at the end */
static int emulator_row(lua_State *L)
{
    RowBuf row = {0};
    term_row(check_term(L), (int)luaL_checkinteger(L, 2) - 1, &row);
    RowReader reader = row_reader(rowbuf_row(&row));
    lua_newtable(L);
    Glyph glyph;
    for (int x = 1; row_next_glyph(&reader, &glyph); x += glyph.width) {
        lua_createtable(L, 0, 8);
        set_bytes(L, "text", glyph.text);
        set_bytes(L, "link", reader.style.link);
        set_color(L, "fg", reader.style.fg);
        set_color(L, "bg", reader.style.bg);
        set_color(L, "underlineColor", reader.style.underline_color);
        set_int(L, "attrs", reader.style.attrs);
        set_int(L, "underline", reader.style.underline);
        lua_rawseti(L, -2, x);
    }
    rowbuf_free(&row);
    return 1;
}

int luaopen_tests_client_native(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"makeFrame", make_frame},    {"call", call},
        {"handlers", count_handlers}, {"emulator", emulator_new},
        {"__gc", emulator_free},      {"feed", emulator_feed},
        {"row", emulator_row},        {NULL, NULL},
    };
    luaL_newmetatable(L, TYPE);
    luaL_setfuncs(L, functions, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    return 1;
}
