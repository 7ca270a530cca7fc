/* Holds what does not fit in a cell: links and long clusters. Adding is an append. Now and then the owner
 * moves what is still in use to a fresh pool. */
#pragma once
#include "base/buf.h"

enum { POOL_MAX_BYTES = 16 << 20, POOL_MAX_ENTRY = 4096 };

/* Zeroed is empty. */
typedef struct {
    Buf entries;
    size_t asked; /* bytes that pool_add was given since the last move, taken or not */
} Pool;

typedef struct {
    uint32_t moved_to, len;
    char data[];
} PoolEntry;

/* An id fits in 24 bits. It is 0, which stands for no bytes, when `bytes` is empty or past a limit. */
uint32_t pool_add(Pool *pool, Bytes bytes);
/* Returns the id in `to`. An entry is copied only the first time. */
uint32_t pool_move(Pool *from, uint32_t id, Pool *to);

static inline PoolEntry *pool_entry(const Pool *pool, uint32_t id)
{
    return (PoolEntry *)(pool->entries.data + (id - 1) * _Alignof(PoolEntry));
}

/* Borrowed until the pool changes. */
static inline Bytes pool_get(const Pool *pool, uint32_t id)
{
    return id ? (Bytes){pool_entry(pool, id)->data, pool_entry(pool, id)->len} : (Bytes){"", 0};
}
