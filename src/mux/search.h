/* Finds a pattern in a terminal's lines, a bounded piece at a time. */
#pragma once
#include "mux/pattern.h"
#include "term/term.h"

typedef struct {
    uint64_t line; /* where to start; one that is not kept stands for that end of the lines */
    size_t offset; /* in that line, matches that start at or after it; backward, before it */
    bool backward;
    size_t limit;   /* of matches; at least 1 */
    uint64_t lines; /* to look at; at least 1 */
    bool done;      /* set at the end of the lines; until then `line` and `offset` say where to go on */
} Search;

/* Gets each line that has matches, with `match` NULL, and then its matches. Must not use the terminal. */
typedef void (*SearchFound)(void *user, uint64_t number, Bytes line, const Match *match);

/* A line's matches are those found by reading it from its start, whatever the direction and offset.
 * Returns 0, or a negative result for pattern_error. */
int search_run(Search *search, Term *term, Pattern *pattern, SearchFound found, void *user);
