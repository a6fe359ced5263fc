# Bounding a position without search, by the strategy of following up.
#
# A defender who answers every move in the same column takes every second cell of it. That works
# wherever a column has an even number of empty cells. Columns with an odd number are taken in
# pairs: whichever bottom cell the mover takes, the defender takes the other. If no line is left
# for the mover, the position is at best a draw, and if one falls to the defender, a loss.

from crownhead.ext.connect4.cells cimport (
    Cells, backward, both, count_cells, either, first_cell, forward, has_any, no_cells, only,
    without, without_first,
)
from crownhead.ext.connect4.lines cimport (
    at_or_above, at_or_below, has_line, has_several, line_cells, line_starts, overlap,
    rows_of_player, run_of_cells,
)
from crownhead.ext.connect4.rules cimport Position

cdef enum:
    NO_CEILING = 127

# What is fixed by the size of the board.
cdef struct Grid:
    int width
    int height
    int stride
    int cells
    Cells bottom_row
    Cells last_rows     # the top row, and every second one below it


cdef inline Grid new_grid(int width, int height) noexcept nogil:
    cdef Grid grid
    grid.width = width
    grid.height = height
    grid.stride = height + 1
    grid.cells = width * height
    grid.bottom_row = run_of_cells(0, width, grid.stride)
    grid.last_rows = rows_of_player((grid.cells - 1) % 2, width, height)
    return grid


cdef inline int win_score(const Grid* grid, int stones) noexcept nogil:
    # For a win with the stone of this number; 0 if the board is full before that.
    return max(0, grid.cells + 2 - stones) >> 1


cdef inline Cells partner_of(Cells cell, Cells bases) noexcept nogil:
    # Bases are paired off from the left.
    cdef Cells rest = bases
    cdef Cells pair = no_cells()
    while not overlap(pair, cell):
        pair = without(rest, without_first(without_first(rest)))
        rest = without(rest, pair)
    return without(pair, cell)


cdef inline int score_of_line(
    const Grid* grid, const Position* pos, Cells gaps, Cells claimed, Cells bases
) noexcept nogil:
    # The most that the mover can score by filling `gaps`, the empty cells of one line.
    cdef Cells own_bases = both(gaps, bases)
    cdef Cells support
    cdef int turns
    while has_several(own_bases):
        if overlap(partner_of(only(first_cell(own_bases)), bases), gaps):
            return 0
        own_bases = without_first(own_bases)
    # The cells below have to be filled first, and may complete a line for the defender.
    support = at_or_below(gaps, pos.empty)
    if has_line(either(pos.other, both(support, claimed)), grid.stride):
        return 0
    turns = count_cells(without(support, claimed)) - count_cells(both(support, bases)) // 2
    return win_score(grid, pos.stones + 2 * turns - 1)


cdef inline int score_of_waiting(
    const Grid* grid, const Position* pos, Cells claimed
) noexcept nogil:
    # For a mover who cannot win. The defender's lowest line is completed at the latest when
    # only the cells above it are left.
    cdef Cells stones = either(pos.other, claimed)
    cdef Cells tops = either(both(pos.other_threats, claimed), line_starts(stones, grid.stride))
    cdef int row = 0
    tops = either(tops, line_starts(stones, grid.stride - 1))
    tops = either(tops, forward(line_starts(stones, grid.stride + 1), 3))
    if not has_any(tops):
        return 0
    while not overlap(tops, grid.bottom_row):
        tops = backward(tops, 1)
        row += 1
    return -win_score(grid, grid.cells - (grid.height - 1 - row))


cdef inline int follow_up_ceiling(const Grid* grid, const Position* pos, int beta) noexcept nogil:
    # An upper bound on the mover's score, or NO_CEILING as soon as it cannot be below `beta`.
    # The mover must have no move that wins at once, and no threat to block.
    cdef Cells rows = grid.last_rows
    cdef Cells column, bases, claimed, reachable, starts, gaps
    cdef int direction, step
    cdef int ceiling = 0
    if (grid.cells - pos.stones) % 2:
        # The defender would run out of answers, unless a threat on the other rows closes a column
        # early. That column then counts as ending there.
        column = without(pos.other_threats, rows)
        if not has_any(column):
            return NO_CEILING
        column = at_or_above(at_or_below(only(first_cell(column)), pos.empty), pos.empty)
        rows = either(without(rows, column), without(column, rows))
    bases = both(pos.playable, rows)
    claimed = without(both(pos.empty, rows), bases)
    reachable = without(pos.empty, at_or_above(both(pos.other_threats, claimed), pos.empty))
    reachable = either(pos.own, without(reachable, claimed))
    for direction in range(4):
        step = grid.stride + direction - 2 if direction else 1
        starts = line_starts(reachable, step)
        while has_any(starts):
            gaps = both(line_cells(only(first_cell(starts)), step), pos.empty)
            ceiling = max(ceiling, score_of_line(grid, pos, gaps, claimed, bases))
            if ceiling and ceiling >= beta:
                return NO_CEILING
            starts = without_first(starts)
    return ceiling or score_of_waiting(grid, pos, claimed)
