/* The five key functions of lunette.natives. */
#include "api/api.h"
#include "keys/key.h"

static int wrong_type(lua_State *L, int arg, const char *name, const char *expected)
{
    return luaL_argerror(L, arg,
                         lua_pushfstring(L, "%s must be %s, got %s", name, expected, luaL_typename(L, arg)));
}

/* A number is no string here: parseKey(27) is a mistake, not the keys 2 and 7. */
static inline Bytes check_string(lua_State *L, int arg, const char *name)
{
    Bytes bytes;
    if (lua_type(L, arg) != LUA_TSTRING)
        wrong_type(L, arg, name, "a string");
    bytes.data = lua_tolstring(L, arg, &bytes.len);
    return bytes;
}

static lua_Integer check_integer(lua_State *L, int arg, const char *name)
{
    int exact;
    lua_Integer value = lua_tointegerx(L, arg, &exact);
    if (!exact || lua_type(L, arg) != LUA_TNUMBER)
        wrong_type(L, arg, name, "an integer");
    return value;
}

static inline bool check_kitty_active(lua_State *L, int arg)
{
    int type = lua_type(L, arg);
    if (type > LUA_TNIL && type != LUA_TBOOLEAN)
        wrong_type(L, arg, "kittyProtocolActive", "a boolean");
    return type == LUA_TBOOLEAN && lua_toboolean(L, arg);
}

static int api_parse_key(lua_State *L)
{
    Bytes data = check_string(L, 1, "data");
    bool kitty_active = check_kitty_active(L, 2);
    Key key;
    KeyId id;
    size_t len = key_decode(data, &key) ? key_id(&key, kitty_active, id) : 0;
    if (len)
        lua_pushlstring(L, id, len);
    else
        lua_pushnil(L);
    return 1;
}

static int api_matches_key(lua_State *L)
{
    Bytes data = check_string(L, 1, "data"), id = check_string(L, 2, "keyId");
    bool kitty_active = check_kitty_active(L, 3);
    Key key;
    lua_pushboolean(L, key_decode(data, &key) && key_matches(&key, id, kitty_active));
    return 1;
}

static void set_field(lua_State *L, const char *name, lua_Integer value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static int api_parse_kitty_sequence(lua_State *L)
{
    Key key;
    if (!key_decode(check_string(L, 1, "data"), &key) || !key.kitty_syntax) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    set_field(L, "codepoint", key.code);
    set_field(L, "modifier", key.mods);
    if (key.shifted != KEY_ABSENT)
        set_field(L, "shiftedKey", key.shifted);
    if (key.base != KEY_ABSENT)
        set_field(L, "baseLayoutKey", key.base);
    if (key.event)
        set_field(L, "eventType", key.event);
    return 1;
}

static int api_matches_kitty_sequence(lua_State *L)
{
    Bytes data = check_string(L, 1, "data");
    lua_Integer code = check_integer(L, 2, "expectedCodepoint");
    lua_Integer mods = check_integer(L, 3, "expectedModifier") & ~(MOD_CAPS_LOCK | MOD_NUM_LOCK);
    Key key;
    lua_pushboolean(L, key_decode(data, &key) && key.kitty_syntax && key.event != KEY_RELEASE &&
                           key.mods == mods &&
                           (key.code == code || (key_uses_base(&key) && key.base == code)));
    return 1;
}

static int api_matches_legacy_sequence(lua_State *L)
{
    Bytes data = check_string(L, 1, "data"), name = check_string(L, 2, "keyName");
    Key key;
    KeyId id;
    lua_pushboolean(L, key_decode(data, &key) && key.form == FORM_TABLE && !key.escaped &&
                           key_id(&key, false, id) == name.len && memcmp(id, name.data, name.len) == 0);
    return 1;
}

void api_open_keys(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"parseKey", api_parse_key},
        {"matchesKey", api_matches_key},
        {"parseKittySequence", api_parse_kitty_sequence},
        {"matchesKittySequence", api_matches_kitty_sequence},
        {"matchesLegacySequence", api_matches_legacy_sequence},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
