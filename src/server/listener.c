#include "server/listener.h"

#include "base/base.h"
#include "proc/system.h"
#include "server/connection.h"
#include "server/keeping.h"
#include "wire/address.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MEND_MS = 200, /* lets an `rm -r` finish first */
    RETRY_MS = 1000,
};

struct Listener {
    Server *server;
    Address address;
    uv_poll_t *poll; /* NULL while there is no socket */
    int socket;
    int spare; /* given up to take a caller when no descriptor is left, so that a pane can still be closed */
    ino_t inode;
    uv_fs_event_t socket_watcher, lock_watcher;
    uv_timer_t mender;
};

static void mend(uv_timer_t *timer);

void listener_keep_spare(Listener *listener)
{
    if (listener && listener->spare < 0)
        listener->spare = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void accept_all(Listener *listener)
{
    for (;;) {
        listener_keep_spare(listener);
        int socket = accept(listener->socket, NULL, NULL);
        if (socket < 0 && (errno == EMFILE || errno == ENFILE)) {
            close(listener->spare);
            listener->spare = -1;
            socket = accept(listener->socket, NULL, NULL);
        }
        if (socket < 0) {
            if (errno == EMFILE || errno == ENFILE) {
                uv_poll_stop(listener->poll);
                uv_timer_start(&listener->mender, mend, MEND_MS, 0);
            }
            return;
        }
        unsigned uid;
        if (system_peer_uid(socket, &uid) == 0 && uid == getuid())
            connection_open(listener->server, socket);
        else
            close(socket);
    }
}

static void on_caller(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    accept_all(poll->data);
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

static void drop_socket(Listener *listener)
{
    if (!listener->poll)
        return;
    accept_all(listener);
    uv_close((uv_handle_t *)listener->poll, free_handle);
    listener->poll = NULL;
    close(listener->socket);
}

static bool socket_in_place(const Listener *listener)
{
    struct stat info;
    return listener->poll && lstat(listener->address.socket, &info) == 0 && info.st_ino == listener->inode;
}

/* False if the lock's file was removed and another server has made its own. */
static bool hold_lock(Listener *listener)
{
    struct stat held, named;
    Keeping *keeping = listener->server->keeping;
    if (fstat(keeping_lock(keeping), &held) == 0 && stat(listener->address.lock, &named) == 0 &&
        held.st_ino == named.st_ino)
        return true;
    int lock = address_lock(&listener->address, true);
    if (lock >= 0)
        keeping_set_lock(keeping, lock);
    return lock >= 0;
}

static bool make_socket(Listener *listener)
{
    Buf why = {0};
    int error = address_check(&listener->address, true, &why);
    buf_free(&why);
    if (error || !hold_lock(listener))
        return false;
    if (socket_in_place(listener))
        return true;
    drop_socket(listener);
    struct stat info;
    listener->socket = address_listen(&listener->address);
    if (listener->socket < 0)
        return false;
    listener->inode = lstat(listener->address.socket, &info) == 0 ? info.st_ino : 0;
    listener->poll = xcalloc(1, sizeof(uv_poll_t));
    uv_poll_init(listener->server->mux->loop, listener->poll, listener->socket);
    listener->poll->data = listener;
    return true;
}

static void on_change(uv_fs_event_t *watcher, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    Listener *listener = watcher->data;
    if (!uv_is_active((uv_handle_t *)&listener->mender))
        uv_timer_start(&listener->mender, mend, MEND_MS, 0);
}

static void mend(uv_timer_t *timer)
{
    Listener *listener = timer->data;
    uv_fs_event_stop(&listener->socket_watcher);
    uv_fs_event_stop(&listener->lock_watcher);
    /* Removing a file changes its count of links, which its watcher sees. */
    if (!make_socket(listener) ||
        uv_fs_event_start(&listener->socket_watcher, on_change, listener->address.socket, 0) < 0 ||
        uv_fs_event_start(&listener->lock_watcher, on_change, listener->address.lock, 0) < 0)
        uv_timer_start(timer, mend, RETRY_MS, 0);
    if (listener->poll)
        uv_poll_start(listener->poll, UV_READABLE, on_caller);
}

Listener *listener_start(Server *server)
{
    Listener *listener = xcalloc(1, sizeof *listener);
    listener->server = server;
    listener->spare = -1;
    listener_keep_spare(listener);
    address_init(&listener->address, server->setup.socket);
    uv_fs_event_init(server->mux->loop, &listener->socket_watcher);
    uv_fs_event_init(server->mux->loop, &listener->lock_watcher);
    uv_timer_init(server->mux->loop, &listener->mender);
    listener->socket_watcher.data = listener->lock_watcher.data = listener->mender.data = listener;
    mend(&listener->mender);
    return listener;
}

const char *listener_folder(const Listener *listener)
{
    return listener->address.folder;
}

void listener_close(Listener *listener)
{
    if (socket_in_place(listener))
        unlink(listener->address.socket);
    drop_socket(listener);
}
