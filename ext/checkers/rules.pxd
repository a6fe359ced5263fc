# The rules of English checkers.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport bit, lowest_bit, mix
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
    # Jumps keep to one of four lattices of squares, and by enumeration none has over 17 routes.
    MAX_MOVES = 128
    ROUTE_SHIFT = 12

    # Directions, by the shift that makes them.
    UP_4 = 0
    UP_5 = 1
    DOWN_4 = 2
    DOWN_5 = 3

# What stays the same through all the hops of one piece.
cdef struct Jumper:
    Bitboard empty          # includes the origin, which a king may cross or come back to
    Bitboard prey
    unsigned int directions     # one bit for each that the piece may take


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


cdef inline uint64_t steps_up(Bitboard pieces, const Position* pos) noexcept nogil:
    # A set of steps holds the lower end of each step by 4, and 32 bits higher of each by 5. The
    # end of a loop is seldom predicted, so one loop over both is faster than two.
    cdef Bitboard empty = empty_squares(pos)
    return (pieces & (empty >> 4)) | (pieces & (empty >> 5)) << 32


cdef inline uint64_t steps_down(Bitboard pieces, const Position* pos) noexcept nogil:
    cdef Bitboard empty = empty_squares(pos)
    return (empty & (pieces >> 4)) | (empty & (pieces >> 5)) << 32


cdef inline Move step_from_zero(int direction) noexcept nogil:
    # The step in that direction whose lower end is bit 0.
    cdef int length = 4 + (direction & 1)
    return (length if direction & DOWN_4 else length << 6) | direction << ROUTE_SHIFT


cdef inline Move* add_steps(Move* out, uint64_t steps, int by_4) noexcept nogil:
    cdef Move step_4 = step_from_zero(by_4)
    cdef Move step_5 = step_from_zero(by_4 + 1)
    cdef int index
    while steps:
        index = lowest_bit(steps)
        out[0] = (index & 31) * (1 + (1 << 6)) + step_4 + (index >> 5) * (step_5 - step_4)
        out += 1
        steps &= steps - 1
    return out


cdef inline unsigned int jump_directions(
    const Jumper* jumper, Bitboard prey, int square
) noexcept nogil:
    # The board is shifted to put the piece on bit 16, whichever square it is on.
    cdef Bitboard over = prey << 16 >> square
    cdef Bitboard onto = jumper.empty << 16 >> square
    return jumper.directions & (
        ((over >> 20 & onto >> 24 & 1) << UP_4) | ((over >> 21 & onto >> 26 & 1) << UP_5)
        | ((over >> 12 & onto >> 8 & 1) << DOWN_4) | ((over >> 11 & onto >> 6 & 1) << DOWN_5)
    )


cdef inline Move with_hop(Move so_far, int square, int direction, int hop) noexcept nogil:
    cdef int over = square + direction_step(direction)
    return so_far | bit(32 + over) | direction << (ROUTE_SHIFT + 2 * hop)


cdef inline Move* add_jumps(
    Move* out, const Jumper* jumper, int square, unsigned int directions, Move so_far, int hops
) noexcept nogil:
    # Follows one route, and calls itself for the others where it forks. A man that reaches the
    # far row has no way on, so crowning ends the move by itself.
    cdef int direction
    while directions:
        direction = lowest_bit(directions)
        if directions & (directions - 1):
            out = add_jumps(out, jumper, square, directions & (directions - 1), so_far, hops)
        so_far = with_hop(so_far, square, direction, hops)
        square += 2 * direction_step(direction)
        hops += 1
        directions = jump_directions(jumper, jumper.prey ^ captured(so_far), square)
    out[0] = so_far | square << 6
    return out + 1


cdef inline Bitboard forward_hops(const Position* pos, int shift) noexcept nogil:
    # The squares from which a man of the mover's could hop that way.
    cdef Bitboard empty = empty_squares(pos)
    cdef Bitboard up = empty >> 2 * shift & pos.other >> shift
    cdef Bitboard down = empty << 2 * shift & pos.other << shift
    return going_up(up, 0, pos.side) | going_down(down, 0, pos.side)


cdef inline int generate_jumps_of_men(const Position* pos, Move* moves) noexcept nogil:
    # A man never comes back to what it has left or taken, so the same hops are open to it all the
    # way. This gives 0 if a route forks, which is rare.
    cdef Bitboard by_4 = forward_hops(pos, 4)
    cdef Bitboard by_5 = forward_hops(pos, 5)
    cdef Bitboard jumpers = pos.jumpers
    cdef Move move
    cdef int square, direction, hops
    cdef int count = 0
    while jumpers:
        move = square = lowest_bit(jumpers)
        jumpers &= jumpers - 1
        hops = 0
        while True:
            if (by_4 & by_5) >> square & 1:
                return 0
            direction = DOWN_4 * pos.side + (by_5 >> square & 1)
            move = with_hop(move, square, direction, hops)
            square += 2 * direction_step(direction)
            hops += 1
            if not (by_4 | by_5) >> square & 1:
                break
        moves[count] = move | square << 6
        count += 1
    return count


cdef inline int generate_jumps(const Position* pos, Move* moves) noexcept nogil:
    cdef Move* out = moves
    cdef Bitboard jumpers = pos.jumpers
    cdef Jumper jumper
    cdef int square
    cdef int count = 0 if jumpers & pos.kings else generate_jumps_of_men(pos, moves)
    if count:
        return count
    jumper.prey = pos.other
    while jumpers:
        square = lowest_bit(jumpers)
        jumpers &= jumpers - 1
        jumper.empty = empty_squares(pos) | bit(square)
        jumper.directions = (3 << 2 * pos.side) | (15 * (pos.kings >> square & 1))
        out = add_jumps(
            out, &jumper, square, jump_directions(&jumper, pos.other, square), square, 0
        )
    return <int>(out - moves)


cdef inline int generate(const Position* pos, Move* moves) noexcept nogil:
    if pos.jumpers:
        return generate_jumps(pos, moves)
    cdef uint64_t up = steps_up(going_up(pos.own, pos.kings, pos.side), pos)
    cdef uint64_t down = steps_down(going_down(pos.own, pos.kings, pos.side), pos)
    # Forwards first, then backwards, which only kings go.
    cdef uint64_t swap = (up ^ down) & -<uint64_t>pos.side
    cdef Move* out = add_steps(moves, up ^ swap, DOWN_4 * pos.side)
    out = add_steps(out, down ^ swap, DOWN_4 * (pos.side ^ 1))
    return <int>(out - moves)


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
