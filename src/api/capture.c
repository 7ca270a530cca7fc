/* Reading a terminal from Lua. The terminal is read into scratch memory first, with no call into Lua
 * between, because any allocation there can run a finalizer that closes the pane. */
#include "api/text.h"

#include "base/base.h"
#include "mux/search.h"

typedef struct {
    Term *term;
    Scratch *scratch; /* `bytes` is the result; `row` holds a line, `other` one of its rows */
    bool join, ansi;
} Capture;

/* With styles, a blank that shows (one with a background, say) is kept. */
static size_t trimmed_len(Row row, bool styled)
{
    size_t len = row.text.len, shown = 0;
    RowReader reader = row_reader(row);
    for (Bytes run; styled && row_next_run(&reader, &run);) {
        const Style *style = &reader.style;
        if (style->bg || style->underline || style->attrs & (ATTR_REVERSE | ATTR_STRIKE | ATTR_OVERLINE))
            shown = (size_t)(run.data + run.len - row.text.data);
    }
    while (len > shown && row.text.data[len - 1] == ' ')
        len--;
    return len;
}

static void put_row(const Capture *capture, Row row)
{
    Buf *out = &capture->scratch->bytes;
    row.text.len = trimmed_len(row, capture->ansi);
    if (capture->ansi)
        text_ansi(out, row);
    else
        buf_append(out, row.text.data, row.text.len);
    buf_put_byte(out, '\n');
}

static void put_line(const Capture *capture, Row line)
{
    size_t cols = (size_t)term_cols(capture->term);
    /* No glyph has more columns than bytes. */
    if (capture->join || line.text.len <= cols) {
        put_row(capture, line);
        return;
    }
    RowBuf *row = &capture->scratch->other;
    TextWalk walk = text_walk(line);
    for (bool more = true; more;) {
        rowbuf_clear(row);
        more = text_next_row(&walk, cols, row);
        put_row(capture, rowbuf_row(row));
    }
}

static Row read_line(const Capture *capture, uint64_t number)
{
    rowbuf_clear(&capture->scratch->row);
    term_line(capture->term, number, &capture->scratch->row);
    return rowbuf_row(&capture->scratch->row);
}

/* Plain text comes a block at a time, which spares decoding the styles. Returns the next line to put. */
static uint64_t put_block(const Capture *capture, TermText block, uint64_t first, uint64_t end)
{
    LineScan scan = {.rest = block.text, .next = block.first};
    while (scan.rest.len && scan.next < end) {
        line_scan_to(&scan, 0);
        if (scan.number >= first)
            put_line(capture, (Row){.text = scan.line});
    }
    return MAX(scan.next, first + 1);
}

static void put_lines(const Capture *capture, uint64_t first, uint64_t end)
{
    for (TermText block; first < end;) {
        if (!capture->ansi && term_text(capture->term, first, &block))
            first = put_block(capture, block, first, end);
        else
            put_line(capture, read_line(capture, first++));
    }
}

/* The top line of the screen may have begun in history, `above` bytes earlier. */
static void put_joined(const Capture *capture, bool history, uint64_t top, size_t above)
{
    if (!history) {
        Row line = read_line(capture, top);
        TextWalk walk = text_walk(line);
        text_advance(&walk, (TextPlace){above, SIZE_MAX});
        text_slice(&capture->scratch->other, line, walk.at.column, SIZE_MAX);
        put_row(capture, rowbuf_row(&capture->scratch->other));
    }
    put_lines(capture, history ? term_first_line(capture->term) : top + 1, term_end_line(capture->term));
}

static void put_rows(const Capture *capture, bool history, uint64_t top, size_t above)
{
    if (history)
        put_lines(capture, term_first_line(capture->term), top);
    if (history && above) {
        Row start = read_line(capture, top);
        start.text.len = MIN(start.text.len, above);
        put_line(capture, start);
    }
    RowBuf *row = &capture->scratch->row;
    for (int y = 0; y < term_rows(capture->term); y++) {
        rowbuf_clear(row);
        term_row(capture->term, y, row);
        put_row(capture, rowbuf_row(row));
    }
}

