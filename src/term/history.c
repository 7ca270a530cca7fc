#include "term/history.h"

#include "base/base.h"
#include "term/run.h"
#include "term/unicode.h"

#include <stdlib.h>
#include <zstd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { DEFAULT_LINES = 50000, BASE_BYTES = 16 << 20, BYTES_PER_LINE = 1 << 10, ZSTD_LEVEL = 1 };
/* A full page, the longest line, and the heaviest row that can take a line over its limit. */
enum { PAGE_MAX_BYTES = 16 << 20 };
#define MAX_LINES (UINT64_C(1) << 40)
#define MAX_LINE_NUMBER (UINT64_C(1) << 62)

/* Where a line starts, and the state of a reader at the run that holds its start. */
typedef struct {
    uint32_t text, run_text, run, link, link_len;
} LineStart;

void history_init(History *history, PageStore store)
{
    *history = (History){.store = store, .limit = DEFAULT_LINES};
}

static void free_page(Page *page)
{
    free(page->text);
    free(page->runs);
    free(page->packed);
    page->text = page->runs = page->packed = NULL;
}

static void free_caches(History *history)
{
    buf_free(&history->unpacked);
    buf_free(&history->index);
}

void history_free(History *history)
{
    for (size_t i = history->oldest; i < history->count; i++)
        free_page(&history->pages[i]);
    free(history->pages);
    rowbuf_free(&history->tail);
    free_caches(history);
}

static size_t page_size(const Page *page)
{
    return (size_t)page->text_len + page->runs_len;
}

static void drop_page(History *history, Page *page)
{
    if (page->packed_len && !page->packed && history->store.drop)
        history->store.drop(history->store.user, page->at, page->packed_len);
    history->bytes -= page_size(page);
    free_page(page);
}

uint64_t history_first(const History *history)
{
    return MAX(history->floor, history->end - MIN(history->end, history->limit));
}

static void trim(History *history)
{
    history->floor = history_first(history);
    for (; history->oldest < history->count; history->oldest++) {
        Page *page = &history->pages[history->oldest];
        uint64_t end = page->first + page->count;
        if (end > history->floor && history->bytes <= BASE_BYTES + history->limit * BYTES_PER_LINE)
            break;
        history->floor = MAX(history->floor, end);
        drop_page(history, page);
    }
    history->raw = MAX(history->raw, history->oldest);
}

void history_set_limit(History *history, uint64_t lines)
{
    history->floor = history_first(history);
    history->limit = MIN(lines, MAX_LINES);
    trim(history);
}

static void add_page(History *history, Page page)
{
    if (history->count == history->capacity) {
        size_t kept = history->count - history->oldest;
        if (kept)
            memmove(history->pages, history->pages + history->oldest, kept * sizeof page);
        history->raw -= history->oldest;
        history->oldest = 0;
        history->count = kept;
        history->capacity = kept + kept / 2 + 4;
        history->pages = xrealloc(history->pages, history->capacity * sizeof page);
    }
    history->pages[history->count++] = page;
    history->bytes += page_size(&page);
    history->tail_first = page.first + page.count;
}

static char *copy_of(Bytes bytes)
{
    return bytes.len ? memcpy(xrealloc(NULL, bytes.len), bytes.data, bytes.len) : NULL;
}

/* The tail is copied, so that a flood keeps writing to the same few cache lines and pages waste nothing. */
void history_seal(History *history)
{
    Row row = rowbuf_row(&history->tail);
    add_page(history, (Page){.first = history->tail_first,
                             .count = (uint32_t)(history->end - history->tail_first),
                             .text_len = (uint32_t)row.text.len,
                             .runs_len = (uint32_t)row.runs.len,
                             .text = copy_of(row.text),
                             .runs = copy_of(row.runs)});
    if (row.text.len + row.runs.len > 2 * (size_t)PAGE_BYTES)
        rowbuf_free(&history->tail);
    rowbuf_clear(&history->tail);
    history->open_at = history->index.len = 0;
    trim(history);
}

