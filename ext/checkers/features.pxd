# What the network is told of a position. It sees the board as the mover does, so it cannot tell
# the colours apart.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.rules cimport (
    Position, empty_squares, find_jumpers, going_down, going_up,
)
from crownhead.ext.checkers.squares cimport Bitboard, row, to_squares

cdef enum:
    # Four sets of 32 squares: the mover's men, the other's men, then their kings.
    PIECE_FEATURES = 128

    # Traits take many pieces to see, which a small network does badly. One of each group holds.
    MAX_SAFE_STEPS = 11
    OWN_STEPS_TRAIT = 0
    OTHER_STEPS_TRAIT = 12
    TEMPO_TRAIT = 24
    TRAIT_GROUPS = 3
    TRAITS = 32

    # Each stage of the game has its own network.
    STAGES = 7


cdef inline uint64_t both_sides(const Position* pos, Bitboard kind) noexcept nogil:
    # Not yet turned round for White.
    return to_squares(pos.own & kind) | to_squares(pos.other & kind) << 32


cdef inline int stage_of(const Position* pos) noexcept nogil:
    cdef int pieces = count_bits(pos.own | pos.other)
    return (
        (pieces > 7) + (pieces > 8) + (pieces > 10) + (pieces > 12) + (pieces > 15) + (pieces > 18)
    )


cdef inline int count_safe_steps(
    Bitboard pieces, Bitboard enemies, Bitboard kings, Bitboard empty, int side
) noexcept nogil:
    # Steps after which the piece cannot be taken, head on or from the side.
    cdef Bitboard up = going_up(pieces, kings, side)
    cdef Bitboard down = going_down(pieces, kings, side)
    cdef Bitboard rising = going_up(enemies, kings, side ^ 1)
    cdef Bitboard falling = going_down(enemies, kings, side ^ 1)
    cdef Bitboard safe_by_4 = empty & ~((falling >> 5 & empty << 5) | (rising << 5 & empty >> 5))
    cdef Bitboard safe_by_5 = empty & ~((falling >> 4 & empty << 4) | (rising << 4 & empty >> 4))
    return min(
        MAX_SAFE_STEPS,
        count_bits(up << 4 & safe_by_4 & ~(falling >> 4))
        + count_bits(up << 5 & safe_by_5 & ~(falling >> 5))
        + count_bits(down >> 4 & safe_by_4 & ~(rising << 4))
        + count_bits(down >> 5 & safe_by_5 & ~(rising << 5)),
    )


cdef inline int has_the_move(const Position* pos) noexcept nogil:
    # The opposition: an odd number of pieces on the rows that alternate with the mover's first.
    cdef Bitboard system = (row(0) | row(2) | row(4) | row(6)) ^ -<Bitboard>pos.side
    return count_bits((pos.own | pos.other) & system) & 1


cdef inline void find_traits(const Position* pos, int* traits) noexcept nogil:
    cdef Bitboard empty = empty_squares(pos)
    cdef Bitboard threats = find_jumpers(pos.other, pos.own, pos.kings, pos.side ^ 1)
    traits[0] = OWN_STEPS_TRAIT + count_safe_steps(pos.own, pos.other, pos.kings, empty, pos.side)
    traits[1] = OTHER_STEPS_TRAIT + count_safe_steps(
        pos.other, pos.own, pos.kings, empty, pos.side ^ 1
    )
    traits[2] = TEMPO_TRAIT + 2 * min(count_bits(threats), 3) + has_the_move(pos)
