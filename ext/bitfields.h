/* Words of 32 entries of two bits each, with BMI2 where there is that. */

#ifndef CROWNHEAD_BITFIELDS_H
#define CROWNHEAD_BITFIELDS_H

#include "platform.h"

#define CH_LOW_BITS 0x5555555555555555ULL
#define CH_HIGH_BITS 0xAAAAAAAAAAAAAAAAULL

#if defined(__AVX2__)

#include <immintrin.h>

static inline uint64_t ch_move_entries(uint64_t word, uint64_t source, uint64_t target) {
    return _pdep_u64(_pext_u64(word, source), target);
}

static inline uint64_t ch_widen(uint32_t bits) { return _pdep_u64(bits, CH_LOW_BITS) * 3; }

static inline uint32_t ch_narrow(uint64_t entries) {
    return (uint32_t)_pext_u64(entries | entries >> 1, CH_LOW_BITS);
}

#else

static inline uint64_t ch_move_entries(uint64_t word, uint64_t source, uint64_t target) {
    uint64_t moved = 0;
    if (source == target) return word & source;
    for (source &= CH_LOW_BITS, target &= CH_LOW_BITS; source && target; source &= source - 1) {
        moved |= (word >> ch_lowest_bit(source) & 3) << ch_lowest_bit(target);
        target &= target - 1;
    }
    return moved;
}

static inline uint64_t ch_widen(uint32_t bits) {
    uint64_t wide = ((uint64_t)bits << 16 | bits) & 0x0000FFFF0000FFFFULL;
    wide = (wide << 8 | wide) & 0x00FF00FF00FF00FFULL;
    wide = (wide << 4 | wide) & 0x0F0F0F0F0F0F0F0FULL;
    wide = (wide << 2 | wide) & 0x3333333333333333ULL;
    return ((wide << 1 | wide) & CH_LOW_BITS) * 3;
}

static inline uint32_t ch_narrow(uint64_t entries) {
    uint64_t bits = (entries | entries >> 1) & CH_LOW_BITS;
    bits = (bits | bits >> 1) & 0x3333333333333333ULL;
    bits = (bits | bits >> 2) & 0x0F0F0F0F0F0F0F0FULL;
    bits = (bits | bits >> 4) & 0x00FF00FF00FF00FFULL;
    bits = (bits | bits >> 8) & 0x0000FFFF0000FFFFULL;
    return (uint32_t)(bits | bits >> 16);
}

#endif

#endif
