#include "client/launch.h"

#include "proc/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RETRY_MS = 5, PATIENCE_MS = 15000 };

/* The keeper is the parent of the first server, and the two load side by side. */
static _Noreturn void become_daemons(DaemonSetup setup, int lock, int caller)
{
    int pair[2];
    if (lock < 0)
        daemon_exec(DAEMON_SERVER, &setup, (int[]){-1, -1, caller});
    setsid();
    signal(SIGCHLD, SIG_DFL);
    int pid = socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0 ? -1 : fork();
    if (pid == 0)
        daemon_exec(DAEMON_SERVER, &setup, (int[]){pair[0], lock, caller});
    if (pid > 0)
        daemon_exec(DAEMON_KEEPER, &setup, (int[]){pair[1], -1, -1});
    _exit(1);
}

/* The server is born connected to its first caller, which therefore never polls for it. */
static int start(DaemonSetup setup, int lock, Buf *why)
{
    int pair[2];
    int pid = socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0 ? -1 : fork();
    if (pid < 0) {
        buf_printf(why, "cannot start a server: %s", strerror(errno));
        return -1;
    }
    if (pid == 0)
        become_daemons(setup, lock, pair[1]);
    close(pair[1]);
    return pair[0];
}

int launch_apart(DaemonSetup setup, Buf *why)
{
    setup.socket = "";
    return start(setup, -1, why);
}

/* A hello holds our environment, and is followed by our terminal. */
static int if_ours(const Address *address, int socket, Buf *why)
{
    unsigned uid;
    if (system_peer_uid(socket, &uid) == 0 && uid == getuid())
        return socket;
    buf_printf(why, "the server at %s belongs to another user", address->socket);
    close(socket);
    return -1;
}

int launch_find(const Address *address, DaemonSetup setup, bool may_start, Buf *why)
{
    for (int waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
        if (address_check(address, may_start, why) < 0)
            return -1;
        int socket = address_connect(address);
        if (socket >= 0)
            return if_ours(address, socket, why);
        if (socket != -ENOENT && socket != -ECONNREFUSED) {
            buf_printf(why, "cannot connect to %s: %s", address->socket, strerror(-socket));
            return -1;
        }
        int lock = address_lock(address, may_start);
        if (lock >= 0) {
            socket = may_start ? start(setup, lock, why) : -1;
            close(lock);
            return socket;
        }
        if (lock != -EWOULDBLOCK) {
            if (may_start)
                buf_printf(why, "cannot lock %s: %s", address->lock, strerror(-lock));
            return -1;
        }
        poll(NULL, 0, RETRY_MS);
    }
    buf_printf(why, "a server holds %s but does not listen on its socket", address->lock);
    return -1;
}
