/* Text reaches a watch three ways: finished lines in the transcript, the cursor's unfinished line, and the
 * screen. The same match can come all three ways, so each watch remembers what it has accounted for. */
#include "mux/watch.h"

#include "base/base.h"
#include "base/list.h"
#include "mux/pattern.h"

#include <errno.h>
#include <stdlib.h>

enum {
    FLOOD_BYTES = 1024, /* after a longer transcript, the screen waits for quiet */
    LONG_LINE = 16384,  /* a longer unfinished line is read again only when it has grown by a quarter */
    MAX_PRINTED = 65536,
};

/* A match on the screen. */
typedef struct {
    uint64_t line, from, hash;
} Seen;

typedef struct {
    uint64_t id;
    int flags;
    Pattern *pattern;
    bool ended;          /* it is freed after the scan */
    const char *failure; /* why it is about to end */
    size_t start;        /* the transcript before this is older than the watch */

    uint64_t line; /* the cursor's, at the last scan */
    Buf old;       /* the start of that line: a match that ends within it is not new */
    size_t from;   /* where to go on matching in that line */
    bool holding;  /* a match in that line waits for more text */

    Buf seen;    /* Seen, in order, as of the last look at the screen */
    Buf printed; /* the hashes of matches reported since */
} Watch;

typedef struct {
    Watch *watch;
    uint64_t position; /* in the transcript, the cursor's line and the screen, laid end to end */
    size_t groups;     /* the index of the first */
    int count;
} Hit;

struct Watches {
    Term *term;
    WatchHit on_hit;
    WatchFailure on_failure;
    void *user;
    List list;
    bool scanning, put_off;
    size_t cursor_offset; /* when the cursor's line was last read */
    Buf transcript;
    Buf hits, groups; /* Hit, Bytes */
};

/* Text borrowed from the terminal for one scan. */
typedef struct {
    bool settling;
    uint64_t cursor_line, top_line;
    Buf open;   /* the cursor's line */
    Buf screen; /* its lines, each ended by '\n' */
    List left;  /* Buf: lines that the cursor left without ending them */
} View;

