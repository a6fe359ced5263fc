/* Dot products of 16-bit integers in AVX2, SSE2 and NEON, since clang vectorises them badly.

   A `ch_sums` is one total, spread over the lanes. `ch_add_products` adds CH_SHORTS products to it,
   and `ch_store_totals` gathers CH_SUMS of them at once. */

#ifndef CROWNHEAD_VECTORS_H
#define CROWNHEAD_VECTORS_H

#include <stdint.h>

#if defined(__AVX2__)
#include <immintrin.h>

#define CH_SHORTS 16
#define CH_SUMS 4
typedef __m256i ch_sums;
#define ch_no_sums _mm256_setzero_si256

static inline ch_sums ch_add_products(ch_sums sums, const int16_t *a, const int16_t *b) {
    __m256i left = _mm256_loadu_si256((const __m256i *)a);
    __m256i right = _mm256_loadu_si256((const __m256i *)b);
    return _mm256_add_epi32(sums, _mm256_madd_epi16(left, right));
}

static inline void ch_store_totals(int32_t *totals, const ch_sums *sums) {
    __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    __m128i upper = _mm256_extracti128_si256(halves, 1);
    _mm_storeu_si128((__m128i *)totals, _mm_add_epi32(_mm256_castsi256_si128(halves), upper));
}

#elif defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>

#define CH_SHORTS 8
#define CH_SUMS 4
typedef __m128i ch_sums;
#define ch_no_sums _mm_setzero_si128

static inline ch_sums ch_add_products(ch_sums sums, const int16_t *a, const int16_t *b) {
    __m128i left = _mm_loadu_si128((const __m128i *)a);
    __m128i right = _mm_loadu_si128((const __m128i *)b);
    return _mm_add_epi32(sums, _mm_madd_epi16(left, right));
}

static inline __m128i ch_fold(__m128i a, __m128i b) {
    return _mm_add_epi32(_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
}

static inline void ch_store_totals(int32_t *totals, const ch_sums *sums) {
    __m128i whole = ch_fold(ch_fold(sums[0], sums[2]), ch_fold(sums[1], sums[3]));
    _mm_storeu_si128((__m128i *)totals, whole);
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

#define CH_SHORTS 8
#define CH_SUMS 4
typedef int32x4_t ch_sums;
#define ch_no_sums() vdupq_n_s32(0)

static inline ch_sums ch_add_products(ch_sums sums, const int16_t *a, const int16_t *b) {
    int16x8_t left = vld1q_s16(a), right = vld1q_s16(b);
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(left), vget_low_s16(right)), left, right);
}

static inline void ch_store_totals(int32_t *totals, const ch_sums *sums) {
    vst1q_s32(totals, vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3])));
}

#else

#define CH_SHORTS 1
#define CH_SUMS 1
typedef int32_t ch_sums;
#define ch_no_sums() 0
#define ch_add_products(sums, a, b) ((sums) + *(a) * *(b))
#define ch_store_totals(totals, sums) (*(totals) = *(sums))

#endif

#endif
