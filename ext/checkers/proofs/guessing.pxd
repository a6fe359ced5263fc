# How much work a quiet position is likely to take, to hold and to win. No proof rests on this.
#
# The weights are bits of work. They come from a regression of the work that short searches took,
# and were then tuned by the nodes of whole proofs. Beside the network's score, what counts is
# contact, since that is what forces exchanges.

from libc.stdint cimport uint32_t
from libc.stdlib cimport abs

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.counting cimport count_steps
from crownhead.ext.checkers.evaluation cimport EvalState, evaluate
from crownhead.ext.checkers.proofs.table cimport CODES_PER_BIT, decode
from crownhead.ext.checkers.rules cimport Position, empty_squares, going_down, going_up
from crownhead.ext.checkers.squares cimport Bitboard, row, step_down, step_up

cdef struct Army:
    Bitboard reach          # the squares next to its pieces, in the directions that they move
    int steps
    int kings
    int rows_to_go          # until all its men are kings
    int threats             # the enemy pieces within its reach
    int stragglers          # its pieces that are over three steps from any enemy

cdef struct Guess:
    float to_hold
    float to_win


cdef inline Bitboard widened(Bitboard squares) noexcept nogil:
    return squares | step_up(squares) | step_down(squares)


cdef inline Army army_of(const Position* pos, int side) noexcept nogil:
    cdef Bitboard pieces = pos.own if side == pos.side else pos.other
    cdef Bitboard enemies = pos.own ^ pos.other ^ pieces, men = pieces & ~pos.kings
    cdef Bitboard reach = (
        step_up(going_up(pieces, pos.kings, side)) | step_down(going_down(pieces, pos.kings, side))
    )
    cdef int rows = (
        count_bits(men & (row(1) | row(3) | row(5) | row(7)))
        + 2 * count_bits(men & (row(2) | row(3) | row(6) | row(7)))
        + 4 * count_bits(men & (row(4) | row(5) | row(6) | row(7)))
    )
    return Army(
        reach, count_steps(pieces, pos.kings, side, empty_squares(pos)), count_bits(pieces ^ men),
        rows if side else 7 * count_bits(men) - rows, count_bits(reach & enemies),
        count_bits(pieces & ~widened(widened(widened(enemies)))),
    )


cdef inline float power_of_two(double bits) noexcept nogil:
    return decode(<uint32_t>(CODES_PER_BIT * (1 + min(max(bits, 0.0), 60.0))))


cdef inline Guess guess(EvalState* eval, const Position* pos, int attacker) noexcept nogil:
    cdef bint attacks = pos.side == attacker
    cdef Army attack = army_of(pos, attacker), defence = army_of(pos, attacker ^ 1)
    cdef int contested = count_bits(attack.reach & defence.reach & empty_squares(pos))
    cdef int excess = count_bits(pos.own | pos.other) - eval.tablebase.max_pieces
    # The defender's: first as a chance, from -1 to 1, and then in men.
    cdef int score = evaluate(eval, pos) * (-1 if attacks else 1)
    cdef double edge = score / (abs(score) + 25.0), lead = min(max(score, -400), 400) / 100.0
    return Guess(
        power_of_two(
            7 + 2.9 * excess - 4 * edge - (0.5 if lead > 0 else 3.5) * lead + 2 * attacks
            - 1.4 * contested - 1.3 * defence.threats + 0.8 * defence.stragglers
            + 0.4 * attack.steps - 0.15 * attack.rows_to_go - 0.05 * defence.rows_to_go
            - 0.5 * defence.kings
        ),
        power_of_two(
            12.8 + 1.6 * excess + 2.4 * edge + 1.6 * lead + 0.8 * (not attacks)
            - 0.8 * contested - 0.8 * attack.threats + 0.24 * attack.stragglers
            + 0.18 * defence.steps - 0.18 * defence.rows_to_go - 0.8 * attack.kings
        ),
    )
