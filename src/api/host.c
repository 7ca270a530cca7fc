#include "api/embedded.h"
#include "api/model.h"
#include "base/base.h"

#include <lualib.h>
#include <luv/luv.h>

static const char RUNTIME = 0; /* its address is the registry key of the module lunette.runtime */

static int find_embedded(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    for (const EmbeddedModule *module = EMBEDDED_MODULES; module->name; module++) {
        if (strcmp(module->name, name) != 0)
            continue;
        if (luaL_loadbufferx(L, (const char *)module->bytecode, module->len, name, "b") != LUA_OK)
            return lua_error(L);
        return 1;
    }
    return 0;
}

static int open_mux(lua_State *L)
{
    const luaL_Reg *parts[] = {API_OBJECT, API_PANE,   API_SCREEN, API_WINDOW,
                               API_CLIENT, API_SERVER, API_LIMITS};
    lua_newtable(L);
    for (size_t i = 0; i < COUNT(parts); i++)
        luaL_setfuncs(L, parts[i], 0);
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "NULL"); /* what cjson decodes null to */
    return 1;
}

static int add_traceback(lua_State *L)
{
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

/* Pushes the arguments of a function of lunette.runtime, and returns how many. */
typedef int (*Pusher)(lua_State *L, void *data);

typedef struct {
    const char *function;
    Pusher push;
    void *data;
} Call;

static int make_call(lua_State *L)
{
    const Call *call = lua_touserdata(L, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &RUNTIME);
    lua_getfield(L, -1, call->function);
    lua_call(L, call->push ? call->push(L, call->data) : 0, 1);
    return 1;
}

static int push_fault(lua_State *L, void *message)
{
    lua_pushstring(L, message);
    return 1;
}

/* The one way into Lua. Even the arguments are pushed under protection. */
static bool call_runtime(Api *api, const char *function, Pusher push, void *data)
{
    lua_State *L = api->L;
    int top = lua_gettop(L);
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, make_call);
    lua_pushlightuserdata(L, &(Call){function, push, data});
    bool ok = api_limited_call(L, 1, 1, top + 1) == LUA_OK, result = ok && lua_toboolean(L, -1);
    if (!ok && push != push_fault)
        call_runtime(api, "fault", push_fault, (void *)lua_tostring(L, -1));
    lua_settop(L, top);
    return result;
}

/* Puts lunette.runtime's `callback` under a user's function and its arguments, so that it runs as a task. */
static void insert_callback(lua_State *L, int function)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &RUNTIME);
    lua_getfield(L, -1, "callback");
    lua_insert(L, function);
    lua_pop(L, 1);
}

static bool is_users(lua_State *L, int function)
{
    lua_Debug debug;
    if (!lua_isfunction(L, function) || lua_iscfunction(L, function))
        return lua_istable(L, function);
    lua_pushvalue(L, function);
    return lua_getinfo(L, ">S", &debug) && !api_is_own(&debug);
}

