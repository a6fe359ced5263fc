# The rules of English checkers.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit, mix
from crownhead.ext.checkers.squares cimport (
    BLACK, BLACK_BACK_ROW, PLAYABLE, WHITE_BACK_ROW, Bitboard,
)
from crownhead.ext.search.contract cimport LOST

cdef struct Position:
    Bitboard own            # the mover's men and kings
    Bitboard other
    Bitboard kings          # of both sides
    Bitboard jumpers        # the mover's pieces that can capture
    int side
    int reversible_plies    # since the last capture or move of a man

# Bits 0-5: origin. 6-11: destination. 12-29: the direction of each hop, two bits a hop, first
# hop lowest. 32-63: the captured pieces, which never stand above bit 29 of the board.
ctypedef uint64_t Move

cdef enum:
    MAX_MOVES = 128
    FINISHED_LEAVES = 0
    ROUTE_SHIFT = 12

    # Directions, by the shift that makes them.
    UP_4 = 0
    UP_5 = 1
    DOWN_4 = 2
    DOWN_5 = 3

# What stays the same through all the hops of one piece.
cdef struct Jumper:
    Bitboard empty          # includes the origin, which a king may cross or come back to
    bint goes_up
    bint goes_down


cdef inline int origin(Move move) noexcept nogil:
    return move & 63


cdef inline int destination(Move move) noexcept nogil:
    return (move >> 6) & 63


cdef inline Bitboard captured(Move move) noexcept nogil:
    return move >> 32


cdef inline int hop_direction(Move move, int hop) noexcept nogil:
    return (move >> (ROUTE_SHIFT + 2 * hop)) & 3


cdef inline int direction_step(int direction) noexcept nogil:
    return (4 + (direction & 1)) * (1 - (direction & 2))


cdef inline Bitboard empty_squares(const Position* pos) noexcept nogil:
    return PLAYABLE ^ pos.own ^ pos.other


cdef inline Bitboard going_up(Bitboard pieces, Bitboard kings, int side) noexcept nogil:
    # All of Black's pieces and White's kings. A mask, since the side defeats branch prediction.
    return pieces & (kings | (<Bitboard>side - 1))


cdef inline Bitboard going_down(Bitboard pieces, Bitboard kings, int side) noexcept nogil:
    return pieces & (kings | -<Bitboard>side)


cdef inline Bitboard find_jumpers(
    Bitboard pieces, Bitboard prey, Bitboard kings, int side
) noexcept nogil:
    cdef Bitboard empty = PLAYABLE ^ pieces ^ prey
    cdef Bitboard up = (((empty >> 4) & prey) >> 4) | (((empty >> 5) & prey) >> 5)
    cdef Bitboard down = (((empty << 4) & prey) << 4) | (((empty << 5) & prey) << 5)
    return (going_up(pieces, kings, side) & up) | (going_down(pieces, kings, side) & down)


cdef inline void set_up(
    Position* pos, Bitboard own, Bitboard other, Bitboard kings, int side, int reversible
) noexcept nogil:
    pos.own = own
    pos.other = other
    pos.kings = kings
    pos.jumpers = find_jumpers(own, other, kings, side)
    pos.side = side
    pos.reversible_plies = reversible


cdef inline Move* add_steps(Move* out, Bitboard origins, int direction) noexcept nogil:
    cdef int square
    while origins:
        square = lowest_bit(origins)
        out[0] = square | (square + direction_step(direction)) << 6 | direction << ROUTE_SHIFT
        out += 1
        origins &= origins - 1
    return out


cdef inline Move* add_jumps(
    Move* out, const Jumper* jumper, Bitboard prey, int square, Move so_far, int hops
) noexcept nogil:
    # A man that reaches the far row has no way on, so crowning ends the move by itself.
    cdef Bitboard piece = bit(square)
    cdef Bitboard empty = jumper.empty
    cdef unsigned int directions = 0
    cdef int direction, step
    if jumper.goes_up:
        directions |= (((piece << 4) & prey & (empty >> 4)) != 0) << UP_4
        directions |= (((piece << 5) & prey & (empty >> 5)) != 0) << UP_5
    if jumper.goes_down:
        directions |= (((piece >> 4) & prey & (empty << 4)) != 0) << DOWN_4
        directions |= (((piece >> 5) & prey & (empty << 5)) != 0) << DOWN_5
    if not directions:
        out[0] = so_far | square << 6
        return out + 1
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        step = direction_step(direction)
        out = add_jumps(
            out, jumper, prey ^ bit(square + step), square + 2 * step,
            so_far | bit(32 + square + step) | direction << (ROUTE_SHIFT + 2 * hops), hops + 1,
        )
    return out


