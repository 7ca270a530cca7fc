#include "wire/channel.h"

#include "base/base.h"
#include "base/list.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HEAD = 5, HAS_FD = 128, READ_SIZE = 16384, KEPT_BUFFER = 65536, FDS_WAITING_MAX = 4 };

/* Bytes still to write. A descriptor travels with the first byte of its piece. */
typedef struct {
    Buf bytes;
    size_t sent;
    int fd;
} Piece;

struct Channel {
    uv_poll_t poll;
    int socket;
    ChannelEvents events;
    Buf in;
    int fds[FDS_WAITING_MAX], fd_count; /* received, and waiting for the rest of their message */
    List out;
    size_t backlog;
    bool closed, writing;
};

typedef union {
    struct cmsghdr head;
    char room[CMSG_SPACE(sizeof(int))];
} Control;

static void on_poll(uv_poll_t *poll, int status, int events);

/* Returns how much was written. A peer that is gone takes everything; reading reports it. */
static size_t write_some(Channel *channel, struct iovec *parts, int count, int fd)
{
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
    Control control = {0};
    if (fd >= 0) {
        message.msg_control = &control;
        message.msg_controllen = sizeof control.room;
        control.head.cmsg_len = CMSG_LEN(sizeof fd);
        control.head.cmsg_level = SOL_SOCKET;
        control.head.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&control.head), &fd, sizeof fd);
    }
    ssize_t written = sendmsg(channel->socket, &message, 0);
    if (written >= 0)
        return (size_t)written;
    if (errno != EPIPE && errno != ECONNRESET && errno != ENOTCONN)
        return 0;
    return parts[0].iov_len + (count > 1 ? parts[1].iov_len : 0);
}

static void drop_piece(Channel *channel, Piece *piece)
{
    list_remove(&channel->out, piece);
    if (piece->fd >= 0)
        close(piece->fd);
    buf_free(&piece->bytes);
    free(piece);
}

static void watch(Channel *channel)
{
    if (channel->writing != (channel->backlog > 0)) {
        channel->writing = !channel->writing;
        uv_poll_start(&channel->poll, UV_READABLE | (channel->writing ? UV_WRITABLE : 0), on_poll);
    }
}

static void write_backlog(Channel *channel)
{
    while (channel->out.count) {
        Piece *piece = channel->out.items[0];
        struct iovec rest = {piece->bytes.data + piece->sent, piece->bytes.len - piece->sent};
        size_t written = write_some(channel, &rest, 1, piece->sent ? -1 : piece->fd);
        piece->sent += written;
        channel->backlog -= written;
        if (written < rest.iov_len)
            break;
        drop_piece(channel, piece);
    }
    watch(channel);
}

void channel_send(Channel *channel, int type, Bytes body, int fd)
{
    uint8_t head[HEAD] = {body.len, body.len >> 8, body.len >> 16, body.len >> 24,
                          type | (fd >= 0 ? HAS_FD : 0)};
    struct iovec parts[] = {{head, HEAD}, {(void *)body.data, body.len}};
    size_t written = channel->backlog ? 0 : write_some(channel, parts, 2, fd);
    if (written == HEAD + body.len)
        return;
    Piece *piece = channel->out.count ? channel->out.items[channel->out.count - 1] : NULL;
    if (!piece || fd >= 0 || piece->bytes.len > KEPT_BUFFER) {
        piece = xcalloc(1, sizeof *piece);
        piece->sent = written;
        piece->fd = fd >= 0 && !written ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
        if (!written && piece->fd < 0)
            head[4] &= ~HAS_FD;
        list_add(&channel->out, piece);
    }
    buf_append(&piece->bytes, head, HEAD);
    buf_append(&piece->bytes, body.data, body.len);
    channel->backlog += HEAD + body.len - written;
    watch(channel);
}

void channel_send_numbers(Channel *channel, int type, const uint64_t *numbers, size_t count, int fd)
{
    Buf body = {0};
    for (size_t i = 0; i < count; i++)
        buf_put_uint(&body, numbers[i]);
    channel_send(channel, type, buf_bytes(&body), fd);
    buf_free(&body);
}

size_t channel_backlog(const Channel *channel)
{
    return channel->backlog;
}

