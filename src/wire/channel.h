/* Messages over a unix socket: four bytes of length, one of type, a body, and perhaps a descriptor. */
#pragma once
#include "base/buf.h"

#include <uv.h>

enum { MESSAGE_MAX = 128 << 20 };

typedef struct {
    int type;   /* 0..127 */
    Bytes body; /* borrowed */
    int fd;     /* the receiver's to close; -1 if none came */
} Message;

typedef struct Channel Channel;

/* Any of these may call channel_close, and on_end must. */
typedef struct {
    void (*on_message)(void *user, Message message);
    void (*on_end)(void *user);     /* the peer has gone, or sent a message past the limit */
    void (*on_drained)(void *user); /* a backlog has been written; may be NULL */
    void *user;
} ChannelEvents;

Channel *channel_open(uv_loop_t *loop, int socket, const ChannelEvents *events); /* takes the socket */
void channel_close(Channel *channel); /* drops the backlog; no callback follows */

/* Never blocks. `fd` stays the caller's, and is -1 for none. */
void channel_send(Channel *channel, int type, Bytes body, int fd);
/* Sends a message whose body is `count` numbers. */
void channel_send_numbers(Channel *channel, int type, const uint64_t *numbers, size_t count, int fd);
size_t channel_backlog(const Channel *channel);
void channel_flush(Channel *channel, int timeout_ms); /* blocks until the backlog is written */
/* Waits for input, up to the timeout or for ever at -1, and delivers it. False if none came. */
bool channel_receive(Channel *channel, int timeout_ms);

#define CHANNEL_SEND(channel, type, fd, ...)                                                                 \
    channel_send_numbers(channel, type, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / 8, fd)
#define CHANNEL_SIGNAL(channel, type) channel_send(channel, type, (Bytes){"", 0}, -1)