void history_close(History *history)
{
    if (history_open_text(history).len)
        history_end_line(history);
}

void history_clear(History *history)
{
    history_close(history);
    history->floor = history->tail_first = history->end;
    trim(history);
    rowbuf_free(&history->tail);
    history->open_at = 0;
    free_caches(history);
}

static size_t count_lines(Bytes text)
{
    size_t count = 0, i = 0;
    for (; i + 128 <= text.len; i += 128) {
        uint8_t in_block = 0; /* a byte, so that the loop becomes vector code */
        for (size_t j = 0; j < 128; j++)
            in_block += text.data[i + j] == '\n';
        count += in_block;
    }
    for (; i < text.len; i++)
        count += text.data[i] == '\n';
    return count;
}

static bool holds_lines(Bytes text, size_t count)
{
    return text.len && text.data[text.len - 1] == '\n' && count_lines(text) == count;
}

static bool unpack(History *history, const Page *page)
{
    Buf *out = &history->unpacked;
    if (out->len && history->unpacked_first == page->first)
        return true;
    out->len = 0;
    char *text = buf_reserve(out, page_size(page) + page->packed_len), *packed = page->packed;
    if (!packed) {
        const PageStore *store = &history->store;
        packed = text + page_size(page);
        if (!store->get || store->get(store->user, page->at, packed, page->packed_len) != 0)
            return false;
    }
    if (ZSTD_decompress(text, page_size(page), packed, page->packed_len) != page_size(page) ||
        !holds_lines((Bytes){text, page->text_len}, page->count))
        return false;
    out->len = page_size(page);
    history->unpacked_first = page->first;
    return true;
}

/* Borrowed until another page is read. */
static bool read_page(History *history, const Page *page, Row *row)
{
    if (page->packed_len && !unpack(history, page))
        return false;
    const char *text = page->packed_len ? history->unpacked.data : page->text;
    *row = (Row){{text, page->text_len},
                 {page->packed_len ? text + page->text_len : page->runs, page->runs_len}};
    return true;
}

/* NULL for the tail. */
static const Page *find_page(const History *history, uint64_t line)
{
    if (line >= history->tail_first)
        return NULL;
    size_t low = history->oldest, high = history->count - 1;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (history->pages[middle].first <= line)
            low = middle;
        else
            high = middle - 1;
    }
    return &history->pages[low];
}

static size_t line_end(Bytes text, size_t from)
{
    const char *end = memchr(text.data + from, '\n', text.len - from);
    return end ? (size_t)(end - text.data) : text.len;
}

/* Extends the index as far as line `n` of the page. It outlives appends, which change no earlier run. */
static LineStart line_start(History *history, Row page, uint64_t first, size_t n)
{
    Buf *index = &history->index;
    if (!index->len || history->index_first != first) {
        index->len = 0;
        history->index_first = first;
        buf_append(index, &(LineStart){0}, sizeof(LineStart));
    }
    while (index->len / sizeof(LineStart) <= n) {
        LineStart start = ((LineStart *)(index->data + index->len))[-1];
        start.text = (uint32_t)line_end(page.text, start.text) + 1;
        RowReader reader = run_reader_at(page, start.run_text, start.run, start.link, start.link_len);
        for (Bytes run; reader.rest.runs.len && run_next(&reader, &run);) {
            if (start.run_text + run.len > start.text)
                break;
            start.run_text += (uint32_t)run.len;
            start.run = (uint32_t)(page.runs.len - reader.rest.runs.len);
            start.link = reader.link.len ? (uint32_t)(reader.link.data - page.runs.data) : 0;
            start.link_len = (uint32_t)reader.link.len;
        }
        buf_append(index, &start, sizeof start);
    }
    return ((LineStart *)index->data)[n];
}

