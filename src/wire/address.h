/* Where a server can be found: its socket, and beside it a private folder with the lock that its daemons
 * hold for as long as they live. Functions return 0 or a descriptor, or a negative errno. */
#pragma once
#include "base/buf.h"

#include <sys/un.h>

enum { ADDRESS_MAX = sizeof(((struct sockaddr_un *)0)->sun_path) };

typedef struct {
    char socket[ADDRESS_MAX]; /* absolute */
    char parent[ADDRESS_MAX]; /* the folder that holds it */
    char folder[ADDRESS_MAX + 8], lock[ADDRESS_MAX + 16];
    bool standard; /* in the user's own lunette-UID folder */
} Address;

/* NULL names the default socket. Fails if the path is too long for a socket. */
int address_init(Address *address, const char *path);
/* Checks that no other user could replace the socket or the folder, and with `create` makes the folders
 * that are missing. On failure `why` says what is wrong. */
int address_check(const Address *address, bool create, Buf *why);
int address_connect(const Address *address);
int address_lock(const Address *address, bool create); /* -EWOULDBLOCK while a daemon lives */
int address_listen(const Address *address);            /* only for the holder of the lock */