int api_term_capture(lua_State *L, TermFinder find, int arg)
{
    api_check_options(L, arg, (const char *[]){"history", "join", "ansi", "from", "to", NULL});
    const uint64_t absent = LUA_MAXINTEGER;
    uint64_t from = (uint64_t)api_integer_option(L, arg, "from", 1, LUA_MAXINTEGER);
    uint64_t to = (uint64_t)api_integer_option(L, arg, "to", 1, LUA_MAXINTEGER);
    bool history = api_flag_option(L, arg, "history");
    Capture capture = {.join = api_flag_option(L, arg, "join"), .ansi = api_flag_option(L, arg, "ansi")};
    capture.scratch = api_push_scratch(L);
    capture.term = find(L);
    size_t above;
    uint64_t top = term_locate(capture.term, 0, 0, &above);
    if (from != absent || to != absent)
        put_lines(&capture, MAX(from == absent ? 0 : from - 1, term_first_line(capture.term)),
                  MIN(to, term_end_line(capture.term)));
    else
        (capture.join ? put_joined : put_rows)(&capture, history, top, above);
    lua_pushlstring(L, capture.scratch->bytes.data, capture.scratch->bytes.len);
    return 1;
}

/* A record is 0, a line's number and its text; or a match's count of groups and, for each, its start plus 1
 * (0 if it took no part) and its length. */
static void record_found(void *user, uint64_t number, Bytes line, const Match *match)
{
    Buf *out = user;
    buf_put_uint(out, match ? (uint64_t)match->count : 0);
    if (!match) {
        buf_put_uint(out, number);
        buf_put_bytes(out, line);
    }
    for (int i = 0; match && i < match->count; i++) {
        Bytes group = match->groups[i];
        buf_put_uint(out, group.data ? (uint64_t)(group.data - line.data) + 1 : 0);
        buf_put_uint(out, group.len);
    }
}

static void set_integer(lua_State *L, int table, const char *field, uint64_t value)
{
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, table, field);
}

/* The line's text is on top of the stack. */
static void push_match(lua_State *L, Reader *records, int count, uint64_t number)
{
    const char *line = lua_tostring(L, -1);
    lua_createtable(L, 0, 5);
    int match = lua_gettop(L);
    set_integer(L, match, "line", number + 1);
    lua_pushvalue(L, match - 1);
    lua_setfield(L, match, "text");
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        uint64_t from = reader_uint(records), len = reader_uint(records);
        if (i == 1) {
            set_integer(L, match, "from", from);
            set_integer(L, match, "to", from + len - 1);
        }
        api_push_group(L, (Bytes){from ? line + from - 1 : NULL, len});
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, match, "groups");
}

static void push_matches(lua_State *L, Reader records)
{
    lua_newtable(L);
    int list = lua_gettop(L);
    uint64_t number = 0;
    for (lua_Integer len = 0; reader_more(&records);) {
        int count = reader_int(&records, PATTERN_MAX_GROUPS + 1);
        if (count) {
            push_match(L, &records, count, number);
            lua_rawseti(L, list, ++len);
        } else {
            number = reader_uint(&records);
            lua_settop(L, list);
            api_push_group(L, reader_bytes(&records));
        }
    }
    lua_settop(L, list);
}

static Search read_search(lua_State *L, int arg)
{
    api_check_options(L, arg, (const char *[]){"line", "offset", "backward", "limit", "lines", NULL});
    bool backward = api_flag_option(L, arg, "backward");
    lua_Integer start = backward ? LUA_MAXINTEGER : 1;
    lua_Integer line = api_integer_option(L, arg, "line", 0, start);
    lua_Integer offset = api_integer_option(L, arg, "offset", 0, start);
    return (Search){
        .line = (uint64_t)MAX(line, 1) - 1,
        /* Line 0 lies before all the others, whole. */
        .offset = line ? (size_t)MAX(offset, 1) - 1 : 0,
        .backward = backward,
        .limit = (size_t)api_integer_option(L, arg, "limit", 1, LUA_MAXINTEGER),
        .lines = (uint64_t)api_integer_option(L, arg, "lines", 1, LUA_MAXINTEGER),
    };
}

int api_term_search(lua_State *L, TermFinder find, int arg)
{
    Search search = read_search(L, arg + 1);
    api_check_pattern(L, arg);
    Buf *records = &api_push_scratch(L)->bytes;
    Term *term = find(L);
    int result = search_run(&search, term, api_check_pattern(L, arg), record_found, records);
    if (result) {
        lua_pushnil(L);
        lua_pushstring(L, pattern_error(result));
        return 2;
    }
    push_matches(L, reader_of(buf_bytes(records)));
    if (search.done) {
        lua_pushnil(L);
        return 2;
    }
    lua_pushinteger(L, (lua_Integer)search.line + 1);
    if (!search.offset || search.offset == SIZE_MAX)
        return 2;
    lua_pushinteger(L, (lua_Integer)search.offset + 1);
    return 3;
}
