/* The root of the model: it owns every session, window, pane and client, and queues what happens to them.
 * Events are delivered, and frames drawn, once per turn of the loop, from a clean stack. */
#pragma once
#include "base/list.h"
#include "term/term.h"

#include <uv.h>

typedef struct Mux Mux;
typedef struct Pane Pane;
typedef struct Window Window;
typedef struct Session Session;
typedef struct Client Client;

typedef enum { KIND_PANE, KIND_WINDOW, KIND_SESSION, KIND_CLIENT, KIND_SERVER } Kind;

/* The first member of each of the structs above. */
typedef struct {
    Mux *mux;
    Kind kind;
    uint64_t id;   /* from 1 for each kind, and never reused */
    uint64_t used; /* the mux's clock when it last had the focus */
    List vars;     /* of Var, in order of name */
} Object;

/* A value that Lua keeps on an object, such as its name. It is checkpointed with the object. */
typedef struct {
    char *name;
    Buf value;
} Var;

typedef struct {
    Bytes name;
    uint64_t ids[KIND_SERVER]; /* by kind; 0 where it does not apply */
    int64_t number;
    Reader texts; /* any number of reader_bytes */
} Event;

/* The keys under which the keeper holds files. */
enum { KEY_LOCK, KEY_LAYOUT };
#define KEY_STORE(pane_id) (2 * (pane_id))
#define KEY_PTY(pane_id) (2 * (pane_id) + 1)

typedef struct {
    void (*on_event)(void *user, Event *event);
    void (*on_settled)(void *user);                      /* the frames are sent; events may be left */
    void (*keep_file)(void *user, uint64_t key, int fd); /* -1 drops it */
    void (*keep_program)(void *user, uint64_t key, int pid, int status); /* -1 while it runs */
    void *user;
} MuxHost;

typedef struct {
    size_t scrollback;
    int checkpoint_ms; /* 0 keeps no screens */
    bool screen_reports, mouse;
    int top, bottom;             /* rows of each client that windows leave free */
    Style border, active_border; /* without links */
} MuxOptions;

struct Mux {
    Object object;
    uv_loop_t *loop;
    MuxHost host;
    MuxOptions options;
    List objects[KIND_SERVER]; /* by kind, in order of id; closed panes too */
    uint64_t last_id[KIND_SERVER], clock;
    TermLook look; /* of the client that answered last */
    Buf events;
    uv_prepare_t turn;
    uv_timer_t alarm;
    struct Upkeep *upkeep;
    struct Echo *echo;
    bool layout_changed; /* since the last checkpoint */
};

Mux *mux_new(uv_loop_t *loop, const MuxHost *host); /* lives as long as the process */
void mux_set_options(Mux *mux, const MuxOptions *options);
void *mux_find(const Mux *mux, Kind kind, uint64_t id); /* NULL if there is none */
void mux_wake_in(Mux *mux, uint64_t ms);                /* the loop takes a turn within `ms` */

void object_add(Mux *mux, Object *object, Kind kind, uint64_t id); /* an id of 0 takes the next */
void object_remove(Object *object);
void object_touch(Object *object);
const Var *object_get(const Object *object, const char *name);
void object_set(Object *object, const char *name, const Bytes *value); /* NULL removes it */

/* Queues an event about an object and whatever holds it. */
void object_emit(const Object *about, const char *name, int64_t number, const Bytes *texts, int count);
#define EMIT(about, name) object_emit(&(about)->object, name, 0, NULL, 0)