static uint64_t hash_of(Bytes text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (uint8_t)text.data[i]) * 0x100000001b3;
    return hash;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_value(const void *a, const void *b)
{
    return compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int by_place(const void *left, const void *right)
{
    const Seen *a = left, *b = right;
    return a->line != b->line ? compare(a->line, b->line) : compare(a->from, b->from);
}

static int by_position(const void *left, const void *right)
{
    const Hit *a = left, *b = right;
    return a->position != b->position ? compare(a->position, b->position) : compare(a->groups, b->groups);
}

static void read_line(Term *term, uint64_t line, Buf *out)
{
    RowBuf row = {0};
    term_line(term, line, &row);
    buf_append(out, row.text.data, row.text.len);
    rowbuf_free(&row);
}

static size_t locate_cursor(Term *term, View *view)
{
    TermCursor cursor = term_cursor(term);
    size_t offset;
    view->cursor_line = term_locate(term, cursor.x, cursor.y, &offset);
    return offset;
}

static void read_screen(Term *term, View *view)
{
    if (view->screen.len)
        return;
    size_t offset;
    view->top_line = term_locate(term, 0, 0, &offset);
    for (uint64_t line = view->top_line, end = term_end_line(term); line < end; line++) {
        if (line == view->cursor_line)
            buf_append(&view->screen, view->open.data, view->open.len);
        else
            read_line(term, line, &view->screen);
        buf_put_byte(&view->screen, '\n');
    }
}

static void view_free(View *view)
{
    EACH (Buf, line, view->left) {
        buf_free(line);
        free(line);
    }
    list_free(&view->left);
    buf_free(&view->open);
    buf_free(&view->screen);
}

/* Takes a pattern's result. True if it is a match. */
static bool matched(Watch *watch, int result)
{
    if (result < 0)
        watch->failure = pattern_error(result);
    return result > 0 && !watch->failure;
}

static void add_hit(Watches *watches, Watch *watch, uint64_t position, const Match *match)
{
    Hit hit = {watch, position + match->to, watches->groups.len / sizeof(Bytes), match->count};
    buf_append(&watches->hits, &hit, sizeof hit);
    buf_append(&watches->groups, match->groups, (size_t)match->count * sizeof(Bytes));
}

static void note_printed(Watch *watch, const Match *match)
{
    uint64_t hash = hash_of(match->groups[0]);
    if (watch->printed.len == 2 * MAX_PRINTED * sizeof hash)
        buf_consume(&watch->printed, MAX_PRINTED * sizeof hash);
    buf_append(&watch->printed, &hash, sizeof hash);
}

static bool was_seen(const Watch *watch, uint64_t line, const Match *match)
{
    if (!watch->seen.len)
        return false;
    Seen key = {line, match->from, 0};
    const Seen *seen = bsearch(&key, watch->seen.data, watch->seen.len / sizeof key, sizeof key, by_place);
    return seen && seen->hash == hash_of(match->groups[0]);
}

static void forget_line(Watch *watch)
{
    watch->old.len = watch->from = 0;
    watch->holding = false;
}

/* Keeps as much of `old` as still stands in `text`. What was rewritten may match again. */
static void follow_line(Watch *watch, Bytes text)
{
    size_t same = 0;
    while (same < watch->old.len && same < text.len && watch->old.data[same] == text.data[same])
        same++;
    if (same < watch->old.len)
        watch->from = 0;
    watch->old.len = same;
    watch->holding = false;
}

typedef enum { LINE_ENDED, LINE_OPEN, LINE_SETTLED } LineState;

/* Reports the new matches of a line that goes on from `old`. */
static void match_line(Watches *watches, Watch *watch, Bytes text, uint64_t number, uint64_t position,
                       LineState state)
{
    follow_line(watch, text);
    Match match;
    for (int result = pattern_find(watch->pattern, text, watch->from, &match); matched(watch, result);
         result = pattern_find_next(watch->pattern, text, &match)) {
        bool empty = match.from == match.to;
        if ((watch->old.len && match.to <= watch->old.len) || (empty && state != LINE_ENDED))
            continue;
        bool news = number == watch->line || !was_seen(watch, number, &match);
        size_t from = MAX(watch->from, MIN(watch->old.len, match.from));
        if (news && state == LINE_OPEN && pattern_needs_more(watch->pattern, text, from)) {
            watch->holding = true;
            return;
        }
        if (news)
            add_hit(watches, watch, position, &match);
        if (news && (state != LINE_ENDED || watch->flags & WATCH_SCREEN))
            note_printed(watch, &match);
        buf_append(&watch->old, text.data + watch->old.len, match.to - watch->old.len);
        watch->from = match.to;
    }
}

/* The transcript has no line numbers. They are taken to run on from the cursor's, which tells when a
 * full-screen program merely moves down over old text with line feeds. */
static void match_transcript(Watches *watches, Watch *watch)
{
    const char *transcript = watches->transcript.data;
    Bytes text = {transcript + watch->start, watches->transcript.len - watch->start};
    const char *end = memchr(text.data, '\n', text.len);
    size_t len = (size_t)(end - text.data), hits = watches->hits.len;
    match_line(watches, watch, (Bytes){text.data, len}, watch->line, watch->start, LINE_ENDED);
    forget_line(watch);

    LineScan scan = {.rest = {end + 1, text.len - len - 1}, .next = watch->line + 1};
    Match match;
    while (!(watch->flags & WATCH_ONCE && watches->hits.len > hits) &&
           matched(watch, pattern_find_line(watch->pattern, &scan, &match))) {
        do {
            if (was_seen(watch, scan.number, &match))
                continue;
            add_hit(watches, watch, (uint64_t)(scan.line.data - transcript), &match);
            if (watch->flags & WATCH_SCREEN)
                note_printed(watch, &match);
        } while (matched(watch, pattern_find_next(watch->pattern, scan.line, &match)));
    }
}

/* The cursor left its line with no line feed: it moved, or the terminal cut a very long line. A match held
 * there is as long as it will get, and the end of a long line may be unread. */
static void leave_line(Watches *watches, Watch *watch, View *view)
{
    if (watch->holding || watches->cursor_offset > LONG_LINE) {
        Buf *line = xcalloc(1, sizeof *line);
        list_add(&view->left, line);
        read_line(watches->term, watch->line, line);
        match_line(watches, watch, buf_bytes(line), watch->line, 0, LINE_SETTLED);
    }
    forget_line(watch);
}

/* Takes one `hash` out of the sorted `hashes`; `taken` counts them, at the index of the first. */
static bool take_hash(const Buf *hashes, size_t *taken, uint64_t hash)
{
    const uint64_t *all = (const uint64_t *)hashes->data;
    size_t count = hashes->len / sizeof hash, low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all[middle] < hash)
            low = middle + 1;
        else
            high = middle;
    }
    size_t next = low + taken[low];
    taken[low] += next < count && all[next] == hash;
    return next < count && all[next] == hash;
}