static bool ready(Channel *channel, short events, int timeout_ms)
{
    struct pollfd wanted = {channel->socket, events, 0};
    int count;
    while ((count = poll(&wanted, 1, timeout_ms)) < 0 && errno == EINTR) {
    }
    return count > 0;
}

void channel_flush(Channel *channel, int timeout_ms)
{
    while (channel->backlog && ready(channel, POLLOUT, timeout_ms))
        write_backlog(channel);
}

static int take_fd(Channel *channel)
{
    if (!channel->fd_count)
        return -1;
    int fd = channel->fds[0];
    memmove(channel->fds, channel->fds + 1, (size_t)--channel->fd_count * sizeof fd);
    return fd;
}

/* Returns false if the peer broke the rules. */
static bool deliver(Channel *channel)
{
    size_t at = 0;
    while (!channel->closed && channel->in.len - at >= HEAD) {
        const uint8_t *head = (const uint8_t *)channel->in.data + at;
        size_t len = head[0] | head[1] << 8 | head[2] << 16 | (size_t)head[3] << 24;
        if (len > MESSAGE_MAX)
            return false;
        if (channel->in.len - at - HEAD < len)
            break;
        at += HEAD + len;
        int fd = head[4] & HAS_FD ? take_fd(channel) : -1;
        channel->events.on_message(channel->events.user,
                                   (Message){head[4] & ~HAS_FD, {(const char *)head + HEAD, len}, fd});
    }
    buf_consume(&channel->in, at);
    if (!channel->in.len && channel->in.cap > KEPT_BUFFER)
        buf_free(&channel->in);
    return channel->fd_count < FDS_WAITING_MAX;
}

static void read_some(Channel *channel)
{
    struct iovec room = {buf_reserve(&channel->in, READ_SIZE), 0};
    room.iov_len = channel->in.cap - channel->in.len;
    Control control = {0};
    struct msghdr message = {
        .msg_iov = &room, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t len = recvmsg(channel->socket, &message, 0);
    if (len < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (len > 0) {
        /* Out of descriptors, the system drops the one that was sent; its message then gets -1. */
        int fd = -1;
        if (message.msg_controllen >= CMSG_LEN(sizeof fd) && control.head.cmsg_type == SCM_RIGHTS) {
            memcpy(&fd, CMSG_DATA(&control.head), sizeof fd);
            fcntl(fd, F_SETFD, FD_CLOEXEC);
        }
        if (fd >= 0 || message.msg_flags & MSG_CTRUNC)
            channel->fds[channel->fd_count++] = fd;
        channel->in.len += (size_t)len;
    }
    if ((len <= 0 || !deliver(channel)) && !channel->closed) {
        uv_poll_stop(&channel->poll);
        channel->events.on_end(channel->events.user);
    }
}

bool channel_receive(Channel *channel, int timeout_ms)
{
    if (!ready(channel, POLLIN, timeout_ms))
        return false;
    read_some(channel);
    return true;
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
    Channel *channel = poll->data;
    if (status < 0) { /* libuv has stopped polling, but what the peer sent before it left still counts */
        while (!channel->closed && channel_receive(channel, 0)) {
        }
        return;
    }
    if (events & UV_WRITABLE) {
        write_backlog(channel);
        if (!channel->backlog && channel->events.on_drained)
            channel->events.on_drained(channel->events.user);
    }
    if (events & UV_READABLE && !channel->closed)
        read_some(channel);
}

Channel *channel_open(uv_loop_t *loop, int socket, const ChannelEvents *events)
{
    Channel *channel = xcalloc(1, sizeof *channel);
    channel->socket = socket;
    channel->events = *events;
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    uv_poll_init(loop, &channel->poll, socket);
    channel->poll.data = channel;
    uv_poll_start(&channel->poll, UV_READABLE, on_poll);
    return channel;
}

static void on_closed(uv_handle_t *handle)
{
    Channel *channel = handle->data;
    buf_free(&channel->in);
    list_free(&channel->out);
    free(channel);
}

void channel_close(Channel *channel)
{
    channel->closed = true;
    uv_close((uv_handle_t *)&channel->poll, on_closed);
    close(channel->socket);
    while (channel->fd_count) {
        int fd = take_fd(channel);
        if (fd >= 0)
            close(fd);
    }
    while (channel->out.count)
        drop_piece(channel, channel->out.items[channel->out.count - 1]);
}
