/* Reads a client's terminal, and sends each event to Lua or to a pane. */
#pragma once
#include "server/server.h"

typedef struct Keyboard Keyboard;

Keyboard *keyboard_open(Server *server, Client *client, int fd); /* takes `fd`, unless it returns NULL */
void keyboard_close(Keyboard *keyboard); /* accepts NULL; a binding may call it, and no later key is taken */