/* Renews `seen`. A match is new if its text is on the screen more often than is accounted for, so text that
 * only moves is not. */
static void match_screen(Watches *watches, Watch *watch, View *view, bool report)
{
    read_screen(watches->term, view);
    Buf *known = &watch->printed;
    const Seen *before = (const Seen *)watch->seen.data;
    for (size_t i = 0; i < watch->seen.len / sizeof *before; i++)
        if (before[i].line >= view->top_line)
            buf_append(known, &before[i].hash, sizeof(uint64_t));
    if (known->len)
        qsort(known->data, known->len / sizeof(uint64_t), sizeof(uint64_t), by_value);
    size_t *taken = xcalloc(known->len / sizeof(uint64_t) + 1, sizeof *taken);
    watch->seen.len = 0;

    LineScan scan = {.rest = buf_bytes(&view->screen), .next = view->top_line};
    Match match;
    while (matched(watch, pattern_find_line(watch->pattern, &scan, &match))) {
        bool open = scan.number == view->cursor_line;
        size_t position =
            watches->transcript.len + view->open.len + (size_t)(scan.line.data - view->screen.data);
        do {
            if (match.from == match.to || (open && match.to > watch->old.len))
                continue;
            Seen seen = {scan.number, match.from, hash_of(match.groups[0])};
            buf_append(&watch->seen, &seen, sizeof seen);
            if (!take_hash(known, taken, seen.hash) && report && !open)
                add_hit(watches, watch, position, &match);
        } while (matched(watch, pattern_find_next(watch->pattern, scan.line, &match)));
    }
    free(taken);
    buf_free(known);
}

static void match_open_line(Watches *watches, Watch *watch, View *view, bool line_ended)
{
    if (!line_ended && watch->line != view->cursor_line)
        leave_line(watches, watch, view);
    match_line(watches, watch, buf_bytes(&view->open), view->cursor_line, watches->transcript.len,
               view->settling ? LINE_SETTLED : LINE_OPEN);
    watch->line = view->cursor_line;

    bool report = watch->flags & WATCH_SCREEN;
    if (!report && !watch->seen.len && !watch->printed.len)
        return;
    if (watches->transcript.len > FLOOD_BYTES)
        watches->put_off = true;
    else
        match_screen(watches, watch, view, report);
}

static void watch_free(Watch *watch)
{
    pattern_free(watch->pattern);
    buf_free(&watch->old);
    buf_free(&watch->seen);
    buf_free(&watch->printed);
    free(watch);
}

static void sweep(Watches *watches)
{
    for (int i = watches->list.count; i--;) {
        Watch *watch = watches->list.items[i];
        if (watch->ended) {
            list_remove(&watches->list, watch);
            watch_free(watch);
        }
    }
    if (watches->list.count)
        return;
    term_set_transcript(watches->term, NULL);
    watches->put_off = false;
    buf_free(&watches->transcript);
    buf_free(&watches->hits);
    buf_free(&watches->groups);
}

