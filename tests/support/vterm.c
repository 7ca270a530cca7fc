/* libvterm for Lua: an emulator that is not ours, to read what the client draws. Positions count from 1. */
#include <lauxlib.h>
#include <stdio.h>
#include <vterm.h>

#define TYPE "tests.support.vterm"
#define RIGHT_HALF ((uint32_t)-1)

int luaopen_tests_support_vterm(lua_State *L);

static VTerm *check_vterm(lua_State *L)
{
    return *(VTerm **)luaL_checkudata(L, 1, TYPE);
}

/* new(rows, cols) */
static int emulator_new(lua_State *L)
{
    int rows = (int)luaL_checkinteger(L, 1), cols = (int)luaL_checkinteger(L, 2);
    VTerm **vterm = lua_newuserdatauv(L, sizeof *vterm, 0);
    *vterm = vterm_new(rows, cols);
    luaL_setmetatable(L, TYPE);
    vterm_set_utf8(*vterm, 1);
    VTermScreen *screen = vterm_obtain_screen(*vterm);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);
    return 1;
}

static int emulator_free(lua_State *L)
{
    vterm_free(check_vterm(L));
    return 0;
}

/* :write(bytes) -> the answers to the queries among them */
static int emulator_write(lua_State *L)
{
    enum { STEP = 4096 }; /* libvterm decodes a whole write on the stack */
    VTerm *vterm = check_vterm(L);
    size_t len;
    const char *bytes = luaL_checklstring(L, 2, &len);
    luaL_Buffer answers;
    luaL_buffinit(L, &answers);
    while (len > 0) {
        size_t step = len < STEP ? len : STEP;
        while (step < len && step > STEP - 4 && (bytes[step] & 0xc0) == 0x80)
            step--;
        vterm_input_write(vterm, bytes, step);
        bytes += step;
        len -= step;
        char *room = luaL_prepbuffsize(&answers, STEP);
        luaL_addsize(&answers, vterm_output_read(vterm, room, STEP));
    }
    luaL_pushresult(&answers);
    return 1;
}

/* :resize(rows, cols) */
static int emulator_resize(lua_State *L)
{
    vterm_set_size(check_vterm(L), (int)luaL_checkinteger(L, 2), (int)luaL_checkinteger(L, 3));
    return 0;
}

static VTermScreenCell cell_at(lua_State *L, lua_Integer x, lua_Integer y)
{
    VTermScreenCell cell;
    VTermPos at = {.row = (int)y - 1, .col = (int)x - 1};
    if (!vterm_screen_get_cell(vterm_obtain_screen(check_vterm(L)), at, &cell))
        luaL_error(L, "there is no cell at x=%I, y=%I", x, y);
    return cell;
}

static void add_text(luaL_Buffer *text, const VTermScreenCell *cell)
{
    if (cell->chars[0] == 0)
        luaL_addchar(text, ' ');
    for (int i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell->chars[i] && cell->chars[0] != RIGHT_HALF; i++) {
        lua_pushfstring(text->L, "%U", (long)cell->chars[i]);
        luaL_addvalue(text);
    }
}

/* :line(y) -> the whole row, with its trailing blanks */
static int emulator_line(lua_State *L)
{
    int rows, cols;
    vterm_get_size(check_vterm(L), &rows, &cols);
    lua_Integer y = luaL_checkinteger(L, 2);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int x = 1; x <= cols; x++) {
        VTermScreenCell cell = cell_at(L, x, y);
        add_text(&text, &cell);
    }
    luaL_pushresult(&text);
    return 1;
}

static void set_color(lua_State *L, const char *name, const VTermColor *color)
{
    char hex[8];
    if (color->type & VTERM_COLOR_DEFAULT_MASK)
        return;
    if (VTERM_COLOR_IS_INDEXED(color)) {
        lua_pushinteger(L, color->indexed.idx);
    } else {
        snprintf(hex, sizeof hex, "#%02x%02x%02x", color->rgb.red, color->rgb.green, color->rgb.blue);
        lua_pushstring(L, hex);
    }
    lua_setfield(L, -2, name);
}

static void set_flag(lua_State *L, const char *name, bool on)
{
    if (!on)
        return;
    lua_pushboolean(L, true);
    lua_setfield(L, -2, name);
}

/* :cell(x, y) -> a table as screen.lua describes it */
static int emulator_cell(lua_State *L)
{
    static const char *const underlines[] = {NULL, "single", "double", "curly"};
    VTermScreenCell cell = cell_at(L, luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
    lua_newtable(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    add_text(&text, &cell);
    luaL_pushresult(&text);
    lua_setfield(L, -2, "text");
    set_color(L, "fg", &cell.fg);
    set_color(L, "bg", &cell.bg);
    set_flag(L, "wide", cell.width == 2);
    set_flag(L, "bold", cell.attrs.bold);
    set_flag(L, "italic", cell.attrs.italic);
    set_flag(L, "blink", cell.attrs.blink);
    set_flag(L, "reverse", cell.attrs.reverse);
    set_flag(L, "strike", cell.attrs.strike);
    lua_pushstring(L, underlines[cell.attrs.underline]);
    lua_setfield(L, -2, "underline");
    return 1;
}

/* :cursor() -> x, y */
static int emulator_cursor(lua_State *L)
{
    VTermPos at;
    vterm_state_get_cursorpos(vterm_obtain_state(check_vterm(L)), &at);
    lua_pushinteger(L, at.col + 1);
    lua_pushinteger(L, at.row + 1);
    return 2;
}

int luaopen_tests_support_vterm(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"new", emulator_new},       {"__gc", emulator_free},
        {"write", emulator_write},   {"resize", emulator_resize},
        {"line", emulator_line},     {"cell", emulator_cell},
        {"cursor", emulator_cursor}, {NULL, NULL},
    };
    luaL_newmetatable(L, TYPE);
    luaL_setfuncs(L, functions, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    return 1;
}
