#include "mux/borders.h"

#include "base/base.h"

#include <stdlib.h>

/* By the neighbours that are borders too: 1 up, 2 down, 4 left, 8 right. */
static const char *const LINES[16] = {"│", "│", "│", "│", "─", "┘", "┐", "┤",
                                      "─", "└", "┌", "├", "─", "┴", "┬", "┼"};

typedef struct {
    int cols, rows;
    bool *covered; /* by a pane */
} Map;

static bool is_border(const Map *map, int x, int y)
{
    return x >= 0 && y >= 0 && x < map->cols && y < map->rows && !map->covered[y * map->cols + x];
}

static bool has_accent(const Window *window, int x, int y)
{
    const Pane *pane = window->active;
    Rect rect = pane->rect;
    if (!pane->node || !rect_holds((Rect){rect.x - 1, rect.y - 1, rect.cols + 2, rect.rows + 2}, x, y))
        return false;
    if (window->tiled.count > 2)
        return true;
    /* Two panes share their whole border, so each has half of it. */
    bool first_half = window->root->axis == AXIS_RIGHT ? y < (rect.rows + 1) / 2 : x < (rect.cols + 1) / 2;
    return first_half == (window->tiled.items[0] == pane);
}

static void draw_row(const Window *window, const Map *map, int y, RowBuf *out)
{
    const MuxOptions *options = &window->object.mux->options;
    Buf run = {0};
    const Style *style = &options->border;
    for (int x = 0; x < map->cols; x++) {
        if (!is_border(map, x, y)) {
            buf_put_byte(&run, ' ');
            continue;
        }
        const Style *wanted = has_accent(window, x, y) ? &options->active_border : &options->border;
        if (wanted != style) {
            rowbuf_add(out, buf_bytes(&run), style);
            run.len = 0;
            style = wanted;
        }
        int joins = is_border(map, x, y - 1) | is_border(map, x, y + 1) << 1 | is_border(map, x - 1, y) << 2 |
                    is_border(map, x + 1, y) << 3;
        buf_append(&run, LINES[joins], strlen(LINES[joins]));
    }
    while (run.len && run.data[run.len - 1] == ' ')
        run.len--;
    rowbuf_add(out, buf_bytes(&run), style);
    buf_free(&run);
}

static void draw(Window *window)
{
    Map map = {window->cols, window->rows,
               xcalloc((size_t)window->cols * (size_t)window->rows, sizeof(bool))};
    EACH (Pane, pane, window->tiled) {
        Rect rect = pane->node->rect;
        for (int y = rect.y; y < MIN(rect.y + rect.rows, map.rows) && rect.x < map.cols; y++)
            memset(&map.covered[y * map.cols + rect.x], true, (size_t)MIN(rect.cols, map.cols - rect.x));
    }
    window->border_rows = map.rows;
    window->borders = xcalloc((size_t)map.rows, sizeof(RowBuf));
    for (int y = 0; y < map.rows; y++)
        draw_row(window, &map, y, &window->borders[y]);
    free(map.covered);
}

Row borders_row(Window *window, int y)
{
    if (window->zoomed || window->tiled.count < 2 || y >= window->rows)
        return (Row){0};
    if (!window->borders)
        draw(window);
    return rowbuf_row(&window->borders[y]);
}

void borders_forget(Window *window)
{
    for (int y = 0; y < window->border_rows; y++)
        rowbuf_free(&window->borders[y]);
    free(window->borders);
    window->borders = NULL;
    window->border_rows = 0;
}

void borders_box_row(const Pane *pane, int y, RowBuf *out)
{
    static const char *const PARTS[3][3] = {{"┌", "─", "┐"}, {"│", " ", "│"}, {"└", "─", "┘"}};
    const char *const *parts = PARTS[y < 0 ? 0 : y < pane->rect.rows ? 1 : 2];
    Buf text = {0};
    for (int x = -1; x <= pane->rect.cols; x++) {
        const char *part = parts[x < 0 ? 0 : x < pane->rect.cols ? 1 : 2];
        buf_append(&text, part, strlen(part));
    }
    const MuxOptions *options = &pane->object.mux->options;
    rowbuf_add(out, buf_bytes(&text),
               pane->window->active == pane ? &options->active_border : &options->border);
    buf_free(&text);
}
