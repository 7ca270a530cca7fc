/* Sessions, windows, and the places of panes in them. */
#include "api/model.h"

static Axis check_axis(lua_State *L, int arg)
{
    return (Axis)(luaL_checkoption(L, arg, NULL, (const char *[]){"right", "down", NULL}) + 1);
}

static Window *check_window(lua_State *L, int arg)
{
    return api_check_object(L, arg, KIND_WINDOW);
}

static Pane *check_tiled(lua_State *L, int arg)
{
    Pane *pane = api_check_placed(L, arg);
    luaL_argcheck(L, pane->node, arg, "the pane floats");
    return pane;
}

/* windowNew(session or nil for a new one, index, pane, cols, rows) -> window, session */
static int create(lua_State *L)
{
    Mux *mux = api_of(L)->mux;
    int at = api_check_int(L, 2, 0, INT32_MAX);
    int cols = api_check_int(L, 4, 1, TERM_MAX_COLS), rows = api_check_int(L, 5, 1, TERM_MAX_ROWS);
    Session *session = lua_isnil(L, 1) ? NULL : api_check_object(L, 1, KIND_SESSION);
    Pane *pane = api_check_pane(L, 3);
    const Window *old = pane->window;
    luaL_argcheck(L, !old || old->tiled.count + old->floats.count > 1, 3, "the pane is alone in its window");
    Window *window = window_new(mux, 0, cols, rows);
    window_set_layout(window, layout_leaf(pane), NULL);
    session_insert(session ? session : session_new(mux, 0), window, at);
    lua_pushinteger(L, (lua_Integer)window->object.id);
    lua_pushinteger(L, (lua_Integer)window->session->object.id);
    return 2;
}

static int state(lua_State *L)
{
    const Window *window = check_window(L, 1);
    return PICK_FIELDS(L, ID("session", window->session),
                       NUMBER("index", list_index(&window->session->windows, window) + 1),
                       NUMBER("cols", window->cols), NUMBER("rows", window->rows), ID("pane", window->active),
                       ID("zoomed", window->zoomed), FLAG("synchronized", window->synchronized),
                       FLAG("activity", window->activity), ID("client", client_showing(window, NULL)));
}

/* windowPanes(id, floats) -> ids */
static int panes(lua_State *L)
{
    const Window *window = check_window(L, 1);
    return api_push_ids(L, lua_toboolean(L, 2) ? &window->floats : &window->tiled);
}

/* windowLayout(id) -> the numbers of layout_put */
static int layout(lua_State *L)
{
    layout_put(check_window(L, 1)->root, true, api_temp());
    return api_push_numbers(L);
}

/* windowSetLayout(id, numbers) -> whether it held each of the window's tiled panes once */
static int set_layout(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    Buf *numbers = api_temp();
    for (int i = 1; lua_rawgeti(L, 2, i) == LUA_TNUMBER; i++, lua_pop(L, 1))
        buf_put_uint(numbers, (uint64_t)lua_tointeger(L, -1));
    Window *window = check_window(L, 1);
    Reader in = reader_of(buf_bytes(numbers));
    Node *root = layout_get(window->object.mux, &in);
    lua_pushboolean(L, root && window_set_layout(window, root, NULL) == 0);
    return 1;
}

static int resize(lua_State *L)
{
    window_resize(check_window(L, 1), api_check_int(L, 2, 1, TERM_MAX_COLS),
                  api_check_int(L, 3, 1, TERM_MAX_ROWS));
    return 0;
}

/* windowMove(id, session, index) */
static int move(lua_State *L)
{
    session_insert(api_check_object(L, 2, KIND_SESSION), check_window(L, 1),
                   api_check_int(L, 3, 0, INT32_MAX));
    return 0;
}

static int select_window(lua_State *L)
{
    session_select(check_window(L, 1));
    return 0;
}

static int synchronize(lua_State *L)
{
    Window *window = check_window(L, 1);
    window->synchronized = lua_toboolean(L, 2);
    window_arrange(window);
    return 0;
}

