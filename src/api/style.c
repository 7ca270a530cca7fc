/* Styles as Lua tables. */
#include "api/text.h"

#include "base/base.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LINK = 4096, MAX_PARTS = 1 << 24 };

/* In the order of the ATTR_ bits, the UNDERLINE_ values and the palette. */
static const char *const attributes[] = {"bold",    "dim",    "italic", "blink",
                                         "reverse", "hidden", "strike", "overline"};
static const char *const underlines[] = {"single", "double", "curly", "dotted", "dashed"};
static const char *const colors[] = {
    "black",      "red",           "green",       "yellow",      "blue",        "magenta",
    "cyan",       "white",         "brightBlack", "brightRed",   "brightGreen", "brightYellow",
    "brightBlue", "brightMagenta", "brightCyan",  "brightWhite",
};

static int index_of(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*names[i] == *name && !strcmp(names[i], name))
            return (int)i;
    return -1;
}

static const char *string_on_top(lua_State *L)
{
    return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
}

/* The readers below take the value on top of the stack. */
static Color read_color(lua_State *L, const char *field)
{
    int whole = 0;
    lua_Integer index = lua_type(L, -1) == LUA_TNUMBER ? lua_tointegerx(L, -1, &whole) : 0;
    if (whole && index >= 0 && index <= 255)
        return COLOR_INDEXED | (Color)index;
    const char *name = string_on_top(L);
    if (name[0] == '#' && strspn(name + 1, "0123456789abcdefABCDEF") == 6 && !name[7])
        return COLOR_RGB | (Color)strtoul(name + 1, NULL, 16);
    if ((index = index_of(colors, COUNT(colors), name)) >= 0)
        return COLOR_INDEXED | (Color)index;
    if (strcmp(name, "default"))
        luaL_error(
            L,
            "unknown colour '%s' for %s: use 0 to 255, \"#rrggbb\", \"default\" or a name like \"brightRed\"",
            luaL_tolstring(L, -1, NULL), field);
    return COLOR_DEFAULT;
}

/* False leaves the colour alone, so that `fg = failed and "red"` works. */
static void patch_color(lua_State *L, const char *field, StylePatch *patch, Color *color, uint16_t bit)
{
    if (!lua_toboolean(L, -1))
        return;
    *color = read_color(L, field);
    patch->fields |= bit;
}

static uint8_t read_underline(lua_State *L)
{
    if (lua_isboolean(L, -1))
        return lua_toboolean(L, -1) ? UNDERLINE_SINGLE : UNDERLINE_NONE;
    int index = index_of(underlines, COUNT(underlines), string_on_top(L));
    if (index < 0)
        luaL_error(L, "unknown underline '%s': use true, single, double, curly, dotted or dashed",
                   luaL_tolstring(L, -1, NULL));
    return (uint8_t)(UNDERLINE_SINGLE + index);
}

/* Pops a string and keeps it as long as the table at `owner` lives. An equal one that is kept already stays,
 * because an earlier caller may point into it. */
static Bytes anchor(lua_State *L, int owner)
{
    if (!luaL_getsubtable(L, LUA_REGISTRYINDEX, "lunette.links")) {
        lua_createtable(L, 0, 1);
        lua_pushliteral(L, "k");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
    }
    lua_pushvalue(L, owner);
    lua_pushvalue(L, owner);
    lua_rawget(L, -3);
    if (!lua_rawequal(L, -1, -4))
        lua_copy(L, -4, -1);
    Bytes kept = api_check_bytes(L, -1);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    return kept;
}

