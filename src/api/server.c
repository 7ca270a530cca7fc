/* The server as a whole: its options, and the callers whose command lines it runs. */
#include "api/model.h"
#include "mux/upkeep.h"

static const ApiHost *host_of(lua_State *L)
{
    return &api_of(L)->host;
}

static uint64_t check_caller(lua_State *L)
{
    return (uint64_t)luaL_checkinteger(L, 1);
}

/* callerWrite(caller, text, to stderr) -> bytes that it has yet to take */
static int write_text(lua_State *L)
{
    const ApiHost *host = host_of(L);
    lua_pushinteger(
        L, (lua_Integer)host->write(host->user, check_caller(L), lua_toboolean(L, 3), api_check_bytes(L, 2)));
    return 1;
}

static int want_input(lua_State *L)
{
    host_of(L)->want_input(host_of(L)->user, check_caller(L));
    return 0;
}

/* callerFinish(caller, status, message) */
static int finish(lua_State *L)
{
    host_of(L)->finish(host_of(L)->user, check_caller(L), api_check_int(L, 2, 0, 255), api_check_bytes(L, 3));
    return 0;
}

/* callerAttach(caller, window, read only) -> client, or nothing */
static int attach(lua_State *L)
{
    const ApiHost *host = host_of(L);
    const Client *client =
        host->attach(host->user, check_caller(L), api_check_object(L, 2, KIND_WINDOW), lua_toboolean(L, 3));
    if (client)
        lua_pushinteger(L, (lua_Integer)client->object.id);
    return client != NULL;
}

static int keeper_pid(lua_State *L)
{
    lua_pushinteger(L, host_of(L)->keeper_pid(host_of(L)->user));
    return 1;
}

static int started(lua_State *L)
{
    host_of(L)->started(host_of(L)->user);
    return 0;
}

static int checkpoint(lua_State *L)
{
    upkeep_save_layout(api_of(L)->mux);
    return 0;
}

static int quit(lua_State *L)
{
    host_of(L)->quit(host_of(L)->user, check_caller(L));
    return 0;
}

/* setOptions(scrollback, checkpointMs, screen reports, mouse, top, bottom, border style, active border style)
 */
static int set_options(lua_State *L)
{
    MuxOptions options = {
        .scrollback = (size_t)api_check_int(L, 1, 0, INT32_MAX),
        .checkpoint_ms = api_check_int(L, 2, 0, INT32_MAX),
        .screen_reports = lua_toboolean(L, 3),
        .mouse = lua_toboolean(L, 4),
        .top = api_check_int(L, 5, 0, TERM_MAX_ROWS),
        .bottom = api_check_int(L, 6, 0, TERM_MAX_ROWS),
    };
    api_check_style(L, 7, &options.border);
    api_check_style(L, 8, &options.active_border);
    options.border.link = options.active_border.link = (Bytes){0};
    mux_set_options(api_of(L)->mux, &options);
    return 0;
}

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* base64(text, decode) -> string. Decoding skips what is not a digit. */
static int base64(lua_State *L)
{
    Bytes text = api_check_bytes(L, 1);
    bool decode = lua_toboolean(L, 2);
    int in_bits = decode ? 6 : 8, out_bits = decode ? 8 : 6, held = 0;
    unsigned bits = 0;
    Buf *out = api_temp();
    for (size_t i = 0; i < text.len; i++) {
        const char *digit = decode ? memchr(DIGITS, text.data[i], 64) : DIGITS;
        if (!digit)
            continue;
        bits = bits << in_bits | (decode ? (unsigned)(digit - DIGITS) : (uint8_t)text.data[i]);
        for (held += in_bits; held >= out_bits;) {
            held -= out_bits;
            buf_put_byte(out, decode ? (int)(bits >> held & 255) : DIGITS[bits >> held & 63]);
        }
    }
    if (!decode && held)
        buf_printf(out, "%c%s", DIGITS[bits << (6 - held) & 63], held == 2 ? "==" : "=");
    return api_push_temp(L);
}

const luaL_Reg API_SERVER[] = {
    {"callerWrite", write_text},
    {"callerRead", want_input},
    {"callerFinish", finish},
    {"callerAttach", attach},
    {"keeperPid", keeper_pid},
    {"started", started},
    {"checkpoint", checkpoint},
    {"quit", quit},
    {"setOptions", set_options},
    {"base64", base64},
    {NULL, NULL},
};
