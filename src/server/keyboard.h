/* Reads a client's terminal, and sends each event to Lua or to a pane. */
#pragma once
#include "server/server.h"

typedef struct Keyboard Keyboard;

Keyboard *keyboard_open(Server *server, Client *client, int fd); /* takes `fd`, unless it returns NULL */
bool keyboard_in_paste(const Keyboard *keyboard);                /* accepts NULL */
void keyboard_close(Keyboard *keyboard); /* accepts NULL; a binding may call it, and no later key is taken */
