# What the search needs to know of checkers tactics.

from crownhead.ext.bits cimport bit, count_bits
from crownhead.ext.checkers.rules cimport (
    Move, Position, captured, destination, find_jumpers, hop_direction, origin, play,
)
from crownhead.ext.checkers.squares cimport BLACK_BACK_ROW, WHITE_BACK_ROW, Bitboard
from crownhead.ext.search.contract cimport DOUBTFUL_HINT, HISTORY_LIMIT

cdef enum:
    MATERIAL_RULES = 1


cdef inline bint is_quiet(const Position* pos) noexcept nogil:
    return pos.jumpers == 0


cdef inline bint is_threatened(const Position* pos) noexcept nogil:
    return find_jumpers(pos.other, pos.own, pos.kings, pos.side ^ 1) != 0


cdef inline int move_id(Move move) noexcept nogil:
    return 4 * origin(move) + hop_direction(move, 0)


cdef inline bint crowns(const Position* pos, Move move) noexcept nogil:
    cdef Bitboard on_back_row = bit(destination(move)) & (BLACK_BACK_ROW | WHITE_BACK_ROW)
    return (on_back_row != 0) & ((pos.kings & bit(origin(move))) == 0)


cdef inline int move_hint(const Position* pos, Move move) noexcept nogil:
    cdef Bitboard taken = captured(move)
    cdef Position child
    play(pos, move, &child)
    return DOUBTFUL_HINT * (not is_quiet(&child)) + HISTORY_LIMIT * (
        2 * count_bits(taken) + count_bits(taken & pos.kings) + crowns(pos, move)
    )
