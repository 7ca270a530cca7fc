#include "proc/utf8.h"
#include "base/base.h"

static const char REPLACEMENT[3] = {'\xef', '\xbf', '\xbd'};

typedef enum { WHOLE, UNFINISHED, INVALID } Verdict;

/* Judges the character that starts at `at` with a byte above 127. `len` gets the bytes that belong to it. */
static Verdict judge(const unsigned char *at, size_t available, size_t *len)
{
    unsigned char lead = at[0];
    size_t wanted = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    /* The second byte's range rules out overlong forms, surrogates and what lies above U+10FFFF. */
    unsigned char low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    *len = 1;
    if (lead < 0xc2 || lead > 0xf4)
        return INVALID;
    for (; *len < wanted; ++*len, low = 0x80, high = 0xbf) {
        if (*len == available)
            return UNFINISHED;
        if (at[*len] < low || at[*len] > high)
            return INVALID;
    }
    return WHOLE;
}

static const unsigned char *skip_ascii(const unsigned char *at, const unsigned char *end)
{
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        if (word & 0x8080808080808080u)
            break;
    }
    while (at < end && *at < 0x80)
        at++;
    return at;
}

/* Returns how many of the new bytes went to the held character. */
static size_t complete_held(Utf8Repair *repair, Bytes bytes, Buf *out)
{
    size_t len, held = repair->count, added = MIN(bytes.len, sizeof repair->held - held);
    memcpy(repair->held + held, bytes.data, added);
    Verdict verdict = judge(repair->held, held + added, &len);
    repair->count = verdict == UNFINISHED ? (unsigned char)len : 0;
    if (verdict == WHOLE)
        buf_append(out, repair->held, len);
    else if (verdict == INVALID)
        buf_append(out, REPLACEMENT, sizeof REPLACEMENT);
    return len - held;
}

void utf8_repair(Utf8Repair *repair, Bytes bytes, Buf *out)
{
    const unsigned char *at = (const unsigned char *)bytes.data, *end = at + bytes.len;
    if (repair->count)
        at += complete_held(repair, bytes, out);
    const unsigned char *copied = at;
    for (size_t len; at < end; at += len) {
        if (*at < 0x80 && (at = skip_ascii(at, end)) == end)
            break;
        Verdict verdict = judge(at, (size_t)(end - at), &len);
        if (verdict == WHOLE)
            continue;
        buf_append(out, copied, (size_t)(at - copied));
        copied = at + len;
        if (verdict == INVALID)
            buf_append(out, REPLACEMENT, sizeof REPLACEMENT);
        else
            memcpy(repair->held, at, repair->count = (unsigned char)len);
    }
    buf_append(out, copied, (size_t)(end - copied));
}

void utf8_repair_end(Utf8Repair *repair, Buf *out)
{
    if (repair->count)
        buf_append(out, REPLACEMENT, sizeof REPLACEMENT);
    repair->count = 0;
}