/* windowZoom(id, pane or nil) */
static int zoom(lua_State *L)
{
    Window *window = check_window(L, 1);
    Pane *pane = lua_isnoneornil(L, 2) ? NULL : check_tiled(L, 2);
    luaL_argcheck(L, !pane || pane->window == window, 2, "not in this window");
    window_zoom(window, pane);
    return 0;
}

/* sessionWindows(id) -> ids, the current one */
static int session_windows(lua_State *L)
{
    const Session *session = api_check_object(L, 1, KIND_SESSION);
    lua_Integer current = (lua_Integer)session->current->object.id;
    api_push_ids(L, &session->windows);
    lua_pushinteger(L, current);
    return 2;
}

/* splitRoom(pane, axis, size or 0) -> cols and rows of a new pane beside it, or nothing */
static int split_room(lua_State *L)
{
    Axis axis = check_axis(L, 2);
    const Pane *target = check_tiled(L, 1);
    int size = window_split_size(target, axis, api_check_int(L, 3, 0, INT32_MAX));
    lua_pushinteger(L, axis == AXIS_RIGHT ? size : target->node->rect.cols);
    lua_pushinteger(L, axis == AXIS_DOWN ? size : target->node->rect.rows);
    return size ? 2 : 0;
}

/* paneSplit(target, axis, size or 0, pane, before) */
static int split(lua_State *L)
{
    Axis axis = check_axis(L, 2);
    Pane *target = check_tiled(L, 1), *pane = api_check_pane(L, 4);
    luaL_argcheck(L, pane != target, 4, "is the target");
    window_split(target, pane, axis, api_check_int(L, 3, 0, INT32_MAX), lua_toboolean(L, 5));
    return 0;
}

/* paneFloat(pane, window, x, y, cols, rows) */
static int float_pane(lua_State *L)
{
    Rect rect = {api_check_int(L, 3, 0, TERM_MAX_COLS), api_check_int(L, 4, 0, TERM_MAX_ROWS),
                 api_check_int(L, 5, 1, TERM_MAX_COLS), api_check_int(L, 6, 1, TERM_MAX_ROWS)};
    Pane *pane = api_check_pane(L, 1);
    Window *window = check_window(L, 2);
    luaL_argcheck(L, window->root->pane != pane, 1, "the only tiled pane");
    window_float(window, pane, rect);
    return 0;
}

static int hide(lua_State *L)
{
    Pane *pane = api_check_placed(L, 1);
    luaL_argcheck(L, !pane->node, 1, "the pane is tiled");
    window_hide(pane, lua_toboolean(L, 2));
    return 0;
}

/* paneGrow(pane, axis, cells, edge) */
static int grow(lua_State *L)
{
    Axis axis = check_axis(L, 2);
    Pane *pane = check_tiled(L, 1);
    layout_grow(pane->node, axis, api_check_int(L, 3, -TERM_MAX_COLS, TERM_MAX_COLS),
                api_check_int(L, 4, -1, 1));
    window_arrange(pane->window);
    return 0;
}

static int swap(lua_State *L)
{
    window_swap(api_check_placed(L, 1), api_check_placed(L, 2));
    return 0;
}

static int focus(lua_State *L)
{
    window_focus(api_check_placed(L, 1));
    return 0;
}

const luaL_Reg API_WINDOW[] = {
    {"windowNew", create},
    {"windowState", state},
    {"windowPanes", panes},
    {"windowLayout", layout},
    {"windowSetLayout", set_layout},
    {"windowResize", resize},
    {"windowMove", move},
    {"windowSelect", select_window},
    {"windowSynchronize", synchronize},
    {"windowZoom", zoom},
    {"sessionWindows", session_windows},
    {"splitRoom", split_room},
    {"paneSplit", split},
    {"paneFloat", float_pane},
    {"paneHide", hide},
    {"paneGrow", grow},
    {"paneSwap", swap},
    {"paneFocus", focus},
    {NULL, NULL},
};
