/* The terminal device: its line settings, and bounded waits on it. Apart from tty_take, all of this is
 * async-signal-safe. */
#pragma once
#include "base/buf.h"

/* Saves the settings of `fd` and makes it raw. Returns 0 or a negative errno. */
int tty_take(int fd);
/* Until tty_restore, timeouts hold even on a terminal that has stalled. */
void tty_stop_blocking(void);
void tty_restore(void);

/* False if the terminal is gone, or took nothing for `timeout_ms`, where -1 is for ever. */
bool tty_write(Bytes bytes, int timeout_ms);
/* Takes the answers and reports that are still on their way, waiting at most `timeout_ms` for them. They are
 * appended to `heard`, which is NULL in a signal handler. */
void tty_drain(int timeout_ms, Buf *heard);
