#include "term/scan.h"

#include "base/base.h"
#include "term/grid.h"

static size_t scalar_ascii(const char *text, size_t len)
{
    size_t at = 0;
    while (at < len && (uint8_t)(text[at] - ' ') < 0x7f - ' ')
        at++;
    return at;
}

static uint32_t scalar_starts(const char *block)
{
    uint32_t starts = 0;
    for (int i = 0; i < SCAN_BLOCK; i++)
        starts |= (uint32_t)((block[i] & 0xc0) != 0x80) << i;
    return starts;
}

/* `others` gives a bit for each byte of a block that is not printable ASCII. */
static inline __attribute__((always_inline)) size_t ascii_by_blocks(const char *text, size_t len,
                                                                    uint32_t (*others)(const char *))
{
    size_t at = 0;
    for (; at + SCAN_BLOCK <= len; at += SCAN_BLOCK) {
        uint32_t found = others(text + at);
        if (found)
            return at + (size_t)__builtin_ctz(found);
    }
    return at + scalar_ascii(text + at, len - at);
}

/* As signed bytes, printable ASCII plus 1 is above ' ', and a byte that starts a character is above this. */
enum { LAST_CONTINUATION = -65 };

#if defined(__x86_64__)
#include <immintrin.h>

/* The compiler's own test asks the processor again as each process starts, which is slow in a virtual
 * machine. */
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define HAS_AVX2 CPU_FEATURE_ACTIVE(AVX2)
#else
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#endif

static inline uint32_t sse2_above(const char *block, char add, char bound)
{
    uint32_t bits = 0;
    for (int half = 0; half < 2; half++) {
        __m128i bytes = _mm_add_epi8(_mm_loadu_si128((const __m128i *)block + half), _mm_set1_epi8(add));
        bits |= (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(bound))) << 16 * half;
    }
    return bits;
}

__attribute__((target("avx2"))) static inline uint32_t avx2_above(const char *block, char add, char bound)
{
    __m256i bytes = _mm256_add_epi8(_mm256_loadu_si256((const __m256i *)block), _mm256_set1_epi8(add));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(bound)));
}

/* A cell's UTF-8 is its bytes that are not 0. No byte of UTF-8 is CELL_POOLED. */
__attribute__((target("avx2"))) static int avx2_pack(const uint32_t *cells, int count, char **text)
{
    char *out = *text;
    int x = 0;
    for (; x + 4 <= count; x += 4) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(cells + x));
        if (_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(CELL_POOLED))))
            break;
        unsigned zeros = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
        for (int half = 0; half < 2; half++, zeros >>= 8, bytes = _mm_srli_si128(bytes, 8)) {
            __m128i places = _mm_loadl_epi64((const __m128i *)&zero_bit_places[zeros & 255]);
            _mm_storel_epi64((__m128i *)out, _mm_shuffle_epi8(bytes, places));
            out += __builtin_popcount(~zeros & 255);
        }
    }
    *text = out;
    return x;
}
#elif defined(__aarch64__)
#include <arm_neon.h>

static const uint8_t bit_values[] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

/* Like avx2_pack. */
static int neon_pack(const uint32_t *cells, int count, char **text)
{
    char *out = *text;
    int x = 0;
    for (; x + 4 <= count; x += 4) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)(cells + x));
        if (vmaxvq_u8(vceqq_u8(bytes, vdupq_n_u8(CELL_POOLED))))
            break;
        for (int half = 0; half < 2; half++) {
            uint8x8_t two = half ? vget_high_u8(bytes) : vget_low_u8(bytes);
            unsigned zeros = vaddv_u8(vand_u8(vceqz_u8(two), vld1_u8(bit_values)));
            vst1_u8((uint8_t *)out, vtbl1_u8(two, vcreate_u8(zero_bit_places[zeros])));
            out += __builtin_popcount(~zeros & 255);
        }
    }
    *text = out;
    return x;
}

static inline uint32_t neon_above(const char *block, int8_t add, int8_t bound)
{
    uint8x16_t halves[2];
    for (int half = 0; half < 2; half++) {
        int8x16_t bytes = vaddq_s8(vld1q_s8((const int8_t *)block + 16 * half), vdupq_n_s8(add));
        halves[half] = vandq_u8(vcgtq_s8(bytes, vdupq_n_s8(bound)), vld1q_u8(bit_values));
    }
    uint8x16_t sums = vpaddq_u8(halves[0], halves[1]);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

/* Defines a scanner's functions from NAME_above, which gives a bit for each byte + add > bound. */
#define SCANNER(name, attributes)                                                                            \
    attributes static inline uint32_t name##_others(const char *block)                                       \
    {                                                                                                        \
        return ~name##_above(block, 1, ' ');                                                                 \
    }                                                                                                        \
    attributes static size_t name##_ascii(const char *text, size_t len)                                      \
    {                                                                                                        \
        return ascii_by_blocks(text, len, name##_others);                                                    \
    }                                                                                                        \
    attributes static uint32_t name##_starts(const char *block)                                              \
    {                                                                                                        \
        return name##_above(block, 0, LAST_CONTINUATION);                                                    \
    }

#if defined(__x86_64__)
SCANNER(avx2, __attribute__((target("avx2"))))
SCANNER(sse2, )
#elif defined(__aarch64__)
SCANNER(neon, )
#endif

const Scanner *scanner_at(size_t index)
{
    static const Scanner scanners[] = {
#if defined(__x86_64__)
        {"avx2", avx2_ascii, avx2_starts, avx2_pack},
        {"sse2", sse2_ascii, sse2_starts, NULL},
#elif defined(__aarch64__)
        {"neon", neon_ascii, neon_starts, neon_pack},
#endif
        {"scalar", scalar_ascii, scalar_starts, NULL},
    };
#if defined(__x86_64__)
    index += !HAS_AVX2;
#endif
    return index < COUNT(scanners) ? &scanners[index] : NULL;
}
