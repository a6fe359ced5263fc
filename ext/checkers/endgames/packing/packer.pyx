"""Compresses one slice's share of a part, as probe.pxd reads it."""

from math import prod

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free

from crownhead.ext.bits cimport highest_bit
from crownhead.ext.checkers.endgames.index cimport (
    MEN_SQUARES, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN, reserve_groups,
)
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve, reserve_pages
from crownhead.ext.checkers.endgames.packing.columns cimport Sampled, chain_columns, sample_rows
from crownhead.ext.checkers.endgames.packing.cube cimport (
    Census, Cube, Rows, blank_block, change_lanes, read_strip,
)
from crownhead.ext.checkers.endgames.packing.runs cimport (
    NO_RESULT, SENTINELS, Run, Runs, add_row, end_runs, restart_runs,
)
from crownhead.ext.checkers.endgames.packing.tokens cimport (
    WINDOW_RUNS, Cursor, Dictionary, learn_tokens, write_line,
)
from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, TOKEN_CODES, Token
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, init_rows, words_for
from crownhead.ext.checkers.endgames.solving.masks cimport Fixed

cdef enum:
    LINES_PER_GUIDE = 8
    # A line's start is compared in 32 bits.
    MAX_GUIDE_SHIFT = 29


cdef class Packer:
    """Takes over `blocks`, which have those ranges of the placements of each side's men."""

    cdef list held
    cdef Cube cube
    cdef Runs found
    cdef readonly tuple sizes
    #: The calm positions that do not have the commonest result. There are about half as many runs.
    cdef readonly uint64_t exceptions

    def __init__(self, tuple material, placements, other_placements, blocks):
        cdef Kings kings[2]
        cdef int seen = 0 if material[1] else 1
        self.held = []
        for side in range(2):
            init_rows(&kings[side], self.held, material[2 * side + 1])
        self.sizes = (
            len(placements), len(other_placements), kings[1].placements, kings[0].placements
        )
        self.cube.words = <uint64_t*>borrow(self.held, blocks)
        self.cube.lanes = OTHER_KINGS if seen else OWN_KINGS
        rows = OWN_KINGS if seen else OTHER_KINGS
        lay_out(&self.cube, self.sizes, [OWN_MEN, OTHER_MEN, rows, self.cube.lanes])
        self.blank(
            &kings[1 - seen], &kings[seen], seen,
            reserve_groups(self.held, seen, material[0], MEN_SQUARES) + <size_t>placements.start,
            reserve_groups(self.held, 1 - seen, material[2], MEN_SQUARES)
            + <size_t>other_placements.start,
        )

    def __dealloc__(self):
        free(self.found.runs)

    cdef blank(
        self, const Kings* rows, const Kings* columns, bint is_turned, const uint64_t* men,
        const uint64_t* other_men,
    ):
        """The masks want the kings of the columns Black, so the board may have to be turned."""
        cdef uint64_t* room = <uint64_t*>reserve(self.held, 16 * columns.words)
        cdef uint64_t* block = self.cube.words
        cdef Census census = Census(0, 0, 0)
        cdef Fixed fixed
        cdef size_t own, other
        with nogil:
            for own in range(self.cube.sizes[<int>OWN_MEN]):
                for other in range(self.cube.sizes[<int>OTHER_MEN]):
                    fixed = Fixed(men[own], other_men[other], 0)
                    if is_turned:
                        fixed = Fixed(other_men[other], men[own], 0)
                    blank_block(rows, columns, fixed, block, room, &census)
                    block += self.cube.strides[<int>OTHER_MEN]
        self.exceptions = census.calm - max(
            census.calm - census.not_won, census.not_won - census.lost, census.lost
        )

    def find_runs(self):
        """In the order of the blocks. Returns the strides of the groups."""
        cdef const Cube* cube = &self.cube
        cdef size_t columns = cube.sizes[cube.lanes], words = words_for(columns), row
        cdef size_t rows = prod(self.sizes) // columns
        with nogil:
            restart_runs(&self.found)
            for row in range(rows):
                add_row(&self.found, cube.words + row * words, columns)
        return strides_of(self.sizes, range(4), 1)

    def find_ordered_runs(self, list inner, int sample_words, size_t window):
        """With those groups along the rows, and alike columns side by side.

        Returns the strides of the groups for the rows and for the columns, and each column's place.
        """
        cdef list held = []
        cdef Rows rows
        outer = self.arrange(&rows, held, inner)
        cdef size_t columns = rows.columns, words = words_for(columns), strip, row
        cdef Sampled* sample = <Sampled*>reserve(held, sizeof(Sampled) * sample_words * columns)
        cdef uint32_t* calm = <uint32_t*>reserve(held, 4 * columns)
        cdef uint32_t* order = <uint32_t*>reserve(held, 4 * columns)
        cdef uint16_t* places = <uint16_t*>reserve(held, 2 * columns)
        cdef uint64_t* room = <uint64_t*>reserve(held, 8 * 32 * words)
        with nogil:
            for row in range(columns):
                order[row] = row
            sample_rows(&rows, sample_words, sample, calm, room)
            chain_columns(sample, sample_words, calm, order, columns, window)
            for row in range(columns):
                places[order[row]] = row
            restart_runs(&self.found)
            for strip in range(rows.strips):
                for row in range(read_strip(&rows, strip, order, room)):
                    add_row(&self.found, room + row * words, columns)
        return (strides_of(self.sizes, outer, columns), strides_of(self.sizes, inner, 1),
                (<char*>places)[:2 * columns])

    cdef list arrange(self, Rows* rows, list held, list inner):
        """Returns the other groups, in the order of the rows."""
        cdef size_t column, words, rest
        cdef int group
        outer = [group for group in range(4) if group not in inner and group != self.cube.lanes]
        rows.cube = self.cube
        if self.cube.lanes in inner:
            rows.cube.lanes = max(outer, key=self.sizes.__getitem__)
            outer.remove(rows.cube.lanes)
            words = lay_out(&rows.cube, self.sizes, [*outer, rows.cube.lanes, *inner])
            rows.cube.words = <uint64_t*>reserve_pages(held, 8 * words)
            with nogil:
                change_lanes(&self.cube, &rows.cube)
        rows.outer[0], rows.outer[1], *_ = outer + [-1, -1]
        rows.strips, rows.columns = words_for(self.sizes[rows.cube.lanes]), 1
        for group in outer:
            rows.strips *= rows.cube.sizes[group]
        for group in inner:
            rows.columns *= rows.cube.sizes[group]
        rows.offsets = <size_t*>reserve(held, sizeof(size_t) * rows.columns)
        for column in range(rows.columns):
            rest = column
            for group in reversed(inner):
                rows.offsets[column] += rest % rows.cube.sizes[group] * rows.cube.strides[group]
                rest //= rows.cube.sizes[group]
        return [*outer, rows.cube.lanes]

    def spell(self, size_t windows, int rounds, int choices):
        """The lines, starts, guide and tokens of the runs last found, and the guide's shift."""
        cdef list held = []
        cdef Dictionary* words = <Dictionary*>reserve(held, sizeof(Dictionary))
        cdef Run* sample = <Run*>reserve(held, sizeof(Run) * (windows * WINDOW_RUNS + SENTINELS))
        cdef Cursor cursor = Cursor(self.found.runs + 1, 0)
        cdef Token tokens[TOKEN_CODES]
        cdef int code
        end_runs(self.found.runs + 1 + self.found.count)
        with nogil:
            learn_tokens(words, cursor.run, self.found.count, windows, rounds, sample)
        for code in range(TOKEN_CODES):
            tokens[code] = words.candidates[min(code, words.count - 1)].token
        lines, starts = bytearray(), bytearray()
        cdef size_t count = 0, room = 0
        cdef uint8_t* codes = NULL
        cdef uint64_t* firsts = NULL
        while not count or cursor.run.result != NO_RESULT:
            room = 2 * room + 64 + self.found.count // 96
            lines += bytes(room * LINE_BYTES - len(lines))
            starts += bytes(room * 8 - len(starts))
            codes, firsts = <uint8_t*><char*>lines, <uint64_t*><char*>starts
            with nogil:
                while count < room and (not count or cursor.run.result != NO_RESULT):
                    firsts[count] = write_line(words, &cursor, choices, codes + count * LINE_BYTES)
                    count += 1
        guide, shift = index_lines(firsts, count, self.found.entries)
        low_bits = memoryview(starts).cast("I")[:2 * count:2].tobytes()
        return ((<char*>codes)[:count * LINE_BYTES], low_bits, guide,
                (<char*>tokens)[:sizeof(tokens)], shift)


