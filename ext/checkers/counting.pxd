# Counting moves without listing them.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, captured, destination, empty_squares, generate_jumps, going_down,
    going_up, origin, steps_down, steps_up,
)
from crownhead.ext.checkers.squares cimport BLACK, PLAYABLE, WHITE, Bitboard, step_down, step_up

cdef enum:
    FINISHED_LEAVES = 0
    # Makes any sum of counts negative.
    FORKED = -1000000


cdef inline bint has_moves(const Position* pos) noexcept nogil:
    cdef Bitboard reach = (
        step_up(going_up(pos.own, pos.kings, pos.side))
        | step_down(going_down(pos.own, pos.kings, pos.side))
    )
    return (reach & empty_squares(pos)) | pos.jumpers != 0


cdef inline int count_steps(
    Bitboard pieces, Bitboard kings, int side, Bitboard targets
) noexcept nogil:
    cdef Bitboard up = going_up(pieces, kings, side)
    cdef Bitboard down = going_down(pieces, kings, side)
    return (
        count_bits(up & (targets >> 4)) + count_bits(up & (targets >> 5))
        + count_bits(down & (targets << 4)) + count_bits(down & (targets << 5))
    )


cdef inline Bitboard ahead(Bitboard squares, int shift, int side) noexcept nogil:
    return squares << shift if side == BLACK else squares >> shift


cdef inline int count_moves_of_men(Bitboard men, Bitboard prey, int side) noexcept nogil:
    # Each first hop makes one move, unless a later hop offers a choice: then this gives FORKED.
    # Whether there is a capture is as good as random, so both counts are made without a branch.
    cdef Bitboard empty = PLAYABLE ^ men ^ prey
    cdef Bitboard step_4 = ahead(empty, 4, side ^ 1)
    cdef Bitboard step_5 = ahead(empty, 5, side ^ 1)
    cdef Bitboard jump_4 = ahead(step_4 & prey, 4, side ^ 1)
    cdef Bitboard jump_5 = ahead(step_5 & prey, 5, side ^ 1)
    cdef Bitboard landings = ahead(men & jump_4, 8, side) | ahead(men & jump_5, 10, side)
    cdef Bitboard onward = ahead(landings & jump_4, 8, side) | ahead(landings & jump_5, 10, side)
    if (landings | onward) & jump_4 & jump_5:
        return FORKED
    cdef Bitboard no_capture = -<Bitboard>(landings == 0)
    return (
        count_bits(men & (jump_4 | (no_capture & step_4)))
        + count_bits(men & (jump_5 | (no_capture & step_5)))
    )


cdef inline int count_moves(const Position* pos) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    if pos.jumpers:
        return generate_jumps(pos, moves)
    return count_steps(pos.own, pos.kings, pos.side, empty_squares(pos))


cdef inline int count_replies_to_steps(const Position* pos, int side) noexcept nogil:
    cdef uint64_t steps = steps_up(pos.own, pos) if side == BLACK else steps_down(pos.own, pos)
    cdef Bitboard ends
    cdef int index
    cdef int replies = 0
    while steps:
        index = lowest_bit(steps)
        steps &= steps - 1
        ends = <Bitboard>(1 + (16 << (index >> 5))) << (index & 31)
        replies += count_moves_of_men(pos.other, pos.own ^ ends, side ^ 1)
    return replies


cdef inline int count_replies_to_jumps(const Position* pos, int side) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move move
    cdef int replies = 0
    for move in moves[:generate_jumps(pos, moves)]:
        replies += count_moves_of_men(
            pos.other ^ captured(move), pos.own ^ bit(origin(move)) ^ bit(destination(move)),
            side ^ 1,
        )
    return replies


cdef inline int count_replies_as(const Position* pos, int side) noexcept nogil:
    return count_replies_to_jumps(pos, side) if pos.jumpers else count_replies_to_steps(pos, side)


cdef inline int count_replies(const Position* pos) noexcept nogil:
    # Only among men. With the side a constant, the compiler drops the other direction's work.
    if pos.kings:
        return -1
    return count_replies_as(pos, BLACK) if pos.side == BLACK else count_replies_as(pos, WHITE)
