#include "mux/search.h"

#include "base/base.h"

typedef struct {
    Search *search;
    Pattern *pattern;
    SearchFound found;
    void *user;
    size_t room;  /* for more matches */
    bool stopped; /* for lack of room, with the search set to go on */
    Buf lines;    /* backward: the block's Found lines */
    Buf back;     /* backward: for each match of a line, the end of the one before, to find it again */
} Run;

typedef struct {
    uint64_t number;
    Bytes text;
} Found;

#define FIRST_MATCH SIZE_MAX

static void go_to(Search *search, uint64_t line)
{
    search->line = line;
    search->offset = search->backward ? SIZE_MAX : 0;
}

/* False if there is no room. The search is then set to go on with this match. */
static bool report(Run *run, Found line, const Match *match, bool first)
{
    if (!run->room) {
        run->search->line = line.number;
        run->search->offset = match->from + run->search->backward;
        run->stopped = true;
        return false;
    }
    if (first)
        run->found(run->user, line.number, line.text, NULL);
    run->found(run->user, line.number, line.text, match);
    run->room--;
    return true;
}

static int forward_line(Run *run, Found line, Match *match)
{
    size_t offset = line.number == run->search->line ? run->search->offset : 0;
    int result = 1;
    for (bool first = true; result > 0; result = pattern_find_next(run->pattern, line.text, match)) {
        if (match->from < offset)
            continue;
        if (!report(run, line, match, first))
            break;
        first = false;
    }
    return MIN(result, 0);
}

static int backward_line(Run *run, Found line)
{
    size_t offset = line.number == run->search->line ? run->search->offset : SIZE_MAX;
    size_t previous_end = FIRST_MATCH;
    Match match;
    int result = pattern_find(run->pattern, line.text, 0, &match);
    for (run->back.len = 0; result > 0 && match.from < offset;) {
        buf_append(&run->back, &previous_end, sizeof previous_end);
        previous_end = match.to;
        result = pattern_find_next(run->pattern, line.text, &match);
    }
    const size_t *ends = (const size_t *)run->back.data;
    for (size_t count = run->back.len / sizeof *ends, i = count; result >= 0 && i--;) {
        match.to = ends[i];
        result = ends[i] == FIRST_MATCH ? pattern_find(run->pattern, line.text, 0, &match)
                                        : pattern_find_next(run->pattern, line.text, &match);
        if (result > 0 && !report(run, line, &match, i + 1 == count))
            break;
    }
    return MIN(result, 0);
}

static int search_block(Run *run, TermText block)
{
    LineScan scan = {.rest = block.text, .next = block.first};
    Match match;
    int result = 0;
    run->lines.len = 0;
    while (!run->stopped && result >= 0 && (result = pattern_find_line(run->pattern, &scan, &match)) > 0) {
        Found line = {scan.number, scan.line};
        if (run->search->backward)
            buf_append(&run->lines, &line, sizeof line);
        else
            result = forward_line(run, line, &match);
    }
    const Found *lines = (const Found *)run->lines.data;
    for (size_t i = run->lines.len / sizeof *lines; !run->stopped && result >= 0 && i--;)
        result = backward_line(run, lines[i]);
    return MIN(result, 0);
}

static size_t length_of_lines(Bytes text, uint64_t count)
{
    size_t len = 0;
    for (const char *end; count-- && (end = memchr(text.data + len, '\n', text.len - len));)
        len = (size_t)(end + 1 - text.data);
    return len;
}

/* Cuts the block down to the lines from `first` up to `end`. */
static void narrow(TermText *block, uint64_t first, uint64_t end)
{
    if (first > block->first) {
        size_t len = length_of_lines(block->text, first - block->first);
        block->text = (Bytes){block->text.data + len, block->text.len - len};
        block->count -= first - block->first;
        block->first = first;
    }
    if (end < block->first + block->count) {
        block->count = end - block->first;
        block->text.len = length_of_lines(block->text, block->count);
    }
}

/* Sets the lines to look at, from `first` up to `end`, and the search's start within them. */
static void choose_lines(Search *search, uint64_t *first, uint64_t *end)
{
    if (search->backward) {
        if (search->line >= *end)
            go_to(search, *end - 1);
        *end = MAX(search->line + 1, *first);
        *first = *end - MIN(search->lines, *end - *first);
    } else {
        if (search->line < *first)
            go_to(search, *first);
        *first = MIN(search->line, *end);
        *end = *first + MIN(search->lines, *end - *first);
    }
}

int search_run(Search *search, Term *term, Pattern *pattern, SearchFound found, void *user)
{
    Run run = {.search = search, .pattern = pattern, .found = found, .user = user, .room = search->limit};
    uint64_t first = term_first_line(term), end = term_end_line(term);
    choose_lines(search, &first, &end);
    int result = 0;
    while (first < end && run.room && !result) {
        TermText block;
        if (!term_text(term, search->line, &block))
            block = (TermText){.text = {"", 0}, .first = search->line, .count = 1};
        narrow(&block, first, end);
        result = search_block(&run, block);
        if (run.stopped)
            break;
        if (search->backward)
            end = block.first;
        else
            first = block.first + block.count;
        go_to(search, search->backward ? end - 1 : first);
    }
    search->done =
        !run.stopped && (search->backward ? end <= term_first_line(term) : first >= term_end_line(term));
    buf_free(&run.lines);
    buf_free(&run.back);
    return result;
}
