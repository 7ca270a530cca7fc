/* What the bindings of the primitives share. lunette.natives has checked their arguments. */
#pragma once
#include "api/api.h"
#include "proc/environment.h"
#include "proc/utf8.h"

#include <uv.h>

/* The part of a userdata that tells a Lua function about a run: listener("chunk", text) as output comes, then
 * listener("end", failure, status). Until then the userdata is not collected. */
typedef struct {
    lua_State *L; /* the main thread */
    int self, listener;
    bool active, muted; /* nobody wants the output of one that is muted */
    Utf8Repair repair;
} Job;

uv_loop_t *job_loop(lua_State *L);
/* The options are at index 2 and the listener at 3. */
void job_begin(Job *job, lua_State *L, int self);
void job_data(void *job, const char *bytes, size_t len);
void job_end(void *job, int status, const char *failure);

/* These read a field of the options, and leave on the stack what keeps the result alive. */
const char *job_string(lua_State *L, const char *field);
Variables job_variables(lua_State *L, const char *field);

/* Each adds its functions to the table on top of the stack. */
void api_open_shell(lua_State *L);
void api_open_pty(lua_State *L);
void api_open_tree(lua_State *L);
/* Registers a metatable that is its own index. */
void job_define_class(lua_State *L, const char *name, const luaL_Reg *methods);
