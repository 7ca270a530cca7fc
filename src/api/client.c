/* An attached terminal. */
#include "api/model.h"
#include "base/base.h"

static Client *check_client(lua_State *L)
{
    Client *client = api_check_object(L, 1, KIND_CLIENT);
    if (!client->window)
        luaL_error(L, "the client is closed");
    return client;
}

static int state(lua_State *L)
{
    const Client *client = check_client(L);
    return PICK_FIELDS(L, ID("window", client->window), ID("session", client->window->session),
                       ID("pane", client->window->active), NUMBER("cols", client->cols),
                       NUMBER("rows", client->rows), NUMBER("top", client_area(client).y),
                       FLAG("readOnly", client->read_only), FLAG("focused", client->has_focus),
                       MAYBE("background", client->look.bg, client->look.bg & 0xffffff));
}

static int show(lua_State *L)
{
    client_show(check_client(L), api_check_object(L, 2, KIND_WINDOW));
    return 0;
}

static int detach(lua_State *L)
{
    Bytes why = api_check_bytes(L, 2);
    client_detach(check_client(L), why);
    return 0;
}

/* clientSend(id, "bell" | "copy" | "notify" | "suspend" | "redraw", first, second) */
static int send_output(lua_State *L)
{
    static const ClientOutput KINDS[] = {OUTPUT_BELL, OUTPUT_COPY, OUTPUT_NOTIFY, OUTPUT_SUSPEND,
                                         OUTPUT_REDRAW};
    int kind =
        luaL_checkoption(L, 2, NULL, (const char *[]){"bell", "copy", "notify", "suspend", "redraw", NULL});
    Bytes first, second;
    first.data = luaL_optlstring(L, 3, "", &first.len);
    second.data = luaL_optlstring(L, 4, "", &second.len);
    client_send(check_client(L), KINDS[kind], first, second);
    return 0;
}

static int set_title(lua_State *L)
{
    Bytes title = api_check_text(L, 2).text;
    Client *client = check_client(L);
    client->title.len = 0;
    buf_append(&client->title, title.data, title.len);
    return 0;
}

static Row check_row(lua_State *L, int list, int index)
{
    lua_rawgeti(L, list, index + 1);
    Row row = api_check_text(L, -1);
    lua_pop(L, 1);
    return row;
}

/* clientOverlay(id, overlay, z, x, y, cols, list of Text, cursor x?, y?, shape?, visible?) */
static int set_overlay(lua_State *L)
{
    luaL_checktype(L, 7, LUA_TTABLE);
    Overlay overlay = {.id = (uint64_t)luaL_checkinteger(L, 2),
                       .z = api_check_int(L, 3, INT32_MIN, INT32_MAX)};
    overlay.rect = (Rect){api_check_int(L, 4, 0, INT16_MAX), api_check_int(L, 5, 0, INT16_MAX),
                          api_check_int(L, 6, 1, INT16_MAX), (int)MIN(lua_rawlen(L, 7), TERM_MAX_ROWS)};
    overlay.has_cursor = !lua_isnoneornil(L, 8);
    if (overlay.has_cursor)
        overlay.cursor = (TermCursor){api_check_int(L, 8, 0, INT16_MAX), api_check_int(L, 9, 0, INT16_MAX),
                                      lua_toboolean(L, 11), api_check_int(L, 10, 0, 6), COLOR_DEFAULT};
    for (int y = 0; y < overlay.rect.rows; y++)
        check_row(L, 7, y);
    Client *client = check_client(L);
    overlay.rows = xcalloc((size_t)overlay.rect.rows, sizeof(RowBuf));
    for (int y = 0; y < overlay.rect.rows; y++)
        api_copy_row(&overlay.rows[y], check_row(L, 7, y));
    client_set_overlay(client, overlay);
    return 0;
}

const luaL_Reg API_CLIENT[] = {
    {"clientState", state},
    {"clientShow", show},
    {"clientDetach", detach},
    {"clientSend", send_output},
    {"clientTitle", set_title},
    {"clientOverlay", set_overlay},
    {NULL, NULL},
};