void history_line(History *history, uint64_t line, RowBuf *out)
{
    const Page *page = find_page(history, line);
    Row row = rowbuf_row(&history->tail);
    if (page && !read_page(history, page, &row))
        return;
    uint64_t first = page ? page->first : history->tail_first;
    LineStart start = line_start(history, row, first, line - first);
    row.text.len = line_end(row.text, start.text);
    RowReader reader = run_reader_at(row, start.run_text, start.run, start.link, start.link_len);
    size_t skip = start.text - start.run_text;
    for (Bytes run; run_next(&reader, &run);) {
        size_t skipped = MIN(skip, run.len);
        rowbuf_add(out, (Bytes){run.data + skipped, run.len - skipped}, &reader.style);
        skip -= skipped;
    }
}

TermText history_text(History *history, uint64_t line)
{
    const Page *page = find_page(history, line);
    TermText text = {
        {history->tail.text.data, history->open_at}, history->tail_first, history->end - history->tail_first};
    if (page) {
        Row row;
        if (!read_page(history, page, &row))
            row.text =
                (Bytes){memset(buf_reserve(&history->unpacked, page->count), '\n', page->count), page->count};
        text = (TermText){row.text, page->first, page->count};
    }
    for (uint64_t first = history_first(history); text.first < first; text.first++, text.count--) {
        size_t len = line_end(text.text, 0) + 1;
        text.text = (Bytes){text.text.data + len, text.text.len - len};
    }
    return text;
}

static void set_tail(History *history, Row row)
{
    RowBuf *tail = &history->tail;
    rowbuf_clear(tail);
    buf_append(&tail->text, row.text.data, row.text.len);
    buf_append(&tail->runs, row.runs.data, row.runs.len);
    run_truncate(tail, row.text.len);
    history->index.len = 0;
}

static void find_open_line(History *history)
{
    Bytes text = buf_bytes(&history->tail.text);
    for (history->open_at = text.len; history->open_at && text.data[history->open_at - 1] != '\n';)
        history->open_at--;
}

static void cut_tail(History *history, size_t len)
{
    run_truncate(&history->tail, len);
    history->index.len =
        MIN(history->index.len, (history->end - history->tail_first + 1) * sizeof(LineStart));
}

bool history_reopen(History *history)
{
    history->floor = history_first(history);
    if (history->end <= MAX(history->floor, history->cleared))
        return false;
    if (history->end == history->tail_first) {
        Page *page = &history->pages[history->count - 1];
        Row row;
        if (!read_page(history, page, &row))
            return false;
        set_tail(history, row);
        history->tail_first = page->first;
        history->unpacked.len = 0;
        drop_page(history, page);
        history->count--;
        history->raw = MIN(history->raw, history->count);
    }
    history->end--;
    cut_tail(history, history->tail.text.len - 1);
    find_open_line(history);
    return true;
}

void history_cut_open(History *history, size_t len)
{
    cut_tail(history, history->open_at + len);
}

/* Text and runs are a frame each, since they have little in common. A page that the store refuses stays
 * compressed on the heap. */
static bool pack(History *history, Page *page, ZSTD_CCtx *zstd, Buf *packed)
{
    Bytes parts[] = {{page->text, page->text_len}, {page->runs, page->runs_len}};
    packed->len = 0;
    for (size_t i = 0; i < COUNT(parts) && parts[i].len; i++) {
        size_t room = ZSTD_compressBound(parts[i].len);
        size_t len = ZSTD_compress2(zstd, buf_reserve(packed, room), room, parts[i].data, parts[i].len);
        if (ZSTD_isError(len))
            return false;
        packed->len += len;
    }
    free_page(page);
    page->packed_len = (uint32_t)packed->len;
    const PageStore *store = &history->store;
    if (!store->put || store->put(store->user, buf_bytes(packed), &page->at) != 0)
        page->packed = copy_of(buf_bytes(packed));
    return true;
}

