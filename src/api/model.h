/* What the bindings of the multiplexer share. Together they are `lunette.core.mux`, which only lua/lunette
 * uses. Objects travel as ids, which are never reused, and positions count from 0. */
#pragma once
#include "api/api.h"
#include "api/host.h"

struct Api {
    lua_State *L;
    Mux *mux;
    ApiHost host;
};

static inline Api *api_of(lua_State *L)
{
    return *(Api **)lua_getextraspace(L);
}

/* Raises if the object has gone. The pointer holds until the next call that may allocate in Lua, because a
 * finalizer can close anything. */
void *api_check_object(lua_State *L, int arg, Kind kind);
Pane *api_check_pane(lua_State *L, int arg);   /* and is not closed */
Pane *api_check_placed(lua_State *L, int arg); /* and has a window */
int api_check_int(lua_State *L, int arg, int low, int high);

typedef struct {
    const char *name;
    enum { FIELD_NIL, FIELD_NUMBER, FIELD_FLAG } type;
    int64_t value;
} Field;
#define NUMBER(name, value)                                                                                  \
    {                                                                                                        \
        name, FIELD_NUMBER, (int64_t)(value)                                                                 \
    }
#define FLAG(name, value)                                                                                    \
    {                                                                                                        \
        name, FIELD_FLAG, (value)                                                                            \
    }
#define MAYBE(name, known, value)                                                                            \
    {                                                                                                        \
        name, (known) ? FIELD_NUMBER : FIELD_NIL, (known) ? (int64_t)(value) : 0                             \
    }
#define ID(name, object) MAYBE(name, object, ((const Object *)(object))->id)
int api_push_fields(lua_State *L, const Field *fields, int count); /* as one table; returns 1 */
int api_pick_fields(lua_State *L, const Field *fields, int count); /* those that arguments 2 and on name */
#define FIELDS(...) (Field[]){__VA_ARGS__}, sizeof((Field[]){__VA_ARGS__}) / sizeof(Field)
#define PUSH_FIELDS(L, ...) api_push_fields(L, FIELDS(__VA_ARGS__))
#define PICK_FIELDS(L, ...) api_pick_fields(L, FIELDS(__VA_ARGS__))

/* A buffer that lasts until the next call, so that a raise leaks nothing. */
Buf *api_temp(void);
int api_push_temp(lua_State *L);                     /* as a string; returns 1 */
int api_push_numbers(lua_State *L);                  /* its numbers, as a list; returns 1 */
int api_push_ids(lua_State *L, const List *objects); /* returns 1 */
void api_copy_row(RowBuf *to, Row from);

void *api_allocate(void *user, void *block, size_t old_size, size_t size);
void api_start_limits(lua_State *L);
int api_limited_call(lua_State *L, int arguments, int results, int handler); /* as lua_pcall */
bool api_is_own(const lua_Debug *debug); /* the function is one of those embedded */

extern const luaL_Reg API_OBJECT[], API_PANE[], API_SCREEN[], API_WINDOW[], API_CLIENT[], API_SERVER[],
    API_LIMITS[];
