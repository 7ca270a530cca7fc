/* A key's echo goes first. It wakes several processes in turn, and each would queue for a processor behind
 * other work. So until it is drawn, or for a moment at most, floods are not read and other clients wait. */
#pragma once
#include "mux/client.h"

struct Echo *echo_new(Mux *mux);
void echo_expect(Client *client); /* call as a key arrives */
void echo_note_output(Pane *pane, bool flooding);
void echo_send_frames(Mux *mux); /* to each client whose turn it is */
