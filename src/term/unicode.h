/* Printable text, widths, and which code points share a cell. The screen and the row reader both use these
 * rules, so they always agree. */
#pragma once
#include "base/buf.h"
#include "base/utf8.h"

enum { CHAR_TABLE_SIZE = 0x20000, CLUSTER_MAX_BYTES = 64 };
enum { REPLACEMENT = 0xfffd, ZERO_WIDTH_JOINER = 0x200d, EMOJI_SELECTOR = 0xfe0f };

/* The odd ones are two cells wide. The first two never join what is before them. */
typedef enum {
    CHAR_NARROW,
    CHAR_WIDE,
    CHAR_PICTURE,
    CHAR_WIDE_PICTURE,
    CHAR_REGIONAL,
    CHAR_SKIN_TONE,
    CHAR_MARK, /* anything of no width */
    CHAR_CONTROL = 8,
} CharClass;

extern const uint8_t char_classes[CHAR_TABLE_SIZE];

static inline CharClass char_class(uint32_t code)
{
    if (code < CHAR_TABLE_SIZE)
        return (CharClass)char_classes[code];
    return code < 0x40000 ? CHAR_WIDE : code >> 12 == 0xe0 ? CHAR_MARK : CHAR_NARROW;
}

static inline int class_width(CharClass class)
{
    return 1 + (int)(class & 1);
}

/* How many bytes at the start of `text` are valid UTF-8 without control characters. */
size_t printable_prefix(Bytes text);
/* Appends `text` with U+FFFD for each control character and invalid byte. */
void printable_append(Buf *out, Bytes text);

/* A grapheme cluster being read, a code point at a time. */
typedef struct {
    uint32_t first, last;
    int width;
} Cluster;

static inline Cluster cluster_start(uint32_t code)
{
    return (Cluster){code, code, class_width(char_class(code))};
}

/* Takes in `code` if it belongs to the cluster. */
bool cluster_join(Cluster *cluster, uint32_t code);
/* Reads the cluster at the start of `text`. Returns its length, or 0 if `text` starts with none. */
size_t cluster_read(Bytes text, Cluster *cluster);

static inline bool ends_in_joiner(Bytes text)
{
    return text.len >= 3 && memcmp(text.data + text.len - 3, "\xe2\x80\x8d", 3) == 0;
}

/* Whether `code` might join a cluster at the end of `before`. */
bool cluster_may_join(Bytes before, uint32_t code);
