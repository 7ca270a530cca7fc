/* A pattern is never run across lines, where `[^x]*` would take quadratic time and `\A` or `(?!\s)` would
 * change their meaning. Its needle is: that finds the few lines worth trying. */
#include "mux/pattern.h"

#include "base/base.h"
#include "mux/needle.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_LIMIT = 5000000, STACK_START = 32 << 10, STACK_LIMIT = 16 << 20 };

struct Pattern {
    pcre2_code *code;
    pcre2_code *needle; /* NULL for none; may be `code` */
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* made when PCRE2's own small one runs out */
    int count;              /* of groups, with the whole match */
};

static pcre2_code *compile(Bytes source, int flags, int *problem, size_t *at)
{
    /* Without UCP, the JIT of PCRE2 10.42 fails to match \S, \D and \W to anything but ASCII here. */
    uint32_t options =
        flags & PATTERN_LITERAL ? PCRE2_LITERAL : PCRE2_MULTILINE | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C;
    options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (flags & PATTERN_IGNORE_CASE ? PCRE2_CASELESS : 0);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.data, source.len, options, problem, at, NULL);
    if (code)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

static pcre2_code *compile_needle(Bytes source, int flags)
{
    Buf needle = {0};
    int problem;
    size_t at;
    pcre2_code *code = needle_of(source, flags & PATTERN_IGNORE_CASE, &needle)
                           ? compile(buf_bytes(&needle), flags, &problem, &at)
                           : NULL;
    buf_free(&needle);
    return code;
}

Pattern *pattern_new(Bytes source, int flags, Buf *error)
{
    int problem;
    size_t at;
    pcre2_code *code = compile(source, flags, &problem, &at);
    if (!code) {
        PCRE2_UCHAR message[160];
        pcre2_get_error_message(problem, message, sizeof message);
        buf_printf(error, "%s at offset %zu", (const char *)message, at);
        return NULL;
    }
    uint32_t groups;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups > PATTERN_MAX_GROUPS) {
        buf_printf(error, "more than %d groups", PATTERN_MAX_GROUPS);
        pcre2_code_free(code);
        return NULL;
    }
    Pattern *pattern = xcalloc(1, sizeof *pattern);
    *pattern = (Pattern){
        .code = code,
        .needle = flags & PATTERN_LITERAL ? code : compile_needle(source, flags),
        .data = pcre2_match_data_create(groups + 1, NULL),
        .context = pcre2_match_context_create(NULL),
        .count = (int)groups + 1,
    };
    if (!pattern->data || !pattern->context) {
        buf_printf(error, "no memory for the pattern");
        pattern_free(pattern);
        return NULL;
    }
    pcre2_set_match_limit(pattern->context, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->context, STACK_LIMIT >> 10);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    if (pattern->needle != pattern->code)
        pcre2_code_free(pattern->needle);
    pcre2_code_free(pattern->code);
    pcre2_match_data_free(pattern->data);
    pcre2_match_context_free(pattern->context);
    pcre2_jit_stack_free(pattern->stack);
    free(pattern);
}

const char *pattern_error(int result)
{
    switch (result) {
    case PCRE2_ERROR_MATCHLIMIT:
        return "match limit exceeded: the pattern backtracks too much";
    case PCRE2_ERROR_JIT_STACKLIMIT:
    case PCRE2_ERROR_HEAPLIMIT:
    case PCRE2_ERROR_DEPTHLIMIT:
    case PCRE2_ERROR_NOMEMORY:
        return "match limit exceeded: the pattern needs too much memory";
    default:
        return "the pattern cannot be matched against this text";
    }
}

static int run(Pattern *pattern, const pcre2_code *code, Bytes subject, size_t from, uint32_t options)
{
    /* An offset inside a character would count as the end of invalid text. */
    while (from && from < subject.len && ((uint8_t)subject.data[from] & 0xc0) == 0x80)
        from++;
    for (;;) {
        int result = pcre2_match(code, (PCRE2_SPTR)subject.data, subject.len, from, options, pattern->data,
                                 pattern->context);
        if (result != PCRE2_ERROR_JIT_STACKLIMIT || pattern->stack)
            return result;
        pattern->stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL);
        if (!pattern->stack)
            return result;
        pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    }
}

static int find(Pattern *pattern, Bytes subject, size_t from, uint32_t options, Match *match)
{
    int set = from > subject.len ? PCRE2_ERROR_NOMATCH : run(pattern, pattern->code, subject, from, options);
    if (set < 0)
        return set == PCRE2_ERROR_NOMATCH ? 0 : set;
    const size_t *ends = pcre2_get_ovector_pointer(pattern->data);
    match->from = ends[0];
    match->to = ends[1];
    match->count = pattern->count;
    for (int i = 0; i < pattern->count; i++, ends += 2) {
        bool took_part = i < set && ends[0] != PCRE2_UNSET && ends[0] <= ends[1];
        match->groups[i] = took_part ? (Bytes){subject.data + ends[0], ends[1] - ends[0]} : (Bytes){0};
    }
    return 1;
}

int pattern_find(Pattern *pattern, Bytes subject, size_t from, Match *match)
{
    return find(pattern, subject, from, 0, match);
}

int pattern_find_next(Pattern *pattern, Bytes subject, Match *match)
{
    return find(pattern, subject, match->to, PCRE2_NOTEMPTY_ATSTART, match);
}

bool pattern_needs_more(Pattern *pattern, Bytes subject, size_t from)
{
    pcre2_jit_compile(pattern->code, PCRE2_JIT_PARTIAL_HARD); /* does nothing the second time */
    return run(pattern, pattern->code, subject, from, PCRE2_PARTIAL_HARD) == PCRE2_ERROR_PARTIAL;
}

void line_scan_to(LineScan *scan, size_t offset)
{
    const char *at = scan->rest.data + offset, *stop = scan->rest.data + scan->rest.len;
    for (const char *start = scan->rest.data;;) {
        const char *end = memchr(start, '\n', (size_t)(stop - start));
        const char *after = end ? end + 1 : stop;
        scan->number = scan->next++;
        if (!end || at <= end) {
            scan->line = (Bytes){start, (size_t)((end ? end : stop) - start)};
            scan->rest = (Bytes){after, (size_t)(stop - after)};
            return;
        }
        start = after;
    }
}

int pattern_find_line(Pattern *pattern, LineScan *scan, Match *match)
{
    while (scan->rest.len) {
        int found = pattern->needle ? run(pattern, pattern->needle, scan->rest, 0, 0) : PCRE2_ERROR_NULL;
        if (found == PCRE2_ERROR_NOMATCH)
            return 0;
        line_scan_to(scan, found < 0 ? 0 : pcre2_get_ovector_pointer(pattern->data)[0]);
        found = pattern_find(pattern, scan->line, 0, match);
        if (found)
            return found;
    }
    return 0;
}
