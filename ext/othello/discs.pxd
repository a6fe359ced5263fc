# The geometry of Othello on bitboards. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, count_bits, highest_bit

ctypedef uint64_t Discs

cdef extern from *:
    const Discs ALL_SQUARES "0xFFFFFFFFFFFFFFFFULL"
    const Discs FILE_A "0x0101010101010101ULL"
    const Discs FILE_H "0x8080808080808080ULL"
    const Discs INNER_FILES "0x7E7E7E7E7E7E7E7EULL"
    const Discs INNER_RANKS "0x00FFFFFFFFFFFF00ULL"
    const Discs CORNERS "0x8100000000000081ULL"
    const Discs X_SQUARES "0x0042000000004200ULL"   # diagonally beside a corner
    const Discs C_SQUARES "0x4281000000008142ULL"   # on the edge beside a corner

cdef enum:
    SQUARES = 64
    PASS = 64


cdef inline Discs neighbourhood(Discs squares) noexcept nogil:
    """`squares`, and every square that touches one."""
    squares |= ((squares & ~FILE_H) << 1) | ((squares & ~FILE_A) >> 1)
    return squares | (squares << 8) | (squares >> 8)


cdef inline Discs ends_of_runs(Discs own, Discs other, int step) noexcept nogil:
    """The square just past each run of `other` that starts beside `own`, both ways on a line."""
    cdef Discs pairs = other & (other << step)
    cdef Discs up = other & (own << step)
    cdef Discs down = other & (own >> step)
    up |= other & (up << step)
    up |= pairs & (up << 2 * step)
    up |= pairs & (up << 2 * step)
    pairs >>= step
    down |= other & (down >> step)
    down |= pairs & (down >> 2 * step)
    down |= pairs & (down >> 2 * step)
    return (up << step) | (down >> step)


cdef inline Discs legal_squares(Discs own, Discs other) noexcept nogil:
    # A disc on a side file is never inside a sideways run: leaving those out stops any wrapping.
    cdef Discs inner = other & INNER_FILES
    return ~(own | other) & (
        ends_of_runs(own, inner, 1) | ends_of_runs(own, inner, 7)
        | ends_of_runs(own, other, 8) | ends_of_runs(own, inner, 9)
    )


cdef inline Discs flips_upward(Discs own, Discs other, Discs ray) noexcept nogil:
    # The carry of the addition runs along the ray, and stops at the first gap in `other`.
    cdef Discs anchor = ((other | ~ray) + 1) & ray & own
    return (anchor - (anchor != 0)) & ray


cdef inline Discs flips_downward(Discs own, Discs other, Discs ray) noexcept nogil:
    cdef Discs gaps = ray & ~other
    cdef Discs anchor = bit(highest_bit(gaps | 1)) & gaps & own
    return (0 - (anchor << 1)) & ray


cdef inline Discs flips(Discs own, Discs other, int square) noexcept nogil:
    """The discs that a move on the empty `square` turns: none if the move is illegal."""
    cdef Discs inner = other & INNER_FILES
    cdef int back = 63 - square
    return (
        flips_upward(own, inner, 0x00000000000000FEULL << square)
        | flips_upward(own, inner, 0x0002040810204080ULL << square)
        | flips_upward(own, other, 0x0101010101010100ULL << square)
        | flips_upward(own, inner, 0x8040201008040200ULL << square)
        | flips_downward(own, inner, 0x7F00000000000000ULL >> back)
        | flips_downward(own, inner, 0x0102040810204000ULL >> back)
        | flips_downward(own, other, 0x0080808080808080ULL >> back)
        | flips_downward(own, inner, 0x0040201008040201ULL >> back)
    )


cdef inline int final_margin(Discs own, Discs other) noexcept nogil:
    """The disc difference of a finished game. The winner gets the empty squares."""
    cdef int ours = count_bits(own)
    cdef int theirs = count_bits(other)
    if ours == theirs:
        return 0
    return SQUARES - 2 * theirs if ours > theirs else 2 * ours - SQUARES


cdef inline Discs lines_through(Discs squares, int step, Discs up, Discs down) noexcept nogil:
    """Every line of one direction that holds one of `squares`.

    `up` and `down` are the squares that a step each way can reach without wrapping.
    """
    cdef Discs above = squares
    cdef Discs below = squares
    cdef int _doubling
    for _doubling in range(3):
        above |= up & (above << step)
        below |= down & (below >> step)
        up &= up << step
        down &= down >> step
        step *= 2
    return above | below


cdef inline Discs stable_discs(Discs own, Discs empty) noexcept nogil:
    """Discs of `own` that can never be turned, though not always all of those.

    A disc is safe along a line that is full, or on which it touches the rim or a stable friend.
    """
    cdef Discs inside = INNER_FILES & INNER_RANKS
    cdef Discs on_rank = ~(lines_through(empty, 1, ~FILE_A, ~FILE_H) & INNER_FILES)
    cdef Discs on_file = ~(lines_through(empty, 8, ALL_SQUARES, ALL_SQUARES) & INNER_RANKS)
    cdef Discs on_rising = ~(lines_through(empty, 7, ~FILE_H, ~FILE_A) & inside)
    cdef Discs on_falling = ~(lines_through(empty, 9, ~FILE_A, ~FILE_H) & inside)
    cdef Discs stable = own & on_rank & on_file & on_rising & on_falling
    cdef Discs known = 0
    while stable != known:
        known = stable
        stable = (
            own
            & (on_rank | (known << 1) | (known >> 1))
            & (on_file | (known << 8) | (known >> 8))
            & (on_rising | (known << 7) | (known >> 7))
            & (on_falling | (known << 9) | (known >> 9))
        )
    return stable
