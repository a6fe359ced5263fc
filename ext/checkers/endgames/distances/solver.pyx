"""Finds the distances of one ending, and compresses them as tiles.pxd describes."""

from array import array

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport highest_bit, lowest_bit, mix
from crownhead.ext.checkers.endgames.distances.exits cimport LAST_MOVE, Army, Ending
from crownhead.ext.checkers.endgames.distances.rawtable cimport raw_table
from crownhead.ext.checkers.endgames.distances.subgame cimport (
    LANES, Side, Tally, is_symmetric, solve_subgame, strip_words,
)
from crownhead.ext.checkers.endgames.grid cimport Grid, init_grid
from crownhead.ext.checkers.endgames.index cimport (
    MAX_GROUP, MEN_SQUARES, Numbering, binomial, init_numbering, material_code, number_of,
    reserve_groups,
)
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve, reserve_pages
from crownhead.ext.checkers.endgames.tiles cimport (
    CONTEXTS, ESCAPE, FREQUENCY_BITS, LOWEST_STATE, SYMBOLS, TILE_ENTRIES, Coded, Model, Tile,
    count_tiles, init_model, tile_of, walk_tile,
)
from crownhead.ext.checkers.endgames.values cimport NO_VALUE, plies_of
from crownhead.ext.checkers.squares cimport square_number, step_down, step_up

cdef enum:
    STAGES = 6 * MAX_GROUP + 1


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

    def __init__(self, tuple material, dict tables):
        cdef int men, kings, other_men, other_kings
        self.views = []
        self.stage_sizes = []
        init_numbering(&self.ending.numbering)
        for (men, kings, other_men, other_kings), data in tables.items():
            self.ending.tables[material_code(men, kings, other_men, other_kings)] = raw_table(
                <uint8_t*>borrow(self.views, data), kings, other_men, other_kings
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

    def __init__(self, Solver solver):
        cdef Side* side
        cdef int colour
        self.solver = solver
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
            side.tally.slowest_win = NO_VALUE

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

    def longest(self, int colour):
        """The plies of the longest win, loss and stretch, with `colour` to move."""
        cdef Tally tally = self.sides[colour].tally
        return (0 if tally.slowest_win == NO_VALUE else plies_of(tally.slowest_win),
                plies_of(tally.slowest_loss), tally.longest_stretch)


cdef uint8_t* encode_backwards(
    const Model* model, const Coded* coded, int count, uint8_t* end
) noexcept nogil:
    """Write rANS code so that it finishes at `end`, and return where it begins."""
    cdef uint32_t state = LOWEST_STATE, below, frequency
    cdef int i
    for i in range(count - 1, -1, -1):
        if coded[i].symbol == ESCAPE:
            end -= 1
            end[0] = coded[i].value
        below = model.below[coded[i].context][coded[i].symbol]
        frequency = model.below[coded[i].context][coded[i].symbol + 1] - below
        while state >= (LOWEST_STATE >> FREQUENCY_BITS << 8) * frequency:
            end -= 1
            end[0] = state & 255
            state >>= 8
        state = (state // frequency << FREQUENCY_BITS) + state % frequency + below
    if count:
        end -= 4
        memcpy(end, &state, 4)
    return end


cdef class Packer:
    """Packs a table's distances. Only `pack` may run in parallel."""

    cdef list views
    cdef Grid grid
    cdef const uint8_t* values
    cdef Model model
    cdef readonly uint64_t tiles

    def __init__(self, tuple material, table):
        self.views = []
        self.values = <const uint8_t*>borrow(self.views, table)
        init_grid(&self.grid, material, -1, self.views, {})
        self.tiles = count_tiles(&self.grid)

    cdef int code_tile(self, uint64_t number, Coded* coded) noexcept nogil:
        cdef uint8_t values[TILE_ENTRIES]
        cdef Tile tile = tile_of(&self.grid, number)
        cdef uint64_t line
        for line in range(tile.rows):
            memcpy(values + line * tile.width,
                   self.values + (tile.row + line) * self.grid.columns + tile.column, tile.columns)
        return walk_tile(&self.grid, tile, values, NULL, coded)

    def learn_model(self, uint64_t samples):
        """Count symbols in that many tiles, and return the weights that `pack` will use."""
        cdef list views = []
        cdef uint32_t* counts = <uint32_t*>reserve(views, 4 * CONTEXTS * SYMBOLS)
        cdef uint8_t* weights = <uint8_t*>reserve(views, CONTEXTS * SYMBOLS)
        cdef Coded coded[TILE_ENTRIES]
        cdef uint64_t sample, number
        cdef int i, octave
        with nogil:
            for sample in range(min(samples, self.tiles)):
                number = mix(sample, 0) % self.tiles if self.tiles > samples else sample
                for i in range(self.code_tile(number, coded)):
                    counts[coded[i].context * SYMBOLS + coded[i].symbol] += 1
            for i in range(CONTEXTS * SYMBOLS):
                if counts[i]:
                    octave = highest_bit(counts[i])
                    weights[i] = 4 * (octave + 1) + (4 * counts[i] >> octave & 3)
            init_model(&self.model, weights)
        return (<char*>weights)[:CONTEXTS * SYMBOLS]

    def pack(self, uint64_t first, uint64_t stop):
        """The code of each tile in a range."""
        cdef Coded coded[TILE_ENTRIES]
        cdef uint8_t room[4 * TILE_ENTRIES]
        cdef uint8_t* end = room + sizeof(room)
        cdef uint8_t* start
        cdef uint64_t number
        cdef list tiles = []
        for number in range(first, stop):
            with nogil:
                start = encode_backwards(&self.model, coded, self.code_tile(number, coded), end)
            tiles.append((<char*>start)[:end - start])
        return tiles
