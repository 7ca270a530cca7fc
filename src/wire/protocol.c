#include "wire/protocol.h"

#include "base/version.h"

void place_put(Buf *out, Place place)
{
    buf_put_uint(out, place.session);
    buf_put_uint(out, place.window);
    buf_put_uint(out, place.read_only);
}

Place place_get(Reader *in)
{
    Place place;
    place.session = reader_uint(in);
    place.window = reader_uint(in);
    place.read_only = reader_int(in, 1);
    return place;
}

void hello_put(Buf *out, const Hello *hello)
{
    buf_put_uint(out, WIRE_VERSION);
    buf_put_string(out, RELEASE);
    buf_put_bytes(out, hello->cwd);
    buf_put_bytes(out, hello->args);
    buf_put_bytes(out, hello->env);
    buf_put_uint(out, (uint64_t)hello->cols);
    buf_put_uint(out, (uint64_t)hello->rows);
    place_put(out, hello->place);
}

bool hello_get(Bytes body, Hello *hello)
{
    Reader in = reader_of(body);
    hello->wire_version = reader_uint(&in);
    hello->version = reader_bytes(&in);
    hello->cwd = reader_bytes(&in);
    hello->args = reader_bytes(&in);
    hello->env = reader_bytes(&in);
    hello->cols = reader_int(&in, UINT16_MAX);
    hello->rows = reader_int(&in, UINT16_MAX);
    hello->place = place_get(&in);
    return !in.failed && hello->wire_version == WIRE_VERSION &&
           bytes_equal(hello->version, bytes_of(RELEASE));
}
