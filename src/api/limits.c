/* The bounds on Lua's memory, and on how long a task may run without waiting.
 *
 * Time is counted in ticks of a timer on processor time, so a busy machine stops no innocent task and an idle
 * server never wakes. Each tick sets a hook on the running coroutine; between ticks Lua runs at full speed.
 */
#include "api/model.h"
#include "base/base.h"

#include <lualib.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define MEMORY_MAX ((size_t)512 << 20)
#define MEMORY_RESERVE ((size_t)32 << 20) /* keeps keys and commands working beside a leak */

enum {
    TICK_MS = 50,
    SECOND = 1000 / TICK_MS,
    NESTED_TICKS = 3 * SECOND,   /* for a task together with all that it starts or wakes */
    HOPELESS_TICKS = 6 * SECOND, /* nothing could stop it, so the keeper replaces the server */
    STALLED_TICKS = SECOND / 2,
};

static struct {
    lua_State *volatile running; /* NULL outside Lua */
    volatile sig_atomic_t ticks; /* since the outermost task began */
    volatile sig_atomic_t began; /* the tick at which the innermost did */
    volatile sig_atomic_t still; /* ticks without an instruction or an allocation */
    volatile sig_atomic_t allocating;
    int depth;
    pthread_t thread;
    lua_State *onlooker; /* a coroutine that never runs */
    lua_CFunction matchers[5];
    size_t memory, memory_limit;
    bool littered; /* a task hit a limit, and may have left much garbage */
} limits = {.memory_limit = MEMORY_MAX};

void *api_allocate(void *user, void *block, size_t old_size, size_t size)
{
    (void)user;
    size_t others = limits.memory - (block ? old_size : 0);
    bool fits = others < limits.memory_limit && size <= limits.memory_limit - others;
    void *moved = NULL;
    limits.allocating = true;
    if (!size)
        free(block);
    else if (fits || others + size <= limits.memory)
        moved = realloc(block, size);
    limits.still = limits.allocating = 0;
    if (moved || !size)
        limits.memory = others + size;
    else
        limits.littered = true;
    return moved;
}

bool api_is_own(const lua_Debug *debug)
{
    return !strncmp(debug->source, "=lunette/", strlen("=lunette/"));
}

static bool spent(int grace)
{
    return limits.ticks - limits.began >= SECOND + grace || limits.ticks >= NESTED_TICKS + grace;
}

static void stop(lua_State *L, int level)
{
    limits.littered = true;
    luaL_where(L, level);
    lua_pushliteral(L, "stopped: ran for a second without waiting");
    lua_concat(L, 2);
    lua_error(L);
}

/* Once the time is up every instruction raises, so no pcall can carry on. lunette's own code may first finish
 * what it is doing, which keeps its tables whole. */
static void on_instruction(lua_State *L, lua_Debug *debug)
{
    limits.still = 0;
    if (!spent(0))
        lua_sethook(L, NULL, 0, 0);
    else if (spent(SECOND) || (lua_getinfo(L, "S", debug) && !api_is_own(debug)))
        stop(L, 0);
}

/* The signal may have come halfway through a push, so the answer goes to another stack than that of `L`. */
static lua_CFunction running_function(lua_State *L)
{
    lua_Debug debug;
    if (!lua_getstack(L, 0, &debug) || !lua_getinfo(limits.onlooker, "f", &debug))
        return NULL;
    lua_CFunction function = lua_tocfunction(limits.onlooker, -1);
    lua_pop(limits.onlooker, 1);
    return function;
}

static void on_tick(int signal)
{
    (void)signal;
    lua_State *L = limits.running;
    if (!L || !pthread_equal(pthread_self(), limits.thread))
        return;
    if (++limits.ticks >= HOPELESS_TICKS)
        _exit(1);
    lua_sethook(L, on_instruction, LUA_MASKCOUNT, 1);
    if (++limits.still < STALLED_TICKS || limits.allocating || !spent(0))
        return;
    /* A string pattern can backtrack for hours, and no hook runs meanwhile. A matcher that has been still for
     * this long is only reading its subject, so it can be left from here. */
    lua_CFunction function = running_function(L);
    for (size_t i = 0; i < COUNT(limits.matchers); i++)
        if (function == limits.matchers[i])
            stop(L, 1);
}

static void switch_to(lua_State *L)
{
    limits.still = 0;
    limits.running = L;
    if (L && spent(0))
        lua_sethook(L, on_instruction, LUA_MASKCOUNT, 1);
}

static void collect_litter(lua_State *L)
{
    limits.littered = false;
    lua_gc(L, LUA_GCCOLLECT);
    limits.memory_limit = MEMORY_MAX + (limits.memory > MEMORY_MAX - MEMORY_RESERVE ? MEMORY_RESERVE : 0);
    if (limits.memory > MEMORY_MAX + MEMORY_RESERVE / 2)
        raise(SIGTERM); /* the leak has had the reserve too: restart, which keeps every program */
}

int api_limited_call(lua_State *L, int arguments, int results, int handler)
{
    lua_State *outer = limits.running;
    if (!outer)
        limits.ticks = limits.began = 0;
    switch_to(L);
    int status = lua_pcall(L, arguments, results, handler);
    if (!outer && limits.littered)
        collect_litter(L);
    switch_to(outer);
    return status;
}

/* Calls its upvalue, coroutine.resume or coroutine.close, with the hook following into the coroutine. */
static int enter_coroutine(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *thread = lua_tothread(L, 1);
    lua_pushvalue(L, 1); /* it must outlive `running` */
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_rotate(L, 1, 2);
    switch_to(thread);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    switch_to(L);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

/* withAllowance(fn, ...) calls a step of a task, which has a second of its own. */
static int with_allowance(lua_State *L)
{
    int outer_began = limits.began;
    if (!limits.depth++)
        limits.ticks = 0;
    limits.began = limits.ticks;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    fflush(NULL); /* a script ends without the exit that would do this for a file that it left open */
    /* Whoever started a runaway is not charged for it, and has room to report it. */
    limits.began = outer_began + (spent(0) ? limits.ticks - limits.began : 0);
    if (limits.littered)
        limits.memory_limit = MEMORY_MAX + 2 * MEMORY_RESERVE;
    if (!--limits.depth)
        limits.ticks = limits.began = 0;
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int out_of_time(lua_State *L)
{
    lua_pushboolean(L, spent(0));
    return 1;
}

void api_start_limits(lua_State *L)
{
    lua_getglobal(L, LUA_COLIBNAME);
    for (const char *const *name = (const char *[]){"resume", "close", NULL}; *name; name++) {
        lua_getfield(L, -1, *name);
        lua_pushcclosure(L, enter_coroutine, 1);
        lua_setfield(L, -2, *name);
    }
    luaL_loadstring(L, "local s = string return s.find, s.match, s.gsub, s.rep, s.gmatch('', '')");
    lua_call(L, 0, COUNT(limits.matchers));
    for (size_t i = 0; i < COUNT(limits.matchers); i++)
        limits.matchers[i] = lua_tocfunction(L, -1 - (int)i);
    lua_pop(L, 1 + (int)COUNT(limits.matchers));

    limits.onlooker = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    limits.thread = pthread_self();
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER}, NULL);
    struct timeval tick = {.tv_usec = TICK_MS * 1000L};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

const luaL_Reg API_LIMITS[] = {{"withAllowance", with_allowance}, {"outOfTime", out_of_time}, {NULL, NULL}};
