# Sets of cells in one machine word. wide.pxi offers the same operations for larger boards.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit, mix

ctypedef uint64_t Cells

cdef enum:
    CAPACITY = 64


cdef inline Cells no_cells() noexcept nogil:
    return 0


cdef inline Cells only(int cell) noexcept nogil:
    return bit(cell)


cdef inline Cells both(Cells a, Cells b) noexcept nogil:
    return a & b


cdef inline Cells either(Cells a, Cells b) noexcept nogil:
    return a | b


cdef inline Cells without(Cells a, Cells b) noexcept nogil:
    return a & ~b


cdef inline Cells added(Cells a, Cells b) noexcept nogil:
    return a + b


cdef inline Cells forward(Cells cells, int distance) noexcept nogil:
    return cells << distance


cdef inline Cells backward(Cells cells, int distance) noexcept nogil:
    return cells >> distance


cdef inline bint has_any(Cells cells) noexcept nogil:
    return cells != 0


cdef inline int count_cells(Cells cells) noexcept nogil:
    return count_bits(cells)


cdef inline int first_cell(Cells cells) noexcept nogil:
    return lowest_bit(cells)


cdef inline Cells without_first(Cells cells) noexcept nogil:
    return cells & (cells - 1)


cdef inline uint64_t hash_cells(Cells a, Cells b) noexcept nogil:
    return mix(mix(a, 0) + b, 0)


cdef inline Cells cells_from_int(object number) except *:
    return number


cdef inline object cells_to_int(Cells cells):
    return cells
