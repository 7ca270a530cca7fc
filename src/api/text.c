/* Text: one immutable line of styled text. lua/lunette/text.lua documents it. */
#include "api/text.h"

#include "base/base.h"

#define TEXT "lunette.Text"

enum { MAX_BYTES = 256 << 20, MAX_COLUMNS = 1 << 24, MAX_DEPTH = 64 };

typedef struct {
    size_t text_len, runs_len;
    size_t width; /* 0 until measured */
    char bytes[]; /* the text, then the runs */
} Text;

static const Style plain;

static Row row_of(const Text *text)
{
    return (Row){{text->bytes, text->text_len}, {text->bytes + text->text_len, text->runs_len}};
}

static size_t width_of(Text *text)
{
    if (!text->width)
        text->width = text_width(row_of(text));
    return text->width;
}

void api_push_text(lua_State *L, Row row)
{
    Text *text = lua_newuserdatauv(L, sizeof *text + row.text.len + row.runs.len, 0);
    *text = (Text){.text_len = row.text.len, .runs_len = row.runs.len};
    if (row.text.len)
        memcpy(text->bytes, row.text.data, row.text.len);
    if (row.runs.len)
        memcpy(text->bytes + row.text.len, row.runs.data, row.runs.len);
    /* The server may hand out a Text before any script has asked for this module. */
    if (luaL_getmetatable(L, TEXT) == LUA_TNIL) {
        lua_pop(L, api_open_text(L) + 1);
        luaL_getmetatable(L, TEXT);
    }
    lua_setmetatable(L, -2);
}

Row api_check_text(lua_State *L, int arg)
{
    return row_of(luaL_checkudata(L, arg, TEXT));
}

static int push_built(lua_State *L, const RowBuf *built)
{
    api_push_text(L, rowbuf_row(built));
    return 1;
}

static void add_content(lua_State *L, RowBuf *out, int index, const Style *style, int depth)
{
    const Text *text = luaL_testudata(L, index, TEXT);
    if (text) {
        text_append(out, row_of(text), style);
    } else if (lua_isstring(L, index)) {
        rowbuf_add(out, api_check_bytes(L, index), style);
    } else if (lua_istable(L, index)) {
        if (depth == MAX_DEPTH)
            luaL_error(L, "spans are nested more than %d deep", MAX_DEPTH);
        StylePatch patch;
        lua_Integer last = api_read_style(L, index, &patch);
        Style inner = style_patched(*style, &patch);
        for (lua_Integer i = 1; i <= last; i++) {
            lua_rawgeti(L, index, i);
            if (lua_toboolean(L, -1))
                add_content(L, out, lua_gettop(L), &inner, depth + 1);
            lua_pop(L, 1);
        }
    } else {
        luaL_error(L, "text is made of strings, Texts and tables of them, not %s", luaL_typename(L, index));
    }
    if (out->text.len + out->runs.len > MAX_BYTES)
        luaL_error(L, "text is longer than %d MiB", MAX_BYTES >> 20);
}

static int api_text_new(lua_State *L)
{
    lua_settop(L, 1);
    if (luaL_testudata(L, 1, TEXT))
        return 1;
    RowBuf *out = &api_push_scratch(L)->row;
    add_content(L, out, 1, &plain, 0);
    return push_built(L, out);
}

static int api_text_width(lua_State *L)
{
    api_text_new(L);
    lua_pushinteger(L, (lua_Integer)width_of(lua_touserdata(L, -1)));
    return 1;
}

static int api_text_string(lua_State *L)
{
    Bytes text = api_check_text(L, 1).text;
    lua_pushlstring(L, text.data, text.len);
    return 1;
}

static int api_text_equal(lua_State *L)
{
    const Text *a = luaL_testudata(L, 1, TEXT), *b = luaL_testudata(L, 2, TEXT);
    lua_pushboolean(L, a && b && text_equal(row_of(a), row_of(b)));
    return 1;
}

/* How many columns or bytes come before the one that the argument names. */
static size_t check_start(lua_State *L, int arg)
{
    lua_Integer first = luaL_checkinteger(L, arg);
    return (size_t)(MAX(first, 1) - 1);
}

