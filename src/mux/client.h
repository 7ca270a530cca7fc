/* An attached terminal: the window that it shows, what Lua has laid over it, and where its input goes. */
#pragma once
#include "mux/session.h"

typedef enum {
    OUTPUT_FRAME,  /* first: a frame. The next one waits for `ready` */
    OUTPUT_MOVED,  /* it shows another window */
    OUTPUT_BELL,   /**/
    OUTPUT_COPY,   /* first: base64 */
    OUTPUT_NOTIFY, /* title, body */
    OUTPUT_ASK_COLORS,
    OUTPUT_REDRAW,
    OUTPUT_SUSPEND,
    OUTPUT_DETACH, /* first: why. The owner frees the client later */
} ClientOutput;

typedef void (*ClientSink)(void *user, ClientOutput kind, Bytes first, Bytes second);

/* Rows of text above the panes, such as the status line or a picker. */
typedef struct {
    uint64_t id;
    int z; /* higher is in front; among equals, the later one */
    Rect rect;
    RowBuf *rows;
    bool has_cursor;
    TermCursor cursor; /* from the overlay's corner */
} Overlay;

struct Client {
    Object object;
    ClientSink sink;
    void *user;
    Window *window; /* NULL once it is detached */
    List visited;   /* the other Sessions that it has shown, latest last */
    int cols, rows;
    bool read_only, has_focus;
    bool ready;  /* for a frame */
    bool *dirty; /* by row */
    bool any_dirty;
    uint64_t frame_sent_at, frame_cost_ms; /* of the last frame; from then until it was drawn */
    Buf head, title;                       /* the head of the last frame; the title for the next */
    List overlays;                         /* of Overlay, lowest first */
    TermLook look;
    uint64_t focused_pane; /* as last told to programs */
    uint64_t paste_pane;
};

Client *client_new(Window *window, int cols, int rows, bool read_only, ClientSink sink, void *user);
void client_free(Client *client);
void client_send(Client *client, ClientOutput kind, Bytes first, Bytes second);
void client_warn(const Client *client, const char *text); /* as a notice on its screen */

void client_show(Client *client, Window *window);
/* A client that showed the session goes back to the one that it came from, or else detaches. */
void client_forget_session(Client *client, const Session *session, const Window *last);
void client_detach(Client *client, Bytes why);
void client_resize(Client *client, int cols, int rows);
Rect client_area(const Client *client); /* where its window is */
void client_use(Client *client);        /* its window takes its size */
void client_damage(Client *client, int y, int rows);
void client_set_overlay(Client *client, Overlay overlay); /* takes its rows; with none, removes it */

void client_key(Client *client, const Key *key, Bytes typed);
/* Takes a paste's begin, part or end. Returns how many bytes its pane has still to read. */
size_t client_paste(Client *client, InputKind kind, Bytes bytes);
void client_report_focus(Client *client);
void client_share_look(Client *client); /* call after changing `look` */

Client *client_showing(const Window *window, const Client *except); /* the last used one, or NULL */
Client *client_focusing(const Pane *pane);                          /* one that types into it, or NULL */
bool client_ask_colors(const Session *session); /* false if no client there would answer */
