/* The channel is a socket, because a write to a pipe without a reader would end a plain Lua by SIGPIPE. */
#include "proc/bash.h"
#include "base/base.h"
#include "proc/handle.h"
#include "proc/queue.h"
#include "proc/unix/spawn.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct Bash {
    uv_poll_t poll;
    BashEvents events;
    int fd, pid;
    Child *child;
    Queue script;
    int watched;
    bool finishing, eof, freed;
};

static void on_ready(uv_poll_t *poll, int status, int events);

static void watch(Bash *bash)
{
    int wanted = (bash->eof ? 0 : UV_READABLE) | (bash->script.buf.len ? UV_WRITABLE : 0);
    if (wanted != bash->watched)
        uv_poll_start(&bash->poll, bash->watched = wanted, on_ready);
}

/* False if nothing was there. */
static bool receive(Bash *bash)
{
    char bytes[4096];
    ssize_t got = read(bash->fd, bytes, sizeof bytes);
    if (got > 0 && !bash->freed)
        bash->events.on_reply(bash->events.user, (Bytes){bytes, (size_t)got});
    else if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        bash->eof = true;
    watch(bash);
    return got > 0;
}

static void flush(Bash *bash)
{
    Bytes script = queue_bytes(&bash->script);
    ssize_t put = script.len ? send(bash->fd, script.data, script.len, MSG_NOSIGNAL) : 0;
    if (put >= 0) {
        queue_take(&bash->script, (size_t)put);
    } else if (errno != EAGAIN && errno != EINTR) {
        if (!bash->freed)
            bash->events.on_broken(bash->events.user, -errno);
        queue_clear(&bash->script);
    }
    if (bash->finishing && !bash->script.buf.len)
        shutdown(bash->fd, SHUT_WR);
    watch(bash);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    Bash *bash = OWNER(poll, Bash, poll);
    if (status < 0) { /* libuv has stopped the watch */
        events = bash->watched;
        bash->watched = 0;
    }
    if (events & UV_WRITABLE)
        flush(bash);
    if (events & UV_READABLE)
        receive(bash);
}

static void on_child_exit(void *user, int status)
{
    Bash *bash = user;
    bash->child = NULL;
    /* The bound is for a background job of an EXIT trap, which may write for ever. */
    for (int reads = 0; reads < 256 && !bash->eof && receive(bash); reads++)
        continue;
    if (bash->freed)
        bash_free(bash);
    else
        bash->events.on_exit(bash->events.user, status);
}

int bash_start(uv_loop_t *loop, Environment *env, const char *cwd, const BashEvents *events, Bash **bash,
               PtyStep *step)
{
    int ends[2], error = uv_socketpair(SOCK_STREAM, 0, ends, 0, 0);
    *step = PTY_STEP_OPEN;
    if (error)
        return error;
    Bash *new = xcalloc(1, sizeof *new);
    *new = (Bash){.events = *events, .fd = ends[0]};
    char *argv[] = {"bash", "--noprofile", "--norc", NULL};
    SpawnOptions options = {argv, environment_entries(env), cwd, {ends[1], ends[1], ends[1]}, false};
    new->pid = child_spawn(loop, &options, on_child_exit, new, &new->child, step);
    close(ends[1]);
    error = new->pid < 0 ? new->pid : uv_poll_init(loop, &new->poll, new->fd);
    if (error) {
        if (new->child)
            child_forget(new->child);
        close(new->fd);
        free(new);
        return error;
    }
    handle_hold(&new->poll, false);
    *bash = new;
    return 0;
}

void bash_send(Bash *bash, Bytes script)
{
    buf_append(&bash->script.buf, script.data, script.len);
    flush(bash);
}

void bash_finish(Bash *bash)
{
    if (bash->finishing)
        return;
    bash->finishing = true;
    flush(bash);
}

bool bash_catch_up(Bash *bash)
{
    bool lives = bash->child && !child_has_exited(bash->child);
    if (!bash->eof)
        receive(bash);
    return lives;
}

void bash_hold(Bash *bash, bool held)
{
    if (bash->child)
        child_hold(bash->child, held);
}

int bash_pid(const Bash *bash)
{
    return bash->pid;
}

static void on_closed(uv_handle_t *poll)
{
    free(OWNER(poll, Bash, poll));
}

void bash_free(Bash *bash)
{
    bash->freed = true;
    if (bash->child) { /* closing now would end an EXIT trap that prints, by SIGPIPE */
        child_hold(bash->child, false);
        bash_finish(bash);
        return;
    }
    uv_close((uv_handle_t *)&bash->poll, on_closed);
    close(bash->fd);
    queue_clear(&bash->script);
}
