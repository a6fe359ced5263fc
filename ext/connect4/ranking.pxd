# Which move the solver tries first.

from libc.stdint cimport int16_t

from crownhead.ext.connect4.cells cimport (
    Cells, backward, both, count_cells, either, forward, only, without,
)
from crownhead.ext.connect4.lines cimport at_or_above, line_starts, overlap, starts_through
from crownhead.ext.connect4.rules cimport Move, Position

cdef enum:
    HISTORY_UNIT = 256
    HISTORY_RATE = 32

# What each feature of a move adds to its rank. The numbers were tuned on the node counts of
# random 7x6 positions.
cdef struct Weights:
    int forcing             # it must be blocked at once
    int threat              # for each threat that may come into play later
    int zugzwang_threat     # and on top of that, if it is on the mover's rows
    int stacked_threats
    int spoils_threat       # it lets the opponent block a threat
    int own_row
    int own_line            # for each open line through the cell
    int begun_line          # and on top of that, if it has a stone already
    int enemy_line
    int begun_enemy_line
    int history
    int stored_move


cdef inline Weights weights_for(int beta) noexcept nogil:
    # The side that has to win plays differently from the side that only has to hold out.
    if beta > 0:
        return Weights(
            forcing=275, threat=70, zugzwang_threat=20, stacked_threats=125, spoils_threat=-70,
            own_row=35, own_line=15, begun_line=15, enemy_line=1, begun_enemy_line=14,
            history=230, stored_move=130,
        )
    return Weights(
        forcing=245, threat=70, zugzwang_threat=30, stacked_threats=80, spoils_threat=-60,
        own_row=10, own_line=15, begun_line=12, enemy_line=9, begun_enemy_line=16,
        history=95, stored_move=115,
    )


cdef inline int rank_of_lines(
    const Weights* weights, const Position* pos, Cells stone
) noexcept nogil:
    cdef Cells starts, untouched, own, enemy
    cdef int rank = 0
    cdef int tilt, step
    for tilt in range(-1, 2):
        step = pos.stride + tilt
        starts = starts_through(stone, step)
        untouched = line_starts(pos.empty, step)
        own = both(starts, line_starts(either(pos.own, pos.empty), step))
        enemy = both(starts, line_starts(either(pos.other, pos.empty), step))
        rank += weights.own_line * count_cells(own) + weights.enemy_line * count_cells(enemy)
        rank += weights.begun_line * count_cells(without(own, untouched))
        rank += weights.begun_enemy_line * count_cells(without(enemy, untouched))
    return rank


cdef inline int rank_move(
    const Weights* weights, const Position* pos, const Position* child, Move move, Cells own_rows
) noexcept nogil:
    cdef Cells stone = only(move)
    cdef Cells threats = child.other_threats
    cdef Cells out_of_reach = forward(at_or_above(child.own_threats, child.empty), 1)
    cdef Cells lasting = without(threats, either(child.playable, out_of_reach))
    cdef bint spoils = overlap(forward(stone, 1), pos.own_threats)
    return (
        weights.forcing * (overlap(threats, child.playable) and not spoils)
        + weights.threat * count_cells(lasting)
        + weights.zugzwang_threat * count_cells(both(lasting, own_rows))
        + weights.stacked_threats * overlap(threats, backward(threats, 1))
        + weights.spoils_threat * spoils
        + weights.own_row * overlap(stone, own_rows)
        + rank_of_lines(weights, pos, stone)
    )


cdef inline void nudge_history(int16_t* value, int target, int steps) noexcept nogil:
    value[0] += (target - value[0]) * steps // HISTORY_RATE
