/* Finds the plain text that a pattern cannot match without, which is far quicker to look for. */
#pragma once
#include "base/buf.h"

/* For a valid PCRE2 pattern, appends one of the form `abc|de` that matches inside each of its matches.
 * False, with `out` in any state, if there is none or the syntax is beyond this reader. */
bool needle_of(Bytes pattern, bool caseless, Buf *out);
