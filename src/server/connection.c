#include "server/connection.h"

#include "base/base.h"
#include "base/version.h"
#include "mux/upkeep.h"
#include "server/keyboard.h"
#include "server/listener.h"
#include "wire/channel.h"
#include "wire/protocol.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PART_BYTES = 1 << 20,
    BACKLOG_MAX = 1 << 20, /* past this, a stalled client misses bells, notifications and copies */
    FAREWELL_MS = 200,
};

typedef struct {
    Server *server;
    Channel *channel;
    uint64_t id;
    enum { AWAITING_HELLO, RUNNING, ATTACHED, FINISHED } state;
    int cols, rows;
    Client *client;
    Keyboard *keyboard;
} Connection;

static Connection *find_running(Server *server, uint64_t id)
{
    EACH (Connection, connection, server->connections)
        if (connection->id == id && connection->state == RUNNING)
            return connection;
    return NULL;
}

static void tell_lua(Connection *connection, const char *name, const Bytes *texts, int count)
{
    object_emit(&connection->server->mux->object, name, (int64_t)connection->id, texts, count);
}

static void stop_reading_keys(Connection *connection)
{
    keyboard_close(connection->keyboard);
    connection->keyboard = NULL;
    if (connection->client)
        connection->client->ready = false;
}

static void finish(Connection *connection, int status, Bytes message)
{
    stop_reading_keys(connection);
    connection->state = FINISHED;
    Buf body = {0};
    buf_put_uint(&body, (uint64_t)status);
    buf_put_bytes(&body, message);
    channel_send(connection->channel, WIRE_EXIT, buf_bytes(&body), -1);
    buf_free(&body);
}

static void fail(Connection *connection, const char *format, const char *detail)
{
    Buf message = {0};
    buf_printf(&message, format, detail);
    finish(connection, 1, buf_bytes(&message));
    buf_free(&message);
}

static void on_output(void *user, ClientOutput kind, Bytes first, Bytes second)
{
    Connection *connection = user;
    Channel *channel = connection->channel;
    const Client *client = connection->client;
    Buf body = {0};
    if (connection->state != ATTACHED || !client)
        return;
    if (kind == OUTPUT_FRAME) {
        channel_send(channel, WIRE_FRAME, first, -1);
    } else if (kind == OUTPUT_DETACH) {
        finish(connection, 0, first);
    } else if (kind == OUTPUT_SUSPEND) {
        stop_reading_keys(connection);
        CHANNEL_SIGNAL(channel, WIRE_SUSPEND);
    } else if (kind == OUTPUT_MOVED) {
        place_put(&body,
                  (Place){client->window->session->object.id, client->window->object.id, client->read_only});
        channel_send(channel, WIRE_PLACE, buf_bytes(&body), -1);
    } else if (channel_backlog(channel) > BACKLOG_MAX || first.len > MESSAGE_MAX / 2) {
        if (kind == OUTPUT_COPY)
            client_warn(client, "the terminal could not take this copy, so its clipboard is unchanged");
    } else if (kind == OUTPUT_REDRAW) {
        CHANNEL_SIGNAL(channel, WIRE_REDRAW);
    } else if (kind == OUTPUT_NOTIFY) {
        buf_put_bytes(&body, first);
        buf_put_bytes(&body, second);
        channel_send(channel, WIRE_NOTIFY, buf_bytes(&body), -1);
    } else {
        channel_send(channel,
                     kind == OUTPUT_BELL   ? WIRE_BELL
                     : kind == OUTPUT_COPY ? WIRE_COPY
                                           : WIRE_ASK_COLORS,
                     first, -1);
    }
    buf_free(&body);
}

static Client *attach(Connection *connection, Window *window, bool read_only)
{
    connection->state = ATTACHED;
    connection->client =
        client_new(window, connection->cols, connection->rows, read_only, on_output, connection);
    on_output(connection, OUTPUT_MOVED, (Bytes){0}, (Bytes){0});
    return connection->client;
}

static void resume(Connection *connection, const Hello *hello)
{
    const Mux *mux = connection->server->mux;
    Window *window = mux_find(mux, KIND_WINDOW, hello->place.window);
    const Session *session = mux_find(mux, KIND_SESSION, hello->place.session);
    if (window || session)
        object_emit(&attach(connection, window ? window : session->current, hello->place.read_only)->object,
                    "clientResumed", 0, &hello->env, 1);
    else
        fail(connection, "lunette: %s\n",
             "the server was replaced and this session was not found; see `lunette ls`");
}

static void on_hello(Connection *connection, Bytes body)
{
    Hello hello;
    if (!hello_get(body, &hello)) {
        channel_send(connection->channel, WIRE_BINARY, bytes_of(connection->server->setup.binary), -1);
        Buf theirs = {0};
        buf_printf(&theirs, "%.*s", (int)MIN(hello.version.len, 32), hello.version.data);
        fail(connection,
             "lunette: the server is version " LUNETTE_VERSION
             " and this client is version %s; run `lunette restart` "
             "with the one you want, which keeps every program running\n",
             theirs.data);
        buf_free(&theirs);
        return;
    }
    connection->cols = hello.cols;
    connection->rows = hello.rows;
    if (hello.place.session) {
        resume(connection, &hello);
        return;
    }
    char size[32];
    snprintf(size, sizeof size, "%d %d", MIN(hello.cols, TERM_MAX_COLS), MIN(hello.rows, TERM_MAX_ROWS));
    connection->state = RUNNING;
    if (connection->server->started)
        CHANNEL_SIGNAL(connection->channel, WIRE_TAKEN);
    tell_lua(connection, "callerArrived", (Bytes[]){hello.args, hello.env, hello.cwd, bytes_of(size)}, 4);
}

