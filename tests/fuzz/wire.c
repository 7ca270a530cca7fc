/* Sends any bytes to a server's connection, and reads them as a frame from a server.
 *
 * The first byte chooses how they are sent: as they are, or cut into well-formed messages; perhaps after the
 * hello of a command or of an attached client; perhaps with a descriptor. */
#include "server/connection.h"
#include "term/frame.h"
#include "wire/channel.h"
#include "wire/protocol.h"
#include "world.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RAW = 1, GREET = 2, ATTACH = 4, WITH_FD = 8 };

static void read_frame(Bytes frame)
{
    Reader in = reader_of(frame);
    FrameHead head = frame_get_head(&in);
    for (int y; frame_next_row(&in, &head, &y);)
        for (FrameSpan span; frame_next_span(&in, &head, &span);) {
            if (y < 0 || y >= head.rows || span.x < 0 || span.width < 1 || span.x + span.width > head.cols)
                abort();
            RowReader reader = row_reader(span.row);
            for (Glyph glyph; row_next_glyph(&reader, &glyph);) {
            }
        }
}

static void on_answer(void *user, Message message)
{
    (void)user, (void)message;
}

static void on_end(void *user)
{
    Channel **channel = user;
    channel_close(*channel);
    *channel = NULL;
}

static void send_messages(Channel *channel, const uint8_t *data, size_t size, int fd)
{
    for (size_t at = 0, len; at + 2 <= size; at += 2 + len) {
        len = MIN(data[at + 1], size - at - 2);
        channel_send(channel, data[at] % 32, (Bytes){(const char *)data + at + 2, len},
                     data[at] & 128 ? fd : -1);
    }
}

static int open_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 48; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Server server = {.setup.binary = "", .started = true};
    static int null;
    if (!server.mux) {
        signal(SIGPIPE, SIG_IGN);
        null = open("/dev/null", O_RDONLY);
        server.mux = world_new();
        world_window(session_new(server.mux, 0));
    }
    if (!size--)
        return 0;
    int how = *data++, pair[2], descriptors = open_descriptors();
    read_frame((Bytes){(const char *)data, size});

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0)
        abort();
    connection_open(&server, pair[0]);
    Channel *channel =
        channel_open(server.mux->loop, pair[1], &(ChannelEvents){on_answer, on_end, NULL, &channel});
    if (how & GREET) {
        Buf body = {0};
        hello_put(&body, &(Hello){.cols = 20, .rows = 6, .place.session = how & ATTACH ? 1 : 0});
        channel_send(channel, WIRE_HELLO, buf_bytes(&body), -1);
        buf_free(&body);
    }
    if (!(how & RAW))
        send_messages(channel, data, size, how & WITH_FD ? null : -1);
    else if (write(pair[1], data, size) < 0)
        abort();
    while (channel && channel_backlog(channel))
        uv_run(server.mux->loop, UV_RUN_NOWAIT);
    if (channel)
        shutdown(pair[1], SHUT_WR);
    while (channel || server.connections.count)
        uv_run(server.mux->loop, UV_RUN_NOWAIT);
    if (open_descriptors() != descriptors)
        abort();
    return 0;
}
