/* The file is a header block and then ranges handed out in rising order: pages, each followed by its
 * checksum, and two slots that take turns holding the checkpoint. No range is handed out twice, so a
 * checkpoint's pages stay whole until the header names its successor. The file only grows in name: the
 * memory of the gaps is given back. A slot holds the list of gaps and then the caller's bytes. */
#include "mux/store.h"

#include "base/base.h"
#include "proc/system.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 4096, VERSION = 1, MAGIC = 0x656e756c };
/* Panes leave the last descriptors alone, so that a full server can still take callers, save, and start a
 * keeper. */
enum { RESERVED_DESCRIPTORS = 16 };

typedef struct {
    uint64_t from, to;
} Range;

/* Written in one piece within one block, which no signal can cut short. */
typedef struct {
    uint32_t magic, version;
    uint64_t end;        /* of all that was handed out */
    Range slot, spare;   /* `slot` holds the checkpoint */
    uint64_t gap_count;  /* the ranges at the start of the slot */
    uint64_t len;        /* of the checkpoint behind them */
    uint64_t slot_sum;   /* of both */
    uint64_t header_sum; /* of all the above */
} Header;

struct Store {
    int fd;
    uint64_t end;
    Range slot, spare;
    Buf gaps;     /* Range: sorted, and merged where they touch */
    bool dropped; /* some gaps still hold memory */
};

static uint64_t mix(uint64_t sum, uint64_t word)
{
    sum = (sum ^ word) * 0x9e3779b97f4a7c15;
    return sum ^ sum >> 32;
}

static uint64_t checksum(uint64_t sum, Bytes bytes)
{
    uint64_t word;
    sum = mix(sum, bytes.len + 1);
    for (; bytes.len >= sizeof word; bytes.data += sizeof word, bytes.len -= sizeof word) {
        memcpy(&word, bytes.data, sizeof word);
        sum = mix(sum, word);
    }
    for (size_t i = 0; i < bytes.len; i++)
        sum = mix(sum, (uint8_t)bytes.data[i]);
    return sum;
}

static uint64_t header_sum(const Header *header)
{
    return checksum(0, (Bytes){(const char *)header, offsetof(Header, header_sum)});
}

static uint64_t block_up(uint64_t at)
{
    return (at + BLOCK - 1) / BLOCK * BLOCK;
}