cdef inline int generate_jumps(const Position* pos, Move* moves) noexcept nogil:
    cdef Move* out = moves
    cdef Bitboard jumpers = pos.jumpers
    cdef Bitboard piece
    cdef Jumper jumper
    cdef int square
    while jumpers:
        square = lowest_bit(jumpers)
        jumpers &= jumpers - 1
        piece = bit(square)
        jumper.empty = empty_squares(pos) | piece
        jumper.goes_up = going_up(piece, pos.kings, pos.side) != 0
        jumper.goes_down = going_down(piece, pos.kings, pos.side) != 0
        out = add_jumps(out, &jumper, pos.other, square, square, 0)
    return <int>(out - moves)


cdef inline int generate(const Position* pos, Move* moves) noexcept nogil:
    if pos.jumpers:
        return generate_jumps(pos, moves)
    cdef Bitboard empty = empty_squares(pos)
    cdef Bitboard up = going_up(pos.own, pos.kings, pos.side)
    cdef Bitboard down = going_down(pos.own, pos.kings, pos.side)
    cdef Move* out = add_steps(moves, up & (empty >> 4), UP_4)
    out = add_steps(out, up & (empty >> 5), UP_5)
    out = add_steps(out, down & (empty << 4), DOWN_4)
    out = add_steps(out, down & (empty << 5), DOWN_5)
    return <int>(out - moves)


cdef inline int count_steps(
    Bitboard pieces, Bitboard kings, int side, Bitboard targets
) noexcept nogil:
    cdef Bitboard up = going_up(pieces, kings, side)
    cdef Bitboard down = going_down(pieces, kings, side)
    return (
        count_bits(up & (targets >> 4)) + count_bits(up & (targets >> 5))
        + count_bits(down & (targets << 4)) + count_bits(down & (targets << 5))
    )


cdef inline int count_moves(const Position* pos) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    if pos.jumpers:
        return generate_jumps(pos, moves)
    return count_steps(pos.own, pos.kings, pos.side, empty_squares(pos))


cdef inline void play(const Position* pos, Move move, Position* child) noexcept nogil:
    # A king's circuit ends where it began: `source` and `target` then cancel.
    cdef Bitboard source = bit(origin(move))
    cdef Bitboard target = bit(destination(move))
    cdef Bitboard taken = captured(move)
    cdef Bitboard was_king = (pos.kings >> origin(move)) & 1
    # A man reaches only the far one of the two back rows, so the side does not matter.
    cdef Bitboard crowned = target & (-was_king | BLACK_BACK_ROW | WHITE_BACK_ROW)
    set_up(
        child, pos.other ^ taken, pos.own ^ source ^ target,
        (pos.kings & ~(source | taken)) | crowned, pos.side ^ 1,
        (pos.reversible_plies + 1) & -<int>(was_king & (taken == 0)),
    )


cdef inline int side_to_move(const Position* pos) noexcept nogil:
    return pos.side


cdef inline Bitboard black_pieces(const Position* pos) noexcept nogil:
    return pos.own if pos.side == BLACK else pos.other


cdef inline Bitboard white_pieces(const Position* pos) noexcept nogil:
    return pos.other if pos.side == BLACK else pos.own


cdef inline uint64_t position_key(const Position* pos) noexcept nogil:
    return mix(mix(pos.own, pos.other), pos.kings * 2 + pos.side)


cdef inline int outcome(const Position* pos) noexcept nogil:
    return LOST


cdef inline int reversible_plies(const Position* pos) noexcept nogil:
    return pos.reversible_plies
