/* A Lua interpreter that carries the sanitizers' runtime, so that it can load sanitized C modules.
 * Preloading the runtime into the system's interpreter would put it into every child as well. */
#include <dlfcn.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

/* Modules stay loaded to the end, so that a leak report can name their functions. */
__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

static int run(lua_State *L, int argc, char **argv)
{
    int script = 1;
    for (; script + 1 < argc && strcmp(argv[script], "-e") == 0; script += 2)
        ;
    lua_newtable(L);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i - script);
    }
    lua_setglobal(L, "arg");

    for (int i = 2; i < script; i += 2)
        if (luaL_dostring(L, argv[i]))
            return LUA_ERRRUN;
    if (script == argc)
        return LUA_OK;
    if (luaL_loadfile(L, argv[script]) != LUA_OK)
        return LUA_ERRRUN;
    luaL_checkstack(L, argc, NULL);
    for (int i = script + 1; i < argc; i++)
        lua_pushstring(L, argv[i]);
    return lua_pcall(L, argc - script - 1, 0, 0);
}

/* sanitized-lua [-e CODE]... [SCRIPT [ARG...]] */
int main(int argc, char **argv)
{
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    int status = run(L, argc, argv);
    if (status != LUA_OK)
        fprintf(stderr, "%s: %s\n", argv[0], luaL_tolstring(L, -1, NULL));
    lua_close(L);
    return status != LUA_OK;
}
