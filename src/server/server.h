/* The daemon that holds the sessions. */
#pragma once
#include "api/host.h"
#include "wire/daemon.h"

typedef struct {
    DaemonSetup setup;
    Mux *mux;
    Api *api;
    struct Listener *listener; /* NULL for a server that has only its caller, as is `keeping` */
    struct Keeping *keeping;
    List connections;
    uint64_t last_caller, quit_by, lingers_until;
    uv_signal_t terminate;
    bool started, quitting;
} Server;

int server_main(DaemonSetup setup);
/* Hands everything to a new server run from `binary`, and ends. Returns only on failure, with the reason. */
const char *server_restart(Server *server, Bytes binary);
