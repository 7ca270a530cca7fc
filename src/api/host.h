/* The server's side of Lua: starting it, and handing it events and input. Nothing here raises. */
#pragma once
#include "mux/client.h"

typedef struct Api Api;

/* A *caller* is a connection that has sent a command line. An id that has gone is ignored. */
typedef struct {
    size_t (*write)(void *user, uint64_t caller, bool error, Bytes text); /* returns the backlog */
    void (*want_input)(void *user, uint64_t caller);
    void (*finish)(void *user, uint64_t caller, int status, Bytes message);
    Client *(*attach)(void *user, uint64_t caller, Window *window, bool read_only); /* NULL: no terminal */
    int (*keeper_pid)(void *user);
    void (*started)(void *user);               /* the config has been read */
    void (*quit)(void *user, uint64_t caller); /* at the end of this turn; the caller then gets status 0 */
    void *user;
} ApiHost;

typedef struct {
    const char *socket, *folder; /* "" for a server that has only its caller */
    const char *config, *binary;
    bool restored;    /* it follows another server */
    bool skip_config; /* because servers keep crashing */
    bool layout_lost, screens_lost;
} ApiSetup;

Api *api_start(Mux *mux, const ApiHost *host, const ApiSetup *setup); /* NULL if Lua cannot start */
void api_event(Api *api, Event *event);
void api_stop(Api *api); /* lets Lua finish up before the process ends */

/* These return true if Lua took the input. */
bool api_key(Api *api, Client *client, const Key *key, bool kitty_active);
bool api_paste(Api *api, Client *client, InputKind kind, Bytes bytes);
void api_mouse(Api *api, Client *client, const Mouse *mouse);
