# The arithmetic of late move reductions. In integers, so that every machine searches the same tree.

from libc.stdint cimport uint8_t

from crownhead.ext.bits cimport highest_bit
from crownhead.ext.search.margins cimport LMR_SLOPE, MAX_SHORTFALL_PLIES

cdef enum:
    SIZE = 32

cdef struct Reductions:
    uint8_t plies[SIZE][SIZE]


cdef inline int sixteenths_of_log2(int number) noexcept nogil:
    cdef int whole = highest_bit(number)
    return 16 * whole + (16 * number >> whole) - 16


cdef inline void fill_reductions(Reductions* table) noexcept nogil:
    cdef int depth, index
    for depth in range(1, SIZE):
        for index in range(1, SIZE):
            table.plies[depth][index] = (
                LMR_SLOPE * sixteenths_of_log2(depth) * sixteenths_of_log2(index + 1) // 25600
            )


cdef inline int base_reduction(const Reductions* table, int depth, int index) noexcept nogil:
    return table.plies[min(depth, SIZE - 1)][min(index, SIZE - 1)]


cdef inline int steps_short(int shortfall, int margin, int step) noexcept nogil:
    cdef int steps = 0
    cdef int index
    for index in range(MAX_SHORTFALL_PLIES):
        steps += shortfall > margin + index * step
    return steps
