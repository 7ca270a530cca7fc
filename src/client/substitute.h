/* Characters for terminals that lack most of Unicode. */
#pragma once
#include <stdint.h>

/* The letter that draws `code` in the VT100's line-drawing set, or 0. */
char substitute_line(uint32_t code);
/* `code`, or a look-alike that the Linux console's fonts have. */
uint32_t substitute_console(uint32_t code);
/* An ASCII look-alike, or '?'. */
char substitute_ascii(uint32_t code);
