#include "server/keyboard.h"

#include "base/base.h"
#include "mux/echo.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A paste of any size waits in the terminal while its pane has this much to read. If the pane then takes
 * nothing for too long, the rest is dropped, or the user could never type again. */
enum { PASTE_AHEAD = PTY_QUEUE_MAX / 2, PASTE_POLL_MS = 20, PASTE_STALL_MS = 10000 };

struct Keyboard {
    uv_poll_t poll;
    uv_timer_t timer;
    int fd, open_handles;
    Server *server;
    Client *client; /* NULL once closed */
    Input *input;
    bool in_paste, lua_has_paste, dropping_paste;
    size_t paste_waiting;
    uint64_t paste_moved_at;
};

static void on_readable(uv_poll_t *poll, int status, int events);

static void on_paste(Keyboard *keyboard, const InputEvent *event)
{
    Client *client = keyboard->client;
    Bytes bytes = event->kind == INPUT_PASTE ? event->bytes : (Bytes){"", 0};
    keyboard->in_paste = event->kind != INPUT_PASTE_END;
    if (event->kind == INPUT_PASTE_BEGIN) {
        client_use(client);
        keyboard->dropping_paste = false;
        keyboard->lua_has_paste = api_paste(keyboard->server->api, client, event->kind, bytes);
    } else if (keyboard->lua_has_paste) {
        api_paste(keyboard->server->api, client, event->kind, bytes);
    }
    if (!keyboard->lua_has_paste && !(keyboard->dropping_paste && event->kind == INPUT_PASTE))
        keyboard->paste_waiting = client_paste(client, event->kind, bytes);
    if (event->kind == INPUT_PASTE_END)
        keyboard->paste_waiting = 0;
}

/* Returns whether panes should hear of it now. A terminal gives its colours in a burst. */
static bool on_color(Client *client, const InputEvent *event)
{
    TermLook *look = &client->look;
    Color *color = event->value == INPUT_COLOR_FG       ? &look->fg
                   : event->value == INPUT_COLOR_BG     ? &look->bg
                   : event->value == INPUT_COLOR_CURSOR ? &look->cursor
                   : event->value < 16                  ? &look->palette[event->value]
                                                        : NULL;
    if (!color)
        return false;
    bool changed = *color != (COLOR_RGB | event->rgb);
    *color = COLOR_RGB | event->rgb;
    if (changed && color == &look->bg)
        EMIT(client, "themeChanged");
    return color == &look->bg || (changed && color != &look->fg);
}

static void take_events(Keyboard *keyboard)
{
    Client *client = keyboard->client;
    Api *api = keyboard->server->api;
    bool new_look = false;
    for (InputEvent event; keyboard->client && input_next(keyboard->input, &event);) {
        switch (event.kind) {
        case INPUT_KEY:
            echo_expect(client);
            client_use(client);
            if (!api_key(api, client, &event.key, input_kitty_active(keyboard->input)))
                client_key(client, &event.key, event.bytes);
            break;
        case INPUT_MOUSE:
            if (event.mouse.action == MOUSE_PRESS)
                client_use(client);
            api_mouse(api, client, &event.mouse);
            break;
        case INPUT_FOCUS:
            client->has_focus = event.value;
            client_report_focus(client); /* now, to keep its place among keys and clicks */
            break;
        case INPUT_COLOR:
            new_look |= on_color(client, &event);
            break;
        case INPUT_THEME:
            client_send(client, OUTPUT_ASK_COLORS, (Bytes){"", 0}, (Bytes){"", 0});
            break;
        case INPUT_CELL_SIZE:
            client->look.cell_width = event.width;
            client->look.cell_height = event.height;
            new_look = true;
            break;
        default:
            on_paste(keyboard, &event);
        }
    }
    if (new_look)
        client_share_look(client);
}

static void on_timeout(uv_timer_t *timer);

