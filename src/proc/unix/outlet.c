#include "base/base.h"
#include "proc/bash.h"
#include "proc/handle.h"
#include "proc/unix/named_pipe.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct Outlet {
    uv_poll_t poll;
    NamedPipe pipe;
    void (*on_ready)(void *user);
    void *user;
};

static void on_poll(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    Outlet *outlet = OWNER(poll, Outlet, poll);
    outlet->on_ready(outlet->user);
}

int outlet_open(uv_loop_t *loop, void (*on_ready)(void *user), void *user, Outlet **outlet)
{
    Outlet *new = xcalloc(1, sizeof *new);
    *new = (Outlet){.on_ready = on_ready, .user = user};
    int error = named_pipe_open(&new->pipe);
    if (!error && (error = uv_poll_init(loop, &new->poll, new->pipe.reader))) {
        outlet_seal(new);
        close(new->pipe.reader);
    }
    if (error)
        free(new);
    else
        *outlet = new;
    return error;
}

const char *outlet_path(const Outlet *outlet)
{
    return outlet->pipe.path.data;
}

void outlet_seal(Outlet *outlet)
{
    if (!outlet->pipe.path.len)
        return;
    if (outlet->pipe.is_file)
        unlink(outlet->pipe.path.data);
    close(outlet->pipe.writer);
    buf_free(&outlet->pipe.path);
}

void outlet_watch(Outlet *outlet, bool watched, bool held)
{
    if (watched != !!uv_is_active((uv_handle_t *)&outlet->poll))
        uv_poll_start(&outlet->poll, watched ? UV_READABLE : 0, on_poll);
    handle_hold(&outlet->poll, held);
}

size_t outlet_backlog(const Outlet *outlet)
{
    int count = 0;
    ioctl(outlet->pipe.reader, FIONREAD, &count);
    return (size_t)count;
}

bool outlet_announces_end(const Outlet *outlet)
{
    return !outlet->pipe.is_file;
}

ssize_t outlet_read(Outlet *outlet, char *buffer, size_t cap)
{
    ssize_t got = read(outlet->pipe.reader, buffer, cap);
    return got >= 0 ? got : errno == EAGAIN || errno == EINTR ? UV_EAGAIN : 0;
}

static void on_closed(uv_handle_t *poll)
{
    free(OWNER(poll, Outlet, poll));
}

void outlet_close(Outlet *outlet)
{
    outlet_seal(outlet);
    uv_close((uv_handle_t *)&outlet->poll, on_closed);
    close(outlet->pipe.reader);
}
