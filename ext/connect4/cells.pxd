# Sets of cells, in as many machine words as the module is compiled for: one, or three for boards
# up to 16 by 10. The words that a module lacks read as zero, so the work on them is compiled away.

from libc.stdint cimport UINT64_MAX, uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit, mix


cdef extern from *:
    """
    #ifndef CELL_WORDS
    #define CELL_WORDS 1
    #endif
    """
    enum: WORDS "CELL_WORDS"


cdef enum:
    CAPACITY = 64 * WORDS

cdef struct Cells:
    uint64_t words[WORDS]


cdef inline Cells cells_of(uint64_t low, uint64_t middle, uint64_t high) noexcept nogil:
    # In this order, since with one word they are all the same one.
    cdef Cells cells
    cells.words[WORDS - 1] = high
    cells.words[WORDS // 2] = middle
    cells.words[0] = low
    return cells


cdef inline uint64_t low(Cells cells) noexcept nogil:
    return cells.words[0]


cdef inline uint64_t middle(Cells cells) noexcept nogil:
    return cells.words[WORDS // 2] if WORDS > 1 else 0


cdef inline uint64_t high(Cells cells) noexcept nogil:
    return cells.words[WORDS - 1] if WORDS > 1 else 0


cdef inline Cells no_cells() noexcept nogil:
    return cells_of(0, 0, 0)


cdef inline Cells only(int cell) noexcept nogil:
    cdef uint64_t word = bit(cell & 63)
    cdef int index = cell >> 6 if WORDS > 1 else 0
    return cells_of(word * (index == 0), word * (index == 1), word * (index == 2))


cdef inline Cells both(Cells a, Cells b) noexcept nogil:
    return cells_of(low(a) & low(b), middle(a) & middle(b), high(a) & high(b))


cdef inline Cells either(Cells a, Cells b) noexcept nogil:
    return cells_of(low(a) | low(b), middle(a) | middle(b), high(a) | high(b))


cdef inline Cells without(Cells a, Cells b) noexcept nogil:
    return cells_of(low(a) & ~low(b), middle(a) & ~middle(b), high(a) & ~high(b))


cdef inline Cells added(Cells a, Cells b) noexcept nogil:
    # A carry stops at the top of its column, so it never crosses a whole word.
    cdef uint64_t first = low(a) + low(b)
    cdef uint64_t second = middle(a) + middle(b)
    return cells_of(first, second + (first < low(a)), high(a) + high(b) + (second < middle(a)))


cdef inline Cells forward(Cells cells, int distance) noexcept nogil:
    # For a distance from 1 to 63, as in `backward`.
    return cells_of(
        low(cells) << distance,
        middle(cells) << distance | low(cells) >> (64 - distance),
        high(cells) << distance | middle(cells) >> (64 - distance),
    )


cdef inline Cells backward(Cells cells, int distance) noexcept nogil:
    return cells_of(
        low(cells) >> distance | middle(cells) << (64 - distance),
        middle(cells) >> distance | high(cells) << (64 - distance),
        high(cells) >> distance,
    )


cdef inline bint has_any(Cells cells) noexcept nogil:
    return low(cells) | middle(cells) | high(cells) != 0


cdef inline int count_cells(Cells cells) noexcept nogil:
    return count_bits(low(cells)) + count_bits(middle(cells)) + count_bits(high(cells))


cdef inline int first_cell(Cells cells) noexcept nogil:
    if WORDS == 1 or low(cells):
        return lowest_bit(low(cells))
    return 64 + lowest_bit(middle(cells)) if middle(cells) else 128 + lowest_bit(high(cells))


cdef inline Cells without_first(Cells cells) noexcept nogil:
    if WORDS == 1 or low(cells):
        return cells_of(low(cells) & (low(cells) - 1), middle(cells), high(cells))
    if middle(cells):
        return cells_of(0, middle(cells) & (middle(cells) - 1), high(cells))
    return cells_of(0, 0, high(cells) & (high(cells) - 1))


cdef inline uint64_t hash_words(Cells cells, uint64_t salt) noexcept nogil:
    return mix(mix(mix(low(cells), salt) + middle(cells), 0) + high(cells), 0)


cdef inline uint64_t hash_cells(Cells a, Cells b) noexcept nogil:
    if WORDS == 1:
        return mix(mix(low(a), 0) + low(b), 0)
    return mix(hash_words(a, 1) + hash_words(b, 2), 0)


cdef inline void read_cells(object number, Cells* cells) except *:
    cells[0] = cells_of(number & UINT64_MAX, number >> 64 & UINT64_MAX, number >> 128)


cdef inline object cells_to_int(Cells cells):
    cdef object number = high(cells)
    return (number << 64 | middle(cells)) << 64 | low(cells)
