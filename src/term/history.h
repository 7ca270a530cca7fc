/* The lines that have scrolled off the screen, unwrapped, in pages.
 *
 * A page is one Row whose text is whole lines, each ended by '\n', so adding a plain line is an append. The
 * last page, the *tail*, may end in an *open* line, whose rest is still on the screen. */
#pragma once
#include "term/term.h"

/* Both count text and runs, before compression. */
enum { PAGE_BYTES = 32 << 10, LINE_MAX_BYTES = 1 << 20 };

typedef struct {
    uint64_t first;
    uint32_t count, text_len, runs_len;
    uint32_t packed_len; /* 0 while it is raw */
    char *text, *runs;   /* while it is raw */
    char *packed;        /* if the store does not have it */
    uint64_t at;         /* if it does */
} Page;

typedef struct {
    PageStore store;
    Page *pages; /* oldest first; those before `raw` are compressed, and those before `oldest` are gone */
    size_t oldest, raw, count, capacity;
    size_t bytes; /* of the pages, before compression */
    RowBuf tail;
    uint64_t tail_first;
    uint64_t end;     /* the number of the open line, or of the next one */
    size_t open_at;   /* where that starts in the tail's text */
    uint64_t limit;   /* lines to keep */
    uint64_t floor;   /* lines before this stay forgotten, whatever the limit becomes */
    uint64_t cleared; /* lines before this were cleared from the screen, and do not come back to it */
    /* Caches. */
    Buf unpacked;
    uint64_t unpacked_first;
    Buf index; /* of the lines of one page */
    uint64_t index_first;
} History;

void history_init(History *history, PageStore store);
void history_free(History *history); /* drops no stored page */
void history_set_limit(History *history, uint64_t lines);
void history_clear(History *history);
uint64_t history_first(const History *history);

static inline Bytes history_open_text(const History *history)
{
    Bytes text = buf_bytes(&history->tail.text);
    return (Bytes){text.data + history->open_at, text.len - history->open_at};
}

void history_seal(History *history);

/* To add a row, append it to the tail and call one of these two. */
static inline void history_end_line(History *history)
{
    RowBuf *tail = &history->tail;
    buf_put_byte(&tail->text, '\n');
    history->end++;
    history->open_at = tail->text.len;
    if (tail->text.len + tail->runs.len >= PAGE_BYTES)
        history_seal(history);
}

static inline void history_continue_line(History *history)
{
    if (history->tail.text.len + history->tail.runs.len >= PAGE_BYTES + LINE_MAX_BYTES)
        history_end_line(history);
}

/* Ends the open line, if there is one. */
void history_close(History *history);
/* Opens the last line again, to go back to the screen. False if none may. */
bool history_reopen(History *history);
/* Keeps only the first `len` bytes of the open line. */
void history_cut_open(History *history, size_t len);

/* For lines from history_first up to `end`; history_line takes `end` too. A page that cannot be read gives
 * empty lines. */
void history_line(History *history, uint64_t line, RowBuf *out);
TermText history_text(History *history, uint64_t line);

bool history_compact(History *history, size_t budget);
void history_save(const History *history, Buf *out);
void history_load(History *history, Reader *in); /* into a fresh one; damage fails the reader */
