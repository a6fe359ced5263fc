# What the search needs to know of Othello's tactics.

from crownhead.ext.bits cimport bit, count_bits
from crownhead.ext.othello.discs cimport CORNERS, PASS, X_SQUARES, Discs, neighbourhood
from crownhead.ext.othello.rules cimport Move, Position
from crownhead.ext.search.contract cimport HISTORY_LIMIT

cdef enum:
    MATERIAL_RULES = 0


cdef inline bint is_quiet(const Position* pos) noexcept nogil:
    return pos.legal != 0


cdef inline bint is_threatened(const Position* pos) noexcept nogil:
    # The only forced move is a pass, which threatens nothing.
    return False


cdef inline int move_id(Move move) noexcept nogil:
    return move


cdef inline int move_hint(const Position* pos, Move move) noexcept nogil:
    # Corners first, and last the squares that give one away. Between them come the moves with the
    # fewest empty neighbours, which open the least to the opponent.
    if move == PASS:
        return 0
    cdef Discs empty = ~(pos.own | pos.other)
    if bit(move) & CORNERS:
        return HISTORY_LIMIT
    if bit(move) & X_SQUARES & neighbourhood(empty & CORNERS):
        return -HISTORY_LIMIT
    return -(HISTORY_LIMIT // 16) * count_bits(neighbourhood(bit(move)) & empty)
