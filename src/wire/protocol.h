/* What the processes say to each other. Bodies are written with base/buf.h. */
#pragma once
#include "base/buf.h"

enum { WIRE_VERSION = 1 };

/* Between a client and the server. The first five, and the two versions at the head of a hello, stay the
 * same in every release: that is how different versions can say so, and restart. */
enum {
    WIRE_HELLO,   /* to the server: a Hello */
    WIRE_RESTART, /* to the server: the CHECKPOINT_VERSION and the path of the binary to move to */
    WIRE_EXIT,    /* status, message */
    WIRE_RETRY,   /* this server is ending and has done nothing; find or start the next */
    WIRE_BINARY,  /* before the server refuses another version: the path of its own */

    WIRE_TAKEN, /* the command begins; until now it could safely go to another server */
    WIRE_STDOUT,
    WIRE_STDERR,
    WIRE_WANT_STDIN,
    WIRE_STDIN, /* to the server: the next part, or nothing at the end */

    WIRE_PLACE,    /* a Place: the client is attached there */
    WIRE_TERMINAL, /* to the server: cols, rows, and a descriptor to read keys from */
    WIRE_SIZE,     /* to the server: cols, rows */
    WIRE_FRAME,
    WIRE_DRAWN,   /* to the server: ready for the next frame */
    WIRE_SUSPEND, /* to the server: a request; from it: it has stopped reading the terminal */
    WIRE_BELL,
    WIRE_COPY,   /* base64 */
    WIRE_NOTIFY, /* title, body */
    WIRE_ASK_COLORS,
    WIRE_REDRAW, /* forget what the terminal shows */
};

/* Between the keeper and a server. A keeper serves later releases too, so these never change. */
enum {
    KEEP_FILE,    /* key, and a descriptor that replaces the one held under it */
    KEEP_DROP,    /* key */
    KEEP_PROGRAM, /* key, pid, and its exit status plus one or 0: the program that goes with that file */
    KEEP_READY,   /* to the server: all has been handed over; the keeper's pid, failed starts in a row */
    KEEP_STARTED, /* pid: that server has restored and configured itself */
    KEEP_BINARY,  /* the server is about to end on purpose; start the next from this path */
    KEEP_QUIT,
};

/* The descriptors that a daemon finds open when it starts. */
enum { DAEMON_PEER_FD = 3, DAEMON_LOCK_FD, DAEMON_CALLER_FD };

/* Where a client is attached. A session of 0 is nowhere. */
typedef struct {
    uint64_t session, window;
    bool read_only;
} Place;

typedef struct {
    uint64_t wire_version;
    Bytes version;
    Bytes cwd;
    Bytes args, env; /* each word ends in a NUL */
    int cols, rows;  /* 0 without a terminal */
    Place place;     /* set by a client that lost its server, in place of `args` */
} Hello;

void place_put(Buf *out, Place place);
Place place_get(Reader *in);
void hello_put(Buf *out, const Hello *hello);
/* False if it is damaged or of another version. The two versions are filled in even then. */
bool hello_get(Bytes body, Hello *hello);