static Bytes read_link(lua_State *L, int owner)
{
    Bytes uri = {0};
    if (lua_toboolean(L, -1) && lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "link must be a string, not a %s", luaL_typename(L, -1));
    uri.data = lua_tolstring(L, -1, &uri.len);
    if (!uri.len)
        return uri;
    if (uri.len > MAX_LINK)
        luaL_error(L, "link is longer than %d bytes", MAX_LINK);
    luaL_Buffer encoded;
    luaL_buffinit(L, &encoded);
    luaL_addchar(&encoded, ';');
    for (size_t i = 0; i < uri.len; i++) {
        uint8_t byte = (uint8_t)uri.data[i];
        char piece[4];
        snprintf(piece, sizeof piece, byte > ' ' && byte <= '~' ? "%c" : "%%%02X", byte);
        luaL_addstring(&encoded, piece);
    }
    luaL_pushresult(&encoded);
    return anchor(L, owner);
}

static void read_field(lua_State *L, int owner, const char *field, StylePatch *patch)
{
    Style *style = &patch->style;
    int attribute = index_of(attributes, COUNT(attributes), field);
    if (attribute >= 0) {
        patch->attrs |= 1 << attribute;
        style->attrs |= lua_toboolean(L, -1) << attribute;
    } else if (!strcmp(field, "fg")) {
        patch_color(L, field, patch, &style->fg, PATCH_FG);
    } else if (!strcmp(field, "bg")) {
        patch_color(L, field, patch, &style->bg, PATCH_BG);
    } else if (!strcmp(field, "underlineColor")) {
        patch_color(L, field, patch, &style->underline_color, PATCH_UNDERLINE_COLOR);
    } else if (!strcmp(field, "underline")) {
        style->underline = read_underline(L);
        patch->fields |= PATCH_UNDERLINE;
    } else if (!strcmp(field, "link")) {
        style->link = read_link(L, owner);
        patch->fields |= PATCH_LINK;
    } else {
        luaL_error(L, "unknown style field '%s'", field);
    }
}

lua_Integer api_read_style(lua_State *L, int index, StylePatch *patch)
{
    *patch = (StylePatch){0};
    lua_Integer last = 0;
    index = lua_absindex(L, index);
    luaL_checkstack(L, 10, NULL);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key >= 1 && key <= MAX_PARTS)
            last = MAX(last, key);
        else
            read_field(L, index,
                       lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : luaL_tolstring(L, -2, NULL),
                       patch);
    }
    return last;
}

void api_check_patch(lua_State *L, int arg, StylePatch *patch)
{
    *patch = (StylePatch){0};
    if (lua_isnoneornil(L, arg))
        return;
    if (!lua_istable(L, arg))
        luaL_error(L, "a style must be a table, not a %s", luaL_typename(L, arg));
    if (api_read_style(L, arg, patch))
        luaL_error(L, "a style has named fields only, as in { fg = \"red\", bold = true }");
}

void api_check_style(lua_State *L, int arg, Style *style)
{
    StylePatch patch;
    api_check_patch(L, arg, &patch);
    *style = patch.style;
}

static void set_color(lua_State *L, const char *field, Color color)
{
    if (!color)
        return;
    char hex[8];
    snprintf(hex, sizeof hex, "#%06x", color & 0xffffff);
    if (color & COLOR_RGB)
        lua_pushstring(L, hex);
    else
        lua_pushinteger(L, color & 255);
    lua_setfield(L, -2, field);
}

void api_set_style_fields(lua_State *L, const Style *style)
{
    set_color(L, "fg", style->fg);
    set_color(L, "bg", style->bg);
    set_color(L, "underlineColor", style->underline_color);
    for (size_t i = 0; i < COUNT(attributes); i++) {
        if (style->attrs & 1 << i) {
            lua_pushboolean(L, true);
            lua_setfield(L, -2, attributes[i]);
        }
    }
    if (style->underline) {
        lua_pushstring(L, underlines[style->underline - UNDERLINE_SINGLE]);
        lua_setfield(L, -2, "underline");
    }
    const char *params_end = style->link.len ? memchr(style->link.data, ';', style->link.len) : NULL;
    if (params_end) {
        lua_pushlstring(L, params_end + 1, (size_t)(style->link.data + style->link.len - params_end - 1));
        lua_setfield(L, -2, "link");
    }
}