/* How luv calls back. Its own way ends the process on an error. */
static int call_back(lua_State *L, int arguments, int results, int flags)
{
    (void)flags;
    int base = lua_gettop(L) - arguments;
    if (is_users(L, base))
        insert_callback(L, base);
    lua_pushcfunction(L, add_traceback);
    lua_insert(L, base);
    int status = api_limited_call(L, lua_gettop(L) - base - 1, results, base);
    if (status != LUA_OK) {
        call_runtime(api_of(L), "fault", push_fault, (void *)lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    lua_remove(L, base);
    return status == LUA_OK ? lua_gettop(L) - base + 1 : -status;
}

static int finalize(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    insert_callback(L, 1);
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

/* Lua runs a finalizer without hooks, so a user's is made to run as a task, where it can be stopped. */
static int set_metatable(lua_State *L)
{
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        lua_pushvalue(L, -1);
        lua_rawget(L, 2);
        if (is_users(L, -1)) {
            lua_pushcclosure(L, finalize, 1);
            lua_rawset(L, 2);
        }
        lua_settop(L, 2);
    }
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static void set_string(lua_State *L, const char *name, const char *value)
{
    if (*value) {
        lua_pushstring(L, value);
        lua_setfield(L, -2, name);
    }
}

static int boot(lua_State *L)
{
    static const luaL_Reg BUILT_IN[] = {{"luv", luaopen_luv},
                                        {"lunette.core", luaopen_lunette_core},
                                        {"lunette.core.text", api_open_text},
                                        {"lunette.core.mux", open_mux},
                                        {NULL, NULL}};
    const ApiSetup *setup = lua_touserdata(L, 1);
    luaL_openlibs(L);
    api_start_limits(L);
    lua_getglobal(L, "setmetatable");
    lua_pushcclosure(L, set_metatable, 1);
    lua_setglobal(L, "setmetatable");
    luv_set_loop(L, api_of(L)->mux->loop);
    luv_set_callback(L, call_back);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, BUILT_IN, 0);

    /* Right after the preloaded, so that an installed lunette of another version is never mixed in. */
    luaL_loadstring(L, "table.insert(package.searchers, 2, ...) return require 'lunette.runtime'");
    lua_pushcfunction(L, find_embedded);
    lua_call(L, 1, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &RUNTIME);

    lua_getfield(L, -1, "start");
    PUSH_FIELDS(L, FLAG("restored", setup->restored), FLAG("skipConfig", setup->skip_config),
                FLAG("layoutLost", setup->layout_lost), FLAG("screensLost", setup->screens_lost));
    set_string(L, "socket", setup->socket);
    set_string(L, "folder", setup->folder);
    set_string(L, "config", setup->config);
    set_string(L, "binary", setup->binary);
    set_string(L, "version", LUNETTE_VERSION);
    lua_call(L, 1, 0);
    return 0;
}

Api *api_start(Mux *mux, const ApiHost *host, const ApiSetup *setup)
{
    Api *api = xcalloc(1, sizeof *api);
    *api = (Api){.mux = mux, .host = *host};
    lua_State *L = api->L = lua_newstate(api_allocate, NULL);
    *(Api **)lua_getextraspace(L) = api;
    lua_gc(L, LUA_GCSTOP); /* nearly all that start-up allocates stays */
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, boot);
    lua_pushlightuserdata(L, (void *)setup);
    if (api_limited_call(L, 1, 0, 1) != LUA_OK) {
        fprintf(stderr, "lunette: %s\n", lua_tostring(L, -1));
        return NULL;
    }
    lua_settop(L, 0);
    return api;
}

static int push_event(lua_State *L, void *data)
{
    Event *event = data;
    int top = lua_gettop(L);
    lua_pushlstring(L, event->name.data, event->name.len);
    for (int kind = 0; kind < KIND_SERVER; kind++)
        lua_pushinteger(L, (lua_Integer)event->ids[kind]);
    lua_pushinteger(L, event->number);
    while (reader_more(&event->texts)) {
        Bytes text = reader_bytes(&event->texts);
        luaL_checkstack(L, 1, "too many groups");
        lua_pushlstring(L, text.data, text.len);
    }
    return lua_gettop(L) - top;
}

void api_event(Api *api, Event *event)
{
    call_runtime(api, "event", push_event, event);
}

void api_stop(Api *api)
{
    call_runtime(api, "stop", NULL, NULL);
}

typedef struct {
    lua_Integer client;
    Bytes text;
    InputKind kind;
    const Mouse *mouse;
    KeyId readings[KEY_READINGS_MAX];
    int count;
} Typed;

static int push_key(lua_State *L, void *data)
{
    const Typed *typed = data;
    lua_pushinteger(L, typed->client);
    lua_pushlstring(L, typed->text.data, typed->text.len);
    for (int i = 0; i < typed->count; i++)
        lua_pushstring(L, typed->readings[i]);
    return 2 + typed->count;
}

bool api_key(Api *api, Client *client, const Key *key, bool kitty_active)
{
    KeyId text;
    Typed typed = {.client = (lua_Integer)client->object.id, .text = {text, key_text(key, text)}};
    typed.count = key_readings(key, kitty_active, typed.readings);
    return call_runtime(api, "key", push_key, &typed);
}

static int push_paste(lua_State *L, void *data)
{
    const Typed *typed = data;
    lua_pushinteger(L, typed->client);
    lua_pushstring(L, typed->kind == INPUT_PASTE_BEGIN ? "begin"
                      : typed->kind == INPUT_PASTE     ? "part"
                                                       : "end");
    lua_pushlstring(L, typed->text.data, typed->text.len);
    return 3;
}

bool api_paste(Api *api, Client *client, InputKind kind, Bytes bytes)
{
    return call_runtime(api, "paste", push_paste,
                        &(Typed){.client = (lua_Integer)client->object.id, .text = bytes, .kind = kind});
}

static int push_mouse(lua_State *L, void *data)
{
    const Typed *typed = data;
    const Mouse *mouse = typed->mouse;
    lua_Integer values[] = {typed->client, mouse->action, mouse->button, mouse->x, mouse->y, mouse->mods};
    for (size_t i = 0; i < COUNT(values); i++)
        lua_pushinteger(L, values[i]);
    return COUNT(values);
}

void api_mouse(Api *api, Client *client, const Mouse *mouse)
{
    call_runtime(api, "mouse", push_mouse,
                 &(Typed){.client = (lua_Integer)client->object.id, .mouse = mouse});
}