cdef size_t lay_out(Cube* cube, tuple sizes, list groups) except 0:
    """Set the strides for the groups in that order, the slowest first. Returns the words."""
    cdef size_t words = 1
    cdef int group
    for group in reversed(groups):
        cube.sizes[group], cube.strides[group] = sizes[group], words
        words *= words_for(sizes[group]) if group == cube.lanes else cube.sizes[group]
    return words


cdef tuple strides_of(tuple sizes, groups, stride):
    strides = [0, 0, 0, 0]
    for group in reversed(groups):
        strides[group] = stride
        stride *= sizes[group]
    return tuple(strides)


cdef tuple index_lines(const uint64_t* starts, size_t count, uint64_t entries):
    cdef uint64_t spacing = entries * LINES_PER_GUIDE // count
    cdef int shift = min(highest_bit(spacing | 1) + 1, <int>MAX_GUIDE_SHIFT)
    cdef list held = []
    cdef size_t marks = ((entries - 1) >> shift) + 2, mark, line = 0
    cdef uint32_t* guide = <uint32_t*>reserve(held, 4 * marks)
    for mark in range(marks):
        while line + 1 < count and starts[line + 1] <= mark << shift:
            line += 1
        guide[mark] = line
    return (<char*>guide)[:4 * marks], shift