static void on_paste_poll(uv_timer_t *timer)
{
    Keyboard *keyboard = timer->data;
    size_t waiting = client_paste(keyboard->client, INPUT_PASTE, (Bytes){"", 0});
    if (waiting < keyboard->paste_waiting)
        keyboard->paste_moved_at = uv_now(timer->loop);
    keyboard->paste_waiting = waiting;
    keyboard->dropping_paste = uv_now(timer->loop) - keyboard->paste_moved_at > PASTE_STALL_MS;
    if (keyboard->dropping_paste)
        client_warn(keyboard->client, "the pane stopped reading; the rest of the paste was dropped");
    else if (waiting > PASTE_AHEAD)
        return;
    keyboard->paste_waiting = 0;
    uv_poll_start(&keyboard->poll, UV_READABLE, on_readable);
    uv_timer_start(timer, on_timeout, (uint64_t)MAX(0, input_timeout_ms(keyboard->input)), 0);
}

static void work(Keyboard *keyboard)
{
    take_events(keyboard);
    if (!keyboard->client)
        return;
    int timeout = input_timeout_ms(keyboard->input);
    if (keyboard->paste_waiting > PASTE_AHEAD) {
        uv_poll_stop(&keyboard->poll);
        keyboard->paste_moved_at = uv_now(keyboard->timer.loop);
        uv_timer_start(&keyboard->timer, on_paste_poll, PASTE_POLL_MS, PASTE_POLL_MS);
    } else if (timeout >= 0) {
        uv_timer_start(&keyboard->timer, on_timeout, (uint64_t)timeout, 0);
    } else {
        uv_timer_stop(&keyboard->timer);
    }
}

/* False if there was nothing to read. */
static bool read_keys(Keyboard *keyboard)
{
    char bytes[16384];
    ssize_t len = read(keyboard->fd, bytes, sizeof bytes);
    if (len > 0)
        input_push(keyboard->input, bytes, (size_t)len);
    else if (len == 0 || (errno != EAGAIN && errno != EINTR))
        client_detach(keyboard->client, (Bytes){"", 0}); /* the terminal has closed */
    return len > 0;
}

static void on_timeout(uv_timer_t *timer)
{
    Keyboard *keyboard = timer->data;
    if (!read_keys(keyboard) && keyboard->client) /* the rest may have come while the loop was busy */
        input_expire(keyboard->input);
    if (keyboard->client)
        work(keyboard);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)events;
    Keyboard *keyboard = poll->data;
    if (status < 0)
        client_detach(keyboard->client, (Bytes){"", 0});
    else if (read_keys(keyboard))
        work(keyboard);
}

Keyboard *keyboard_open(Server *server, Client *client, int fd)
{
    Keyboard *keyboard = xcalloc(1, sizeof *keyboard);
    *keyboard = (Keyboard){.fd = fd, .open_handles = 2, .server = server, .client = client};
    if (!isatty(fd) || uv_poll_init(server->mux->loop, &keyboard->poll, fd) < 0) {
        free(keyboard);
        return NULL;
    }
    keyboard->input = input_new();
    uv_timer_init(server->mux->loop, &keyboard->timer);
    keyboard->poll.data = keyboard->timer.data = keyboard;
    uv_poll_start(&keyboard->poll, UV_READABLE, on_readable);
    return keyboard;
}

bool keyboard_in_paste(const Keyboard *keyboard)
{
    return keyboard && keyboard->in_paste;
}

static void on_closed(uv_handle_t *handle)
{
    Keyboard *keyboard = handle->data;
    if (--keyboard->open_handles == 0) {
        input_free(keyboard->input);
        free(keyboard);
    }
}

void keyboard_close(Keyboard *keyboard)
{
    if (!keyboard)
        return;
    client_paste(keyboard->client, INPUT_PASTE_END, (Bytes){"", 0});
    keyboard->client = NULL;
    uv_close((uv_handle_t *)&keyboard->poll, on_closed);
    uv_close((uv_handle_t *)&keyboard->timer, on_closed);
    close(keyboard->fd);
}
