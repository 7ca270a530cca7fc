/* Ptys for specs and benchmarks. They share no code with the ptys under test. */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#ifdef __APPLE__
#include <util.h>
#else
#include <pty.h>
#endif

extern char **environ;
int luaopen_tests_support_pty(lua_State *L);

static int check_int(lua_State *L, int arg)
{
    return (int)luaL_checkinteger(L, arg);
}

static int fail(lua_State *L, const char *what)
{
    return luaL_error(L, "%s: %s", what, strerror(errno));
}

/* The result lives on the stack, and points into the table's strings. */
static char **check_strings(lua_State *L, int arg)
{
    lua_Integer count = luaL_len(L, arg);
    char **strings = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *strings, 0);
    for (lua_Integer i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, arg, i + 1) == LUA_TSTRING, arg, "strings expected");
        strings[i] = (char *)lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    strings[count] = NULL;
    return strings;
}

/* spawn(argv, { "NAME=value"... }, cwd, rows, cols) -> the master's descriptor, pid */
static int pty_spawn(lua_State *L)
{
    const char *cwd = luaL_checkstring(L, 3);
    struct winsize size = {.ws_row = check_int(L, 4), .ws_col = check_int(L, 5)};
    char **argv = check_strings(L, 1), **env = check_strings(L, 2);
    luaL_argcheck(L, argv[0] != NULL, 1, "empty");
    int master;
    pid_t pid = forkpty(&master, NULL, NULL, &size);
    if (pid < 0)
        return fail(L, "forkpty");
    if (pid == 0) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        environ = env;
        if (argv[0] && chdir(cwd) == 0)
            execvp(argv[0], argv);
        perror(argv[0]);
        _exit(127);
    }
    fcntl(master, F_SETFD, FD_CLOEXEC);
    lua_pushinteger(L, master);
    lua_pushinteger(L, pid);
    return 2;
}

/* resize(fd, rows, cols) */
static int pty_resize(lua_State *L)
{
    struct winsize size = {.ws_row = check_int(L, 2), .ws_col = check_int(L, 3)};
    return ioctl(check_int(L, 1), TIOCSWINSZ, &size) < 0 ? fail(L, "resize") : 0;
}

static void set_flag(lua_State *L, const char *name, tcflag_t flag)
{
    lua_pushboolean(L, flag != 0);
    lua_setfield(L, -2, name);
}

/* termios(fd) -> the flags that raw mode turns off */
static int pty_termios(lua_State *L)
{
    struct termios modes;
    if (tcgetattr(check_int(L, 1), &modes) < 0)
        return fail(L, "tcgetattr");
    lua_newtable(L);
    set_flag(L, "echo", modes.c_lflag & ECHO);
    set_flag(L, "icanon", modes.c_lflag & ICANON);
    set_flag(L, "isig", modes.c_lflag & ISIG);
    set_flag(L, "iexten", modes.c_lflag & IEXTEN);
    set_flag(L, "icrnl", modes.c_iflag & ICRNL);
    set_flag(L, "ixon", modes.c_iflag & IXON);
    set_flag(L, "opost", modes.c_oflag & OPOST);
    return 1;
}

/* reap(pid) -> nothing while it runs; else a status as a shell gives it, and the signal that ended it */
static int pty_reap(lua_State *L)
{
    int status;
    pid_t pid = waitpid(check_int(L, 1), &status, WNOHANG);
    if (pid <= 0)
        return pid < 0 ? fail(L, "waitpid") : 0;
    lua_pushinteger(L, WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    lua_pushinteger(L, WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    return 2;
}

/* read(fd, timeoutMs, limit?) -> bytes, which are empty after the timeout, or nil at the end.
 * For benchmarks, where no event loop should stand between the bytes and the clock. */
static int pty_read(lua_State *L)
{
    static char bytes[65536];
    struct pollfd wanted = {.fd = check_int(L, 1), .events = POLLIN};
    size_t limit = (size_t)luaL_optinteger(L, 3, sizeof bytes);
    ssize_t count = 0;
    if (poll(&wanted, 1, check_int(L, 2)) > 0) {
        count = read(wanted.fd, bytes, limit < sizeof bytes ? limit : sizeof bytes);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            return 0;
    }
    lua_pushlstring(L, bytes, count < 0 ? 0 : (size_t)count);
    return 1;
}

/* write(fd, bytes) -> how many the pty took without blocking */
static int pty_write(lua_State *L)
{
    size_t len;
    int fd = check_int(L, 1);
    const char *bytes = luaL_checklstring(L, 2, &len);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    ssize_t count = write(fd, bytes, len);
    if (count < 0 && errno != EAGAIN && errno != EINTR)
        return fail(L, "write");
    lua_pushinteger(L, count < 0 ? 0 : count);
    return 1;
}

int luaopen_tests_support_pty(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"spawn", pty_spawn}, {"resize", pty_resize}, {"termios", pty_termios},
        {"reap", pty_reap},   {"read", pty_read},     {"write", pty_write},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
