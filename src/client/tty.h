/* The terminal device: its line settings, and bounded waits on it. Apart from tty_take, all of this is
 * async-signal-safe. The descriptor may be non-blocking, since the server shares it. */
#pragma once
#include "base/buf.h"

/* Saves the settings of `fd` and makes it raw. Returns 0 or a negative errno. */
int tty_take(int fd);
void tty_restore(void);

/* False if the terminal is gone, or took nothing for `timeout_ms`, where -1 is for ever. */
bool tty_write(Bytes bytes, int timeout_ms);
/* Discards input up to and including an answer to DA1, for at most `timeout_ms`. */
void tty_skip_to_attributes(int timeout_ms);
