/* One character of UTF-8. All is inline, since output and keys pass through it. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Returns the length of the character at `at`, or 0 if it is invalid or cut off. `len` is at least 1. */
static inline int utf8_decode(const char *at, size_t len, uint32_t *code)
{
    const uint8_t *s = (const uint8_t *)at;
    uint32_t lead = *code = s[0];
    if (lead < 0x80)
        return 1;
    if (len < 2 || (s[1] & 0xc0) != 0x80)
        return 0;
    if (lead < 0xe0) {
        *code = (lead & 31) << 6 | (s[1] & 63);
        return lead >= 0xc2 ? 2 : 0;
    }
    if (len < 3 || (s[2] & 0xc0) != 0x80)
        return 0;
    uint32_t low = (uint32_t)(s[1] & 63) << 6 | (s[2] & 63);
    if (lead < 0xf0) {
        *code = (lead & 15) << 12 | low;
        return *code >= 0x800 && *code >> 11 != 0xd800 >> 11 ? 3 : 0;
    }
    if (len < 4 || (s[3] & 0xc0) != 0x80)
        return 0;
    *code = (lead & 15) << 18 | low << 6 | (s[3] & 63);
    return *code >= 0x10000 && *code <= 0x10ffff ? 4 : 0;
}

/* Writes at most 4 bytes and returns their end. */
static inline char *utf8_encode(char *out, uint32_t code)
{
    if (code < 0x80) {
        *out = (char)code;
        return out + 1;
    }
    if (code < 0x800) {
        *out++ = (char)(0xc0 | code >> 6);
    } else {
        if (code < 0x10000) {
            *out++ = (char)(0xe0 | code >> 12);
        } else {
            *out++ = (char)(0xf0 | code >> 18);
            *out++ = (char)(0x80 | (code >> 12 & 63));
        }
        *out++ = (char)(0x80 | (code >> 6 & 63));
    }
    *out = (char)(0x80 | (code & 63));
    return out + 1;
}

typedef enum { UTF8_WHOLE, UTF8_UNFINISHED, UTF8_INVALID } Utf8Verdict;

/* Judges the character that starts at `at` with a byte above 127. `len` gets the bytes that belong to it. */
static inline Utf8Verdict utf8_judge(const unsigned char *at, size_t available, size_t *len)
{
    unsigned char lead = at[0];
    size_t wanted = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    /* The second byte's range rules out overlong forms, surrogates and what lies above U+10FFFF. */
    unsigned char low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    *len = 1;
    if (lead < 0xc2 || lead > 0xf4)
        return UTF8_INVALID;
    for (; *len < wanted; ++*len, low = 0x80, high = 0xbf) {
        if (*len == available)
            return UTF8_UNFINISHED;
        if (at[*len] < low || at[*len] > high)
            return UTF8_INVALID;
    }
    return UTF8_WHOLE;
}
