# The solver's last few plies, where a table or sorted moves would cost more than they save.
#
# Like the rest of the solver, each function answers one question: is the mover's final margin
# above `bar`? Margins are even and bars odd, so there are no ties. An answer above the bar is a
# lower bound on the margin, and an answer below it an upper bound.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, count_bits, highest_bit, lowest_bit
from crownhead.ext.othello.discs cimport (
    CORNERS, SQUARES, Discs, final_margin, flips, legal_squares, neighbourhood, stable_discs,
)

cdef extern from *:
    const Discs FIRST_QUADRANT "0x000000000F0F0F0FULL"
    const Discs QUADRANT_ORIGINS "0x0000001100000011ULL"

cdef enum:
    NO_MOVE = -SQUARES - 2      # below every margin and every bar


cdef inline Discs quadrant(int square) noexcept nogil:
    return FIRST_QUADRANT << (square & 0b100100)


cdef inline Discs odd_quadrants(Discs empty) noexcept nogil:
    """Quadrants with an odd number of empty squares: who plays there first tends to play last."""
    empty ^= empty >> 1
    empty ^= empty >> 2
    empty ^= empty >> 8
    empty ^= empty >> 16
    return (empty & QUADRANT_ORIGINS) * FIRST_QUADRANT


cdef inline Discs preferring(Discs squares, Discs wanted) noexcept nogil:
    return squares & wanted if squares & wanted else squares


cdef inline int stability_ceiling(Discs own, Discs other, int bar, int empties) noexcept nogil:
    """An upper bound on the margin, from the opponent's stable discs."""
    # They are worth finding only if the opponent has discs to spare, the more so far from the end.
    if SQUARES - 2 * count_bits(other) + empties > bar:
        return SQUARES
    return SQUARES - 2 * count_bits(stable_discs(other, ~(own | other)))


cdef inline int last_one(Discs own, Discs other, int bar, int square) noexcept nogil:
    cdef int lead = 2 * count_bits(own) - (SQUARES - 1)
    cdef Discs turned = flips(own, other, square)
    if turned:
        return lead + 1 + 2 * count_bits(turned)
    cdef int unplayed = lead + 1 if lead > 0 else lead - 1
    if unplayed < bar:
        return unplayed
    turned = flips(other, own, square)
    return lead - 1 - 2 * count_bits(turned) if turned else unplayed


cdef inline int best_of_two(Discs own, Discs other, int bar, int first, int second) noexcept nogil:
    cdef int best = NO_MOVE
    cdef Discs turned = flips(own, other, first)
    if turned:
        best = -last_one(other ^ turned, own | turned | bit(first), -bar, second)
        if best > bar:
            return best
    turned = flips(own, other, second)
    if turned:
        best = max(best, -last_one(other ^ turned, own | turned | bit(second), -bar, first))
    return best


cdef inline int last_two(Discs own, Discs other, int bar, Discs empty) noexcept nogil:
    cdef int first = lowest_bit(empty)
    cdef int second = highest_bit(empty)
    cdef int best = best_of_two(own, other, bar, first, second)
    if best != NO_MOVE:
        return best
    best = best_of_two(other, own, -bar, first, second)
    return final_margin(own, other) if best == NO_MOVE else -best


cdef inline int best_of_three(
    Discs own, Discs other, int bar, Discs odd, uint64_t* nodes
) noexcept nogil:
    # Trying each square is cheaper by now than finding the legal ones.
    cdef Discs empty = ~(own | other)
    cdef Discs left = empty & neighbourhood(other)
    cdef Discs turned, disc
    cdef int square
    cdef int best = NO_MOVE
    while left and best < bar:
        square = lowest_bit(preferring(left, odd))
        disc = bit(square)
        left ^= disc
        turned = flips(own, other, square)
        if turned:
            nodes[0] += 1
            best = max(best, -last_two(other ^ turned, own | turned | disc, -bar, empty ^ disc))
    return best


cdef inline int last_three(
    Discs own, Discs other, int bar, Discs odd, uint64_t* nodes
) noexcept nogil:
    nodes[0] += 1
    cdef int best = best_of_three(own, other, bar, odd, nodes)
    if best != NO_MOVE:
        return best
    best = best_of_three(other, own, -bar, odd, nodes)
    return final_margin(own, other) if best == NO_MOVE else -best


cdef inline int last_few(
    Discs own, Discs other, int bar, int empties, Discs odd, uint64_t* nodes
) noexcept nogil:
    nodes[0] += 1
    cdef int ceiling = stability_ceiling(own, other, bar, empties)
    if ceiling < bar:
        return ceiling
    cdef Discs left = legal_squares(own, other)
    if not left:
        if not legal_squares(other, own):
            return final_margin(own, other)
        return -last_few(other, own, -bar, empties, odd, nodes)

    cdef Discs gained, next_odd
    cdef int square, reply
    cdef int best = NO_MOVE
    while left and best < bar:
        square = lowest_bit(preferring(preferring(left, odd), CORNERS))
        left ^= bit(square)
        gained = flips(own, other, square) | bit(square)
        next_odd = odd ^ quadrant(square)
        if empties == 4:
            reply = last_three(other & ~gained, own | gained, -bar, next_odd, nodes)
        else:
            reply = last_few(other & ~gained, own | gained, -bar, empties - 1, next_odd, nodes)
        best = max(best, -reply)
    return best