static void on_attached_message(Connection *connection, Message *message)
{
    Client *client = connection->client;
    Reader in = reader_of(message->body);
    if (message->type == WIRE_TERMINAL) {
        stop_reading_keys(connection);
        connection->keyboard =
            message->fd < 0 ? NULL : keyboard_open(connection->server, client, message->fd);
        if (!connection->keyboard) {
            fail(connection, "lunette: %s\n",
                 "the server cannot read this terminal; it may be out of descriptors");
            return;
        }
        message->fd = -1;
        client->ready = true;
    }
    if (message->type == WIRE_TERMINAL || message->type == WIRE_SIZE) {
        int cols = reader_int(&in, UINT16_MAX);
        client_resize(client, cols, reader_int(&in, UINT16_MAX));
    } else if (message->type == WIRE_DRAWN) {
        client->ready = connection->keyboard != NULL;
        client->frame_cost_ms = uv_now(connection->server->mux->loop) - client->frame_sent_at;
    } else if (message->type == WIRE_SUSPEND) {
        on_output(connection, OUTPUT_SUSPEND, (Bytes){0}, (Bytes){0});
    }
}

/* Returns only if it fails, with the reason. */
static const char *restart(Server *server, Bytes request)
{
    Reader in = reader_of(request);
    uint64_t version = reader_uint(&in);
    Bytes binary = reader_bytes(&in);
    if (in.failed || !binary.len || binary.len >= PATH_MAX)
        return "the request is damaged";
    if (version < CHECKPOINT_VERSION)
        return "this binary is too old to read the running server's checkpoints";
    EACH (Connection, connection, server->connections)
        if (keyboard_in_paste(connection->keyboard)) /* the next server would take the rest for keys */
            return "a paste is under way; try again";
    return server_restart(server, binary);
}

static void on_message(void *user, Message message)
{
    Connection *connection = user;
    if (connection->state == ATTACHED)
        on_attached_message(connection, &message);
    else if (connection->state == RUNNING && message.type == WIRE_STDIN)
        tell_lua(connection, "callerInput", &message.body, 1);
    else if (connection->state == AWAITING_HELLO && message.type == WIRE_HELLO)
        on_hello(connection, message.body);
    else if (connection->state == AWAITING_HELLO && message.type == WIRE_RESTART)
        fail(connection, "lunette: cannot restart, and nothing was lost: %s\n",
             restart(connection->server, message.body));
    if (message.fd >= 0)
        close(message.fd);
}

static void on_drained(void *user)
{
    Connection *connection = user;
    if (connection->state == RUNNING)
        tell_lua(connection, "callerDrained", NULL, 0);
}

static void on_end(void *user)
{
    Connection *connection = user;
    if (connection->state == RUNNING)
        tell_lua(connection, "callerLeft", NULL, 0);
    connection->state = FINISHED;
    stop_reading_keys(connection);
    if (connection->client)
        client_free(connection->client);
    channel_close(connection->channel);
    listener_keep_spare(connection->server->listener);
    list_remove(&connection->server->connections, connection);
    free(connection);
}

void connection_open(Server *server, int socket)
{
    Connection *connection = xcalloc(1, sizeof *connection);
    *connection = (Connection){.server = server, .id = ++server->last_caller};
    connection->channel =
        channel_open(server->mux->loop, socket, &(ChannelEvents){on_message, on_end, on_drained, connection});
    list_add(&server->connections, connection);
}

void connections_take(Server *server)
{
    EACH (Connection, connection, server->connections)
        if (connection->state == RUNNING)
            CHANNEL_SIGNAL(connection->channel, WIRE_TAKEN);
}

void connections_end(Server *server, bool for_good, const char *message)
{
    EACH (Connection, connection, server->connections) {
        if (connection->state == AWAITING_HELLO ||
            (connection->state == RUNNING && !server->started && !server->quitting))
            CHANNEL_SIGNAL(connection->channel, WIRE_RETRY);
        else if (connection->state == RUNNING)
            finish(connection, connection->id != server->quit_by,
                   bytes_of(connection->id == server->quit_by ? "" : message));
        else if (connection->state == ATTACHED && for_good)
            finish(connection, 0, bytes_of("[server ended]\n"));
        channel_flush(connection->channel, FAREWELL_MS);
    }
}

size_t connection_write(void *user, uint64_t caller, bool error, Bytes text)
{
    Connection *connection = find_running(user, caller);
    if (!connection)
        return 0;
    for (size_t at = 0; at < text.len; at += PART_BYTES)
        channel_send(connection->channel, error ? WIRE_STDERR : WIRE_STDOUT,
                     (Bytes){text.data + at, MIN(text.len - at, PART_BYTES)}, -1);
    return channel_backlog(connection->channel);
}

void connection_want_input(void *user, uint64_t caller)
{
    Connection *connection = find_running(user, caller);
    if (connection)
        CHANNEL_SIGNAL(connection->channel, WIRE_WANT_STDIN);
}

void connection_finish(void *user, uint64_t caller, int status, Bytes message)
{
    Connection *connection = find_running(user, caller);
    upkeep_save_layout(((Server *)user)->mux); /* what a command has reported as done survives a crash */
    if (connection)
        finish(connection, status, message);
}

Client *connection_attach(void *user, uint64_t caller, Window *window, bool read_only)
{
    Connection *connection = find_running(user, caller);
    return connection && connection->cols ? attach(connection, window, read_only) : NULL;
}
