/* The bounds on Lua's memory, and on how long a task may run without waiting. */
#include "api/model.h"

#include <stdlib.h>
#include <time.h>

#define MEMORY_MAX ((size_t)1 << 30)

/* The second is one of processor time, so that a busy machine stops no innocent task. That clock costs a
 * system call, and is read only once a task has run for a while. */
enum { HOOK_INSTRUCTIONS = 500, UNWATCHED_MS = 50, PROCESSOR_MS = 950, WALL_MS = 10000 };

typedef struct Allowance {
    uint64_t began_ms, processor_ms;
    bool spent, renewed;
} Allowance;

void *api_allocate(void *user, void *block, size_t old_size, size_t size)
{
    Api *api = user;
    size_t others = api->memory - (block ? old_size : 0);
    if (!size) {
        free(block);
        api->memory = others;
        return NULL;
    }
    void *moved = size > MEMORY_MAX - others ? NULL : realloc(block, size);
    if (moved)
        api->memory = others + size;
    return moved;
}

static uint64_t clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void on_instructions(lua_State *L, lua_Debug *debug)
{
    (void)debug;
    Allowance *allowance = api_of(L)->allowance;
    if (!allowance)
        return;
    uint64_t wall = clock_ms(CLOCK_MONOTONIC) - allowance->began_ms;
    if (!allowance->spent && wall >= UNWATCHED_MS) {
        uint64_t processor = clock_ms(CLOCK_THREAD_CPUTIME_ID) + 1;
        allowance->processor_ms = allowance->processor_ms ? allowance->processor_ms : processor;
        allowance->spent = processor - allowance->processor_ms >= PROCESSOR_MS || wall >= WALL_MS;
    }
    if (allowance->spent) {
        /* From here on every instruction raises, so no pcall can carry on. */
        lua_sethook(L, on_instructions, LUA_MASKCOUNT, 1);
        luaL_where(L, 0);
        lua_pushliteral(L, "stopped: ran for a second without waiting");
        lua_concat(L, 2);
        lua_error(L);
    }
}

void api_limit_time(lua_State *L)
{
    lua_sethook(L, on_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
}

/* resume(thread, ...) is coroutine.resume, with a second of its own. */
static int resume(lua_State *L)
{
    lua_State *thread = lua_tothread(L, 1);
    luaL_argexpected(L, thread, 1, "coroutine");
    int count = lua_gettop(L) - 1;
    luaL_argcheck(L, lua_checkstack(thread, count), 1, "too many arguments");
    lua_xmove(L, thread, count);
    Api *api = api_of(L);
    Allowance *outer = api->allowance, own = {.began_ms = clock_ms(CLOCK_MONOTONIC)};
    api->allowance = &own;
    api_limit_time(thread);
    int status = lua_resume(thread, L, count, &count);
    api->allowance = outer;
    if (outer && own.spent && !outer->renewed) /* whoever started a runaway may go on to report it, once */
        *outer = (Allowance){.began_ms = clock_ms(CLOCK_MONOTONIC), .renewed = true};
    bool ok = status == LUA_OK || status == LUA_YIELD;
    count = ok ? count : 1;
    luaL_checkstack(L, count + 1, "too many results");
    lua_pushboolean(L, ok);
    lua_xmove(thread, L, count);
    return count + 1;
}

static int out_of_time(lua_State *L)
{
    const Allowance *allowance = api_of(L)->allowance;
    lua_pushboolean(L, allowance && allowance->spent);
    return 1;
}

const luaL_Reg API_LIMITS[] = {{"resume", resume}, {"outOfTime", out_of_time}, {NULL, NULL}};
