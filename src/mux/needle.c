#include "mux/needle.h"

#include "base/base.h"
#include "term/unicode.h"

typedef struct {
    Reader in;
    bool caseless; /* somewhere; the needle then ignores case everywhere */
} Parser;

typedef struct {
    Buf source;
    size_t shortest; /* characters in its shortest branch; 0 for no needle */
} Needle;

static const char digits[] = "0123456789";
static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static bool next_in(const Reader *in, const char *set)
{
    return reader_more(in) && *in->at && strchr(set, *in->at);
}

static bool accept(Reader *in, const char *set)
{
    bool found = next_in(in, set);
    in->at += found;
    return found;
}

static void accept_all(Reader *in, const char *set)
{
    while (accept(in, set))
        ;
}

static void expect(Reader *in, const char *set)
{
    if (!accept(in, set))
        reader_fail(in);
}

static void skip_character(Reader *in)
{
    uint32_t code;
    int len = reader_more(in) ? utf8_decode(in->at, (size_t)(in->end - in->at), &code) : 0;
    if (!len)
        reader_fail(in);
    in->at += len;
}

/* Reads what follows a backslash. True if it stands for one fixed character. */
static bool read_escape(Reader *in)
{
    if (accept(in, "dDhHsSvVwWbBAzZGKRX"))
        return false;
    if (accept(in, "pP")) {
        expect(in, "{");
        while (reader_more(in) && !accept(in, "}"))
            in->at++;
        return false;
    }
    if (next_in(in, word))
        reader_fail(in);
    skip_character(in);
    return true;
}

static void skip_class(Reader *in)
{
    accept(in, "^");
    accept(in, "]");
    while (reader_more(in) && !accept(in, "]")) {
        if (accept(in, "\\")) {
            read_escape(in);
        } else if (!accept(in, "[")) {
            in->at++;
        } else if (accept(in, ":")) {
            accept_all(in, word);
            expect(in, ":");
            expect(in, "]");
        }
    }
}

typedef enum { ONCE, REPEATED, OPTIONAL } Times;

/* Calls anything optional that it is not sure of, which only ever shortens a needle. */
static Times read_quantifier(Reader *in)
{
    Times times = ONCE;
    for (;;) {
        if (accept(in, "+")) {
            times = MAX(times, REPEATED);
        } else if (accept(in, "*?")) {
            times = OPTIONAL;
        } else if (accept(in, "{")) {
            while (accept(in, digits) || accept(in, ", \t"))
                ;
            accept(in, "}");
            times = OPTIONAL;
        } else {
            return times;
        }
    }
}

/* Reads what follows "(" up to the contents. False for a lookaround, whose text is no part of the match. */
static bool read_group_start(Parser *parser)
{
    Reader *in = &parser->in;
    if (next_in(in, "*"))
        reader_fail(in);
    if (!accept(in, "?") || accept(in, ":>|"))
        return true;
    bool named = accept(in, "<");
    if (accept(in, "=!"))
        return false;
    if (named) {
        accept_all(in, word);
        expect(in, ">");
        return true;
    }
    parser->caseless = true;
    accept_all(in, "imsU-");
    if (!next_in(in, ")"))
        expect(in, ":");
    return true;
}

/* Moves `other` into `best` if it is better, and leaves it empty. */
static void keep_best(Needle *best, Needle *other)
{
    if (other->shortest > best->shortest) {
        Needle worse = *best;
        *best = *other;
        *other = worse;
    }
    buf_free(&other->source);
    other->shortest = 0;
}

static Needle read_branches(Parser *parser);

static Needle read_branch(Parser *parser)
{
    Reader *in = &parser->in;
    Needle best = {0}, run = {0};
    while (reader_more(in) && !next_in(in, "|)")) {
        const char *start = in->at;
        Needle group = {0};
        bool fixed = false, inside = false;
        if (accept(in, "(")) {
            inside = read_group_start(parser);
            group = read_branches(parser);
            expect(in, ")");
        } else if (accept(in, "[")) {
            skip_class(in);
        } else if (accept(in, "\\")) {
            fixed = read_escape(in);
        } else if (!accept(in, ".^${")) {
            /* These have a third case, beyond ASCII, which keeps PCRE2 from its vector search. */
            fixed = !parser->caseless || !next_in(in, "sSkK");
            skip_character(in);
        }
        size_t len = (size_t)(in->at - start);
        Times times = read_quantifier(in);
        if (fixed && times != OPTIONAL) {
            buf_append(&run.source, start, len);
            run.shortest++;
        }
        if (!fixed || times != ONCE)
            keep_best(&best, &run);
        if (!inside || times == OPTIONAL)
            group.shortest = 0;
        keep_best(&best, &group);
    }
    keep_best(&best, &run);
    return best;
}

/* PCRE2 has accepted the pattern, so its limit on nesting bounds this recursion. */
static Needle read_branches(Parser *parser)
{
    Needle all = read_branch(parser);
    while (accept(&parser->in, "|")) {
        Needle next = read_branch(parser);
        buf_put_byte(&all.source, '|');
        buf_append(&all.source, next.source.data, next.source.len);
        all.shortest = MIN(all.shortest, next.shortest);
        buf_free(&next.source);
    }
    return all;
}

bool needle_of(Bytes pattern, bool caseless, Buf *out)
{
    Parser parser = {reader_of(pattern), caseless};
    Needle needle = read_branches(&parser);
    if (parser.caseless)
        buf_printf(out, "(?i)");
    buf_append(out, needle.source.data, needle.source.len);
    buf_free(&needle.source);
    return needle.shortest && !parser.in.failed && !reader_more(&parser.in);
}
