/* One client process, from its hello to its exit status. It runs a command line, and may then be attached. */
#pragma once
#include "server/server.h"

void connection_open(Server *server, int socket);
void connections_take(Server *server); /* tells those who came while the config loaded that they now run */
/* For a server that is about to end. Attached clients are told only if it is `for_good`, and else find the
 * next server by themselves. A command in progress fails with `message`, unless it asked for the end. */
void connections_end(Server *server, bool for_good, const char *message);

/* The functions of ApiHost; `user` is the Server. */
size_t connection_write(void *user, uint64_t caller, bool error, Bytes text);
void connection_want_input(void *user, uint64_t caller);
void connection_finish(void *user, uint64_t caller, int status, Bytes message);
Client *connection_attach(void *user, uint64_t caller, Window *window, bool read_only);
