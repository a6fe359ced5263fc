# What the shared search knows of Connect-4: a static score from threats, and hints.

from crownhead.ext.connect4.cells cimport (
    Cells, backward, both, count_cells, either, forward, has_any, only, without,
)
from crownhead.ext.connect4.lines cimport at_or_above, line_starts, overlap, starts_through
from crownhead.ext.connect4.rules cimport (
    Move, Position, blocking_moves, side_to_move, winning_moves,
)
from crownhead.ext.search.contract cimport HISTORY_LIMIT

cdef enum:
    MATERIAL_RULES = 0

    # A logistic fit to the exact results of 7,200 positions; 40 is a unit of log odds.
    OPEN_LINE_VALUE = 5         # a line that holds none of the opponent's stones
    HALF_LINE_VALUE = 7         # and on top of that, if it holds two of the player's
    THREAT_VALUE = 10
    ZUGZWANG_VALUE = 54         # for having a threat on a row that falls to the player
    STACKED_VALUE = 62          # one threat right above another: blocking the first loses
    TURN_VALUE = 39

    LINE_HINT = HISTORY_LIMIT // 16
    BLOCK_HINT = 4 * HISTORY_LIMIT
    WIN_HINT = 8 * HISTORY_LIMIT

cdef struct EvalState:
    Cells rows[2]               # for each player, see `rows_of_player`

cdef struct Terms:
    int lines
    int threats
    int zugzwang
    int turn


cdef inline int value_of_lines(Cells stones, Cells empty, int step) noexcept nogil:
    cdef Cells open_lines = line_starts(either(stones, empty), step)
    cdef Cells following = backward(stones, step)
    cdef Cells one_of_two = either(stones, following)
    cdef Cells two_of_two = both(stones, following)
    cdef Cells two_of_four = either(
        both(one_of_two, backward(one_of_two, 2 * step)),
        either(two_of_two, backward(two_of_two, 2 * step)),
    )
    return (
        OPEN_LINE_VALUE * count_cells(open_lines)
        + HALF_LINE_VALUE * count_cells(both(open_lines, two_of_four))
    )


cdef inline Terms terms_of_player(
    const Position* pos, Cells stones, Cells threats, Cells enemy_threats, Cells rows
) noexcept nogil:
    # A threat right above the opponent's is never reached.
    cdef Cells live = without(threats, forward(enemy_threats, 1))
    # Nor does zugzwang force the opponent past a threat of their own on their own rows.
    cdef Cells undercut = at_or_above(without(enemy_threats, rows), pos.empty)
    cdef Terms terms = Terms(0, 0, 0, 0)
    cdef int tilt
    for tilt in range(-1, 2):
        terms.lines += value_of_lines(stones, pos.empty, pos.stride + tilt)
    terms.threats = THREAT_VALUE * count_cells(live)
    terms.threats += STACKED_VALUE * overlap(live, backward(live, 1))
    terms.zugzwang = ZUGZWANG_VALUE * overlap(without(live, undercut), rows)
    return terms


cdef inline Terms find_terms(const EvalState* eval, const Position* pos) noexcept nogil:
    cdef int side = side_to_move(pos)
    cdef Terms own = terms_of_player(
        pos, pos.own, pos.own_threats, pos.other_threats, eval.rows[side]
    )
    cdef Terms other = terms_of_player(
        pos, pos.other, pos.other_threats, pos.own_threats, eval.rows[1 - side]
    )
    return Terms(
        own.lines - other.lines, own.threats - other.threats, own.zugzwang - other.zugzwang,
        TURN_VALUE,
    )


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    cdef Terms terms = find_terms(eval, pos)
    return terms.lines + terms.threats + terms.zugzwang + terms.turn


cdef inline bint is_threatened(const Position* pos) noexcept nogil:
    return has_any(blocking_moves(pos))


cdef inline bint is_quiet(const Position* pos) noexcept nogil:
    return not (has_any(winning_moves(pos)) or is_threatened(pos))


cdef inline int move_id(Move move) noexcept nogil:
    return move


cdef inline int move_hint(const Position* pos, Move move) noexcept nogil:
    cdef Cells stone = only(move)
    cdef Cells starts
    cdef int lines = 0
    cdef int tilt, step
    if overlap(stone, pos.own_threats):
        return WIN_HINT
    if overlap(stone, pos.other_threats):
        return BLOCK_HINT
    if not is_quiet(pos):
        return 0
    if overlap(forward(stone, 1), pos.other_threats):
        return -BLOCK_HINT
    # The open lines that the stone would join or block.
    for tilt in range(-1, 2):
        step = pos.stride + tilt
        starts = starts_through(stone, step)
        lines += count_cells(both(starts, line_starts(either(pos.own, pos.empty), step)))
        lines += count_cells(both(starts, line_starts(either(pos.other, pos.empty), step)))
    return LINE_HINT * lines
