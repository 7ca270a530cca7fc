/* The user's terminal: its modes, and drawing frames on it. It never reads input. One per process. */
#pragma once
#include "base/buf.h"

/* Does the slow part of display_open without touching the terminal, for a caller with time to spare. */
void display_prepare(int fd);
/* Takes over the terminal on `fd`: raw mode, the alternate screen, key, paste and focus reports, and the
 * questions whose answers keys/input.h knows. Returns NULL, or why it cannot, with the terminal as it was. */
const char *display_open(int fd);
/* Gives the terminal back as it was. Does nothing if it is not taken; display_open takes it again. */
void display_close(void);
/* For the handler of a fatal signal: restores the terminal with async-signal-safe calls alone. */
void display_rescue(void);

void display_size(int fd, int *cols, int *rows); /* within 1..TERM_MAX_*; 80x24 if the terminal has none */
/* Draws a frame of term/frame.h. Blocks until the terminal has taken it. */
void display_frame(Bytes frame);
void display_invalidate(void); /* the next frame repaints every cell */

void display_bell(void);
void display_copy(Bytes base64);
void display_notify(Bytes title, Bytes body);
void display_ask_colors(void);
