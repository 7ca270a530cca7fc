/* core.PtySession(options, listener): one run on a terminal. */
#include "proc/pty.h"
#include "api/job.h"

static const char CLASS[] = "lunette.core.Pty";

typedef struct {
    Job job;
    Pty *pty;
    bool exited;
} PtyHandle;

static void release(PtyHandle *handle)
{
    if (handle->pty)
        pty_close(handle->pty);
    handle->pty = NULL;
}

static void on_child_exit(void *user, int status)
{
    (void)status;
    ((PtyHandle *)user)->exited = true;
}

static void on_end(void *user, int status)
{
    PtyHandle *handle = user;
    release(handle);
    job_end(&handle->job, status,
            status == PTY_STATUS_UNKNOWN ? "Failed waiting PTY process: something else reaped it" : NULL);
}

static int integer_field(lua_State *L, const char *field)
{
    lua_getfield(L, 2, field);
    return (int)luaL_checkinteger(L, -1);
}

/* Returns the handle, or nil and the failure. */
static int api_pty_start(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    PtyHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = (PtyHandle){0};
    luaL_setmetatable(L, CLASS);
    lua_insert(L, 1);

    const char *argv[] = {pty_shell(), "-lc", "--", job_string(L, "command"), NULL};
    PtyOptions options = {.argv = (char *const *)argv, .cwd = job_string(L, "cwd")};
    options.cols = integer_field(L, "cols");
    options.rows = integer_field(L, "rows");
    Variables host = job_variables(L, "hostEnv"), added = job_variables(L, "env");

    Environment env;
    environment_begin(&env, host, NULL);
    for (; added && *added; added += 2)
        environment_set(&env, added[0], added[1]);
    options.env = environment_entries(&env);
    PtyEvents events = {.on_data = job_data, .on_exit = on_child_exit, .on_end = on_end, .user = handle};
    PtyStep step;
    int error = pty_spawn(job_loop(L), &options, &events, &handle->pty, &step);
    environment_free(&env);
    if (!error) {
        job_begin(&handle->job, L, 1);
        lua_settop(L, 1);
        return 1;
    }
    lua_pushnil(L);
    if (step == PTY_STEP_OPEN)
        lua_pushfstring(L, "Failed to open PTY: %s", uv_strerror(error));
    else
        lua_pushfstring(L, "Failed to spawn PTY command: %s: %s",
                        step == PTY_STEP_CWD ? options.cwd : argv[0], uv_strerror(error));
    return 2;
}

static PtyHandle *check_handle(lua_State *L)
{
    return luaL_checkudata(L, 1, CLASS);
}

/* Returns false if the queue is full. */
static int api_pty_write(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    Pty *pty = check_handle(L)->pty;
    lua_pushboolean(L, !pty || pty_write(pty, bytes.data, bytes.len) == 0);
    return 1;
}

static int api_pty_resize(lua_State *L)
{
    int cols = (int)luaL_checkinteger(L, 2), rows = (int)luaL_checkinteger(L, 3);
    Pty *pty = check_handle(L)->pty;
    if (pty)
        pty_resize(pty, cols, rows, 0, 0);
    return 0;
}

static int api_pty_pause(lua_State *L)
{
    Pty *pty = check_handle(L)->pty;
    if (pty)
        pty_pause(pty, lua_toboolean(L, 2));
    return 0;
}

static int api_pty_has_ended(lua_State *L)
{
    lua_pushboolean(L, check_handle(L)->exited);
    return 1;
}

static int api_pty_cancel(lua_State *L)
{
    Pty *pty = check_handle(L)->pty;
    if (pty)
        pty_kill(pty);
    return 0;
}

static int api_pty_collect(lua_State *L)
{
    release(check_handle(L));
    return 0;
}

void api_open_pty(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"write", api_pty_write},
        {"resize", api_pty_resize},
        {"pause", api_pty_pause},
        {"hasEnded", api_pty_has_ended},
        {"cancel", api_pty_cancel},
        {"__gc", api_pty_collect},
        {NULL, NULL},
    };
    job_define_class(L, CLASS, methods);
    lua_pushcfunction(L, api_pty_start);
    lua_setfield(L, -2, "PtySession");
    lua_pushinteger(L, PTY_QUEUE_MAX);
    lua_setfield(L, -2, "PTY_QUEUE_MAX");
}
