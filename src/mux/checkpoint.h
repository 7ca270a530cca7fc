/* What a server leaves for the next: the layout in one store, and each pane's terminal in its own.
 * Both begin with CHECKPOINT_VERSION. */
#pragma once
#include "base/version.h"
#include "mux/pane.h"

typedef enum {
    SAVE_NOTHING, /* only lets the store free its dropped pages */
    SAVE_SCREEN,
    SAVE_EXACTLY, /* with unread input too; the pty must not be used afterwards */
} SaveDepth;

int checkpoint_save_pane(Pane *pane, SaveDepth depth);
int checkpoint_save_layout(const Mux *mux, Store *store);

/* What the keeper held for a pane. */
typedef struct {
    uint64_t id;
    int store_fd, pty_fd; /* the second is -1 if no program runs */
    int pid, status;      /* 0 and -1 for none */
} KeptPane;

/* How much of a checkpoint to read. A server that keeps crashing reads less each time. */
typedef enum { TRUST_ALL, TRUST_HISTORY, TRUST_NOTHING } Trust;

/* Makes the pane in any case. Returns false if it had a checkpoint, and some of that was left out. */
bool checkpoint_load_pane(Mux *mux, KeptPane kept, Trust trust);
/* Puts the loaded panes back in their places. Those that it does not name, because it is empty, damaged or
 * too new, get a window each in one more session. Returns whether it could be read. */
bool checkpoint_load_layout(Mux *mux, Bytes saved);
