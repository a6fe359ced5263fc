# Lines of four on a board of any size.
#
# Cell `column * stride + row` counts from the bottom left, and `stride` is the height plus one.
# The spare cell on top of each column is in no set, so no line runs from one column into the next.
# A line is named by its lowest-numbered cell and its step: 1 (vertical), `stride` (horizontal),
# and `stride - 1` and `stride + 1` (the diagonals).

from crownhead.ext.connect4.cells cimport (
    Cells, added, backward, both, either, forward, has_any, no_cells, only, without, without_first,
)


cdef inline bint overlap(Cells a, Cells b) noexcept nogil:
    return has_any(both(a, b))


cdef inline bint has_several(Cells cells) noexcept nogil:
    return has_any(without_first(cells))


cdef inline Cells run_of_cells(int start, int count, int step) noexcept nogil:
    cdef Cells cells = no_cells()
    cdef int index
    for index in range(count):
        cells = either(cells, only(start + index * step))
    return cells


cdef inline Cells at_or_above(Cells cells, Cells empty) noexcept nogil:
    # The carry of the sum runs up each column from its lowest cell of `cells`, which are empty.
    return either(cells, without(empty, added(empty, cells)))


cdef inline Cells at_or_below(Cells cells, Cells empty) noexcept nogil:
    cdef int doubling
    for doubling in range(4):
        cells = either(cells, both(backward(cells, 1 << doubling), empty))
        empty = both(empty, backward(empty, 1 << doubling))
    return cells


cdef inline Cells line_starts(Cells cells, int step) noexcept nogil:
    # The lines that lie wholly within `cells`.
    cdef Cells pairs = both(cells, backward(cells, step))
    return both(pairs, backward(pairs, 2 * step))


cdef inline Cells line_cells(Cells starts, int step) noexcept nogil:
    cdef Cells pairs = either(starts, forward(starts, step))
    return either(pairs, forward(pairs, 2 * step))


cdef inline Cells starts_through(Cells cells, int step) noexcept nogil:
    # Where a line would have to start to pass through one of `cells`.
    cdef Cells pairs = either(cells, backward(cells, step))
    return either(pairs, backward(pairs, 2 * step))


cdef inline bint has_line(Cells cells, int stride) noexcept nogil:
    return has_any(either(
        either(line_starts(cells, 1), line_starts(cells, stride)),
        either(line_starts(cells, stride - 1), line_starts(cells, stride + 1)),
    ))


cdef inline Cells cells_in_lines(Cells cells, int stride) noexcept nogil:
    cdef Cells found = line_cells(line_starts(cells, 1), 1)
    cdef int tilt
    for tilt in range(-1, 2):
        found = either(found, line_cells(line_starts(cells, stride + tilt), stride + tilt))
    return found


cdef inline Cells find_threats(Cells stones, Cells empty, int stride) noexcept nogil:
    # The empty cells that would complete a line of `stones`.
    cdef Cells threats = both(forward(stones, 1), both(forward(stones, 2), forward(stones, 3)))
    cdef Cells before, after, two_before, two_after
    cdef int tilt, step
    for tilt in range(-1, 2):
        step = stride + tilt
        before, after = forward(stones, step), backward(stones, step)
        two_before = both(before, forward(before, step))
        two_after = both(after, backward(after, step))
        threats = either(threats, both(two_before, either(after, forward(two_before, step))))
        threats = either(threats, both(two_after, either(before, backward(two_after, step))))
    return both(threats, empty)


cdef inline Cells rows_of_player(int side, int width, int height) noexcept nogil:
    # The cells that fall to a player if their column is the last to be filled.
    cdef Cells rows = no_cells()
    cdef int row
    for row in range(((width - 1) * height + side) % 2, height, 2):
        rows = either(rows, run_of_cells(row, width, height + 1))
    return rows