static size_t check_end(lua_State *L, int arg, Text *text)
{
    if (lua_isnoneornil(L, arg))
        return width_of(text);
    lua_Integer last = luaL_checkinteger(L, arg);
    return (size_t)MAX(last, 0);
}

static int api_text_sub(lua_State *L)
{
    Text *text = luaL_checkudata(L, 1, TEXT);
    size_t from = check_start(L, 2), to = check_end(L, 3, text);
    RowBuf *out = &api_push_scratch(L)->row;
    text_slice(out, row_of(text), from, to);
    return push_built(L, out);
}

static int api_text_restyle(lua_State *L)
{
    Text *text = luaL_checkudata(L, 1, TEXT);
    size_t from = check_start(L, 2), to = check_end(L, 3, text);
    luaL_argcheck(L, to <= MAX_COLUMNS || to <= width_of(text), 3, "too far past the end");
    StylePatch patch;
    api_check_patch(L, 4, &patch);
    RowBuf *out = &api_push_scratch(L)->row;
    text_restyle(out, row_of(text), from, to, &patch);
    return push_built(L, out);
}

/* Pushes a field of the options, which may be nil, and returns its index. */
static int push_option(lua_State *L, int options, const char *name)
{
    if (lua_istable(L, options))
        lua_getfield(L, options, name);
    else
        lua_pushnil(L);
    return lua_gettop(L);
}

/* How many halves of the padding go on the left. */
static size_t read_align(lua_State *L, int index)
{
    static const char *const aligns[] = {"left", "center", "right"};
    if (lua_isnil(L, index))
        return 0;
    const char *name = luaL_tolstring(L, index, NULL);
    for (size_t i = 0; i < COUNT(aligns); i++)
        if (!strcmp(name, aligns[i]))
            return i;
    return (size_t)luaL_error(L, "unknown align '%s': use left, center or right", name);
}

/* Appends the first `width` columns of `row`, the last of them taken by the content at `ellipsis`. */
static void add_cut(lua_State *L, Scratch *scratch, Row row, size_t width, int ellipsis, const Style *style)
{
    if (lua_type(L, ellipsis) == LUA_TBOOLEAN && lua_toboolean(L, ellipsis))
        rowbuf_add(&scratch->other, bytes_of("…"), &plain);
    else if (lua_toboolean(L, ellipsis))
        add_content(L, &scratch->other, ellipsis, &plain, 0);
    Row mark = rowbuf_row(&scratch->other);
    size_t mark_width = text_width(mark);
    if (mark_width > width) {
        mark = (Row){0};
        mark_width = 0;
    }
    RowBuf kept = {0};
    text_slice(&kept, row, 0, width - mark_width);
    text_append(&scratch->row, rowbuf_row(&kept), style);
    rowbuf_clear(&kept);

    /* The mark looks like the first glyph that it stands for. */
    TextWalk walk = text_walk(row);
    text_advance(&walk, (TextPlace){SIZE_MAX, width - mark_width});
    text_append(&kept, mark, text_walk_style(&walk));
    text_append(&scratch->row, rowbuf_row(&kept), style);
    rowbuf_free(&kept);
}

static int api_text_fit(lua_State *L)
{
    Text *text = luaL_checkudata(L, 1, TEXT);
    lua_Integer asked = luaL_checkinteger(L, 2);
    luaL_argcheck(L, asked <= MAX_COLUMNS, 2, "too wide");
    lua_settop(L, 3);
    api_check_options(L, 3, (const char *[]){"align", "ellipsis", "style", NULL});
    size_t width = (size_t)MAX(asked, 0), halves = read_align(L, push_option(L, 3, "align"));
    Style style;
    api_check_style(L, push_option(L, 3, "style"), &style);

    Scratch *scratch = api_push_scratch(L);
    if (width_of(text) > width) {
        add_cut(L, scratch, row_of(text), width, push_option(L, 3, "ellipsis"), &style);
    } else {
        size_t padding = width - width_of(text), left = padding * halves / 2;
        text_pad(&scratch->row, left, &style);
        text_append(&scratch->row, row_of(text), &style);
        text_pad(&scratch->row, padding - left, &style);
    }
    return push_built(L, &scratch->row);
}