static void deliver(Watches *watches)
{
    Hit *hits = (Hit *)watches->hits.data;
    size_t count = watches->hits.len / sizeof *hits;
    if (count && watches->list.count > 1)
        qsort(hits, count, sizeof *hits, by_position);
    for (size_t i = 0; i < count; i++) {
        Watch *watch = hits[i].watch;
        if (watch->ended)
            continue;
        watch->ended = watch->flags & WATCH_ONCE;
        watches->on_hit(watches->user, watch->id, (Bytes *)watches->groups.data + hits[i].groups,
                        hits[i].count);
    }
    watches->hits.len = watches->groups.len = 0;

    for (int i = 0; i < watches->list.count; i++) {
        Watch *watch = watches->list.items[i];
        watch->start = 0;
        if (!watch->failure || watch->ended)
            continue;
        watch->ended = true;
        if (watches->on_failure)
            watches->on_failure(watches->user, watch->id, watch->failure);
    }
}

static void scan_all(Watches *watches, bool settling)
{
    if (!watches->list.count || watches->scanning)
        return;
    View view = {.settling = settling};
    size_t offset = locate_cursor(watches->term, &view), before = watches->cursor_offset;
    watches->put_off = !settling && !watches->transcript.len && before > LONG_LINE && offset >= before &&
                       offset - before < before / 4;
    if (watches->put_off)
        return;
    read_line(watches->term, view.cursor_line, &view.open);

    EACH (Watch, watch, watches->list) {
        bool line_ended = watches->transcript.len > watch->start;
        if (line_ended)
            match_transcript(watches, watch);
        match_open_line(watches, watch, &view, line_ended);
    }
    watches->cursor_offset = offset;
    watches->scanning = true;
    deliver(watches);
    watches->scanning = false;
    watches->transcript.len = 0;
    view_free(&view);
    sweep(watches);
}

Watches *watches_new(Term *term, WatchHit on_hit, void *user)
{
    Watches *watches = xcalloc(1, sizeof *watches);
    *watches = (Watches){.term = term, .on_hit = on_hit, .user = user};
    return watches;
}

void watches_free(Watches *watches)
{
    if (!watches)
        return;
    EACH (Watch, watch, watches->list)
        watch->ended = true;
    sweep(watches);
    list_free(&watches->list);
    free(watches);
}

void watches_on_failure(Watches *watches, WatchFailure on_failure)
{
    watches->on_failure = on_failure;
}

int watches_add(Watches *watches, uint64_t id, Bytes pattern, int flags, Buf *error)
{
    Pattern *compiled = pattern_new(pattern, 0, error);
    if (!compiled)
        return -EINVAL;
    View view = {0};
    locate_cursor(watches->term, &view);
    read_line(watches->term, view.cursor_line, &view.open);

    Watch *watch = xcalloc(1, sizeof *watch);
    *watch = (Watch){
        .id = id,
        .flags = flags,
        .pattern = compiled,
        .start = watches->scanning ? 0 : watches->transcript.len,
        .line = view.cursor_line,
        .from = view.open.len,
    };
    buf_append(&watch->old, view.open.data, view.open.len);
    match_screen(watches, watch, &view, false);
    watch->failure = NULL; /* old text cannot end a watch */
    view_free(&view);

    list_add(&watches->list, watch);
    term_set_transcript(watches->term, &watches->transcript);
    return 0;
}

void watches_remove(Watches *watches, uint64_t id)
{
    EACH (Watch, watch, watches->list)
        watch->ended |= watch->id == id;
    if (!watches->scanning)
        sweep(watches);
}

void watches_scan(Watches *watches)
{
    scan_all(watches, false);
}

bool watches_pending(const Watches *watches)
{
    EACH (Watch, watch, watches->list)
        if (watch->holding)
            return true;
    return watches->put_off;
}

void watches_settle(Watches *watches)
{
    scan_all(watches, true);
    /* Only if the caller had not scanned a flood's last read. */
    if (watches->put_off)
        scan_all(watches, true);
}
