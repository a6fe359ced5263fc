# Uncompressed tables, which exist only during a build.
#
# A table is a block for each placement of the men, [own men][other men]; a block is a matrix of
# values, [other kings][own kings]. With distances a value is a byte. Without, it is two bits,
# counted from VALUE_LOSS, and a block is padded to whole bytes so that no two threads share one.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from crownhead.ext.checkers.endgames.index cimport MEN_SQUARES, binomial
from crownhead.ext.checkers.endgames.values cimport VALUE_LOSS, lower, value_in

cdef struct RawTable:
    uint8_t* data
    bint packed
    size_t other_placements     # of the other side's men
    size_t columns              # placements of the mover's kings
    size_t block_bytes


cdef inline RawTable raw_table(
    uint8_t* data, bint packed, int own_kings, int other_men, int other_kings
) noexcept nogil:
    cdef size_t columns = binomial(32, own_kings)
    cdef size_t values = columns * binomial(32, other_kings)
    return RawTable(
        data, packed, binomial(MEN_SQUARES, other_men), columns,
        (values + 3) // 4 if packed else values,
    )


cdef inline uint8_t* block_of(const RawTable* table, size_t own, size_t other) noexcept nogil:
    return table.data + (own * table.other_placements + other) * table.block_bytes


cdef inline void lower_to_block(
    uint8_t* values, const uint8_t* block, bint packed, size_t first, size_t count
) noexcept nogil:
    """Lower each of `values` to the block's. `count` is 1, or a multiple of 4 as `first` is."""
    cdef size_t i
    cdef int part
    if count == 1:
        values[0] = lower(values[0], value_in(block, packed, first))
    elif packed:
        block += first >> 2
        for i in range(count >> 2):
            for part in range(4):
                values[4 * i + part] = lower(
                    values[4 * i + part], VALUE_LOSS + (block[i] >> 2 * part & 3)
                )
    else:
        block += first
        for i in range(count):
            values[i] = lower(values[i], block[i])


cdef inline void store_block(
    uint8_t* block, bint packed, const uint8_t* values, size_t count
) noexcept nogil:
    cdef size_t i
    cdef int part
    cdef uint8_t byte
    if not packed:
        memcpy(block, values, count)
    elif count == 1:
        block[0] = lower(values[0] - VALUE_LOSS, 3)
    else:
        for i in range(count >> 2):
            byte = 0
            for part in range(4):
                byte |= lower(values[4 * i + part] - VALUE_LOSS, 3) << 2 * part
            block[i] = byte
