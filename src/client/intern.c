#include "client/intern.h"

#include "base/base.h"

#include <stdlib.h>

Bytes intern_key(const Intern *table, uint32_t number)
{
    uint32_t start = number > 1 ? table->ends[number - 2] : 0;
    return (Bytes){table->keys.data + start, table->ends[number - 1] - start};
}

/* The slot that holds `key`, or the empty one where it belongs. */
static uint32_t *find_slot(const Intern *table, Bytes key)
{
    uint32_t hash = bytes_hash(key);
    for (hash ^= hash >> 16;; hash++) {
        uint32_t *slot = &table->slots[hash & (table->slot_count - 1)];
        if (!*slot || bytes_equal(intern_key(table, *slot), key))
            return slot;
    }
}

uint32_t intern_find(const Intern *table, Bytes key)
{
    return table->count ? *find_slot(table, key) : 0;
}

static void grow(Intern *table)
{
    table->slot_count = MAX(table->slot_count * 2, 64);
    table->ends = xrealloc(table->ends, table->slot_count / 2 * sizeof *table->ends);
    free(table->slots);
    table->slots = xcalloc(table->slot_count, sizeof *table->slots);
    for (uint32_t number = 1; number <= table->count; number++)
        *find_slot(table, intern_key(table, number)) = number;
}

uint32_t intern_add(Intern *table, Bytes key)
{
    if (table->count == table->slot_count / 2)
        grow(table);
    uint32_t *slot = find_slot(table, key);
    buf_append(&table->keys, key.data, key.len);
    table->ends[table->count] = (uint32_t)table->keys.len;
    return *slot = ++table->count;
}

void intern_free(Intern *table)
{
    buf_free(&table->keys);
    free(table->ends);
    free(table->slots);
    *table = (Intern){0};
}
