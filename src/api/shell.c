/* core.Shell() and core.executeShell(options, listener). */
#include "proc/shell.h"
#include "api/job.h"

static const char CLASS[] = "lunette.core.Shell";

typedef struct {
    Job job;
    Shell *shell;
    bool once;
} ShellHandle;

static void release(ShellHandle *handle)
{
    if (handle->shell)
        shell_free(handle->shell);
    handle->shell = NULL;
}

static void on_end(void *user, int status, const char *failure)
{
    ShellHandle *handle = user;
    if (handle->once)
        release(handle);
    job_end(&handle->job, status, failure);
}

static int api_shell_new(lua_State *L)
{
    ShellHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = (ShellHandle){0};
    luaL_setmetatable(L, CLASS);
    return 1;
}

/* shell:run(options, listener) -> shell, or nil and the failure. */
static int api_shell_run(lua_State *L)
{
    ShellHandle *handle = luaL_checkudata(L, 1, CLASS);
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    luaL_checkstack(L, 16, NULL);
    ShellRun run = {.last = handle->once};
    run.command = job_string(L, "command");
    run.cwd = job_string(L, "cwd");
    run.job = job_string(L, "job");
    run.host_cwd = job_string(L, "hostCwd");
    run.snapshot = job_string(L, "snapshotPath");
    run.env = job_variables(L, "env");
    run.host_env = job_variables(L, "hostEnv");
    run.session_env = job_variables(L, "sessionEnv");
    luaL_argcheck(L, run.command, 2, "no command");
    luaL_argcheck(L, !handle->job.active, 1, "a run is under way");

    if (!handle->shell)
        handle->shell = shell_new(job_loop(L), &(ShellEvents){job_data, on_end, handle});
    Buf failure = {0};
    if (!shell_run(handle->shell, &run, &failure)) {
        release(handle);
        lua_pushnil(L);
        lua_pushlstring(L, failure.data, failure.len);
        buf_free(&failure);
        return 2;
    }
    job_begin(&handle->job, L, 1);
    lua_settop(L, 1);
    return 1;
}

/* As run, in a session of its own. */
static int api_execute_shell(lua_State *L)
{
    api_shell_new(L);
    ((ShellHandle *)lua_touserdata(L, -1))->once = true;
    lua_insert(L, 1);
    return api_shell_run(L);
}

static Shell *to_shell(lua_State *L)
{
    return ((ShellHandle *)luaL_checkudata(L, 1, CLASS))->shell;
}

static int api_shell_pause(lua_State *L)
{
    if (to_shell(L))
        shell_pause(to_shell(L), lua_toboolean(L, 2));
    return 0;
}

static int api_shell_has_ended(lua_State *L)
{
    lua_pushboolean(L, !to_shell(L) || shell_command_ended(to_shell(L)));
    return 1;
}

static int api_shell_cancel(lua_State *L)
{
    if (to_shell(L))
        shell_cancel(to_shell(L));
    return 0;
}

static int api_shell_collect(lua_State *L)
{
    release(luaL_checkudata(L, 1, CLASS));
    return 0;
}

void api_open_shell(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"run", api_shell_run},       {"pause", api_shell_pause},  {"hasEnded", api_shell_has_ended},
        {"cancel", api_shell_cancel}, {"__gc", api_shell_collect}, {NULL, NULL},
    };
    static const luaL_Reg functions[] = {
        {"Shell", api_shell_new}, {"executeShell", api_execute_shell}, {NULL, NULL}};
    job_define_class(L, CLASS, methods);
    luaL_setfuncs(L, functions, 0);
}
