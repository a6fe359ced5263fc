# A table as a grid: one group, the inner, varies along a row, and the other three pick the row.
# Black is taken to be the mover.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from crownhead.ext.bits cimport bit
from crownhead.ext.checkers.endgames.index cimport (
    MEN_SQUARES, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN, binomial, landings, reserve_groups,
)
from crownhead.ext.checkers.squares cimport BOARD_BITS, PLAYABLE

cdef enum:
    # What stands in the way of an entry's being a calm position.
    OVERLAP = 1
    CAPTURE = 2
    THREAT = 4

cdef struct Grid:
    const uint64_t* groups[4]
    uint64_t sizes[4]
    uint64_t rows, columns
    int inner

cdef struct Pieces:
    uint64_t own, other, kings

cdef struct Row:
    Pieces pieces           # without the inner group
    uint32_t numbers[4]
    bint is_possible


cdef inline int init_grid(Grid* grid, tuple material, int inner, list views, dict known) except -1:
    """An `inner` of -1 means the last group with any pieces. `known` caches lists of groups."""
    cdef int group, colour, size, squares
    for group, size in enumerate([material[0], material[2], material[3], material[1]]):
        colour = group == OTHER_MEN or group == OTHER_KINGS
        squares = MEN_SQUARES if group == OWN_MEN or group == OTHER_MEN else 32
        if (colour, size) not in known:     # the men's list is the start of the kings'
            known[colour, size] = <size_t>reserve_groups(views, colour, size, 32)
        grid.groups[group] = <const uint64_t*><size_t>known[colour, size]
        grid.sizes[group] = binomial(squares, size)
        if size:
            grid.inner = group
    if inner >= 0:
        grid.inner = inner
    grid.columns = grid.sizes[grid.inner]
    grid.rows = grid.sizes[0] * grid.sizes[1] * grid.sizes[2] * grid.sizes[3] // grid.columns
    return 0


cdef inline Pieces with_group(Pieces pieces, int group, uint64_t squares) noexcept nogil:
    cdef uint64_t is_own = 0 - <uint64_t>(group == OWN_MEN or group == OWN_KINGS)
    cdef uint64_t is_king = 0 - <uint64_t>(group >= OTHER_KINGS)
    return Pieces(
        pieces.own | squares & is_own, pieces.other | squares & ~is_own,
        pieces.kings | squares & is_king,
    )


cdef inline Row row_of(const Grid* grid, uint64_t number) noexcept nogil:
    cdef Row row
    cdef uint64_t squares
    cdef int group
    row.pieces = Pieces(0, 0, 0)
    row.is_possible = True
    for group in range(3, -1, -1):
        row.numbers[group] = 0
        if group != grid.inner and grid.sizes[group] > 1:
            row.numbers[group] = number % grid.sizes[group]
            number //= grid.sizes[group]
            squares = grid.groups[group][row.numbers[group]]
            row.is_possible &= not squares & (row.pieces.own | row.pieces.other)
            row.pieces = with_group(row.pieces, group, squares)
    return row


cdef inline uint64_t any_square(uint64_t squares) noexcept nogil:
    """1 or 0, by a carry: compilers vectorise that, and not a comparison."""
    return (squares + (bit(BOARD_BITS) - 1)) >> BOARD_BITS


cdef inline void find_obstacles(
    Pieces fixed, int inner, const uint64_t* groups, size_t count, uint8_t* obstacles
) noexcept nogil:
    cdef Pieces joins = with_group(Pieces(0, 0, 0), inner, PLAYABLE)
    cdef uint64_t occupied = fixed.own | fixed.other, own, other, kings, empty
    cdef size_t i
    for i in range(count):
        own = fixed.own | groups[i] & joins.own
        other = fixed.other | groups[i] & joins.other
        kings = fixed.kings | groups[i] & joins.kings
        empty = PLAYABLE & ~(own | other)
        obstacles[i] = (
            OVERLAP * any_square(occupied & groups[i])
            | CAPTURE * any_square(empty & landings(own, own & kings, other))
            | THREAT * any_square(empty & landings(other & kings, other, own))
        )
