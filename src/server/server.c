#include "server/server.h"

#include "mux/upkeep.h"
#include "proc/system.h"
#include "server/connection.h"
#include "server/keeping.h"
#include "server/listener.h"
#include "wire/protocol.h"

#include <fcntl.h>
#include <unistd.h>

/* Without its config, even an empty server waits for the caller whose start kept failing. */
enum { LINGER_MS = 2000 };

static _Noreturn void end(Server *server)
{
    api_stop(server->api);
    if (server->listener) {
        listener_close(server->listener);
        keeping_end(server->keeping);
    }
    connections_end(server, true, "lunette: the server ended before this command finished\n");
    _exit(0);
}

const char *server_restart(Server *server, Bytes binary)
{
    if (!keeping_catch_up(server->keeping))
        return "there is no keeper to hold the panes; try again";
    int error = upkeep_save_all(server->mux);
    if (error)
        return strerror(-error);
    api_stop(server->api);
    upkeep_save_layout(server->mux);
    keeping_hand_over(server->keeping, binary);
    listener_close(server->listener);
    connections_end(server, false, "lunette: the server was restarted before this command finished\n");
    _exit(0);
}

/* A signal to one process must not end every program. If the keeper got it too, all ends with us. */
static void on_terminate(uv_signal_t *handle, int signal)
{
    (void)signal;
    Server *server = handle->data;
    char now[32]; /* for lunette.saved in the next server: this may be the start of a shutdown */
    snprintf(now, sizeof now, "%llu", (unsigned long long)uv_now(handle->loop));
    object_set(&server->mux->object, "terminatedAt", (Bytes[]){bytes_of(now)});
    server_restart(server, bytes_of(server->setup.binary));
    api_stop(server->api);
    _exit(1);
}

static void on_event(void *user, Event *event)
{
    api_event(((Server *)user)->api, event);
}

static void on_settled(void *user)
{
    Server *server = user;
    bool has_work = server->mux->objects[KIND_SESSION].count && server->listener;
    bool idle = server->started && !has_work && !server->connections.count && !server->mux->events.len;
    uint64_t now = uv_now(server->mux->loop);
    if (server->quitting || (idle && (server->last_caller || now >= server->lingers_until)))
        end(server);
    else if (idle)
        mux_wake_in(server->mux, server->lingers_until - now);
}

static void keep_file(void *user, uint64_t key, int fd)
{
    keeping_file(((Server *)user)->keeping, key, fd);
}

static void keep_program(void *user, uint64_t key, int pid, int status)
{
    keeping_program(((Server *)user)->keeping, key, pid, status);
}

static int keeper_pid(void *user)
{
    return keeping_pid(((Server *)user)->keeping);
}

static void started(void *user)
{
    Server *server = user;
    if (server->started)
        return;
    server->started = true;
    EACH (Pane, pane, server->mux->objects[KIND_PANE])
        pane->restoring = false;
    keeping_started(server->keeping);
    connections_take(server);
}

static void quit(void *user, uint64_t caller)
{
    Server *server = user;
    server->quit_by = caller;
    server->quitting = true;
    mux_wake_in(server->mux, 0);
}

int server_main(DaemonSetup setup)
{
    static Server server;
    bool first = fcntl(DAEMON_CALLER_FD, F_SETFD, FD_CLOEXEC) == 0;
    system_close_from(DAEMON_CALLER_FD + 1);
    system_raise_file_limit();
    signal(SIGHUP, SIG_IGN);
    server.setup = setup;
    server.mux =
        mux_new(uv_default_loop(), &(MuxHost){on_event, on_settled, keep_file, keep_program, &server});
    ApiSetup api = {.socket = setup.socket, .folder = "", .config = setup.config, .binary = setup.binary};
    if (*setup.socket) {
        server.keeping = keeping_start(&server, first ? DAEMON_LOCK_FD : -1, &api);
        server.listener = listener_start(&server);
        api.folder = listener_folder(server.listener);
    }
    server.lingers_until = api.skip_config ? uv_now(server.mux->loop) + LINGER_MS : 0;
    server.api = api_start(server.mux,
                           &(ApiHost){connection_write, connection_want_input, connection_finish,
                                      connection_attach, keeper_pid, started, quit, &server},
                           &api);
    if (!server.api)
        return 1;
    if (first)
        connection_open(&server, DAEMON_CALLER_FD);
    uv_signal_init(server.mux->loop, &server.terminate);
    server.terminate.data = &server;
    uv_signal_start(&server.terminate, on_terminate, SIGTERM);
    for (;;) /* Lua can call uv.stop */
        uv_run(server.mux->loop, UV_RUN_DEFAULT);
}
