/* The parts of src/proc that only panes and the daemons use, for the specs. */
#include "api/job.h"
#include "proc/pty.h"
#include "proc/system.h"
#include "proc/tree.h"

#include <luv/luv.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

int luaopen_tests_proc_native(lua_State *L);

/* repair(piece, ...) -> the text that each piece gave, and then what the end gave */
static int repair(lua_State *L)
{
    Utf8Repair state = {0};
    int count = lua_gettop(L);
    luaL_checkstack(L, count + 1, NULL);
    for (int i = 1; i <= count + 1; i++) {
        Buf text = {0};
        if (i <= count)
            utf8_repair(&state, api_check_bytes(L, i), &text);
        else
            utf8_repair_end(&state, &text);
        lua_pushlstring(L, text.data, text.len);
        buf_free(&text);
    }
    return count + 1;
}

static int integer_field(lua_State *L, const char *name)
{
    lua_getfield(L, 2, name);
    return (int)lua_tointeger(L, -1);
}

/* kill(signal, query) -> count */
static int kill_query(lua_State *L)
{
    TreeQuery query = {.pid = integer_field(L, "pid"), .session = integer_field(L, "session")};
    query.token = job_string(L, "token");
    query.spare = job_string(L, "spare");
    lua_pushinteger(L, tree_kill(&query, (int)luaL_checkinteger(L, 1)));
    return 1;
}

/* A terminal whose events go to listener(name, value). */
typedef struct {
    Pty *pty;
    lua_State *L;
    int listener;
} Terminal;

static lua_State *begin_event(const Terminal *terminal, const char *name)
{
    lua_rawgeti(terminal->L, LUA_REGISTRYINDEX, terminal->listener);
    lua_pushstring(terminal->L, name);
    return terminal->L;
}

static void on_data(void *user, const char *bytes, size_t len)
{
    lua_State *L = begin_event(user, "data");
    lua_pushlstring(L, bytes, len);
    luv_cfpcall(L, 2, 0, 0);
}

static void on_batch(void *user)
{
    luv_cfpcall(begin_event(user, "batch"), 1, 0, 0);
}

static void on_written(void *user)
{
    luv_cfpcall(begin_event(user, "written"), 1, 0, 0);
}

static void tell_status(void *user, const char *name, int status)
{
    lua_State *L = begin_event(user, name);
    lua_pushinteger(L, status);
    luv_cfpcall(L, 2, 0, 0);
}

static void on_child_exit(void *user, int status)
{
    tell_status(user, "exit", status);
}

static void on_end(void *user, int status)
{
    tell_status(user, "end", status);
}

/* open(listener, options) -> terminal, or nil, the errno and the step. Options: argv, env and cwd to
 * spawn; fd and pid to adopt. */
static int open_terminal(lua_State *L)
{
    Terminal *terminal = lua_newuserdatauv(L, sizeof *terminal, 0);
    int self = lua_gettop(L);
    luaL_setmetatable(L, "Terminal");
    lua_pushvalue(L, 1);
    *terminal = (Terminal){.L = luv_state(L), .listener = luaL_ref(L, LUA_REGISTRYINDEX)};
    PtyEvents events = {on_data, on_batch, on_written, on_child_exit, on_end, terminal};
    if (integer_field(L, "pid")) {
        terminal->pty = pty_adopt(luv_loop(L), dup(integer_field(L, "fd")), integer_field(L, "pid"), &events);
    } else {
        const char *words[2][16] = {0};
        for (int list = 0; list < 2; list++) {
            lua_getfield(L, 2, list ? "env" : "argv");
            for (int i = 0; i < 15; i++, lua_pop(L, 1))
                words[list][i] = lua_rawgeti(L, -1, i + 1) ? lua_tostring(L, -1) : NULL;
        }
        PtyOptions options = {(char **)words[0], (char **)words[1], job_string(L, "cwd"), 7, 3};
        PtyStep step;
        int error = pty_spawn(luv_loop(L), &options, &events, &terminal->pty, &step);
        if (error) {
            lua_pushnil(L);
            lua_pushstring(L, uv_err_name(error));
            lua_pushstring(L, (const char *[]){"open", "cwd", "exec"}[step]);
            return 3;
        }
    }
    lua_settop(L, self);
    return 1;
}

