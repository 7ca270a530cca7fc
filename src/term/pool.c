#include "term/pool.h"

enum { ALIGN = _Alignof(PoolEntry) };

uint32_t pool_add(Pool *pool, Bytes bytes)
{
    size_t at = pool->entries.len, size = sizeof(PoolEntry) + (bytes.len + ALIGN - 1) / ALIGN * ALIGN;
    pool->asked += size;
    if (!bytes.len || bytes.len > POOL_MAX_ENTRY || at + size > POOL_MAX_BYTES)
        return 0;
    PoolEntry *entry = (PoolEntry *)buf_reserve(&pool->entries, size);
    *entry = (PoolEntry){.len = (uint32_t)bytes.len};
    memcpy(entry->data, bytes.data, bytes.len);
    pool->entries.len += size;
    return (uint32_t)(at / ALIGN + 1);
}

uint32_t pool_move(Pool *from, uint32_t id, Pool *to)
{
    if (!id)
        return 0;
    PoolEntry *entry = pool_entry(from, id);
    if (!entry->moved_to)
        entry->moved_to = pool_add(to, pool_get(from, id));
    return entry->moved_to;
}
