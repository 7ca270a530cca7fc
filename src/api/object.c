/* What all objects have: an id, variables, and a time of last use. */
#include "api/model.h"

static const char *const KINDS[] = {"pane", "window", "session", "client", "server", NULL};

void *api_check_object(lua_State *L, int arg, Kind kind)
{
    Mux *mux = api_of(L)->mux;
    void *object = kind == KIND_SERVER ? mux : mux_find(mux, kind, (uint64_t)luaL_checkinteger(L, arg));
    if (!object)
        luaL_error(L, "the %s is closed", KINDS[kind]);
    return object;
}

Pane *api_check_pane(lua_State *L, int arg)
{
    Pane *pane = api_check_object(L, arg, KIND_PANE);
    if (pane->closed)
        luaL_error(L, "the pane is closed");
    return pane;
}

Pane *api_check_placed(lua_State *L, int arg)
{
    Pane *pane = api_check_pane(L, arg);
    luaL_argcheck(L, pane->window, arg, "the pane has no window");
    return pane;
}

int api_check_int(lua_State *L, int arg, int low, int high)
{
    lua_Integer value = luaL_checkinteger(L, arg);
    luaL_argcheck(L, value >= low && value <= high, arg, "out of range");
    return (int)value;
}

static void push_field(lua_State *L, const Field *field)
{
    if (field->type == FIELD_NIL)
        lua_pushnil(L);
    else if (field->type == FIELD_FLAG)
        lua_pushboolean(L, field->value != 0);
    else
        lua_pushinteger(L, field->value);
}

int api_push_fields(lua_State *L, const Field *fields, int count)
{
    lua_createtable(L, 0, count);
    for (const Field *field = fields; field < fields + count; field++) {
        push_field(L, field);
        lua_setfield(L, -2, field->name);
    }
    return 1;
}

int api_pick_fields(lua_State *L, const Field *fields, int count)
{
    int top = lua_gettop(L);
    luaL_checkstack(L, top, NULL);
    for (int arg = 2; arg <= top; arg++) {
        const char *name = luaL_checkstring(L, arg);
        int at = 0;
        while (at < count && strcmp(fields[at].name, name) != 0)
            at++;
        luaL_argcheck(L, at < count, arg, "no such field");
        push_field(L, &fields[at]);
    }
    return top - 1;
}

static Buf temp;

Buf *api_temp(void)
{
    if (temp.cap > 65536)
        buf_free(&temp);
    temp.len = 0;
    return &temp;
}

int api_push_temp(lua_State *L)
{
    lua_pushlstring(L, buf_bytes(&temp).data, temp.len);
    api_temp();
    return 1;
}

int api_push_numbers(lua_State *L)
{
    api_push_temp(L);
    Reader in = reader_of(api_check_bytes(L, -1));
    lua_newtable(L);
    for (int i = 1; reader_more(&in); i++) {
        lua_pushinteger(L, (lua_Integer)reader_uint(&in));
        lua_rawseti(L, -2, i);
    }
    return 1;
}

int api_push_ids(lua_State *L, const List *objects)
{
    Buf *ids = api_temp();
    EACH (Object, object, *objects)
        buf_put_uint(ids, object->id);
    return api_push_numbers(L);
}

void api_copy_row(RowBuf *to, Row from)
{
    rowbuf_clear(to);
    buf_append(&to->text, from.text.data, from.text.len);
    buf_append(&to->runs, from.runs.data, from.runs.len);
}

static Kind check_kind(lua_State *L)
{
    return (Kind)luaL_checkoption(L, 1, NULL, KINDS);
}

static bool is_open(const Object *object)
{
    if (object && object->kind == KIND_PANE)
        return !((const Pane *)object)->closed;
    return object && (object->kind != KIND_CLIENT || ((const Client *)object)->window);
}

static Object *find(lua_State *L)
{
    Kind kind = check_kind(L);
    Mux *mux = api_of(L)->mux;
    return kind == KIND_SERVER ? &mux->object : mux_find(mux, kind, (uint64_t)luaL_checkinteger(L, 2));
}

/* list(kind) -> the ids of those that are open */
static int list(lua_State *L)
{
    Kind kind = check_kind(L);
    luaL_argcheck(L, kind != KIND_SERVER, 1, "has no list");
    Buf *ids = api_temp();
    EACH (Object, object, api_of(L)->mux->objects[kind])
        if (is_open(object))
            buf_put_uint(ids, object->id);
    return api_push_numbers(L);
}

/* status(kind, id) -> open, still readable, time of last use */
static int status(lua_State *L)
{
    const Object *object = find(L);
    lua_pushboolean(L, is_open(object));
    lua_pushboolean(L, object != NULL);
    lua_pushinteger(L, object ? (lua_Integer)object->used : 0);
    return 3;
}

/* get(kind, id, name) -> string or nil */
static int get(lua_State *L)
{
    const char *name = luaL_checkstring(L, 3);
    const Object *object = find(L);
    const Var *var = object ? object_get(object, name) : NULL;
    if (var)
        lua_pushlstring(L, buf_bytes(&var->value).data, var->value.len);
    else
        lua_pushnil(L);
    return 1;
}

/* set(kind, id, name, string or nil) */
static int set(lua_State *L)
{
    const char *name = luaL_checkstring(L, 3);
    Bytes value = lua_isnoneornil(L, 4) ? (Bytes){0} : api_check_bytes(L, 4);
    object_set(api_check_object(L, 2, check_kind(L)), name, value.data ? &value : NULL);
    return 0;
}

/* emit(kind, id, name, text?) queues an event, so that it comes in order with the core's own. */
static int emit(lua_State *L)
{
    const char *name = luaL_checkstring(L, 3);
    Bytes text = lua_isnoneornil(L, 4) ? (Bytes){0} : api_check_bytes(L, 4);
    object_emit(api_check_object(L, 2, check_kind(L)), name, 0, &text, text.data != NULL);
    return 0;
}

const luaL_Reg API_OBJECT[] = {{"list", list}, {"status", status}, {"get", get},
                               {"set", set},   {"emit", emit},     {NULL, NULL}};
