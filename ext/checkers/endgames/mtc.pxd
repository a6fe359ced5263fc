# Reads the plies to progress (MTC) of mtc_code.pxd.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport bit, lowest_bit
from crownhead.ext.checkers.endgames.guard cimport Guard, is_sound, raise_alarm
from crownhead.ext.checkers.endgames.index cimport Place
from crownhead.ext.checkers.endgames.mtc_code cimport (
    CHANGE_BITS, FIRST_STORED_PLY, GAP_BITS, MAX_BLOCK_BYTES,
)

cdef enum:
    # The most plies of a loss that is not stored, though its parity is.
    UNSTORED_PLIES = FIRST_STORED_PLY - 2
    MAX_MTC = 512
    NO_MTC = -1

cdef struct MtcTable:
    Guard guard
    uint64_t sizes[4]       # by group
    size_t blocks
    const uint64_t* starts
    const uint64_t* offsets
    const uint8_t* code


cdef inline uint64_t take_gamma(const uint8_t* code, size_t* at, int max_bits) noexcept nogil:
    """The number at that bit; 0 if there is none, as after the last."""
    cdef uint64_t bits
    memcpy(&bits, code + (at[0] >> 3), 8)
    bits >>= at[0] & 7
    if not bits & (bit(max_bits) - 1):
        return 0
    cdef int width = lowest_bit(bits)
    at[0] += 2 * width + 1
    return bit(width) | bits >> (width + 1) & (bit(width) - 1)


cdef inline int read_block(const uint8_t* code, uint64_t ahead) noexcept nogil:
    """Of the entry so far `ahead` of the block's first. Zeros follow the code."""
    cdef size_t at = 0
    cdef int value = FIRST_STORED_PLY >> 1, change
    cdef uint64_t gap
    while True:
        change = take_gamma(code, &at, CHANGE_BITS)
        value += change >> 1 if change & 1 else -(change >> 1)
        if not ahead:
            return 2 * value + 1 if UNSTORED_PLIES < 2 * value < MAX_MTC else NO_MTC
        gap = take_gamma(code, &at, GAP_BITS)
        if not 0 < gap <= ahead:
            return UNSTORED_PLIES
        ahead -= gap


cdef inline int read_mtc(const MtcTable* table, const Place* place) noexcept nogil:
    """An odd count that a loss of the stored parity has, or has but for one; or UNSTORED_PLIES.

    NO_MTC if the file is not sound there.
    """
    cdef uint8_t code[MAX_BLOCK_BYTES + 16]
    cdef uint64_t entry = 0
    cdef size_t before = 0, after = table.blocks, middle
    cdef int group
    for group in range(4):
        entry = entry * table.sizes[group] + place.numbers[group]
    while before < after:
        middle = (before + after) >> 1
        if not is_sound(&table.guard, table.starts + middle, 8):
            return NO_MTC
        if table.starts[middle] <= entry:
            before = middle + 1
        else:
            after = middle
    if not before:
        return UNSTORED_PLIES
    cdef const uint64_t* offset = table.offsets + before - 1
    if not is_sound(&table.guard, offset, 16):
        return NO_MTC
    cdef uint64_t size = offset[1] - offset[0]
    if size > MAX_BLOCK_BYTES or offset[0] > table.guard.size:
        raise_alarm(&table.guard)
        return NO_MTC
    if not is_sound(&table.guard, table.code + offset[0], size):
        return NO_MTC
    memcpy(code, table.code + offset[0], size)
    memset(code + size, 0, 16)
    return read_block(code, entry - table.starts[before - 1])
