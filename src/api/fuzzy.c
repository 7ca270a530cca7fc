/* Fuzzy matching for pickers. A term matches if its characters appear in order. It scores by the best of
 * its tightest stretches: more for the starts of words and for runs, less for gaps. */
#include "api/text.h"

#include "base/base.h"
#include "term/unicode.h"

#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <wctype.h>

enum { WORD_START = 8, TEXT_START = 2, IN_RUN = 6, GAP_START = 3, WHOLE_WORD_END = 2 };
enum { MAX_STRETCHES = 16, NO_MATCH = INT_MIN };

typedef struct {
    uint32_t code; /* in lower case if the term ignores case */
    uint32_t offset;
} Letter;

typedef struct {
    Bytes source;
    const Letter *at;
    size_t count;
} Letters;

typedef struct {
    int score;
    lua_Integer index;
} Ranked;

static uint32_t lower(uint32_t code)
{
    return code < 0x80 ? code + (code - 'A' < 26 ? 32 : 0) : (uint32_t)towlower((wint_t)code);
}

/* Gives towlower the cases of all scripts, if the query needs them. Returns what end_cases takes. */
static locale_t begin_cases(Bytes query)
{
    for (size_t i = 0; i < query.len; i++) {
        if ((uint8_t)query.data[i] >= 0x80) {
            locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
            return unicode ? uselocale(unicode) : unicode;
        }
    }
    return (locale_t)0;
}

static void end_cases(locale_t before)
{
    if (before)
        freelocale(uselocale(before));
}

/* `out` has room for a Letter for each byte. An invalid byte matches only itself. */
static Letters decode(Bytes text, bool fold, Letter *out)
{
    size_t count = 0;
    for (size_t at = 0; at < text.len; count++) {
        uint32_t code;
        int len = utf8_decode(text.data + at, text.len - at, &code);
        out[count] = (Letter){!len   ? 0x110000u + (uint8_t)text.data[at]
                              : fold ? lower(code)
                                     : code,
                              (uint32_t)at};
        at += (size_t)MAX(len, 1);
    }
    return (Letters){text, out, count};
}

static bool has_capital(Bytes term)
{
    for (size_t at = 0; at < term.len; at++) {
        uint32_t code;
        if (utf8_decode(term.data + at, term.len - at, &code) && lower(code) != code)
            return true;
    }
    return false;
}

static bool is_word_byte(uint8_t byte)
{
    return byte >= 0x80 || (uint8_t)((byte | 32) - 'a') < 26 || (uint8_t)(byte - '0') < 10;
}

/* Whether a word starts or ends before this letter, as in `a/b` and `aB`. */
static bool at_boundary(Letters text, size_t index)
{
    if (!index || index == text.count)
        return true;
    const uint8_t *at = (const uint8_t *)text.source.data + text.at[index].offset;
    return !is_word_byte(at[-1]) || !is_word_byte(*at) ||
           ((uint8_t)(at[-1] - 'a') < 26 && (uint8_t)(*at - 'A') < 26);
}

/* Scores the match that starts at `start`, and appends its offsets to `offsets` if there is one. */
static int score_from(Letters term, Letters text, size_t start, Buf *offsets)
{
    int score = start ? 0 : TEXT_START;
    size_t at = start;
    for (size_t i = 0; i < term.count; i++, at++) {
        size_t gap = 0;
        for (; text.at[at].code != term.at[i].code; at++)
            gap++;
        score += at_boundary(text, at) ? WORD_START : i && !gap ? IN_RUN : 0;
        score -= gap ? GAP_START + (int)MIN(gap, 8) / 2 : 0;
        if (offsets)
            buf_append(offsets, &text.at[at].offset, sizeof(uint32_t));
    }
    return score + (at_boundary(text, at) ? WHOLE_WORD_END : 0);
}

