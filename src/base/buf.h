/* A growing byte buffer, and a bounds-checked reader for what it wrote. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes, with no NUL at the end. */
typedef struct {
    const char *data;
    size_t len;
} Bytes;

/* Zeroed is empty. Any write may move `data`. */
typedef struct {
    char *data;
    size_t len, cap;
} Buf;

void buf_free(Buf *buf); /* leaves it empty and usable */
void buf_grow(Buf *buf, size_t more);
void buf_printf(Buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_consume(Buf *buf, size_t len);    /* drops bytes from the front */
void buf_put_bytes(Buf *buf, Bytes bytes); /* with its length in front */
void buf_put_string(Buf *buf, const char *text);

static inline Bytes bytes_of(const char *text)
{
    return (Bytes){text, strlen(text)};
}

static inline bool bytes_equal(Bytes a, Bytes b)
{
    return a.len == b.len && (!a.len || !memcmp(a.data, b.data, a.len));
}

/* FNV-1a. Running programs carry marks made with it, so it must stay the same across releases. */
static inline uint32_t bytes_hash(Bytes bytes)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < bytes.len; i++)
        hash = (hash ^ (uint8_t)bytes.data[i]) * 16777619U;
    return hash;
}

static inline Bytes buf_bytes(const Buf *buf)
{
    return (Bytes){buf->data ? buf->data : "", buf->len};
}

/* Returns room for `more` bytes at the end. The caller adds what it wrote to `len`. */
static inline char *buf_reserve(Buf *buf, size_t more)
{
    if (buf->cap - buf->len <= more)
        buf_grow(buf, more);
    return buf->data + buf->len;
}

static inline void buf_append(Buf *buf, const void *data, size_t len)
{
    if (len) {
        memcpy(buf_reserve(buf, len), data, len);
        buf->len += len;
    }
}

static inline void buf_put_byte(Buf *buf, int byte)
{
    *buf_reserve(buf, 1) = (char)byte;
    buf->len++;
}

/* LEB128. */
static inline void buf_put_uint(Buf *buf, uint64_t value)
{
    char *out = buf_reserve(buf, 10);
    for (; value > 127; value >>= 7)
        *out++ = (char)(value | 128);
    *out++ = (char)value;
    buf->len = (size_t)(out - buf->data);
}

/* After a read past the end or out of range, `failed` is set and every read gives zero or empty. */
typedef struct {
    const char *at, *end;
    bool failed;
} Reader;

static inline Reader reader_of(Bytes bytes)
{
    return (Reader){bytes.data, bytes.len ? bytes.data + bytes.len : bytes.data, false};
}

static inline bool reader_more(const Reader *reader)
{
    return reader->at != reader->end;
}

static inline void reader_fail(Reader *reader)
{
    reader->at = reader->end;
    reader->failed = true;
}

static inline uint64_t reader_uint(Reader *reader)
{
    uint64_t value = 0;
    for (int shift = 0; reader_more(reader) && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*reader->at++;
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
    reader_fail(reader);
    return 0;
}

int reader_int(Reader *reader, int max); /* a number in 0..max */
Bytes reader_bytes(Reader *reader);      /* borrowed from the input */
char *reader_string(Reader *reader);     /* a copy that the caller frees */
