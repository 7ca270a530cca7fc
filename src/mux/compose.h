/* Turns what a client should see into frames, and decides when. */
#pragma once
#include "mux/client.h"

/* Sends a frame if the client is ready for one and anything has changed. */
void compose_frame(Client *client);
bool compose_is_paced(const Pane *pane); /* it has lately printed too much to be drawn at once */
void compose_forget(Pane *pane);         /* frees its picture; call it before the terminal changes size */
