#include "base/list.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

void list_free(List *list)
{
    free((void *)list->items);
    *list = (List){0};
}

void list_insert(List *list, int at, void *item)
{
    if (list->count == list->cap) {
        list->cap = MAX(4, list->cap * 2);
        list->items = xrealloc(list->items, (size_t)list->cap * sizeof(void *));
    }
    memmove(list->items + at + 1, list->items + at, (size_t)(list->count++ - at) * sizeof(void *));
    list->items[at] = item;
}

void list_add(List *list, void *item)
{
    list_insert(list, list->count, item);
}

void list_remove(List *list, const void *item)
{
    int at = list_index(list, item);
    if (at >= 0)
        memmove(list->items + at, list->items + at + 1, (size_t)(--list->count - at) * sizeof(void *));
}

int list_index(const List *list, const void *item)
{
    int at = list->count - 1;
    while (at >= 0 && list->items[at] != item)
        at--;
    return at;
}
