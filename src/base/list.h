/* A growing array of pointers that it does not own. Zeroed is empty. */
#pragma once

typedef struct {
    void **items;
    int count, cap;
} List;

void list_free(List *list);
void list_insert(List *list, int at, void *item);
void list_add(List *list, void *item);
void list_remove(List *list, const void *item);     /* an absent item is ignored */
int list_index(const List *list, const void *item); /* -1 if absent */

/* Loops over a list, which the body must not change. */
#define EACH(Type, name, list)                                                                               \
    for (Type **name##_at = (Type **)(list).items, *name;                                                    \
         name##_at && name##_at < (Type **)(list).items + (list).count && (name = *name##_at); name##_at++)
