/* Working memory, types and option tables for the text functions. */
#include "api/text.h"

static int scratch_close(lua_State *L)
{
    Scratch *scratch = lua_touserdata(L, 1);
    rowbuf_free(&scratch->row);
    rowbuf_free(&scratch->other);
    buf_free(&scratch->bytes);
    buf_free(&scratch->items);
    return 0;
}

Scratch *api_push_scratch(lua_State *L)
{
    Scratch *scratch = lua_newuserdatauv(L, sizeof *scratch, 0);
    *scratch = (Scratch){0};
    /* A coroutine that dies of an error closes nothing, hence the finalizer. */
    if (luaL_newmetatable(L, "lunette.Scratch"))
        luaL_setfuncs(L, (luaL_Reg[]){{"__close", scratch_close}, {"__gc", scratch_close}, {0}}, 0);
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    return scratch;
}

void api_define_type(lua_State *L, const char *name, const luaL_Reg *metamethods, const luaL_Reg *methods)
{
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, metamethods, 0);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

void api_check_options(lua_State *L, int arg, const char *const *names)
{
    if (lua_isnoneornil(L, arg))
        return;
    luaL_checktype(L, arg, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, arg); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
        const char *const *name = names;
        while (*name && strcmp(*name, key))
            name++;
        if (!*name)
            luaL_error(L, "unknown option '%s'", luaL_tolstring(L, -2, NULL));
    }
}

bool api_flag_option(lua_State *L, int arg, const char *name)
{
    if (!lua_istable(L, arg))
        return false;
    lua_getfield(L, arg, name);
    bool set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set;
}

lua_Integer api_integer_option(lua_State *L, int arg, const char *name, lua_Integer least, lua_Integer absent)
{
    if (!lua_istable(L, arg))
        return absent;
    int valid = 1;
    lua_Integer value = lua_getfield(L, arg, name) == LUA_TNIL ? absent : lua_tointegerx(L, -1, &valid);
    if (!valid || value < least)
        luaL_error(L, "option '%s' must be an integer from %I up", name, least);
    lua_pop(L, 1);
    return value;
}
