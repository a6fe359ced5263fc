"""Opens the compressed tables, and answers for any position that they cover."""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from crownhead.ext.bits cimport mix
from crownhead.ext.checkers.endgames.grid cimport Grid, Pieces, Row, init_grid, row_of, with_group
from crownhead.ext.checkers.endgames.index cimport init_numbering, material_code
from crownhead.ext.checkers.endgames.lookup cimport (
    CACHED_TILES, NO_DTM, NO_SCORE, Library, Lookup, best_result, best_score, dtm_of,
    has_stored_dtm, keeps_dtm, read_score, result_of,
)
from crownhead.ext.checkers.endgames.memory cimport reserve
from crownhead.ext.checkers.endgames.mtc cimport UNSTORED_PLIES, MtcTable
from crownhead.ext.checkers.endgames.mtc_code cimport POSTS
from crownhead.ext.checkers.endgames.opening cimport open_dtm, open_mtc, open_wdl
from crownhead.ext.checkers.endgames.probe cimport Tablebase, WdlTable, is_calm, probe_result
from crownhead.ext.checkers.endgames.stretches cimport TO_MATE, Stretches, close_stretches
from crownhead.ext.checkers.endgames.tiles cimport TILE_ENTRIES
from crownhead.ext.checkers.notation cimport pack, unpack
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play, set_up
from crownhead.ext.search.contract cimport LOST, UNKNOWN, WON
from crownhead.ext.system cimport now


cdef class Tables:
    """The tables in use. Add them all, and `finish`, before any thread reads them."""

    cdef Library library
    cdef list views
    cdef dict groups
    cdef dict limited
    cdef Stretches stretches

    def __cinit__(self):
        self.limited = {}
        self.library.base.stretches = &self.stretches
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
            memcpy(base, &self.library.base, sizeof(Tablebase))     # `=` goes by way of the stack
            base.max_pieces = max_pieces
            self.limited[max_pieces] = <size_t>base
        return self.limited[max_pieces]

    @property
    def pieces(self):
        return self.library.base.max_pieces

    def add_wdl(self, guarded, list slices):
        """The other arguments of `open_wdl` for each. Raises ValueError, and adds none."""
        cdef Tablebase* base = &self.library.base
        cdef size_t address
        opened = [
            (material, <size_t>open_wdl(self.views, material, guarded, start, shifts, layouts))
            for material, start, shifts, layouts in slices
        ]
        for material, address in opened:
            base.tables[code_of(material)] = <const WdlTable*>address
            base.max_pieces = max(base.max_pieces, sum(material))

    def add_mtc(self, guarded, list slices):
        """For each its material and sizes, longest loss, longest by post, and sections.

        Raises ValueError, and adds none.
        """
        cdef size_t address
        cdef int code, post, unstored
        opened = [
            <size_t>open_mtc(self.views, guarded, sizes, starts, offsets, data)
            for _, sizes, _, _, (starts, offsets, data) in slices
        ]
        for address, (material, _, longest, by_post, _) in zip(opened, slices):
            code, unstored = code_of(material), min(longest or 1, UNSTORED_PLIES)
            self.library.mtc_tables[code] = <const MtcTable*>address
            for post in range(POSTS):
                self.stretches.own[code][post] = max(<int>by_post[post], unstored)

    def add_dtm(self, tuple material, guarded, bytes weights, offsets, code, int stretch):
        """`stretch` is the longest of a shortest win, or 0. Raises ValueError."""
        self.library.dtm_tables[code_of(material)] = open_dtm(
            self.views, self.groups, material, guarded, weights, offsets, code
        )
        for either in (material, material[2:] + material[:2]):
            self.stretches.own[code_of(either)][<int>TO_MATE] = stretch

    def finish(self):
        close_stretches(&self.stretches, self.library.base.max_pieces)


def fields_of(uint64_t own, uint64_t other, uint64_t kings):
    """Of bitboards, with Black to move."""
    cdef Position pos
    set_up(&pos, own, other, kings, 0, 0)
    return unpack(&pos)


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
        stored = read_score(lookup, pos, 0) if has_stored_dtm(pos) else NO_SCORE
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
    cdef list views
    cdef dict groups

    def __cinit__(self, Tables tables):
        self.tables = tables
        self.views = []
        self.groups = {}
        self.lookup.library = &tables.library
        self.lookup.tiles = <uint8_t*>reserve(self.views, CACHED_TILES * TILE_ENTRIES)

    def wdl(self, tuple fields):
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

    def dtm(self, tuple fields):
        """None for a draw, or without the tables."""
        cdef Position pos
        pack(fields, &pos)
        cdef int result = result_of(&self.lookup, &pos)
        cdef int dtm = dtm_of(&self.lookup, &pos, result) if abs(result) == WON else NO_DTM
        return None if dtm == NO_DTM else dtm

    def next_in_line(self, tuple fields, int dtm):
        """The index of a best move from a position with that DTM, or None."""
        cdef Move moves[MAX_MOVES]
        cdef Position pos, child
        cdef int i
        pack(fields, &pos)
        for i in range(generate(&pos, moves)):
            play(&pos, moves[i], &child)
            if keeps_dtm(&self.lookup, &child, dtm):
                return i
        return None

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


include "prover.pxi"