static int score_term(Letters term, Letters text, Buf *offsets)
{
    int best = NO_MATCH;
    size_t best_start = 0, at = 0;
    for (int tries = 0; tries < MAX_STRETCHES; tries++, at++) {
        /* Forward to the first place where a match can end, then back to the last where it can start. */
        size_t matched = 0;
        for (; at < text.count && matched < term.count; at++)
            matched += text.at[at].code == term.at[matched].code;
        if (matched < term.count)
            break;
        while (matched)
            if (text.at[--at].code == term.at[matched - 1].code)
                matched--;
        int score = score_from(term, text, at, NULL);
        if (score > best) {
            best = score;
            best_start = at;
        }
    }
    if (offsets && best != NO_MATCH)
        score_from(term, text, best_start, offsets);
    return best;
}

static bool next_term(Bytes *query, Bytes *term)
{
    while (query->len && *query->data == ' ')
        *query = (Bytes){query->data + 1, query->len - 1};
    const char *space = memchr(query->data, ' ', query->len);
    *term = (Bytes){query->data, space ? (size_t)(space - query->data) : query->len};
    *query = (Bytes){query->data + term->len, query->len - term->len};
    return term->len;
}

static int score_query(Bytes query, Bytes string, Buf *room, Buf *offsets)
{
    Letter *letters = (Letter *)buf_reserve(room, (query.len + string.len) * sizeof *letters);
    Letters text = {0};
    bool folded = false;
    int total = 0;
    for (Bytes term; next_term(&query, &term);) {
        bool fold = !has_capital(term);
        if (!text.at || fold != folded)
            text = decode(string, folded = fold, letters);
        int score = score_term(decode(term, false, letters + string.len), text, offsets);
        if (score == NO_MATCH)
            return NO_MATCH;
        total += score;
    }
    return total;
}

static Bytes check_query(lua_State *L)
{
    Bytes query = api_check_bytes(L, 1);
    luaL_argcheck(L, query.len <= 1 << 20, 1, "too long");
    return query;
}

static int by_rank(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static int api_fuzzy(lua_State *L)
{
    Bytes query = check_query(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    Scratch *scratch = api_push_scratch(L);
    locale_t locale = begin_cases(query);
    for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 2); i <= count; i++) {
        if (lua_rawgeti(L, 2, i) != LUA_TSTRING) {
            end_cases(locale);
            return luaL_error(L, "entry %I is a %s, not a string", i, luaL_typename(L, -1));
        }
        Ranked ranked = {score_query(query, api_check_bytes(L, -1), &scratch->bytes, NULL), i};
        if (ranked.score != NO_MATCH)
            buf_append(&scratch->items, &ranked, sizeof ranked);
        lua_pop(L, 1);
    }
    end_cases(locale);
    Ranked *ranked = (Ranked *)scratch->items.data;
    int count = (int)(scratch->items.len / sizeof *ranked);
    if (count)
        qsort(ranked, (size_t)count, sizeof *ranked, by_rank);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(L, ranked[i].index);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int by_offset(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int api_fuzzy_offsets(lua_State *L)
{
    Bytes query = check_query(L), string = api_check_bytes(L, 2);
    Scratch *scratch = api_push_scratch(L);
    locale_t locale = begin_cases(query);
    bool matched = score_query(query, string, &scratch->bytes, &scratch->items) != NO_MATCH;
    end_cases(locale);
    uint32_t *offsets = (uint32_t *)scratch->items.data;
    size_t count = matched ? scratch->items.len / sizeof *offsets : 0;
    if (count)
        qsort(offsets, count, sizeof *offsets, by_offset);
    lua_createtable(L, (int)count, 0);
    lua_Integer len = 0;
    for (size_t i = 0; i < count; i++) {
        if (i && offsets[i] == offsets[i - 1])
            continue;
        lua_pushinteger(L, (lua_Integer)offsets[i] + 1);
        lua_rawseti(L, -2, ++len);
    }
    return 1;
}

void api_open_fuzzy(lua_State *L)
{
    luaL_setfuncs(L, (luaL_Reg[]){{"fuzzy", api_fuzzy}, {"fuzzyOffsets", api_fuzzy_offsets}, {0}}, 0);
}