bool history_compact(History *history, size_t budget)
{
    trim(history);
    free_caches(history);
    ZSTD_CCtx *zstd = history->raw < history->count ? ZSTD_createCCtx() : NULL;
    if (!zstd)
        return false;
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    Buf packed = {0};
    bool working = true;
    for (size_t done = 0; working && done <= budget && history->raw < history->count;
         history->raw += working) {
        done += page_size(&history->pages[history->raw]);
        working = pack(history, &history->pages[history->raw], zstd, &packed);
    }
    buf_free(&packed);
    ZSTD_freeCCtx(zstd);
    bool more = working && history->raw < history->count;
#ifdef __GLIBC__
    if (!more)
        malloc_trim(0); /* the raw pages were inside the heap, where free gives nothing back */
#endif
    return more;
}

enum { SAVED_RAW, SAVED_PACKED, SAVED_STORED };

void history_save(const History *history, Buf *out)
{
    uint64_t first =
        history->oldest < history->count ? history->pages[history->oldest].first : history->tail_first;
    uint64_t head[] = {first, history_first(history), history->cleared, history->limit,
                       history->count - history->oldest};
    for (size_t i = 0; i < COUNT(head); i++)
        buf_put_uint(out, head[i]);
    for (size_t i = history->oldest; i < history->count; i++) {
        const Page *page = &history->pages[i];
        buf_put_uint(out, !page->packed_len ? SAVED_RAW : page->packed ? SAVED_PACKED : SAVED_STORED);
        buf_put_uint(out, page->count);
        if (!page->packed_len) {
            row_put(out, (Row){{page->text, page->text_len}, {page->runs, page->runs_len}});
            continue;
        }
        buf_put_uint(out, page->text_len);
        buf_put_uint(out, page->runs_len);
        buf_put_uint(out, page->packed_len);
        if (page->packed)
            buf_append(out, page->packed, page->packed_len);
        else
            buf_put_uint(out, page->at);
    }
    row_put(out, rowbuf_row(&history->tail));
}

static Row load_raw(Reader *in)
{
    Row row = row_get(in);
    for (size_t at = 0; at < row.text.len; at++) {
        at += printable_prefix((Bytes){row.text.data + at, row.text.len - at});
        if (at < row.text.len && row.text.data[at] != '\n')
            reader_fail(in);
    }
    if (row.text.len + row.runs.len > PAGE_MAX_BYTES)
        reader_fail(in);
    return row;
}

static void load_page(History *history, Reader *in)
{
    int kind = reader_int(in, SAVED_STORED);
    Page page = {.first = history->tail_first, .count = (uint32_t)reader_int(in, PAGE_BYTES)};
    if (kind == SAVED_RAW) {
        Row row = load_raw(in);
        if (!holds_lines(row.text, page.count))
            reader_fail(in);
        page.text_len = (uint32_t)row.text.len;
        page.runs_len = (uint32_t)row.runs.len;
        page.text = copy_of(row.text);
        page.runs = copy_of(row.runs);
    } else {
        page.text_len = (uint32_t)reader_int(in, PAGE_MAX_BYTES);
        page.runs_len = (uint32_t)reader_int(in, PAGE_MAX_BYTES);
        if (kind == SAVED_PACKED) {
            Bytes packed = reader_bytes(in);
            page.packed_len = (uint32_t)packed.len;
            page.packed = copy_of(packed);
        } else {
            page.packed_len = (uint32_t)reader_int(in, PAGE_MAX_BYTES);
            page.at = reader_uint(in);
        }
        if (!page.count || !page.packed_len || history->raw++ != history->count)
            reader_fail(in);
    }
    add_page(history, page);
}

void history_load(History *history, Reader *in)
{
    uint64_t first = history->tail_first = reader_uint(in);
    history->floor = reader_uint(in);
    history->cleared = reader_uint(in);
    history->limit = reader_uint(in);
    for (uint64_t pages = reader_uint(in); pages && !in->failed; pages--)
        load_page(history, in);
    set_tail(history, load_raw(in));
    find_open_line(history);
    history->end = history->tail_first + count_lines(buf_bytes(&history->tail.text));
    if (first > MAX_LINE_NUMBER || history->floor < first || history->floor > history->end ||
        history->limit > MAX_LINES || history->end - history->tail_first >= PAGE_BYTES)
        reader_fail(in);
}
