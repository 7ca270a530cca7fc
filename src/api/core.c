/* lunette.core: the module itself, and how runs reach Lua. */
#include "api/job.h"

#include <luv/luv.h>

#ifdef _WIN32
#define CORE_EXPORT __declspec(dllexport)
#else
#define CORE_EXPORT __attribute__((visibility("default")))
#endif

typedef struct {
    const char *name;
    Bytes text; /* a chunk or a failure */
    int status;
} Event;

uv_loop_t *job_loop(lua_State *L)
{
    return luv_loop(L);
}

static int call_listener(lua_State *L)
{
    const Event *event = lua_touserdata(L, 1);
    lua_pushstring(L, event->name);
    if (event->text.len)
        lua_pushlstring(L, event->text.data, event->text.len);
    else
        lua_pushnil(L);
    lua_pushinteger(L, event->status);
    lua_call(L, 3, 0);
    return 0;
}

/* Even the arguments are pushed in protected mode. An error goes where those of luv's callbacks go. */
static void emit(lua_State *L, int listener, Event *event)
{
    lua_pushcfunction(L, call_listener);
    lua_pushlightuserdata(L, event);
    lua_rawgeti(L, LUA_REGISTRYINDEX, listener);
    luv_context(L)->cb_pcall(L, 2, 0, LUVF_CALLBACK_NOEXIT);
}

void job_begin(Job *job, lua_State *L, int self)
{
    *job = (Job){.L = luv_state(L), .active = true};
    lua_getfield(L, 2, "muted");
    job->muted = lua_toboolean(L, -1);
    lua_pop(L, 1);
    lua_pushvalue(L, self);
    job->self = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushvalue(L, 3);
    job->listener = luaL_ref(L, LUA_REGISTRYINDEX);
}

static void emit_chunk(const Job *job, Buf *text)
{
    if (text->len)
        emit(job->L, job->listener, &(Event){.name = "chunk", .text = buf_bytes(text)});
    buf_free(text);
}

void job_data(void *user, const char *bytes, size_t len)
{
    Job *job = user;
    Buf text = {0};
    if (!job->muted)
        utf8_repair(&job->repair, (Bytes){bytes, len}, &text);
    emit_chunk(job, &text);
}

void job_end(void *user, int status, const char *failure)
{
    Job *job = user;
    Buf text = {0};
    utf8_repair_end(&job->repair, &text);
    emit_chunk(job, &text);
    Job ended = *job; /* the listener may begin the next run */
    job->active = false;
    emit(ended.L, ended.listener, &(Event){"end", bytes_of(failure ? failure : ""), status});
    luaL_unref(ended.L, LUA_REGISTRYINDEX, ended.listener);
    luaL_unref(ended.L, LUA_REGISTRYINDEX, ended.self);
}

const char *job_string(lua_State *L, const char *field)
{
    lua_getfield(L, 2, field);
    return luaL_optstring(L, -1, NULL);
}

Variables job_variables(lua_State *L, const char *field)
{
    if (lua_getfield(L, 2, field) == LUA_TNIL)
        return NULL;
    int table = lua_gettop(L);
    luaL_checktype(L, table, LUA_TTABLE);
    size_t count = 0, at = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count += 2;
    const char **variables = lua_newuserdatauv(L, (count + 1) * sizeof *variables, 0);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (at < count && lua_type(L, -2) == LUA_TSTRING && lua_type(L, -1) == LUA_TSTRING) {
            variables[at++] = lua_tostring(L, -2);
            variables[at++] = lua_tostring(L, -1);
        }
    variables[at] = NULL;
    return variables;
}

void job_define_class(lua_State *L, const char *name, const luaL_Reg *methods)
{
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

CORE_EXPORT int luaopen_lunette_core(lua_State *L)
{
    /* luv first: it makes the loop, and is then finalized after everything of ours that uses it. */
    luaL_requiref(L, "luv", luaopen_luv, false);
    lua_newtable(L);
    api_open_shell(L);
    api_open_pty(L);
    api_open_tree(L);
    api_open_keys(L);
    return 1;
}
