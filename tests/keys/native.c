/* The parts of src/keys that Lua has no other way to: the input stream, the IDs of bindings, the encoders. */
#include "api/api.h"
#include "keys/encode.h"

#define TYPE "tests.keys.Input"

int luaopen_tests_keys_native(lua_State *L);

static const char *const actions[] = {"press", "release", "drag", "move", NULL};

static int get_int(lua_State *L, int table, const char *name)
{
    lua_getfield(L, table, name);
    int value = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

static int push_buf(lua_State *L, Buf *buf)
{
    lua_pushlstring(L, buf_bytes(buf).data, buf->len);
    buf_free(buf);
    return 1;
}

static Input *check_input(lua_State *L)
{
    return *(Input **)luaL_checkudata(L, 1, TYPE);
}

static int stream_new(lua_State *L)
{
    *(Input **)lua_newuserdatauv(L, sizeof(Input *), 0) = input_new();
    luaL_setmetatable(L, TYPE);
    return 1;
}

static int stream_free(lua_State *L)
{
    input_free(check_input(L));
    return 0;
}

static void describe_key(Buf *out, const Input *input, const InputEvent *event)
{
    KeyId ids[KEY_READINGS_MAX];
    if (key_readings(&event->key, input_kitty_active(input), ids)) {
        buf_printf(out, "%s", ids[0]);
    } else {
        buf_printf(out, "unnamed ");
        buf_append(out, event->bytes.data, event->bytes.len);
    }
}

static void describe(Buf *out, const Input *input, const InputEvent *event)
{
    const Mouse *mouse = &event->mouse;
    switch (event->kind) {
    case INPUT_KEY:
        describe_key(out, input, event);
        break;
    case INPUT_MOUSE:
        buf_printf(out, "%s %d at %d,%d mods %d", actions[mouse->action], mouse->button, mouse->x, mouse->y,
                   mouse->mods);
        break;
    case INPUT_FOCUS:
        buf_printf(out, "focus %d", event->value);
        break;
    case INPUT_PASTE_BEGIN:
    case INPUT_PASTE_END:
        buf_printf(out, event->kind == INPUT_PASTE_BEGIN ? "begin paste" : "end paste");
        break;
    case INPUT_PASTE:
        buf_printf(out, "pasted ");
        buf_append(out, event->bytes.data, event->bytes.len);
        break;
    case INPUT_COLOR:
        buf_printf(out, "color %d #%06x", event->value, event->rgb);
        break;
    case INPUT_THEME:
        buf_printf(out, "theme changed");
        break;
    case INPUT_CELL_SIZE:
        buf_printf(out, "cell %dx%d", event->width, event->height);
        break;
    }
}

static int push_events(lua_State *L, Input *input)
{
    lua_newtable(L);
    InputEvent event;
    for (int i = 1; input_next(input, &event); i++) {
        Buf text = {0};
        describe(&text, input, &event);
        push_buf(L, &text);
        lua_rawseti(L, -2, i);
    }
    return 1;
}

/* :push(bytes) and :expire() -> the events that came of it, each described in a string */
static int stream_push(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    input_push(check_input(L), bytes.data, bytes.len);
    return push_events(L, check_input(L));
}

static int stream_expire(lua_State *L)
{
    input_expire(check_input(L));
    return push_events(L, check_input(L));
}

static int stream_timeout(lua_State *L)
{
    lua_pushinteger(L, input_timeout_ms(check_input(L)));
    return 1;
}

static int stream_kitty_active(lua_State *L)
{
    lua_pushboolean(L, input_kitty_active(check_input(L)));
    return 1;
}

static KeyModes check_modes(lua_State *L, int arg)
{
    luaL_checktype(L, arg, LUA_TTABLE);
    return (KeyModes){get_int(L, arg, "appCursor"), get_int(L, arg, "appKeypad"),
                      get_int(L, arg, "newline"),   get_int(L, arg, "backarrow"),
                      get_int(L, arg, "flags"),     get_int(L, arg, "modifyOtherKeys")};
}

/* encodeTyped(bytes, modes) -> what a pane gets for all the keys among those bytes */
static int encode_typed(lua_State *L)
{
    Bytes typed = api_check_bytes(L, 1);
    KeyModes modes = check_modes(L, 2);
    Buf out = {0};
    Input *input = input_new();
    input_push(input, typed.data, typed.len);
    input_expire(input);
    for (InputEvent event; input_next(input, &event);)
        if (event.kind == INPUT_KEY)
            encode_key(&out, &event.key, event.bytes, &modes);
    input_free(input);
    return push_buf(L, &out);
}

/* encodeId(id, modes) */
static int encode_id(lua_State *L)
{
    Key key;
    luaL_argcheck(L, key_from_id(api_check_bytes(L, 1), &key), 1, "no such key");
    KeyModes modes = check_modes(L, 2);
    Buf out = {0};
    encode_key(&out, &key, (Bytes){"", 0}, &modes);
    return push_buf(L, &out);
}

/* encodeMouse(action, { button, x, y, mods }, { tracking, encoding, cellWidth, cellHeight }) */
static int encode_mouse_event(lua_State *L)
{
    Mouse mouse = {(MouseAction)luaL_checkoption(L, 1, NULL, actions), get_int(L, 2, "button"),
                   get_int(L, 2, "x"), get_int(L, 2, "y"), (uint8_t)get_int(L, 2, "mods")};
    MouseModes modes = {get_int(L, 3, "tracking"), get_int(L, 3, "encoding"), get_int(L, 3, "cellWidth"),
                        get_int(L, 3, "cellHeight")};
    Buf out = {0};
    encode_mouse(&out, &mouse, &modes);
    return push_buf(L, &out);
}

/* readings(bytes, kittyActive) -> the IDs that fire, and the text that is typed */
static int readings(lua_State *L)
{
    Key key;
    KeyId ids[KEY_READINGS_MAX], text;
    luaL_argcheck(L, key_decode(api_check_bytes(L, 1), &key), 1, "not one key");
    int count = key_readings(&key, lua_toboolean(L, 2), ids);
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, ids[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushlstring(L, text, key_text(&key, text));
    return 2;
}

/* canonical(id) -> the ID that a binding is kept under, or nil */
static int canonical(lua_State *L)
{
    Key key;
    KeyId ids[KEY_READINGS_MAX];
    lua_pushstring(L,
                   key_from_id(api_check_bytes(L, 1), &key) && key_readings(&key, true, ids) ? ids[0] : NULL);
    return 1;
}

int luaopen_tests_keys_native(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"stream", stream_new},        {"__gc", stream_free},         {"push", stream_push},
        {"expire", stream_expire},     {"timeoutMs", stream_timeout}, {"kittyActive", stream_kitty_active},
        {"encodeTyped", encode_typed}, {"encodeId", encode_id},       {"encodeMouse", encode_mouse_event},
        {"readings", readings},        {"canonical", canonical},      {NULL, NULL},
    };
    luaL_newmetatable(L, TYPE);
    luaL_setfuncs(L, functions, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    return 1;
}
