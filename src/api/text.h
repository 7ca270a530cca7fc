/* What the files behind "lunette.core.text" share. */
#pragma once
#include "api/api.h"
#include "mux/pattern.h"
#include "term/text.h"

/* Each adds its functions to the table on top of the stack. */
void api_open_patterns(lua_State *L);
void api_open_fuzzy(lua_State *L);

/* Working memory that lasts until the running C function returns or raises. It takes a stack slot, which
 * must not be moved or popped. */
typedef struct {
    RowBuf row, other;
    Buf bytes, items;
} Scratch;

Scratch *api_push_scratch(lua_State *L);
/* Registers a userdata type whose metatable scripts cannot reach. */
void api_define_type(lua_State *L, const char *name, const luaL_Reg *metamethods, const luaL_Reg *methods);
/* Raises unless the argument is nil, or a table with no field but those in `names`, which ends in NULL. */
void api_check_options(lua_State *L, int arg, const char *const *names);
/* These read a field of such a table. */
bool api_flag_option(lua_State *L, int arg, const char *name);
lua_Integer api_integer_option(lua_State *L, int arg, const char *name, lua_Integer least,
                               lua_Integer absent);

/* Reads the style fields of a table, and returns its greatest integer key. A link lives as long as the table.
 */
lua_Integer api_read_style(lua_State *L, int index, StylePatch *patch);
void api_check_patch(lua_State *L, int arg, StylePatch *patch); /* nil changes nothing */
void api_set_style_fields(lua_State *L, const Style *style);    /* in the table on top of the stack */

Pattern *api_check_pattern(lua_State *L, int arg);
void api_push_group(lua_State *L, Bytes group); /* false for one that took no part */
