/* Any bytes from a terminal: whole or split, they give the same events, and every key can be named and sent.
 */
#include "base/base.h"
#include "keys/encode.h"

#include <stdlib.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_key(const Key *key, Bytes typed, bool kitty_active)
{
    KeyId ids[KEY_READINGS_MAX], id, again[KEY_READINGS_MAX];
    size_t len = key_id(key, kitty_active, id);
    require(!len || key_matches(key, (Bytes){id, len}, kitty_active));
    for (int i = key_readings(key, kitty_active, ids); i-- > 0;) {
        Key named;
        require(key_from_id(bytes_of(ids[i]), &named) && key_readings(&named, true, again) > 0);
        require(strcmp(ids[i], again[0]) == 0);
    }
    require(key_text(key, id) <= 4);

    Buf out = {0};
    for (int flags = 0; flags < 32; flags++)
        encode_key(&out, key, typed, &(KeyModes){.kitty_flags = flags});
    for (int level = 1; level <= 2; level++)
        encode_key(&out, key, typed, &(KeyModes){true, true, true, true, 0, level});
    buf_free(&out);
}

static void record(Input *input, Buf *log, bool check)
{
    for (InputEvent event; input_next(input, &event);) {
        if (event.kind != INPUT_PASTE)
            buf_printf(log, "<%d %d %d>", event.kind, event.value, event.mouse.button);
        buf_append(log, event.bytes.data, event.bytes.len);
        if (check && event.kind == INPUT_KEY)
            check_key(&event.key, event.bytes, input_kitty_active(input));
    }
}

static Buf read_in_steps(Bytes bytes, size_t step, bool pauses)
{
    Buf log = {0};
    Input *input = input_new();
    for (size_t at = 0; at < bytes.len; at += step) {
        input_push(input, bytes.data + at, MIN(step, bytes.len - at));
        record(input, &log, step == bytes.len);
        if (pauses || at + step >= bytes.len) {
            input_expire(input);
            record(input, &log, false);
            require(input_timeout_ms(input) == -1 || pauses);
        }
    }
    input_free(input);
    return log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes bytes = {(const char *)data, size};
    Key key;
    if (key_decode(bytes, &key))
        check_key(&key, bytes, size % 2);
    if (key_from_id(bytes, &key))
        check_key(&key, (Bytes){"", 0}, false);

    size_t step = 1 + size % 7;
    Buf logs[] = {read_in_steps(bytes, size, false), read_in_steps(bytes, step, false),
                  read_in_steps(bytes, step, true)};
    require(bytes_equal(buf_bytes(&logs[0]), buf_bytes(&logs[1])));
    for (size_t i = 0; i < COUNT(logs); i++)
        buf_free(&logs[i]);
    return 0;
}
