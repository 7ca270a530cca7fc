/* Git's bash takes no descriptor from us but the standard three, and cannot be relied on to open a named
 * pipe. So a run writes to a temporary file, which a timer follows while the run lasts. */
#include "base/base.h"
#include "proc/bash.h"
#include "proc/handle.h"
#include "proc/windows/spawn.h"

#include <stdlib.h>

enum { LOOK_MS = 10 };

struct Outlet {
    uv_timer_t timer;
    HANDLE file;
    char *path;
    bool sealed;
    bool unwanted; /* a file needs no reader, so what background jobs add is left unread */
    void (*on_ready)(void *user);
    void *user;
};

static void on_timer(uv_timer_t *timer)
{
    Outlet *outlet = OWNER(timer, Outlet, timer);
    outlet->on_ready(outlet->user);
}

int outlet_open(uv_loop_t *loop, void (*on_ready)(void *user), void *user, Outlet **outlet)
{
    HANDLE file;
    char *path;
    int error = temporary_file("", &file, &path);
    if (error)
        return error;
    *outlet = xcalloc(1, sizeof **outlet);
    **outlet = (Outlet){.file = file, .path = path, .on_ready = on_ready, .user = user};
    uv_timer_init(loop, &(*outlet)->timer);
    return 0;
}

const char *outlet_path(const Outlet *outlet)
{
    return outlet->path;
}

void outlet_seal(Outlet *outlet)
{
    outlet->sealed = true;
}

void outlet_watch(Outlet *outlet, bool watched, bool held)
{
    outlet->unwanted = !held;
    if (!watched)
        uv_timer_stop(&outlet->timer);
    else if (!uv_is_active((uv_handle_t *)&outlet->timer))
        uv_timer_start(&outlet->timer, on_timer, 0, LOOK_MS);
}

size_t outlet_backlog(const Outlet *outlet)
{
    LARGE_INTEGER size = {0}, at = {0};
    GetFileSizeEx(outlet->file, &size);
    SetFilePointerEx(outlet->file, at, &at, FILE_CURRENT);
    return (size_t)MAX(size.QuadPart - at.QuadPart, 0);
}

bool outlet_announces_end(const Outlet *outlet)
{
    (void)outlet;
    return true;
}

static bool has_writer(const Outlet *outlet)
{
    wchar_t *path = wide_from(bytes_of(outlet->path));
    HANDLE alone =
        CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    free(path);
    return alone == INVALID_HANDLE_VALUE || !CloseHandle(alone);
}

ssize_t outlet_read(Outlet *outlet, char *buffer, size_t cap)
{
    if (outlet->unwanted)
        return 0;
    /* Asked before the read, so that nothing can be written between the two. */
    bool last = outlet->sealed && !has_writer(outlet);
    DWORD got = 0;
    ReadFile(outlet->file, buffer, (DWORD)cap, &got, NULL);
    if (got == cap) /* on the next turn; a timer of 0 would run again in this one */
        uv_timer_start(&outlet->timer, on_timer, 1, LOOK_MS);
    return got ? (ssize_t)got : last ? 0 : UV_EAGAIN;
}

static void on_closed(uv_handle_t *timer)
{
    free(OWNER(timer, Outlet, timer));
}

void outlet_close(Outlet *outlet)
{
    CloseHandle(outlet->file);
    free(outlet->path);
    uv_close((uv_handle_t *)&outlet->timer, on_closed);
}