static Pty *check_pty(lua_State *L)
{
    Pty *pty = ((Terminal *)luaL_checkudata(L, 1, "Terminal"))->pty;
    luaL_argcheck(L, pty, 1, "closed");
    return pty;
}

static int terminal_close(lua_State *L)
{
    Terminal *terminal = luaL_checkudata(L, 1, "Terminal");
    if (terminal->pty)
        pty_close(terminal->pty);
    terminal->pty = NULL;
    return 0;
}

static int terminal_write(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    lua_pushboolean(L, pty_write(check_pty(L), bytes.data, bytes.len) == 0);
    return 1;
}

static int terminal_pause(lua_State *L)
{
    pty_pause(check_pty(L), lua_toboolean(L, 2));
    return 0;
}

static int terminal_report_exit(lua_State *L)
{
    pty_report_exit(check_pty(L), (int)luaL_checkinteger(L, 2));
    return 0;
}

static int terminal_info(lua_State *L)
{
    const Pty *pty = check_pty(L);
    const struct {
        const char *name;
        lua_Integer value;
    } fields[] = {{"fd", pty_fd(pty)},
                  {"pid", pty_pid(pty)},
                  {"foreground", pty_foreground(pty)},
                  {"echoes", pty_echoes(pty)},
                  {"queued", (lua_Integer)pty_queued(pty).len}};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        lua_pushinteger(L, fields[i].value);
        lua_setfield(L, -2, fields[i].name);
    }
    return 1;
}

/* describe(pid) -> name, cwd, argv */
static int describe(lua_State *L)
{
    int (*const readers[])(int, Buf *) = {system_process_name, system_process_cwd, system_process_argv};
    for (int i = 0; i < 3; i++) {
        Buf text = {0};
        if (readers[i]((int)luaL_checkinteger(L, 1), &text) == 0)
            lua_pushlstring(L, text.data, text.len);
        else
            lua_pushnil(L);
        buf_free(&text);
    }
    return 3;
}

/* peer(fd) -> uid, pid */
static int peer(lua_State *L)
{
    unsigned uid = 0;
    int pid = 0, fd = (int)luaL_checkinteger(L, 1);
    luaL_argcheck(L, system_peer_uid(fd, &uid) == 0 && system_peer_pid(fd, &pid) == 0, 1, "no peer");
    lua_pushinteger(L, uid);
    lua_pushinteger(L, pid);
    return 2;
}

static int memory_file(lua_State *L)
{
    lua_pushinteger(L, system_memory_file("spec"));
    return 1;
}

static int release_range(lua_State *L)
{
    system_release_range((int)luaL_checkinteger(L, 1), (uint64_t)luaL_checkinteger(L, 2),
                         (uint64_t)luaL_checkinteger(L, 3));
    return 0;
}

/* fileLimit([soft | "raise"]) -> the soft limit before */
static int file_limit(lua_State *L)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (lua_isinteger(L, 1))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lua_tointeger(L, 1), limit.rlim_max});
    else if (lua_isstring(L, 1))
        system_raise_file_limit();
    lua_pushinteger(L, (lua_Integer)limit.rlim_cur);
    return 1;
}

/* Waits for any child, as careless code in the same process might. */
static int reap_any(lua_State *L)
{
    lua_pushinteger(L, wait(NULL));
    return 1;
}

static int heap_bytes(lua_State *L)
{
#ifdef __APPLE__
    lua_pushinteger(L, (lua_Integer)mstats().bytes_used);
#else
    lua_pushinteger(L, (lua_Integer)mallinfo2().uordblks);
#endif
    return 1;
}

int luaopen_tests_proc_native(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"close", terminal_close},
        {"__gc", terminal_close},
        {"write", terminal_write},
        {"pause", terminal_pause},
        {"reportExit", terminal_report_exit},
        {"info", terminal_info},
        {NULL, NULL},
    };
    static const luaL_Reg functions[] = {
        {"repair", repair},
        {"kill", kill_query},
        {"open", open_terminal},
        {"describe", describe},
        {"peer", peer},
        {"memoryFile", memory_file},
        {"releaseRange", release_range},
        {"fileLimit", file_limit},
        {"reapAny", reap_any},
        {"heapBytes", heap_bytes},
        {NULL, NULL},
    };
    job_define_class(L, "Terminal", methods);
    luaL_newlib(L, functions);
    return 1;
}
