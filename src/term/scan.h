/* The vector instructions: finding text in a block of bytes, and moving it in and out of cells. */
#pragma once
#include "base/buf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a cell holds its first byte lowest");

enum { SCAN_BLOCK = 32 };

typedef struct {
    const char *name;
    /* How many of `len` bytes are printable ASCII, from the start. */
    size_t (*ascii)(const char *text, size_t len);
    /* A bit for each of SCAN_BLOCK bytes that does not continue a UTF-8 character, the first one lowest. */
    uint32_t (*starts)(const char *block);
    /* Writes the UTF-8 of cells at `*text` and moves that on, four cells at a time while none is pooled.
     * Needs room for four bytes a cell. Returns how many it took. NULL if a plain loop is as fast. */
    int (*pack)(const uint32_t *cells, int count, char **text);
} Scanner;

/* Entry n lists the places of the zero bits of n, a byte each and the first one lowest. Generated. */
extern const uint64_t zero_bit_places[256];

/* Those that this processor can run, the fastest first. NULL past the last. */
const Scanner *scanner_at(size_t index);

#if defined(__x86_64__)
#include <emmintrin.h>

static inline void narrow_16(char *text, const uint32_t *cells)
{
    const __m128i *in = (const __m128i *)cells;
    __m128i low = _mm_packs_epi32(_mm_loadu_si128(in), _mm_loadu_si128(in + 1));
    __m128i high = _mm_packs_epi32(_mm_loadu_si128(in + 2), _mm_loadu_si128(in + 3));
    _mm_storeu_si128((__m128i *)text, _mm_packus_epi16(low, high));
}

static inline void widen_8(uint32_t *cells, const char *text)
{
    __m128i zero = _mm_setzero_si128(),
            pairs = _mm_unpacklo_epi8(_mm_loadl_epi64((const __m128i *)text), zero);
    _mm_storeu_si128((__m128i *)cells, _mm_unpacklo_epi16(pairs, zero));
    _mm_storeu_si128((__m128i *)cells + 1, _mm_unpackhi_epi16(pairs, zero));
}
#else
/* Compilers turn these into NEON by themselves. */
static inline void narrow_16(char *restrict text, const uint32_t *restrict cells)
{
    for (int i = 0; i < 16; i++)
        text[i] = (char)cells[i];
}

static inline void widen_8(uint32_t *restrict cells, const char *restrict text)
{
    for (int i = 0; i < 8; i++)
        cells[i] = (uint8_t)text[i];
}
#endif
