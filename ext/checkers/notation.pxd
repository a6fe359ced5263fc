# Moves as text, and positions as Python integers.

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.rules cimport (
    Move, Position, black_pieces, captured, destination, direction_step, hop_direction, origin,
    set_up, white_pieces,
)
from crownhead.ext.checkers.squares cimport (
    BLACK, Bitboard, from_squares, square_number, to_squares,
)


cdef inline char* write_square(int index, char* out) noexcept nogil:
    cdef int number = square_number(index)
    if number >= 10:
        out[0] = c"0" + number // 10
        out += 1
    out[0] = c"0" + number % 10
    return out + 1


cdef inline int write_move(const Position* pos, Move move, char* text) noexcept nogil:
    cdef int square = origin(move)
    cdef char* out = write_square(square, text)
    cdef int hop
    if not captured(move):
        out[0] = c"-"
        out = write_square(destination(move), out + 1)
    for hop in range(count_bits(captured(move))):
        square += 2 * direction_step(hop_direction(move, hop))
        out[0] = c"x"
        out = write_square(square, out + 1)
    return <int>(out - text)


cdef inline void pack(tuple fields, Position* pos) except *:
    # (black, white, kings, side, reversible plies); in the three sets bit n - 1 is square n.
    cdef Bitboard black = from_squares(fields[0])
    cdef Bitboard white = from_squares(fields[1])
    cdef int side = fields[3]
    set_up(
        pos, black if side == BLACK else white, white if side == BLACK else black,
        from_squares(fields[2]), side, fields[4],
    )


cdef inline tuple unpack(const Position* pos):
    return (
        to_squares(black_pieces(pos)), to_squares(white_pieces(pos)), to_squares(pos.kings),
        pos.side, pos.reversible_plies,
    )
