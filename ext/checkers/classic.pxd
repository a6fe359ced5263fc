# The classic evaluation: what the old manuals teach, in hundredths of a man.
#
# Squares are named as Black sees them and turned round for White. `side` is always a constant
# where these functions are inlined, so the compiler works the masks out.

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.counting cimport count_steps
from crownhead.ext.checkers.rules cimport Position, black_pieces, empty_squares, white_pieces
from crownhead.ext.checkers.squares cimport (
    BLACK, WHITE, Bitboard, rotate, row, square, step_down, step_up,
)

cdef enum:
    MAN = 100
    KING = 130
    TURN = 2
    # Men are best held back while the board is full, and best advanced once it has emptied.
    ADVANCEMENT_TURNING_POINT = 15
    BACK_ROW_GUARD = 5
    BRIDGE_GUARD = 7
    CENTRAL_MAN = 4
    CENTRAL_KING = 8
    DIAGONAL_KING = 4
    EDGE_KING = -6
    RUNAWAY = 18
    STEP = 2
    # A lead is worth this much more, in 1/256, for each piece that has left the board.
    TRADE = 9

cdef struct Terms:
    int material
    int advancement
    int back_row
    int centre
    int kings
    int runaways
    int mobility
    int trading


cdef inline int count_on(Bitboard pieces, Bitboard squares, int side) noexcept nogil:
    return count_bits(pieces & (squares if side == BLACK else rotate(squares)))


cdef inline int rows_advanced(Bitboard men, int side) noexcept nogil:
    # The sum of the row numbers, one binary digit at a time.
    return (
        count_on(men, row(1) | row(3) | row(5), side)
        + 2 * count_on(men, row(2) | row(3) | row(6), side)
        + 4 * count_on(men, row(4) | row(5) | row(6), side)
    )


cdef inline int back_row(Bitboard men, int side) noexcept nogil:
    # Men on 1 and 3 hold the bridge. The one on 4 guards nothing that 3 does not.
    return (
        BACK_ROW_GUARD * count_on(men, square(1) | square(2) | square(3), side)
        + BRIDGE_GUARD * (count_on(men, square(1) | square(3), side) == 2)
    )


cdef inline Bitboard centre() noexcept nogil:
    return (
        square(10) | square(11) | square(14) | square(15)
        | square(18) | square(19) | square(22) | square(23)
    )


cdef inline int king_placement(Bitboard kings) noexcept nogil:
    # These squares are the same from both sides. The two diagonals join the double corners.
    cdef Bitboard diagonals = (
        square(1) | square(6) | square(10) | square(15) | square(19) | square(24) | square(28)
    )
    cdef Bitboard edge = row(0) | square(5) | square(12) | square(13)
    return (
        CENTRAL_KING * count_bits(kings & centre())
        + DIAGONAL_KING * count_bits(kings & (diagonals | rotate(diagonals)))
        + EDGE_KING * count_bits(kings & (edge | rotate(edge)))
    )


cdef inline int count_runaways(Bitboard men, Bitboard enemies, int side) noexcept nogil:
    # Men within three steps of crowning that no enemy stands in front of.
    cdef Bitboard shadow = enemies
    for _ in range(3):
        shadow |= step_down(shadow) if side == BLACK else step_up(shadow)
    return count_on(men & ~shadow, row(4) | row(5) | row(6), side)


cdef inline Terms classic_terms(const Position* pos) noexcept nogil:
    # Each term is Black's less White's.
    cdef Bitboard black = black_pieces(pos)
    cdef Bitboard white = white_pieces(pos)
    cdef Bitboard black_men = black & ~pos.kings
    cdef Bitboard white_men = white & ~pos.kings
    cdef Bitboard empty = empty_squares(pos)
    cdef int pieces = count_bits(black | white)
    cdef Terms terms
    terms.material = (
        MAN * (count_bits(black) - count_bits(white))
        + (KING - MAN) * (count_bits(black & pos.kings) - count_bits(white & pos.kings))
    )
    terms.advancement = (
        (rows_advanced(black_men, BLACK) - rows_advanced(white_men, WHITE))
        * (ADVANCEMENT_TURNING_POINT - pieces) // 4
    )
    # A back row matters as long as there are men to keep out.
    terms.back_row = (
        back_row(black_men, BLACK) * min(count_bits(white_men), 4)
        - back_row(white_men, WHITE) * min(count_bits(black_men), 4)
    ) // 4
    terms.centre = CENTRAL_MAN * (
        count_bits(black_men & centre()) - count_bits(white_men & centre())
    )
    terms.kings = king_placement(black & pos.kings) - king_placement(white & pos.kings)
    terms.runaways = RUNAWAY * (
        count_runaways(black_men, white, BLACK) - count_runaways(white_men, black, WHITE)
    )
    terms.mobility = STEP * (
        count_steps(black, pos.kings, BLACK, empty) - count_steps(white, pos.kings, WHITE, empty)
    )
    terms.trading = terms.material * TRADE * (24 - pieces) // 256
    return terms


cdef inline int classic_score(const Position* pos) noexcept nogil:
    cdef Terms terms = classic_terms(pos)
    return TURN + (1 - 2 * pos.side) * (
        terms.material + terms.advancement + terms.back_row + terms.centre + terms.kings
        + terms.runaways + terms.mobility + terms.trading
    )
