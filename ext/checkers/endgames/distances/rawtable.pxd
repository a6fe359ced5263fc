# Uncompressed tables of distances, which exist only during a build.
#
# A table is a block for each placement of the men, [own men][other men]; a block is a matrix of
# values, [other kings][own kings], a byte each.

from libc.stdint cimport uint8_t

from crownhead.ext.checkers.endgames.index cimport MEN_SQUARES, binomial
from crownhead.ext.checkers.endgames.values cimport lower

cdef struct RawTable:
    uint8_t* data
    size_t other_placements     # of the other side's men
    size_t columns              # placements of the mover's kings
    size_t block_bytes


cdef inline RawTable raw_table(
    uint8_t* data, int own_kings, int other_men, int other_kings
) noexcept nogil:
    cdef size_t columns = binomial(32, own_kings)
    return RawTable(
        data, binomial(MEN_SQUARES, other_men), columns, columns * binomial(32, other_kings)
    )


cdef inline uint8_t* block_of(const RawTable* table, size_t own, size_t other) noexcept nogil:
    return table.data + (own * table.other_placements + other) * table.block_bytes


cdef inline void lower_to(uint8_t* values, const uint8_t* others, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        values[i] = lower(values[i], others[i])
