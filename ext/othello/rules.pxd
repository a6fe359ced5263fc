# The rules of Othello, and its notation.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport bit, count_bits, lowest_bit, mix
from crownhead.ext.othello.discs cimport PASS, Discs, flips, legal_squares
from crownhead.ext.search.contract cimport DRAWN, LOST, WON

cdef struct Position:
    Discs own       # the mover's
    Discs other
    Discs legal     # the squares that the mover can play
    int side

# A square, or PASS.
ctypedef uint8_t Move

cdef enum:
    MAX_MOVES = 64
    FINISHED_LEAVES = 1


cdef inline void set_up(Position* pos, Discs own, Discs other, int side) noexcept nogil:
    pos[0] = Position(own, other, legal_squares(own, other), side)


cdef inline bint has_moves(const Position* pos) noexcept nogil:
    return pos.legal != 0 or legal_squares(pos.other, pos.own) != 0


cdef inline int generate(const Position* pos, Move* moves) noexcept nogil:
    cdef Discs left = pos.legal
    cdef int count = 0
    if not left:
        moves[0] = PASS
        return has_moves(pos)
    while left:
        moves[count] = lowest_bit(left)
        left &= left - 1
        count += 1
    return count


cdef inline int count_moves(const Position* pos) noexcept nogil:
    return count_bits(pos.legal) if pos.legal else has_moves(pos)


cdef inline void play(const Position* pos, Move move, Position* child) noexcept nogil:
    cdef Discs gained = 0 if move == PASS else flips(pos.own, pos.other, move) | bit(move)
    set_up(child, pos.other & ~gained, pos.own | gained, pos.side ^ 1)


cdef inline int side_to_move(const Position* pos) noexcept nogil:
    return pos.side


cdef inline uint64_t position_key(const Position* pos) noexcept nogil:
    return mix(mix(pos.own, pos.side), pos.other)


cdef inline int outcome(const Position* pos) noexcept nogil:
    cdef int lead = count_bits(pos.own) - count_bits(pos.other)
    return WON if lead > 0 else LOST if lead < 0 else DRAWN


cdef inline int write_move(const Position* pos, Move move, char* text) noexcept nogil:
    if move == PASS:
        memcpy(text, b"pass", 4)
        return 4
    text[0] = c"a" + move % 8
    text[1] = c"1" + move // 8
    return 2


cdef inline void pack(tuple fields, Position* pos) except *:
    # (black, white, side)
    cdef int side = fields[2]
    set_up(pos, fields[side], fields[side ^ 1], side)


cdef inline tuple unpack(const Position* pos):
    if pos.side:
        return pos.other, pos.own, pos.side
    return pos.own, pos.other, pos.side
