"""Solves one part of an ending: a rectangle of the placements of the two sides' men."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.endgames.index cimport (
    MEN_SQUARES, Numbering, binomial, init_numbering, material_code, number_of, reserve_groups,
)
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve, reserve_pages
from crownhead.ext.checkers.endgames.mtc_packing cimport (
    Recorder, init_recorder, pack_subgame, take_part,
)
from crownhead.ext.checkers.endgames.solving.blocks cimport (
    HIGH_BITS, LOW_BITS, WHOLE, Shelf, Store, find_block,
)
from crownhead.ext.checkers.endgames.solving.jumps cimport Mover, Subgame
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, init_kings
from crownhead.ext.checkers.endgames.solving.seeds cimport SEED_ROWS, seed
from crownhead.ext.checkers.endgames.solving.sweeps cimport (
    Longest, Side, panels_of, settle, settle_alone,
)
from crownhead.ext.checkers.squares cimport WHITE_BACK_ROW, step_up
from crownhead.ext.system cimport load_flag

cdef struct Tally:
    uint64_t positions, not_won, lost


cdef const Numbering* reserve_numbering(list held) except NULL:
    cdef Numbering* numbering = <Numbering*>reserve(held, sizeof(Numbering))
    init_numbering(numbering)
    return numbering


def reached_bands(int men, int shift, int crowned_shift):
    """For each band of 2^shift placements, the bands that a step reaches, and that a crowning does.

    Those of a crowning, with a man fewer, have 2^crowned_shift.
    """
    cdef list held = []
    cdef const Numbering* numbering = reserve_numbering(held)
    cdef const uint64_t* groups = reserve_groups(held, 0, men, MEN_SQUARES)
    cdef size_t count = binomial(MEN_SQUARES, men), number
    cdef uint64_t movers, mover, targets, target
    cdef set plain, crowned
    found = [(set(), set()) for _ in range(((count - 1) >> shift) + 1)]
    for number in range(count):
        plain, crowned = found[number >> shift]
        movers = groups[number]
        while movers:
            mover = bit(lowest_bit(movers))
            movers ^= mover
            targets = step_up(mover) & ~groups[number]
            if targets & WHITE_BACK_ROW:
                crowned.add(number_of(numbering, 0, groups[number] ^ mover) >> crowned_shift)
            while targets & ~WHITE_BACK_ROW:
                target = bit(lowest_bit(targets))
                targets ^= target
                plain.add(number_of(numbering, 0, groups[number] ^ mover ^ target) >> shift)
    return found


def is_solved_in_place(tuple material):
    """See `open` in jumps.pxd. It takes rows that fill their words, as of three kings or five."""
    return material == (0, material[1]) * 2 and binomial(32, material[1]) % 32 == 0


def copy_ends(blocks, size_t skipped, size_t kept, ends):
    """Of each block the words that are kept, after those that are skipped."""
    cdef list held = []
    cdef const uint64_t* source = <uint64_t*>borrow(held, blocks)
    cdef uint64_t* target = <uint64_t*>borrow(held, ends)
    cdef size_t count = len(ends) // (8 * kept), block
    with nogil:
        for block in range(count):
            memcpy(target + block * kept, source + block * (skipped + kept) + skipped, 8 * kept)


cdef class KingTables:
    """Those of kings.pxd for one count of kings. Threads share them."""

    cdef Kings kings
    cdef list held

    def __init__(self, int count):
        self.held = []
        cdef const Numbering* numbering = reserve_numbering(self.held)
        init_kings(&self.kings, self.held, numbering, count)


cdef class Solver:
    """The first side is the ending's stronger one.

    `shelves` has (height's shift, width's shift, skipped words, kept words) by (extent, slice), for
    all that a move can reach. `open_piece(extent, slice, down, across)` gives one rectangle's
    blocks; those of the part itself are written to.
    """

    cdef Store store
    cdef Side sides[2]
    cdef Recorder recorders[2]
    cdef Tally tallies[2]
    cdef const uint64_t* men[2][2]      # by side, and by the colour that it is given
    cdef int materials[2]
    cdef uint64_t* room
    cdef list held
    cdef object open_piece

    def __init__(self, tuple ending, king_tables, dict shelves, open_piece, bytearray stop):
        self.held, self.open_piece = [], open_piece
        init_numbering(&self.store.numbering)
        for (extent, material), layout in shelves.items():
            self.store.shelves[extent][code_of(material)] = self.new_shelf(material, layout)
        for index, material in enumerate([ending, ending[2:] + ending[:2]]):
            self.prepare_side(index, material, king_tables)
            self.sides[index].stop = <const char*>borrow(self.held, stop)
        self.room = <uint64_t*>reserve(self.held, 8 * SEED_ROWS * max(
            self.sides[0].mover.kings.words, self.sides[1].mover.kings.words
        ))

    cdef Shelf* new_shelf(self, tuple material, tuple layout) except NULL:
        cdef Shelf* shelf = <Shelf*>reserve(self.held, sizeof(Shelf))
        shelf.shifts[0], shelf.shifts[1], shelf.skipped, shelf.kept = layout
        cdef size_t down = ((binomial(MEN_SQUARES, material[0]) - 1) >> shelf.shifts[0]) + 1
        shelf.other_placements = binomial(MEN_SQUARES, material[2])
        shelf.parts_across = ((shelf.other_placements - 1) >> shelf.shifts[1]) + 1
        shelf.parts = <const uint64_t**>reserve(self.held, 8 * down * shelf.parts_across)
        return shelf

    cdef prepare_side(self, int index, tuple material, king_tables):
        cdef Side* side = &self.sides[index]
        cdef Mover* mover = &side.mover
        self.materials[index] = code_of(material)
        for colour in range(2):
            self.men[index][colour] = reserve_groups(self.held, colour, material[0], MEN_SQUARES)
        mover.store = &self.store
        mover.kings = self.hold(king_tables(material[1]))
        mover.bystanders = self.hold(king_tables(max(material[1] - 1, 0)))
        mover.other_kings = self.hold(king_tables(material[3]))
        cdef size_t words = mover.kings.placements * mover.other_kings.words
        if not is_solved_in_place(material):
            mover.work = <uint64_t*>reserve_pages(self.held, 8 * words)
        elif not index:
            mover.open = <uint32_t*>reserve_pages(self.held, 4 * words)
        # A segment ends with a word of its source or of its target.
        mover.legal = <uint64_t*>reserve(self.held, 8 * 16 * 2 * mover.other_kings.words)
        side.stale = <uint32_t*>reserve(self.held, 4 * mover.kings.words)
        side.changed = <uint32_t*>reserve(self.held, 4 * mover.kings.words * panels_of(side))
        side.recorder = &self.recorders[index]
        if material[1] and material[3]:
            init_recorder(side.recorder, self.held, material)

    cdef const Kings* hold(self, KingTables tables) except NULL:
        self.held.append(tables)
        return &tables.kings

    def fetch_piece(self, int extent, int code, size_t down, size_t across):
        cdef Shelf* shelf = self.store.shelves[extent][code]
        material = code >> 9, code >> 6 & 7, code >> 3 & 7, code & 7
        shelf.parts[down * shelf.parts_across + across] = <uint64_t*>borrow(
            self.held, self.open_piece(extent, material, down, across)
        )

    cdef int solve_subgame(self, size_t first, size_t second) except -1 nogil:
        cdef Side* sides = self.sides
        cdef size_t placements[2]
        cdef int count = 1 if self.materials[0] == self.materials[1] and first == second else 2, i
        cdef Side mirror
        placements[0], placements[1] = first, second
        for i in range(count):
            sides[i].mover.subgame = Subgame(
                self.men[i][0][placements[i]], self.men[1 - i][1][placements[1 - i]],
                placements[i], placements[1 - i],
            )
            sides[i].block = <uint64_t*>find_block(
                &self.store, WHOLE, self.materials[i], placements[i], placements[1 - i]
            )
            if sides[i].mover.open:
                sides[i].mover.work = sides[i].block
            seed(&sides[i].mover, self.room, sides[i].block, &self.tallies[i].positions)
        if not sides[0].mover.kings.count or not sides[1].mover.kings.count:
            for i in range(count):
                if sides[i].mover.kings.count:
                    settle_alone(&sides[i], &sides[1 - i])
        elif count == 1:
            mirror = sides[0]
            mirror.changed = sides[1].changed
            settle(&mirror, &sides[0])
        else:
            settle(&sides[1], &sides[0])
        for i in range(count):
            pack_subgame(sides[i].recorder, placements[i], placements[1 - i])
            self.count_results(i)
        return 0

    cdef void count_results(self, int index) noexcept nogil:
        cdef const uint64_t* block = self.sides[index].block
        cdef uint64_t not_won = 0, lost = 0
        cdef size_t word
        for word in range(self.store.shelves[<int>WHOLE][self.materials[index]].kept):
            not_won += count_bits(block[word] & HIGH_BITS)
            lost += count_bits(block[word] & LOW_BITS)
        self.tallies[index].not_won += not_won
        self.tallies[index].lost += lost

    def solve(self, firsts, seconds):
        """Solve two ranges of placements, the furthest advanced first. False if stopped."""
        cdef Py_ssize_t first, second, first_start = firsts.start, second_start = seconds.start
        cdef Py_ssize_t first_stop = firsts.stop, second_stop = seconds.stop
        cdef bint is_symmetric = self.materials[0] == self.materials[1]
        fetch = self.fetch_piece
        self.store.fetch = <void*>fetch
        with nogil:
            for first in range(first_stop - 1, first_start - 1, -1):
                for second in range(second_stop - 1, second_start - 1, -1):
                    if not (is_symmetric and first < second or load_flag(self.sides[0].stop)
                            or self.men[0][0][first] & self.men[1][1][second]):
                        self.solve_subgame(first, second)
        return not load_flag(self.sides[0].stop)

    def tally(self, int index):
        """The wins, draws and losses with that side to move."""
        cdef Tally tally = self.tallies[index]
        return tally.positions - tally.not_won, tally.not_won - tally.lost, tally.lost

    def longest(self, int index):
        """The plies to progress of its slowest loss, and that position: own, other and kings."""
        cdef const Mover* mover = &self.sides[index].mover
        cdef Longest found = self.sides[index].longest
        cdef uint64_t kings = mover.kings.groups[0][found.kings]
        cdef uint64_t other_kings = mover.other_kings.groups[1][found.other_kings]
        if not found.plies:
            return 0, 0, 0, 0
        return (found.plies, found.subgame.men | kings, found.subgame.other_men | other_kings,
                kings | other_kings)

    def take_progress(self, int index):
        """Its plies to progress, as mtc_packing.pxd codes them. Both sides have kings."""
        return take_part(&self.recorders[index])


cdef int code_of(tuple material) except -1:
    return material_code(material[0], material[1], material[2], material[3])
