/* Patterns that follow a terminal's output as it arrives. */
#pragma once
#include "term/term.h"

typedef struct Watches Watches;

/* `groups` holds the match and then each group; one that took no part has NULL data. Borrowed. */
typedef void (*WatchHit)(void *user, uint64_t id, const Bytes *groups, int count);
/* A watch ended because its pattern passed the match limit. `reason` is static. */
typedef void (*WatchFailure)(void *user, uint64_t id, const char *reason);

/* The callbacks may add and remove watches, and must not feed the terminal or free `watches`. */
Watches *watches_new(Term *term, WatchHit on_hit, void *user);
void watches_free(Watches *watches); /* accepts NULL; call it before term_free */
void watches_on_failure(Watches *watches, WatchFailure on_failure);

enum {
    WATCH_ONCE = 1,   /* ends at its first hit */
    WATCH_SCREEN = 2, /* also sees text drawn with cursor moves, if it was not there at watches_add */
};
/* Sees only what is printed from now on. Returns 0, or -EINVAL with the reason in `error`. */
int watches_add(Watches *watches, uint64_t id, Bytes pattern, int flags, Buf *error);
void watches_remove(Watches *watches, uint64_t id); /* an unknown id is ignored */
/* Call after feeding the terminal. Each match is reported once, in the order printed, also on a line that
 * has not ended yet, such as a prompt. */
void watches_scan(Watches *watches);
/* Whether the last scan left something for later: a match on the unfinished line that more text could
 * change, or a look at the screen that was put off in a flood. */
bool watches_pending(const Watches *watches);
/* Reports what was left for later. Call it when the terminal has been quiet for a moment. */
void watches_settle(Watches *watches);