static int api_text_wrap(lua_State *L)
{
    TextWalk walk = text_walk(api_check_text(L, 1));
    lua_Integer width = luaL_checkinteger(L, 2), count = 0;
    luaL_argcheck(L, width >= 1, 2, "must be at least 1");
    RowBuf *row = &api_push_scratch(L)->row;
    lua_newtable(L);
    lua_newtable(L);
    for (bool more = true; more; rowbuf_clear(row)) {
        lua_pushinteger(L, (lua_Integer)walk.at.column + 1);
        lua_rawseti(L, -2, ++count);
        more = text_next_row(&walk, (size_t)width, row);
        push_built(L, row);
        lua_rawseti(L, -3, count);
    }
    return 2;
}

/* Past the end, column and offset go on as if through spaces. */
static int api_text_column(lua_State *L)
{
    TextWalk walk = text_walk(api_check_text(L, 1));
    size_t offset = check_start(L, 2);
    text_advance(&walk, (TextPlace){offset, SIZE_MAX});
    size_t column = walk.at.column + (walk.glyph.width ? 0 : offset - walk.at.offset);
    lua_pushinteger(L, (lua_Integer)(column + 1));
    lua_pushinteger(L, (lua_Integer)(column + (size_t)MAX(walk.glyph.width, 1)));
    return 2;
}

static int api_text_offset(lua_State *L)
{
    TextWalk walk = text_walk(api_check_text(L, 1));
    size_t column = check_start(L, 2);
    text_advance(&walk, (TextPlace){SIZE_MAX, column});
    size_t offset = walk.at.offset + (walk.glyph.width ? 0 : column - walk.at.column);
    lua_pushinteger(L, (lua_Integer)(offset + 1));
    lua_pushinteger(L, (lua_Integer)(offset + MAX(walk.glyph.text.len, 1)));
    return 2;
}

static int api_text_ansi(lua_State *L)
{
    Row row = api_check_text(L, 1);
    Buf *out = &api_push_scratch(L)->bytes;
    text_ansi(out, row);
    lua_pushlstring(L, out->data, out->len);
    return 1;
}

static int api_text_spans(lua_State *L)
{
    RowReader reader = row_reader(api_check_text(L, 1));
    lua_newtable(L);
    Bytes next;
    bool more = row_next_run(&reader, &next);
    for (lua_Integer count = 1; more; count++) {
        Bytes run = next;
        Style style = reader.style;
        while ((more = row_next_run(&reader, &next)) && style_equal(&style, &reader.style))
            run.len += next.len;
        lua_createtable(L, 1, 0);
        lua_pushlstring(L, run.data, run.len);
        lua_rawseti(L, -2, 1);
        api_set_style_fields(L, &style);
        lua_rawseti(L, -2, count);
    }
    return 1;
}

int api_open_text(lua_State *L)
{
    /* No __concat: Lua 5.4.4 goes on with a freed stack if the stack grows during that metamethod. */
    static const luaL_Reg metamethods[] = {{"__eq", api_text_equal}, {"__tostring", api_text_string}, {0}};
    static const luaL_Reg methods[] = {
        {"string", api_text_string},
        {"width", api_text_width},
        {"sub", api_text_sub},
        {"fit", api_text_fit},
        {"wrap", api_text_wrap},
        {"restyle", api_text_restyle},
        {"column", api_text_column},
        {"offset", api_text_offset},
        {"ansi", api_text_ansi},
        {"spans", api_text_spans},
        {0},
    };
    static const luaL_Reg functions[] = {{"new", api_text_new}, {"width", api_text_width}, {0}};
    luaL_checkstack(L, 8, NULL);
    api_define_type(L, TEXT, metamethods, methods);
    luaL_newlib(L, functions);
    api_open_patterns(L);
    api_open_fuzzy(L);
    return 1;
}
