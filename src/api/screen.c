/* A pane's text: feeding, reading and watching it. Line numbers here are the terminal's plus one. */
#include "api/model.h"
#include "api/text.h"

static Term *find_term(lua_State *L)
{
    return ((Pane *)api_check_object(L, 1, KIND_PANE))->term;
}

static int feed(lua_State *L)
{
    Bytes bytes = api_check_bytes(L, 2);
    pane_feed(api_check_pane(L, 1), bytes);
    return 0;
}

static int capture(lua_State *L)
{
    return api_term_capture(L, find_term, 2);
}

static int search(lua_State *L)
{
    return api_term_search(L, find_term, 2);
}

/* paneLine(id, number) -> Text or nil */
static int line(lua_State *L)
{
    uint64_t number = (uint64_t)luaL_checkinteger(L, 2) - 1;
    RowBuf *row = &api_push_scratch(L)->row;
    if (term_line(find_term(L), number, row))
        api_push_text(L, rowbuf_row(row));
    else
        lua_pushnil(L);
    return 1;
}

/* paneRow(id, y) -> Text, whether it wraps */
static int screen_row(lua_State *L)
{
    RowBuf *row = &api_push_scratch(L)->row;
    const Term *term = find_term(L);
    bool wraps = term_row(term, api_check_int(L, 2, 0, term_rows(term) - 1), row);
    api_push_text(L, rowbuf_row(row));
    lua_pushboolean(L, wraps);
    return 2;
}

/* paneLocate(id, x, y) -> line, byte offset from 1 */
static int locate(lua_State *L)
{
    Term *term = find_term(L);
    size_t offset;
    int x = api_check_int(L, 2, 0, term_cols(term) - 1), y = api_check_int(L, 3, 0, term_rows(term) - 1);
    lua_pushinteger(L, (lua_Integer)term_locate(term, x, y, &offset) + 1);
    lua_pushinteger(L, (lua_Integer)offset + 1);
    return 2;
}

static int screen(lua_State *L)
{
    const Term *term = find_term(L);
    TermCursor cursor = term_cursor(term);
    TermModes modes = term_modes(term);
    return PUSH_FIELDS(L, NUMBER("cursorX", cursor.x + 1), NUMBER("cursorY", cursor.y + 1),
                       FLAG("cursorVisible", cursor.visible), NUMBER("firstLine", term_first_line(term) + 1),
                       NUMBER("lastLine", term_end_line(term)), FLAG("alternate", modes.alternate_screen),
                       FLAG("alternateScroll", modes.alternate_scroll),
                       FLAG("bracketedPaste", modes.bracketed_paste),
                       FLAG("mouse", modes.mouse_tracking != 0));
}

/* paneCommand(id, index) -> a table, or nil past the last */
static int command(lua_State *L)
{
    lua_Integer index = luaL_checkinteger(L, 2);
    const List *commands = &((Pane *)api_check_object(L, 1, KIND_PANE))->commands.list;
    index += index < 0 ? commands->count : -1;
    if (index < 0 || index >= commands->count)
        return 0;
    Command found = *(Command *)commands->items[index];
    lua_pushstring(L, found.text);
    PUSH_FIELDS(L, NUMBER("promptLine", found.prompt_line + 1), NUMBER("outputLine", found.output.line + 1),
                NUMBER("outputOffset", found.output.offset + 1),
                MAYBE("endLine", found.finished, found.end.line + 1),
                MAYBE("endOffset", found.finished, found.end.offset + 1),
                NUMBER("startedAt", found.started_ms), MAYBE("durationMs", found.finished, found.duration_ms),
                MAYBE("exitCode", found.status >= 0, found.status));
    lua_insert(L, -2);
    lua_setfield(L, -2, "command");
    return 1;
}

/* paneWatch(id, watch, regex, once) -> nothing, or why the pattern is wrong */
static int watch(lua_State *L)
{
    uint64_t id = (uint64_t)luaL_checkinteger(L, 2);
    Bytes pattern = api_check_bytes(L, 3);
    int flags = lua_toboolean(L, 4) ? WATCH_ONCE | WATCH_SCREEN : 0;
    return watches_add(pane_watches(api_check_pane(L, 1)), id, pattern, flags, api_temp()) ? api_push_temp(L)
                                                                                           : 0;
}

static int unwatch(lua_State *L)
{
    uint64_t id = (uint64_t)luaL_checkinteger(L, 2);
    Pane *pane = mux_find(api_of(L)->mux, KIND_PANE, (uint64_t)luaL_checkinteger(L, 1));
    if (pane && pane->watches)
        watches_remove(pane->watches, id);
    return 0;
}

static int stream(lua_State *L)
{
    api_check_pane(L, 1)->streaming = lua_toboolean(L, 2);
    return 0;
}

/* paneDecorate(id, "label" | "banner", Text) */
static int decorate(lua_State *L)
{
    bool banner = luaL_checkoption(L, 2, NULL, (const char *[]){"label", "banner", NULL});
    Row row = api_check_text(L, 3);
    Pane *pane = api_check_placed(L, 1);
    api_copy_row(banner ? &pane->banner : &pane->label, row);
    window_redraw(pane->window);
    return 0;
}

static int set_scrollback(lua_State *L)
{
    pane_set_scrollback(api_check_pane(L, 1), (size_t)api_check_int(L, 2, 0, INT32_MAX));
    return 0;
}

static int clear_history(lua_State *L)
{
    Pane *pane = api_check_pane(L, 1);
    term_clear_history(pane->term);
    pane_changed(pane);
    return 0;
}

const luaL_Reg API_SCREEN[] = {
    {"paneFeed", feed},
    {"paneCapture", capture},
    {"paneSearch", search},
    {"paneLine", line},
    {"paneRow", screen_row},
    {"paneLocate", locate},
    {"paneScreen", screen},
    {"paneCommand", command},
    {"paneWatch", watch},
    {"paneUnwatch", unwatch},
    {"paneStream", stream},
    {"paneDecorate", decorate},
    {"paneScrollback", set_scrollback},
    {"paneClearHistory", clear_history},
    {NULL, NULL},
};
