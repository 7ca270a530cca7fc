/* The server's socket. It comes back if it is removed, and its folder too. */
#pragma once
#include "server/server.h"

typedef struct Listener Listener;

Listener *listener_start(Server *server);
const char *listener_folder(const Listener *listener); /* private, and beside the socket */
void listener_keep_spare(Listener *listener);          /* call when a caller has left; accepts NULL */
void listener_close(Listener *listener); /* removes the socket; callers in its queue try again */
