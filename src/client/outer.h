/* The user's terminal as curses knows it, and what it can do.
 *
 * Curses writes to a memory file and never touches the terminal. So a frame goes out in one write, the
 * stand-ins in it can be replaced on the way, and curses cannot spin on a terminal that has stalled. */
#pragma once
#include "base/buf.h"

typedef struct {
    int colors;          /* 0, 8, 16, 256 or OUTER_TRUE_COLOR */
    bool unicode;        /* it takes UTF-8 */
    bool console;        /* the Linux console, whose fonts have few line-drawing characters */
    bool ansi;           /* it takes control sequences that start with CSI */
    bool modern;         /* an emulator of xterm's kind, which ignores the modes and strings that it lacks */
    bool inserts_corner; /* curses fills the last cell by inserting the one before it, lest the screen scroll
                          */
} Outer;

enum { OUTER_TRUE_COLOR = 1 << 24 };

extern Outer outer; /* set by outer_start */

/* Starts curses on the first call. Returns NULL, or why it cannot. Sets the process's LC_CTYPE. */
const char *outer_start(void);
/* Appends what curses has written since the last call. */
void outer_take_output(Buf *out);

/* These append a terminfo string. False if the terminal has none. */
bool outer_put(Buf *out, const char *name);
bool outer_put_with(Buf *out, const char *name, int parameter);
bool outer_has(const char *name);