static int write_at(const Store *store, uint64_t at, const void *data, size_t len)
{
    for (size_t done = 0; done < len;) {
        ssize_t count = pwrite(store->fd, (const char *)data + done, len - done, (off_t)(at + done));
        if (count < 0 && errno != EINTR)
            return -errno;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

/* A file that ends too soon is damaged. */
static int read_at(const Store *store, uint64_t at, void *out, size_t len)
{
    for (size_t done = 0; done < len;) {
        ssize_t count = pread(store->fd, (char *)out + done, len - done, (off_t)(at + done));
        if (!count || (count < 0 && errno != EINTR))
            return count ? -errno : -EINVAL;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

static uint64_t file_size(const Store *store)
{
    struct stat status;
    return fstat(store->fd, &status) ? 0 : (uint64_t)status.st_size;
}

/* Gives back the whole blocks in `range`. */
static void release(const Store *store, Range range)
{
    uint64_t from = block_up(range.from), to = range.to / BLOCK * BLOCK;
    if (from < to)
        system_release_range(store->fd, from, to - from);
}

static void release_gaps(Store *store)
{
    const Range *gaps = (const Range *)store->gaps.data;
    for (size_t i = 0; i < store->gaps.len / sizeof *gaps; i++)
        release(store, gaps[i]);
    store->dropped = false;
}

static void add_gap(Store *store, Range gap)
{
    if (gap.from >= gap.to)
        return;
    buf_reserve(&store->gaps, sizeof gap);
    Range *gaps = (Range *)store->gaps.data;
    size_t count = store->gaps.len / sizeof gap, first = 0;
    while (first < count && gaps[first].to < gap.from)
        first++;
    size_t after = first;
    for (; after < count && gaps[after].from <= gap.to; after++)
        gap = (Range){MIN(gap.from, gaps[after].from), MAX(gap.to, gaps[after].to)};
    memmove(gaps + first + 1, gaps + after, (count - after) * sizeof gap);
    gaps[first] = gap;
    store->gaps.len = (first + 1 + count - after) * sizeof gap;
    store->dropped = true;
}

static int put_page(void *user, Bytes page, uint64_t *at)
{
    Store *store = user;
    uint64_t sum = checksum(store->end, page);
    int error = write_at(store, store->end, page.data, page.len);
    if (error || (error = write_at(store, store->end + page.len, &sum, sizeof sum)))
        return error;
    *at = store->end;
    store->end += page.len + sizeof sum;
    return 0;
}

static int get_page(void *user, uint64_t at, void *out, size_t len)
{
    uint64_t sum;
    int error = read_at(user, at, out, len);
    if (error || (error = read_at(user, at + len, &sum, sizeof sum)))
        return error;
    return sum == checksum(at, (Bytes){out, len}) ? 0 : -EINVAL;
}

static void drop_page(void *user, uint64_t at, size_t len)
{
    Store *store = user;
    add_gap(store, (Range){MAX(at, BLOCK), MIN(at + len + sizeof(uint64_t), store->end)});
}

/* Appends the checkpoint to `out` and its gaps to `gaps`, or fails and leaves `out` alone. */
static int read_slot(const Store *store, Header *header, Buf *gaps, Buf *out)
{
    uint64_t size = file_size(store);
    if (!size)
        return -ENOENT;
    int error = read_at(store, 0, header, sizeof *header);
    if (error)
        return error;
    if (!memcmp(header, &(Header){0}, sizeof *header))
        return -ENOENT;
    if (header->magic != MAGIC || header->version != VERSION || header->header_sum != header_sum(header) ||
        header->gap_count > size / sizeof(Range) || header->len > size)
        return -EINVAL;

    size_t gaps_len = header->gap_count * sizeof(Range);
    char *list = buf_reserve(gaps, gaps_len), *checkpoint = buf_reserve(out, header->len);
    if ((error = read_at(store, header->slot.from, list, gaps_len)) ||
        (error = read_at(store, header->slot.from + gaps_len, checkpoint, header->len)))
        return error;
    if (header->slot_sum != checksum(checksum(0, (Bytes){list, gaps_len}), (Bytes){checkpoint, header->len}))
        return -EINVAL;
    gaps->len += gaps_len;
    out->len += header->len;
    return 0;
}

static Store *store_new(int fd)
{
    Store *store = xcalloc(1, sizeof *store);
    *store = (Store){.fd = fd, .end = BLOCK};
    return store;
}

int store_create(const char *label, Store **store)
{
    int fd = system_memory_file(label);
    if (fd < 0)
        return fd;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd + RESERVED_DESCRIPTORS >= limit.rlim_cur) {
        close(fd);
        return -EMFILE;
    }
    *store = store_new(fd);
    return 0;
}

Store *store_adopt(int fd)
{
    Store *store = store_new(fd);
    uint64_t size = block_up(file_size(store));
    Header header;
    Buf checkpoint = {0};
    if (read_slot(store, &header, &store->gaps, &checkpoint)) {
        store->end = MAX(size, BLOCK);
        store_drop_pages(store);
    } else {
        store->end = header.end;
        store->slot = header.slot;
        store->spare = header.spare;
        /* What the earlier server wrote after this checkpoint, or did not live to give back. */
        release(store, (Range){store->end, size});
        release(store, store->spare);
        release_gaps(store);
    }
    buf_free(&checkpoint);
    return store;
}

void store_free(Store *store)
{
    if (!store)
        return;
    close(store->fd);
    buf_free(&store->gaps);
    free(store);
}

int store_fd(const Store *store)
{
    return store->fd;
}

PageStore store_pages(Store *store)
{
    return (PageStore){put_page, get_page, drop_page, store};
}

void store_drop_pages(Store *store)
{
    store->spare = (Range){0};
    add_gap(store, (Range){BLOCK, store->slot.from});
    add_gap(store, (Range){MAX(store->slot.to, BLOCK), store->end});
}

/* Makes the spare slot large enough for the gaps and `len` more bytes. */
static void fit_spare(Store *store, size_t len)
{
    if (store->gaps.len + len <= store->spare.to - store->spare.from)
        return;
    uint64_t from = block_up(store->end);
    add_gap(store, store->spare);
    add_gap(store, (Range){store->end, from});
    store->end = from + block_up(2 * (store->gaps.len + len));
    store->spare = (Range){from, store->end};
}

int store_commit(Store *store, Bytes checkpoint)
{
    fit_spare(store, checkpoint.len);
    Bytes gaps = buf_bytes(&store->gaps);
    Header header = {
        .magic = MAGIC,
        .version = VERSION,
        .end = store->end,
        .slot = store->spare,
        .spare = store->slot,
        .gap_count = gaps.len / sizeof(Range),
        .len = checkpoint.len,
        .slot_sum = checksum(checksum(0, gaps), checkpoint),
    };
    header.header_sum = header_sum(&header);
    int error = write_at(store, header.slot.from, gaps.data, gaps.len);
    if (error || (error = write_at(store, header.slot.from + gaps.len, checkpoint.data, checkpoint.len)) ||
        (error = write_at(store, 0, &header, sizeof header)))
        return error;

    store->slot = header.slot;
    store->spare = header.spare;
    release(store, store->spare);
    if (store->dropped)
        release_gaps(store);
    return 0;
}

int store_read(Store *store, Buf *out)
{
    Header header;
    Buf gaps = {0};
    int error = read_slot(store, &header, &gaps, out);
    buf_free(&gaps);
    return error;
}
