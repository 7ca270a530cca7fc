/* The work that follows output, a little later and a slice at a time: seeing what runs in a pane, compressing
 * its history, checkpoints, and freeing closed panes. Nothing here wakes an idle server. */
#pragma once
#include "mux/pane.h"

typedef struct Upkeep Upkeep;

Upkeep *upkeep_new(Mux *mux);
void upkeep_use_store(Mux *mux, Store *layout); /* the layout is checkpointed there from now on */
void upkeep_save_layout(Mux *mux);              /* if it has changed */
int upkeep_save_all(Mux *mux);                  /* for a restart: all, exactly. 0 or a negative errno */

void upkeep_pane_changed(Pane *pane);
void upkeep_pane_closed(Pane *pane);
void upkeep_pane_freed(Pane *pane);
/* Frees the closed panes whose time is over, or all. */
void upkeep_forget_closed(Mux *mux, bool all);
