/* Floods give way to a key's echo. An echo wakes several processes in turn, and each would queue for a
 * processor behind the flood, so flooding panes are not read until it is drawn, or for a moment at most. */
#pragma once
#include "mux/client.h"

struct Echo *echo_new(Mux *mux);
void echo_expect(Client *client); /* call as a key arrives */
void echo_note_output(Pane *pane, bool flooding);
void echo_note_turn(Mux *mux); /* call once frames have been sent */
