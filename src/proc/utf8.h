/* Makes a stream of bytes valid UTF-8, wherever it is split. */
#pragma once
#include "base/buf.h"

/* Zeroed is the start of a stream. */
typedef struct {
    unsigned char held[4]; /* an unfinished character */
    unsigned char count;
} Utf8Repair;

/* Appends the text so far. Each maximal invalid subsequence becomes one U+FFFD. */
void utf8_repair(Utf8Repair *repair, Bytes bytes, Buf *out);
void utf8_repair_end(Utf8Repair *repair, Buf *out);
