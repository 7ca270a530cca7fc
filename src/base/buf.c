#include "base/buf.h"

#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buf_free(Buf *buf)
{
    free(buf->data);
    *buf = (Buf){0};
}

void buf_grow(Buf *buf, size_t more)
{
    buf->cap = MAX(buf->cap * 2, buf->len + more + 32);
    buf->data = xrealloc(buf->data, buf->cap);
}

void buf_printf(Buf *buf, const char *format, ...)
{
    for (size_t room = 64;;) {
        va_list args;
        va_start(args, format);
        int len = vsnprintf(buf_reserve(buf, room), room + 1, format, args);
        va_end(args);
        if (len < 0)
            return;
        if ((size_t)len <= room) {
            buf->len += (size_t)len;
            return;
        }
        room = (size_t)len;
    }
}

void buf_consume(Buf *buf, size_t len)
{
    buf->len -= len;
    if (len && buf->len)
        memmove(buf->data, buf->data + len, buf->len);
}

void buf_put_bytes(Buf *buf, Bytes bytes)
{
    buf_put_uint(buf, bytes.len);
    buf_append(buf, bytes.data, bytes.len);
}

void buf_put_string(Buf *buf, const char *text)
{
    buf_put_bytes(buf, bytes_of(text));
}

int reader_int(Reader *reader, int max)
{
    uint64_t value = reader_uint(reader);
    if (value <= (uint64_t)max)
        return (int)value;
    reader_fail(reader);
    return 0;
}

Bytes reader_bytes(Reader *reader)
{
    uint64_t len = reader_uint(reader);
    if (reader->failed || len > (uint64_t)(reader->end - reader->at)) {
        reader_fail(reader);
        return (Bytes){"", 0};
    }
    Bytes bytes = {reader->at, len};
    reader->at += len;
    return bytes;
}

char *reader_string(Reader *reader)
{
    Bytes bytes = reader_bytes(reader);
    return xstrndup(bytes.data, bytes.len);
}
