# Sets of cells in three machine words: narrow.pxi's operations for boards up to 16 by 10.

from libc.stdint cimport UINT64_MAX, uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit, mix

cdef enum:
    CAPACITY = 192

cdef struct Cells:
    uint64_t low
    uint64_t middle
    uint64_t high


cdef inline Cells no_cells() noexcept nogil:
    return Cells(0, 0, 0)


cdef inline Cells only(int cell) noexcept nogil:
    cdef uint64_t word = bit(cell & 63)
    return Cells(word * (cell >> 6 == 0), word * (cell >> 6 == 1), word * (cell >> 6 == 2))


cdef inline Cells both(Cells a, Cells b) noexcept nogil:
    return Cells(a.low & b.low, a.middle & b.middle, a.high & b.high)


cdef inline Cells either(Cells a, Cells b) noexcept nogil:
    return Cells(a.low | b.low, a.middle | b.middle, a.high | b.high)


cdef inline Cells without(Cells a, Cells b) noexcept nogil:
    return Cells(a.low & ~b.low, a.middle & ~b.middle, a.high & ~b.high)


cdef inline Cells added(Cells a, Cells b) noexcept nogil:
    # A carry stops at the top of its column, so it never crosses a whole word.
    cdef uint64_t low = a.low + b.low
    cdef uint64_t middle = a.middle + b.middle
    return Cells(low, middle + (low < a.low), a.high + b.high + (middle < a.middle))


cdef inline Cells forward(Cells cells, int distance) noexcept nogil:
    # For a distance from 1 to 63, as in `backward`.
    return Cells(
        cells.low << distance,
        cells.middle << distance | cells.low >> (64 - distance),
        cells.high << distance | cells.middle >> (64 - distance),
    )


cdef inline Cells backward(Cells cells, int distance) noexcept nogil:
    return Cells(
        cells.low >> distance | cells.middle << (64 - distance),
        cells.middle >> distance | cells.high << (64 - distance),
        cells.high >> distance,
    )


cdef inline bint has_any(Cells cells) noexcept nogil:
    return cells.low | cells.middle | cells.high != 0


cdef inline int count_cells(Cells cells) noexcept nogil:
    return count_bits(cells.low) + count_bits(cells.middle) + count_bits(cells.high)


cdef inline int first_cell(Cells cells) noexcept nogil:
    if cells.low:
        return lowest_bit(cells.low)
    return 64 + lowest_bit(cells.middle) if cells.middle else 128 + lowest_bit(cells.high)


cdef inline Cells without_first(Cells cells) noexcept nogil:
    if cells.low:
        cells.low &= cells.low - 1
    elif cells.middle:
        cells.middle &= cells.middle - 1
    else:
        cells.high &= cells.high - 1
    return cells


cdef inline uint64_t hash_cells(Cells a, Cells b) noexcept nogil:
    return mix(hash_words(a, 1) + hash_words(b, 2), 0)


cdef inline uint64_t hash_words(Cells cells, uint64_t salt) noexcept nogil:
    return mix(mix(mix(cells.low, salt) + cells.middle, 0) + cells.high, 0)


cdef inline Cells cells_from_int(object number) except *:
    cdef uint64_t low = number & UINT64_MAX
    cdef uint64_t middle = number >> 64 & UINT64_MAX
    cdef uint64_t high = number >> 128
    return Cells(low, middle, high)


cdef inline object cells_to_int(Cells cells):
    cdef object high = cells.high
    return (high << 64 | cells.middle) << 64 | cells.low
