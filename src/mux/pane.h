/* A terminal and, usually, the program that runs in it. */
#pragma once
#include "keys/encode.h"
#include "mux/commands.h"
#include "mux/layout.h"
#include "mux/store.h"
#include "mux/watch.h"
#include "proc/pty.h"

enum { PANES_MAX = 4000 };

/* What clients see of a pane. It lags behind the terminal in a flood, and in a synchronized update. */
typedef struct {
    RowBuf *rows; /* NULL until it is shown at this size */
    TermCursor cursor;
    bool stale;
    size_t debt; /* recent output and drawing, in bytes; it drains with time */
    uint64_t drained_at, drawn_at, held_since;
} Picture;

struct Pane {
    Object object;
    Term *term;
    Store *store;
    size_t scrollback;
    bool restoring; /* its scrollback is the checkpoint's, whatever the options go through as the server
                       starts */

    Pty *pty;   /* NULL while no program runs */
    int pid;    /* of the latest program, or 0 */
    int status; /* of the latest program; -1 while it runs, or if unknown */
    bool exited;
    bool closed; /* it stays readable for a while, and has no window */

    Window *window; /* NULL until it is placed */
    Node *node;     /* NULL while it floats */
    Rect rect;      /* where it is in the window */
    Rect wanted;    /* where a float would be in a window that is large enough */
    bool hidden;    /* a float that is not shown */
    RowBuf label;   /* in a float's border */
    RowBuf banner;  /* shown under its text, and no part of it */
    Picture picture;

    Commands commands;
    Watches *watches;
    Buf reported_cwd, cwd_at_report;
    Buf known_cwd, known_program; /* as last announced */
    Buf replies;
    size_t replies_queued;
    uint64_t replies_held_until; /* while the user's terminal is asked for its colours */
    TermLook look;
    bool streaming;                               /* each read is also an event */
    bool in_paste;                                /* an opening bracket has been sent */
    unsigned announced;                           /* the kinds of TermEvent already queued for this batch */
    uint64_t unsaved_since, output_at, closed_at; /* loop times; 0 for none */
    bool probe_due, busy;                         /* for upkeep */
    unsigned open_match_ticks;
};

/* Returns 0, or a negative errno: -ERANGE past PANES_MAX. The pane has no window and no program. */
int pane_create(Mux *mux, int cols, int rows, Pane **pane);
/* Makes a pane around the store of an earlier server. The caller gives it a terminal with this host. */
Pane *pane_restore(Mux *mux, uint64_t id, Store *store, TermHost *host);
void pane_use_term(Pane *pane, Term *term);
void pane_adopt(Pane *pane, int fd, int pid);
void pane_report_exit(Pane *pane, int status); /* of an adopted program */

/* Starts a program at the pane's size, and hangs up on the one before. On failure nothing changes. */
int pane_start(Pane *pane, PtyOptions options, PtyStep *step);
void pane_close(Pane *pane); /* hangs up, and takes it out of its window */
void pane_free(Pane *pane);
void pane_keep_files(const Pane *pane); /* gives the keeper all that it holds for this pane */

void pane_feed(Pane *pane, Bytes output);
void pane_changed(Pane *pane); /* call after changing its terminal */
void pane_place(Pane *pane, Rect rect);
void pane_resize_pty(Pane *pane); /* tells the program its size */
void pane_set_scrollback(Pane *pane, size_t lines);
void pane_set_look(Pane *pane, const TermLook *look);
void pane_send_replies(Pane *pane);
Watches *pane_watches(Pane *pane);

/* Input for the program, or for Lua if there is none. These return 0, or -ENOBUFS if too much waits. */
int pane_write(Pane *pane, Bytes bytes);
int pane_key(Pane *pane, const Key *key, Bytes typed);
int pane_mouse(Pane *pane, const Mouse *mouse);

/* These append nothing if the answer is unknown. */
void pane_cwd(const Pane *pane, Buf *out);
void pane_program(const Pane *pane, Buf *out); /* the name of the one in the foreground */
int pane_foreground_pid(const Pane *pane);     /* 0 if there is none */
void pane_report_cwd(Pane *pane, Bytes path, Bytes host);
void pane_probe(Pane *pane); /* announces a change of either */
