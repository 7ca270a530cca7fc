#include "proc/utf8.h"

#include "base/base.h"
#include "base/utf8.h"

static const char REPLACEMENT[3] = {'\xef', '\xbf', '\xbd'};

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
    Utf8Verdict verdict = utf8_judge(repair->held, held + added, &len);
    repair->count = verdict == UTF8_UNFINISHED ? (unsigned char)len : 0;
    if (verdict == UTF8_WHOLE)
        buf_append(out, repair->held, len);
    else if (verdict == UTF8_INVALID)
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
        Utf8Verdict verdict = utf8_judge(at, (size_t)(end - at), &len);
        if (verdict == UTF8_WHOLE)
            continue;
        buf_append(out, copied, (size_t)(at - copied));
        copied = at + len;
        if (verdict == UTF8_INVALID)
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
