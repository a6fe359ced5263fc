# Which entries of a row are positions, and in which there is a capture.
# The kings that vary along the row are taken to be Black's.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport count_bits, lowest_bit
from crownhead.ext.checkers.endgames.solving.blocks cimport widen
from crownhead.ext.checkers.endgames.index cimport landings
from crownhead.ext.checkers.endgames.solving.kings cimport Kings
from crownhead.ext.checkers.squares cimport PLAYABLE, to_squares

cdef struct Fixed:
    # The pieces that stand still along a row.
    uint64_t men, other_men, other_kings

cdef struct Captures:
    # A capture needs a king of the row on one of `kings` and none so many steps further, in each
    # of the four directions; or just no king on one of `landings`.
    uint64_t kings[4]
    int steps
    uint64_t landings


cdef inline uint64_t free_squares(Fixed fixed) noexcept nogil:
    return PLAYABLE & ~(fixed.men | fixed.other_men | fixed.other_kings)


cdef inline Captures captures_by_black(Fixed fixed) noexcept nogil:
    cdef uint64_t prey = fixed.other_men | fixed.other_kings, free = free_squares(fixed)
    cdef Captures found
    cdef int i
    for i in range(2):
        found.kings[i] = free & prey >> 4 + i & free >> 8 + 2 * i
        found.kings[2 + i] = free & prey << 4 + i & free << 8 + 2 * i
    found.steps, found.landings = 2, free & landings(fixed.men, 0, prey)
    return found


cdef inline Captures captures_by_white(Fixed fixed) noexcept nogil:
    cdef uint64_t up = fixed.other_kings, down = up | fixed.other_men, free = free_squares(fixed)
    cdef Captures found
    cdef int i
    for i in range(2):
        found.kings[i] = free & up << 4 + i & free >> 4 + i
        found.kings[2 + i] = free & down >> 4 + i & free << 4 + i
    found.steps, found.landings = 1, free & landings(up, down, fixed.men)
    return found


cdef inline uint64_t lone_king_captures(Captures found) noexcept nogil:
    """The squares on which a row's only king leaves a capture."""
    cdef uint64_t squares = found.kings[0] | found.kings[1] | found.kings[2] | found.kings[3]
    if found.landings & (found.landings - 1):
        return PLAYABLE
    return squares | (~found.landings if found.landings else 0)


cdef inline void keep_on_all(const Kings* kings, uint64_t squares, uint64_t* row) noexcept nogil:
    """Leave in `row` the entries that have a king on each of `squares`."""
    cdef const uint64_t* on
    cdef size_t word, words = kings.words
    if count_bits(squares) > kings.count:
        for word in range(words):
            row[word] = 0
        return
    while squares:
        on = kings.on[lowest_bit(squares)]
        squares &= squares - 1
        for word in range(words):
            row[word] &= on[word]


cdef inline void drop_captures(const Kings* kings, Captures found, uint64_t* row) noexcept nogil:
    cdef const uint64_t* here
    cdef const uint64_t* beyond
    cdef size_t word, words = kings.words
    cdef uint64_t squares
    cdef int direction, stride
    if kings.count == 1:
        row[0] &= ~widen(to_squares(lone_king_captures(found)))
        return
    keep_on_all(kings, found.landings, row)
    if count_bits(found.landings) > kings.count:
        return
    for direction in range(4 if kings.count else 0):
        stride = found.steps * (4 + direction if direction < 2 else -2 - direction)
        squares = found.kings[direction]
        while squares:
            here, beyond = kings.on[lowest_bit(squares)], kings.on[lowest_bit(squares) + stride]
            squares &= squares - 1
            for word in range(words):
                row[word] &= beyond[word] | ~here[word]


cdef inline void find_positions(
    const Kings* kings, const uint64_t* among, uint64_t occupied, uint64_t* row
) noexcept nogil:
    """Set `row` to the entries of `among` that have no king on `occupied`."""
    cdef const uint64_t* on
    cdef size_t word, words = kings.words
    if kings.count <= 1:
        row[0] = among[0] & ~widen(to_squares(occupied) if kings.count else 0)
        return
    for word in range(words):
        row[word] = among[word]
    while occupied:
        on = kings.on[lowest_bit(occupied)]
        occupied &= occupied - 1
        for word in range(words):
            row[word] &= ~on[word]
