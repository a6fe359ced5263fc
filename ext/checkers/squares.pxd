# The board as 35 bits. Square n is bit (n - 1) + (n - 1) // 8, which leaves a padding bit after
# every second row, so that each diagonal step is one shift: by 4 or 5, up for Black.
#
#       .  0  .  1  .  2  .  3      Black's back row: squares 1-4
#       4  .  5  .  6  .  7  .
#       .  9  . 10  . 11  . 12
#      13  . 14  . 15  . 16  .
#       . 18  . 19  . 20  . 21
#      22  . 23  . 24  . 25  .
#       . 27  . 28  . 29  . 30
#      31  . 32  . 33  . 34  .      White's back row: squares 29-32

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport swap_bytes

ctypedef uint64_t Bitboard

cdef enum:
    BLACK = 0
    WHITE = 1
    BOARD_BITS = 35


cdef extern from * nogil:
    """
    #define CH_PLAYABLE 0x7FBFDFEFFULL
    #define CH_BLACK_BACK_ROW 0xFULL
    #define CH_WHITE_BACK_ROW 0x780000000ULL
    """
    const Bitboard PLAYABLE "CH_PLAYABLE"
    const Bitboard BLACK_BACK_ROW "CH_BLACK_BACK_ROW"
    const Bitboard WHITE_BACK_ROW "CH_WHITE_BACK_ROW"


cdef inline int square_number(int index) noexcept nogil:
    return index - index // 9 + 1


cdef inline Bitboard step_up(Bitboard pieces) noexcept nogil:
    return ((pieces << 4) | (pieces << 5)) & PLAYABLE


cdef inline Bitboard step_down(Bitboard pieces) noexcept nogil:
    return ((pieces >> 4) | (pieces >> 5)) & PLAYABLE


cdef inline Bitboard rotate(Bitboard pieces) noexcept nogil:
    # Half a turn, which shows White the board as Black sees it: bit i goes to bit 34 - i.
    pieces = ((pieces >> 1) & 0x5555555555555555ULL) | ((pieces & 0x5555555555555555ULL) << 1)
    pieces = ((pieces >> 2) & 0x3333333333333333ULL) | ((pieces & 0x3333333333333333ULL) << 2)
    pieces = ((pieces >> 4) & 0x0F0F0F0F0F0F0F0FULL) | ((pieces & 0x0F0F0F0F0F0F0F0FULL) << 4)
    return swap_bytes(pieces) >> (64 - BOARD_BITS)


cdef inline Bitboard from_squares(uint64_t squares) noexcept nogil:
    # From a set in which bit n - 1 is square n.
    return (
        (squares & 0xFFULL) | (squares & 0xFF00ULL) << 1
        | (squares & 0xFF0000ULL) << 2 | (squares & 0xFF000000ULL) << 3
    )


cdef inline uint64_t to_squares(Bitboard pieces) noexcept nogil:
    return (
        (pieces & 0xFFULL) | (pieces >> 1 & 0xFF00ULL)
        | (pieces >> 2 & 0xFF0000ULL) | (pieces >> 3 & 0xFF000000ULL)
    )


cdef inline Bitboard square(int number) noexcept nogil:
    return from_squares(<uint64_t>1 << (number - 1))


cdef inline Bitboard row(int number) noexcept nogil:
    # Row 0 is Black's back row.
    return from_squares(<uint64_t>15 << 4 * number)
