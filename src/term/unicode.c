#include "term/unicode.h"

/* The length of the printable character at `at`, or 0. */
static size_t printable_at(Bytes text, size_t at, uint32_t *code)
{
    if (at == text.len)
        return 0;
    int len = utf8_decode(text.data + at, text.len - at, code);
    return len && char_class(*code) != CHAR_CONTROL ? (size_t)len : 0;
}

size_t printable_prefix(Bytes text)
{
    size_t at = 0;
    for (;;) {
        while (at < text.len && (uint8_t)(text.data[at] - ' ') < 0x7f - ' ')
            at++;
        uint32_t code;
        size_t len = printable_at(text, at, &code);
        if (!len)
            return at;
        at += len;
    }
}

void printable_append(Buf *out, Bytes text)
{
    while (text.len) {
        size_t len = printable_prefix(text);
        buf_append(out, text.data, len);
        if (len < text.len) {
            uint32_t code;
            int control = utf8_decode(text.data + len, text.len - len, &code);
            len += control ? (size_t)control : 1;
            buf_append(out, "\xef\xbf\xbd", 3);
        }
        text = (Bytes){text.data + len, text.len - len};
    }
}

static bool is_picture(uint32_t code)
{
    return (char_class(code) | 1) == CHAR_WIDE_PICTURE;
}

static bool is_keycap(uint32_t code)
{
    return code == '#' || code == '*' || (code >= '0' && code <= '9');
}

bool cluster_join(Cluster *cluster, uint32_t code)
{
    uint32_t first = cluster->first, last = cluster->last;
    bool wide = true;
    switch (char_class(code)) {
    case CHAR_MARK:
        wide = code == EMOJI_SELECTOR && last == first && (is_picture(first) || is_keycap(first));
        break;
    case CHAR_PICTURE:
    case CHAR_WIDE_PICTURE:
        if (last != ZERO_WIDTH_JOINER || !is_picture(first))
            return false;
        break;
    case CHAR_SKIN_TONE:
        if (!is_picture(first) || !(is_picture(last) || last == EMOJI_SELECTOR))
            return false;
        break;
    case CHAR_REGIONAL:
        if (cluster->width == 2 || char_class(last) != CHAR_REGIONAL)
            return false;
        break;
    default:
        return false;
    }
    cluster->last = code;
    if (wide)
        cluster->width = 2;
    return true;
}

size_t cluster_read(Bytes text, Cluster *cluster)
{
    uint32_t code;
    size_t at = printable_at(text, 0, &code);
    if (!at)
        return 0;
    *cluster = cluster_start(code);
    for (;;) {
        size_t len = printable_at(text, at, &code);
        if (!len || char_class(code) <= CHAR_WIDE || at + len > CLUSTER_MAX_BYTES ||
            !cluster_join(cluster, code))
            return at;
        at += len;
    }
}

bool cluster_may_join(Bytes before, uint32_t code)
{
    if (is_picture(code))
        return ends_in_joiner(before);
    return before.len && char_class(code) > CHAR_WIDE;
}
