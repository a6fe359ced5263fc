"""Retrograde analysis of one ending into uncompressed tables."""

from array import array

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from crownhead.ext.bits cimport lowest_bit
from crownhead.ext.checkers.endgames.exits cimport LAST_MOVE, Army, Ending
from crownhead.ext.checkers.endgames.grid cimport reserve_groups
from crownhead.ext.checkers.endgames.index cimport (
    MAX_PIECES, MEN_SQUARES, Numbering, binomial, init_numbering, material_code, number_of,
)
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve, reserve_pages
from crownhead.ext.checkers.endgames.rawtable cimport raw_table
from crownhead.ext.checkers.endgames.subgame cimport (
    LANES, Side, Tally, is_symmetric, measure_stretches, solve_subgame, strip_words,
)
from crownhead.ext.checkers.endgames.values cimport (
    VALUE_LOSS, VALUE_LOST, VALUE_WIN, VALUE_WON, plies_of,
)
from crownhead.ext.checkers.squares cimport square_number, step_down, step_up

cdef enum:
    STAGES = 6 * MAX_PIECES


cdef int stage_of(int colour, uint64_t men) noexcept nogil:
    """How many rows the men have advanced in all."""
    cdef int stage = 0, row
    while men:
        row = (square_number(lowest_bit(men)) - 1) // 4
        stage += 7 - row if colour else row
        men &= men - 1
    return stage


cdef void list_king_moves(
    uint32_t* moves, const Numbering* numbering, int colour, const Army* army
) noexcept nogil:
    cdef uint64_t kings, movers, mover, targets, target
    cdef size_t row, count
    for row in range(army.rows):
        count = 0
        kings = movers = army.king_groups[army.kings][row]
        while movers:
            mover = movers & (0 - movers)
            movers ^= mover
            targets = (step_up(mover) | step_down(mover)) & ~kings
            while targets:
                target = targets & (0 - targets)
                targets ^= target
                moves[count] = number_of(numbering, colour, kings ^ mover ^ target)
                count += 1
        moves[count] = LAST_MOVE
        moves += 4 * army.kings + 1


cdef class Solver:
    """Fills the two tables of a material, one for each side to move.

    `tables` maps (men, kings, other men, other kings) to buffers: those two, and every table that
    a capture or a crowning can reach. Placements of the men are grouped by how far each side has
    advanced, its stage, and depend only on those whose two stages add up to one more.
    """

    cdef Ending ending
    cdef list views
    cdef uint32_t* by_stage[2][STAGES]
    cdef readonly list stage_sizes

    def __init__(self, tuple material, dict tables, bint distances):
        cdef int men, kings, other_men, other_kings
        self.views = []
        self.stage_sizes = []
        init_numbering(&self.ending.numbering)
        self.ending.worst = VALUE_LOST if distances else VALUE_LOSS
        self.ending.best = VALUE_WON if distances else VALUE_WIN
        for (men, kings, other_men, other_kings), data in tables.items():
            self.ending.tables[material_code(men, kings, other_men, other_kings)] = raw_table(
                <uint8_t*>borrow(self.views, data), not distances, kings, other_men, other_kings
            )
        for colour in range(2):
            self.raise_army(colour, material[2 * colour], material[2 * colour + 1])
            self.sort_placements(colour)

    cdef raise_army(self, int colour, int men, int kings):
        cdef Army* army = &self.ending.armies[colour]
        cdef int size
        army.men, army.kings = men, kings
        army.placements, army.rows = binomial(MEN_SQUARES, men), binomial(32, kings)
        army.men_groups = reserve_groups(self.views, colour, men, MEN_SQUARES)
        for size in range(kings + 1):
            army.king_groups[size] = reserve_groups(self.views, colour, size, 32)
        cdef uint32_t* moves = <uint32_t*>reserve(self.views, 4 * army.rows * (4 * kings + 1))
        list_king_moves(moves, &self.ending.numbering, colour, army)
        army.king_moves = moves

    cdef sort_placements(self, int colour):
        cdef const Army* army = &self.ending.armies[colour]
        stages = [array("I") for _ in range(6 * army.men + 1)]
        for placement in range(army.placements):
            stages[stage_of(colour, army.men_groups[placement])].append(placement)
        for stage, placements in enumerate(stages):
            self.by_stage[colour][stage] = <uint32_t*>borrow(self.views, placements)
        self.stage_sizes.append([len(placements) for placements in stages])


cdef class Worker:
    """One thread's share of a Solver: room for a subgame, and a tally of what it has solved."""

    cdef Solver solver
    cdef Side sides[2]
    cdef list views
    cdef bint measures

    def __init__(self, Solver solver, bint measures):
        cdef Side* side
        cdef int colour
        self.solver, self.measures = solver, measures
        self.views = []
        for colour in range(2):
            side = &self.sides[colour]
            side.rows = solver.ending.armies[colour].rows
            side.columns = solver.ending.armies[1 - colour].rows
            side.values = <uint8_t*>reserve_pages(self.views, 3 * side.rows * side.columns)
            side.floors = side.values + side.rows * side.columns
            side.block = side.floors + side.rows * side.columns
            while <size_t>LANES << side.strip_shift < side.columns:
                side.strip_shift += 1
            side.stale = <uint64_t*>reserve(self.views, 8 * strip_words(side))
            self.sides[1 - colour].changed = <uint64_t*>reserve(self.views, 8 * strip_words(side))
            side.tally.slowest_win = VALUE_WON

    def solve(self, int black_stage, int white_stage, size_t first, size_t stop):
        """Solve a range of the pairs of Black's and White's placements at those stages."""
        cdef const Ending* ending = &self.solver.ending
        cdef const uint32_t* blacks = self.solver.by_stage[0][black_stage]
        cdef const uint32_t* whites = self.solver.by_stage[1][white_stage]
        cdef size_t width = self.solver.stage_sizes[1][white_stage], pair, black, white
        cdef bint mirrored = is_symmetric(ending) and black_stage == white_stage
        with nogil:
            for pair in range(first, stop):
                black, white = blacks[pair // width], whites[pair % width]
                if not (mirrored and black < white
                        or ending.armies[0].men_groups[black] & ending.armies[1].men_groups[white]):
                    solve_subgame(ending, self.sides, black, white)
                    if self.measures:
                        measure_stretches(ending, self.sides)

    def longest_stretch(self):
        """If it `measures`."""
        return max(self.sides[0].tally.longest_stretch, self.sides[1].tally.longest_stretch)

    def tally(self, int colour):
        """Wins, draws, losses, and the plies of the longest win and loss, with `colour` to move."""
        cdef Tally tally = self.sides[colour].tally
        return (tally.wins, tally.draws, tally.losses,
                plies_of(tally.slowest_win) if tally.wins else 0, plies_of(tally.slowest_loss))
