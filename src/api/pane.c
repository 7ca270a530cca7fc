/* A pane's life, its program and its input. */
#include "api/model.h"
#include "proc/system.h"
#include "proc/tree.h"

#include <errno.h>
#include <signal.h>

static int push_failure(lua_State *L, int error)
{
    lua_pushnil(L);
    lua_pushstring(L, strerror(-error));
    lua_pushstring(L, uv_err_name(error));
    return 3;
}

static int push_outcome(lua_State *L, int error)
{
    lua_pushboolean(L, true);
    return error ? push_failure(L, error) : 1;
}

/* paneNew(cols, rows) -> id of a pane without window or program, or nil, message, code */
static int create(lua_State *L)
{
    int cols = api_check_int(L, 1, 1, TERM_MAX_COLS), rows = api_check_int(L, 2, 1, TERM_MAX_ROWS);
    Pane *pane;
    int error = pane_create(api_of(L)->mux, cols, rows, &pane);
    if (error)
        return push_failure(L, error);
    lua_pushinteger(L, (lua_Integer)pane->object.id);
    return 1;
}

/* The array is left on the stack, and borrows the table's strings. */
static char **check_strings(lua_State *L, int arg)
{
    luaL_checktype(L, arg, LUA_TTABLE);
    size_t count = lua_rawlen(L, arg);
    char **strings = lua_newuserdatauv(L, (count + 1) * sizeof(char *), 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argexpected(L, lua_rawgeti(L, arg, (lua_Integer)i + 1) == LUA_TSTRING, arg, "list of strings");
        strings[i] = (char *)lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    strings[count] = NULL;
    return strings;
}

/* paneStart(id, argv, env, cwd) -> true, or nil, message, code, the step that failed */
static int start(lua_State *L)
{
    static const char *const STEPS[] = {
        [PTY_STEP_OPEN] = "open", [PTY_STEP_CWD] = "cwd", [PTY_STEP_EXEC] = "exec"};
    const char *cwd = luaL_checkstring(L, 4);
    PtyOptions options = {.argv = check_strings(L, 2), .env = check_strings(L, 3), .cwd = cwd};
    luaL_argcheck(L, options.argv[0], 2, "empty");
    PtyStep step = PTY_STEP_OPEN;
    int count = push_outcome(L, pane_start(api_check_pane(L, 1), options, &step));
    if (count > 1)
        lua_pushstring(L, STEPS[step]);
    return count + (count > 1);
}

/* paneClose(id). One that was never placed leaves no trace. */
static int close_pane(lua_State *L)
{
    Pane *pane = api_check_pane(L, 1);
    (pane->window ? pane_close : pane_free)(pane);
    return 0;
}

static int state(lua_State *L)
{
    const Pane *pane = api_check_object(L, 1, KIND_PANE);
    return PICK_FIELDS(
        L, ID("window", pane->window), MAYBE("pid", pane->pid, pane->pid), FLAG("running", pane->pty != NULL),
        FLAG("exited", pane->exited), MAYBE("exitCode", pane->exited && pane->status >= 0, pane->status),
        NUMBER("x", pane->rect.x), NUMBER("y", pane->rect.y), NUMBER("cols", pane->rect.cols),
        NUMBER("rows", pane->rect.rows), FLAG("floating", pane->window && !pane->node),
        FLAG("hidden", pane->hidden), FLAG("visible", pane->window && window_shows(pane->window, pane)),
        FLAG("atPrompt", pane->commands.at_prompt), NUMBER("scrollback", pane->scrollback));
}

/* paneInfo(id, "cwd" | "program" | "argv" | "title") -> string, empty if unknown */
static int info(lua_State *L)
{
    int what = luaL_checkoption(L, 2, NULL, (const char *[]){"cwd", "program", "argv", "title", NULL});
    const Pane *pane = api_check_object(L, 1, KIND_PANE);
    Buf *out = api_temp();
    if (what == 0)
        pane_cwd(pane, out);
    else if (what == 1)
        pane_program(pane, out);
    else if (what == 2 && pane->pty)
        system_process_argv(pane_foreground_pid(pane), out);
    else if (what == 3)
        buf_printf(out, "%s", term_title(pane->term));
    return api_push_temp(L);
}

/* paneTerminal(id) -> foreground pid, echoes, bytes of unread input, is raw; nothing without a program */
static int terminal(lua_State *L)
{
    const Pane *pane = api_check_object(L, 1, KIND_PANE);
    if (!pane->pty)
        return 0;
    lua_pushinteger(L, pane_foreground_pid(pane));
    lua_pushboolean(L, pty_echoes(pane->pty));
    lua_pushinteger(L, (lua_Integer)pty_queued(pane->pty).len);
    lua_pushboolean(L, pty_is_raw(pane->pty));
    return 4;
}

static int write_bytes(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    return push_outcome(L, pane_write(api_check_pane(L, 1), bytes));
}

static int send_key(lua_State *L)
{
    Key key;
    luaL_argcheck(L, key_from_id(api_check_bytes(L, 2), &key), 2, "unknown key");
    return push_outcome(L, pane_key(api_check_pane(L, 1), &key, (Bytes){"", 0}));
}

/* paneMouse(id, action, button, x, y, mods) */
static int send_mouse(lua_State *L)
{
    Mouse mouse = {(MouseAction)api_check_int(L, 2, 0, MOUSE_MOVE), api_check_int(L, 3, 0, 11),
                   api_check_int(L, 4, 0, TERM_MAX_COLS), api_check_int(L, 5, 0, TERM_MAX_ROWS),
                   (uint8_t)api_check_int(L, 6, 0, 15)};
    return push_outcome(L, pane_mouse(api_check_pane(L, 1), &mouse));
}

/* paneSignal(id, signal) -> whether the foreground group, or the program, got it */
static int send_signal(lua_State *L)
{
    int number = api_check_int(L, 2, 1, 64);
    const Pane *pane = api_check_pane(L, 1);
    int group = pane->pty ? pty_foreground(pane->pty) : 0;
    lua_pushboolean(L, pane->pty && kill(group > 1 ? -group : pane->pid, number) == 0);
    return 1;
}

/* The terminal session of the pane whose id is at `arg`, or 0. */
static int session_of(lua_State *L, int arg)
{
    const Pane *pane = mux_find(api_of(L)->mux, KIND_PANE, (uint64_t)lua_tointeger(L, arg));
    /* Once the program has gone its pid may be another's, unless its session lives on without a leader. */
    if (pane && pane->pid && ((pane->pty && pane->status < 0) || (kill(pane->pid, 0) < 0 && errno == ESRCH)))
        return pane->pid;
    return 0;
}

/* killProcesses(pane id, a list of them or nil, NAME=VALUE, spared prefix, signal) -> how many were signalled
 */
static int kill_processes(lua_State *L)
{
    TreeQuery query = {.token = luaL_optstring(L, 2, NULL), .spare = luaL_checkstring(L, 3)};
    int number = api_check_int(L, 4, 0, 64);
    query.pid = query.session = session_of(L, 1);
    Buf *sessions = api_temp();
    for (int i = 1; lua_istable(L, 1) && lua_rawgeti(L, 1, i) == LUA_TNUMBER; i++, lua_pop(L, 1)) {
        int session = session_of(L, -1);
        if (session)
            buf_append(sessions, &session, sizeof session);
    }
    query.sessions = buf_bytes(sessions);
    lua_pushinteger(L, tree_kill(&query, number));
    return 1;
}

/* keyId(text) -> the canonical ID, or nil */
static int canonical_key(lua_State *L)
{
    Key key;
    KeyId readings[KEY_READINGS_MAX];
    bool known = key_from_id(api_check_bytes(L, 1), &key) && key_readings(&key, true, readings);
    lua_pushstring(L, known ? readings[0] : NULL);
    return 1;
}

const luaL_Reg API_PANE[] = {
    {"paneNew", create},
    {"paneStart", start},
    {"paneClose", close_pane},
    {"paneState", state},
    {"paneInfo", info},
    {"paneTerminal", terminal},
    {"paneWrite", write_bytes},
    {"paneKey", send_key},
    {"paneMouse", send_mouse},
    {"paneSignal", send_signal},
    {"killProcesses", kill_processes},
    {"keyId", canonical_key},
    {NULL, NULL},
};
