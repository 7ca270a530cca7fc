/* killTree and listDescendants as on a kernel without /proc/PID/task/TID/children: the linker sends here
 * the call with which the walk looks for that file. */
#include "api/job.h"

#include <errno.h>

int __wrap_access(const char *path, int mode); /* NOLINT: the linker's name */
int luaopen_tests_proc_scan(lua_State *L);

static bool refused;

int __wrap_access(const char *path, int mode) /* NOLINT */
{
    (void)mode;
    refused |= strstr(path, "/children") != NULL;
    errno = ENOENT;
    return -1;
}

static int was_refused(lua_State *L)
{
    lua_pushboolean(L, refused);
    return 1;
}

int luaopen_tests_proc_scan(lua_State *L)
{
    lua_newtable(L);
    api_open_tree(L);
    lua_pushcfunction(L, was_refused);
    lua_setfield(L, -2, "wasRefused");
    return 1;
}
