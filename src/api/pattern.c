/* Pattern: a compiled PCRE2 pattern. lua/lunette/text.lua documents it. */
#include "api/text.h"

#include "base/base.h"

#define PATTERN "lunette.Pattern"

Pattern *api_check_pattern(lua_State *L, int arg)
{
    Pattern **pattern = luaL_checkudata(L, arg, PATTERN);
    luaL_argcheck(L, *pattern, arg, "pattern was collected");
    return *pattern;
}

void api_push_group(lua_State *L, Bytes group)
{
    if (group.data)
        lua_pushlstring(L, group.data, group.len);
    else
        lua_pushboolean(L, false);
}

static int api_pattern_new(lua_State *L)
{
    Bytes source = api_check_bytes(L, 1);
    api_check_options(L, 2, (const char *[]){"ignoreCase", "literal", NULL});
    int flags = (api_flag_option(L, 2, "ignoreCase") ? PATTERN_IGNORE_CASE : 0) |
                (api_flag_option(L, 2, "literal") ? PATTERN_LITERAL : 0);
    Buf *error = &api_push_scratch(L)->bytes;
    /* The unused bytes tell the collector about the compiled code, which it cannot see. */
    Pattern **pattern = lua_newuserdatauv(L, 2048, 0);
    *pattern = NULL;
    luaL_setmetatable(L, PATTERN);
    if ((*pattern = pattern_new(source, flags, error)))
        return 1;
    lua_pushnil(L);
    lua_pushlstring(L, error->data, error->len);
    return 2;
}

static int api_pattern_gc(lua_State *L)
{
    Pattern **pattern = luaL_checkudata(L, 1, PATTERN);
    pattern_free(*pattern);
    *pattern = NULL;
    return 0;
}

static int push_found(lua_State *L, bool with_offsets)
{
    Bytes subject = api_check_bytes(L, 2);
    lua_Integer init = luaL_optinteger(L, 3, 1), len = (lua_Integer)subject.len;
    init = init < 0 ? len + init + 1 : init;
    Match match;
    int result = pattern_find(api_check_pattern(L, 1), subject, (size_t)(MAX(init, 1) - 1), &match);
    if (result <= 0) {
        lua_pushnil(L);
        if (result)
            lua_pushstring(L, pattern_error(result));
        return result ? 2 : 1;
    }
    luaL_checkstack(L, match.count + 1, NULL);
    if (with_offsets) {
        lua_pushinteger(L, (lua_Integer)match.from + 1);
        lua_pushinteger(L, (lua_Integer)match.to);
    }
    for (int i = with_offsets; i < match.count; i++)
        api_push_group(L, match.groups[i]);
    return match.count + with_offsets;
}

static int api_pattern_find(lua_State *L)
{
    return push_found(L, true);
}

static int api_pattern_match(lua_State *L)
{
    return push_found(L, false);
}

void api_open_patterns(lua_State *L)
{
    api_define_type(L, PATTERN, (luaL_Reg[]){{"__gc", api_pattern_gc}, {0}},
                    (luaL_Reg[]){{"find", api_pattern_find}, {"match", api_pattern_match}, {0}});
    lua_pushcfunction(L, api_pattern_new);
    lua_setfield(L, -2, "pattern");
}
