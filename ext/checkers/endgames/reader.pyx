"""Opens the compressed tables, and answers for any position that they cover."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport count_bits, mix
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.index cimport (
    MATERIALS, Place, init_numbering, material_code, place_of,
)
from crownhead.ext.checkers.endgames.probe cimport (
    LINE_BYTES, ResultTable, Tablebase, Token, is_calm, probe_result,
)
from crownhead.ext.checkers.endgames.values cimport NO_VALUE, VALUE_DRAW, VALUE_WON, plies_of
from crownhead.ext.checkers.notation cimport pack, unpack
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, generate, play, position_key, set_up,
)
from crownhead.ext.search.budget cimport Budget, new_budget, raise_if_interrupted, spend_node
from crownhead.ext.search.contract cimport DRAWN, LOST, UNKNOWN, WON
from crownhead.ext.system cimport now

include "memory.pxi"
include "pages.pxi"
include "grid.pxi"
include "tiles.pxi"
include "lookup.pxi"
include "opening.pxi"
include "progress.pxi"


cdef class Tables:
    """The tables in use. Add them all before any thread reads them."""

    cdef Library library
    cdef list views
    cdef dict groups
    cdef dict limited

    def __cinit__(self):
        self.limited = {}
        self.views = []
        self.groups = {}
        init_numbering(&self.library.base.numbering)

    def address(self, int max_pieces):
        """Of a Tablebase for the search, which answers for up to so many pieces."""
        cdef Tablebase* base = &self.library.base
        if max_pieces >= base.max_pieces:
            return <size_t>base
        if max_pieces not in self.limited:
            base = <Tablebase*>reserve(self.views, sizeof(Tablebase))
            base[0] = self.library.base
            base.max_pieces = max_pieces
            self.limited[max_pieces] = <size_t>base
        return self.limited[max_pieces]

    @property
    def pieces(self):
        return self.library.base.max_pieces

    def add_results(self, list slices):
        """The arguments of `open_results` for each. Raises ValueError, and then adds none."""
        cdef Tablebase* base = &self.library.base
        cdef size_t address
        opened = [(part[0], open_results(self.views, *part)) for part in slices]
        for material, address in opened:
            base.tables[code_of(material)] = <const ResultTable*>address
            base.max_pieces = max(base.max_pieces, sum(material))

    def add_distances(self, tuple material, bytes weights, offsets, code):
        """Raises ValueError."""
        self.library.distances[code_of(material)] = open_distances(
            self.views, self.groups, material, weights, offsets, code
        )


cdef int code_of(tuple material) except -1:
    return material_code(material[0], material[1], material[2], material[3])


cdef bint position_at(const Grid* grid, uint64_t entry, Position* pos) noexcept nogil:
    cdef Row row = row_of(grid, entry // grid.columns)
    cdef uint64_t squares = grid.groups[grid.inner][entry % grid.columns]
    cdef Pieces pieces = with_group(row.pieces, grid.inner, squares)
    set_up(pos, pieces.own, pieces.other, pieces.kings, 0, 0)
    return row.is_possible and not squares & (row.pieces.own | row.pieces.other)


cdef int agrees(Lookup* lookup, const Position* pos, bint distance) noexcept nogil:
    """Whether a stored value follows from its successors; -1 if it or one of them is absent."""
    cdef int stored, derived
    if distance:
        stored = read_score(lookup, pos, 0) if has_stored_distance(pos) else NO_SCORE
        if stored == NO_SCORE:
            return -1
        derived = best_score(lookup, pos, 0, stored - 1, stored + 1)
        return -1 if derived == NO_SCORE else derived == stored
    stored = probe_result(&lookup.library.base, pos)
    if stored == UNKNOWN:
        return -1
    derived = best_result(lookup, pos, 0, LOST, WON)
    return -1 if derived == UNKNOWN else derived == stored


cdef class Reader:
    """One thread's access to Tables. Positions are a checkers State's fields."""

    cdef Tables tables
    cdef Lookup lookup
    cdef Progress progress
    cdef View flags
    cdef Pages notes
    cdef list views
    cdef dict groups

    def __cinit__(self, Tables tables):
        self.tables = tables
        self.views = []
        self.groups = {}
        self.lookup.library = &tables.library
        self.lookup.tiles = <uint8_t*>reserve(self.views, CACHED_TILES * TILE_ENTRIES)

    def result(self, tuple fields):
        """1, 0 or -1 for the mover, or None."""
        cdef Position pos
        pack(fields, &pos)
        cdef int result = result_of(&self.lookup, &pos)
        return None if result == UNKNOWN else result

    def count_mistakes(self, tuple fields):
        """How many of the mover's moves lose, and how many there are."""
        cdef Move moves[MAX_MOVES]
        cdef Position pos, child
        pack(fields, &pos)
        cdef int count = generate(&pos, moves), mistakes = 0, i
        for i in range(count):
            play(&pos, moves[i], &child)
            mistakes += result_of(&self.lookup, &child) == WON
        return mistakes, count

    def plies(self, tuple fields):
        """To the end of the game; None for a draw, or without the distances."""
        cdef Position pos
        pack(fields, &pos)
        cdef int score = score_of(&self.lookup, &pos)
        return None if score == NO_SCORE or score == 0 else END_SCORE - abs(score)

    def next_in_line(self, tuple fields, int plies):
        """The index of a best move from a position that is `plies` from the end, or None."""
        cdef Move moves[MAX_MOVES]
        cdef Position pos, child
        cdef int wanted = plies - END_SCORE if plies & 1 else END_SCORE - plies, i, score
        pack(fields, &pos)
        for i in range(generate(&pos, moves)):
            play(&pos, moves[i], &child)
            score = find_score(&self.lookup, &child, 1, wanted, wanted + 1)
            if score <= wanted:
                return i
        return None

    def allow(self, flags, double seconds, uint64_t sure_nodes, uint64_t most_nodes):
        """Set the budget that the following calls of `find_progress` share."""
        if self.notes is None:
            self.notes = Pages(PROGRESS_NOTES * sizeof(ProgressNote))
        self.progress.notes = <ProgressNote*>self.notes.memory
        self.progress.lookup = &self.lookup
        self.flags = View(flags)
        self.progress.budget = new_budget(<const char*>self.flags.buffer.buf, 0, most_nodes)
        self.progress.sure_nodes, self.progress.deadline = sure_nodes, now() + seconds

    def forget(self):
        """Drop what the searches for progress have noted. Call `allow` before the next."""
        self.notes = None

    @property
    def is_spent(self):
        return self.progress.budget.is_spent

    def find_progress(self, tuple fields, bint winning, int limit):
        """Plies, at most `limit`, in which the winner forces progress; None if it finds no way."""
        cdef Position pos
        cdef int plies
        pack(fields, &pos)
        with nogil:
            plies = find_progress(&self.progress, &pos, winning, limit)
        raise_if_interrupted()
        return None if plies == NEVER else plies

    def check(self, tuple material, bint distance, uint64_t first, uint64_t stop):
        """Compare a range of entries with their successors.

        Returns how many values were compared, and the fields of the first wrong one or None.
        """
        cdef Grid grid
        cdef Position pos
        cdef uint64_t entry, compared = 0
        cdef int verdict = -1
        init_grid(&grid, material, -1, self.views, self.groups)
        with nogil:
            for entry in range(first, stop):
                if position_at(&grid, entry, &pos):
                    verdict = agrees(&self.lookup, &pos, distance)
                    compared += verdict >= 0
                    if verdict == 0:
                        break
        return compared, unpack(&pos) if verdict == 0 else None

    def scatter(self, tuple material, Py_ssize_t count):
        """The fields of that many calm positions, from all over a slice."""
        cdef Grid grid
        cdef Position pos
        cdef uint64_t attempt = 0
        cdef list found = []
        init_grid(&grid, material, -1, self.views, self.groups)
        while len(found) < count:
            attempt += 1
            if position_at(&grid, mix(attempt, 0) % (grid.rows * grid.columns), &pos):
                if is_calm(&pos):
                    found.append(unpack(&pos))
        return found

    def time_probes(self, list positions, int rounds):
        """Probe as the search does. Returns the seconds taken, and how many were answered."""
        cdef list views = []
        cdef size_t count = len(positions), i, answered = 0
        cdef int result = UNKNOWN
        cdef Position* packed = <Position*>reserve(views, count * sizeof(Position))
        for i in range(count):
            pack(positions[i], &packed[i])
        cdef double start = now()
        for _ in range(rounds):
            for i in range(count):
                # Each waits for the one before, as in a search: the shift gives 0.
                result = probe_result(
                    &self.lookup.library.base, &packed[i + ((result + 1) >> 8)]
                )
                answered += result != UNKNOWN
        return now() - start, answered
