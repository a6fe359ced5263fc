# Operations on 64-bit sets.

from libc.stdint cimport uint64_t


cdef extern from "platform.h" nogil:
    int count_bits "ch_count_bits" (uint64_t bits) noexcept
    # The scans need a non-zero argument.
    int lowest_bit "ch_lowest_bit" (uint64_t bits) noexcept
    int highest_bit "ch_highest_bit" (uint64_t bits) noexcept
    uint64_t swap_bytes "ch_swap_bytes" (uint64_t bits) noexcept
    uint64_t multiply_high "ch_multiply_high" (uint64_t a, uint64_t b) noexcept


cdef inline uint64_t bit(int index) noexcept nogil:
    return <uint64_t>1 << index


cdef inline uint64_t mix(uint64_t a, uint64_t b) noexcept nogil:
    # Folding the 128-bit product lets every input bit reach every output bit. The constants
    # keep a factor from being zero.
    a ^= 0x9E3779B97F4A7C15ULL
    b ^= 0xD1B54A32D192ED03ULL
    return multiply_high(a, b) ^ (a * b)
