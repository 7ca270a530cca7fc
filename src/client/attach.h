/* A client while it is attached: it lends the server its keyboard and draws what comes back. */
#pragma once
#include "wire/channel.h"

/* Takes the terminal, or tells a new server about it. `on_stop` is called for a signal that ends the client.
 * Returns NULL, or why it cannot. */
const char *attach_begin(uv_loop_t *loop, Channel *server, void (*on_stop)(int signal));
void attach_lose_server(void);
const char *attach_message(Message message); /* returns as attach_begin does */
