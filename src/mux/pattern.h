/* PCRE2 patterns on UTF-8 text. `^` and `$` match at every line, \w and \b know all scripts, and an invalid
 * byte matches nothing. A result is 1 for a match, 0 for none, or negative for pattern_error. */
#pragma once
#include "base/buf.h"

enum { PATTERN_IGNORE_CASE = 1, PATTERN_LITERAL = 2 };
enum { PATTERN_MAX_GROUPS = 99 };

typedef struct Pattern Pattern;

typedef struct {
    size_t from, to; /* in the subject; `to` is one past the end */
    int count;
    Bytes groups[PATTERN_MAX_GROUPS + 1]; /* the match, then each group; NULL data if it took no part */
} Match;

Pattern *pattern_new(Bytes source, int flags, Buf *error); /* NULL, with the reason appended to `error` */
void pattern_free(Pattern *pattern);                       /* accepts NULL */
const char *pattern_error(int result);

/* Finds the first match that starts at or after `from`. */
int pattern_find(Pattern *pattern, Bytes subject, size_t from, Match *match);
/* Finds the one after `match`, in the same subject. */
int pattern_find_next(Pattern *pattern, Bytes subject, Match *match);
/* Whether pattern_find might answer differently if the subject went on. */
bool pattern_needs_more(Pattern *pattern, Bytes subject, size_t from);

/* Walks lines that each end in '\n'. Set `rest`, and `next` to the number of its first line. */
typedef struct {
    Bytes rest;
    uint64_t next;
    Bytes line; /* the one just found, without its '\n' */
    uint64_t number;
} LineScan;

void line_scan_to(LineScan *scan, size_t offset); /* the line that holds this byte of the rest */
/* Goes to the next line that has a match when taken alone, and gives its first. */
int pattern_find_line(Pattern *pattern, LineScan *scan, Match *match);
