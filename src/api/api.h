/* What the files of src/api share. */
#pragma once
#include "base/buf.h"
#include "term/term.h"

#include <lauxlib.h>
#include <lua.h>

/* require "lunette.core": the primitives, in the server and in a plain Lua alike. */
int luaopen_lunette_core(lua_State *L);
/* Adds the key functions to the table on top of the stack. */
void api_open_keys(lua_State *L);

/* require "lunette.core.text": styled text and patterns. */
int api_open_text(lua_State *L);
void api_push_text(lua_State *L, Row row);                 /* pushes a copy, as a Text */
Row api_check_text(lua_State *L, int arg);                 /* valid while that Text lives */
void api_check_style(lua_State *L, int arg, Style *style); /* nil is the default style */

/* These read a terminal for Lua. Their arguments start at `arg`, and they return how many values they
 * pushed. `find` gives the terminal anew after anything that may have run a finalizer, or raises. */
typedef Term *(*TermFinder)(lua_State *L);
int api_term_capture(lua_State *L, TermFinder find, int arg);
int api_term_search(lua_State *L, TermFinder find, int arg);

static inline Bytes api_check_bytes(lua_State *L, int arg)
{
    Bytes bytes;
    bytes.data = luaL_checklstring(L, arg, &bytes.len);
    return bytes;
}
