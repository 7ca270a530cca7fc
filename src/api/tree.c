/* killTree and listDescendants. Neither raises. */
#include "proc/tree.h"
#include "api/job.h"

#include <limits.h>

/* -1 for anything but a whole number that an int can hold. */
static int to_natural(lua_State *L, int arg)
{
    int whole = false;
    lua_Integer value = lua_type(L, arg) == LUA_TNUMBER ? lua_tointegerx(L, arg, &whole) : 0;
    return whole && value >= 0 && value <= INT_MAX ? (int)value : -1;
}

static int api_kill_tree(lua_State *L)
{
    lua_pushinteger(L, tree_kill(&(TreeQuery){.pid = to_natural(L, 1)}, to_natural(L, 2)));
    return 1;
}

static int api_list_descendants(lua_State *L)
{
    Buf pids = {0};
    tree_descendants(to_natural(L, 1), &pids);
    int count = (int)(pids.len / sizeof(int));
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(L, ((const int *)(void *)pids.data)[i]);
        lua_rawseti(L, -2, i + 1);
    }
    buf_free(&pids);
    return 1;
}

void api_open_tree(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"killTree", api_kill_tree}, {"listDescendants", api_list_descendants}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
