# Where a position stands in its table.
#
# A table holds one material, seen by the mover. Its four groups (each side's men and kings) are
# numbered separately, as sets of squares counted from their owner's back row. So colour never
# matters, and a move changes the number of one group alone. Groups may overlap: such entries are
# not positions, and cost next to nothing once compressed.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.bits cimport bit, lowest_bit
from crownhead.ext.checkers.endgames.memory cimport reserve
from crownhead.ext.checkers.squares cimport from_squares, rotate

cdef enum:
    MAX_GROUP = 7       # pieces of one side
    MEN_SQUARES = 28
    MATERIALS = 4096    # four counts of three bits
    COUNT_SHIFT = 24    # a group's tag is its size << COUNT_SHIFT | its number
    NUMBER_MASK = 0xFFFFFF

cdef enum:
    OWN_MEN, OTHER_MEN, OTHER_KINGS, OWN_KINGS


cdef struct Numbering:
    # [colour][quarter of the board][pieces in earlier quarters][pieces in this one]
    uint32_t terms[2][4][8][256]


cdef struct Place:
    int material
    uint32_t numbers[4]     # by group


cdef inline uint64_t binomial(int n, int k) noexcept nogil:
    cdef uint64_t ways = 1
    cdef int i
    if k > n:
        return 0
    for i in range(k):
        ways = ways * (n - i) // (i + 1)
    return ways


cdef inline void init_numbering(Numbering* numbering) noexcept nogil:
    """Number sets in colexicographic order, in which a step forward raises the number."""
    cdef uint32_t ways[32][16]
    cdef int colour, quarter, earlier, pieces, square, count
    cdef uint32_t term
    for square in range(32):
        for count in range(16):
            ways[square][count] = binomial(square, count) if count <= MAX_GROUP else 0
    for colour in range(2):
        for quarter in range(4):
            for earlier in range(8):
                for pieces in range(256):
                    term, count = 0, earlier
                    for square in range(8):
                        if pieces >> (7 - square if colour else square) & 1:
                            count += 1
                            term += ways[8 * quarter + square][count] + (1 << COUNT_SHIFT)
                    numbering.terms[colour][quarter][earlier][pieces] = term


cdef inline uint32_t tag_of(const Numbering* numbering, int colour, uint64_t group) noexcept nogil:
    """The size and number of a group of at most seven pieces."""
    cdef int shift = 27 * colour, stride = 9 - 18 * colour, quarter
    cdef uint32_t tag = 0
    for quarter in range(4):
        tag += numbering.terms[colour][quarter][tag >> COUNT_SHIFT][group >> shift & 255]
        shift += stride
    return tag


cdef inline uint32_t number_of(
    const Numbering* numbering, int colour, uint64_t group
) noexcept nogil:
    return tag_of(numbering, colour, group) & NUMBER_MASK


cdef inline int material_code(
    int own_men, int own_kings, int other_men, int other_kings
) noexcept nogil:
    return own_men << 9 | own_kings << 6 | other_men << 3 | other_kings


cdef inline Place place_of(
    const Numbering* numbering, int colour, uint64_t own, uint64_t other, uint64_t kings
) noexcept nogil:
    cdef uint32_t tags[4]
    cdef Place place
    cdef int group
    tags[OWN_MEN] = tag_of(numbering, colour, own & ~kings)
    tags[OWN_KINGS] = tag_of(numbering, colour, own & kings)
    tags[OTHER_MEN] = tag_of(numbering, 1 - colour, other & ~kings)
    tags[OTHER_KINGS] = tag_of(numbering, 1 - colour, other & kings)
    place.material = material_code(
        tags[OWN_MEN] >> COUNT_SHIFT, tags[OWN_KINGS] >> COUNT_SHIFT,
        tags[OTHER_MEN] >> COUNT_SHIFT, tags[OTHER_KINGS] >> COUNT_SHIFT,
    )
    for group in range(4):
        place.numbers[group] = tags[group] & NUMBER_MASK
    return place


cdef inline void list_groups(uint64_t* groups, int colour, int size, int squares) noexcept nogil:
    """Write every group of `size` pieces on the first `squares` squares, in order of number."""
    cdef uint64_t chosen = bit(size) - 1, carried, number
    for number in range(binomial(squares, size)):
        groups[number] = rotate(from_squares(chosen)) if colour else from_squares(chosen)
        if size:    # the next larger integer with as many bits
            carried = chosen + (chosen & (0 - chosen))
            chosen = carried | (chosen ^ carried) >> (2 + lowest_bit(chosen))


cdef inline const uint64_t* reserve_groups(
    list views, int colour, int size, int squares
) except NULL:
    cdef uint64_t* groups = <uint64_t*>reserve(views, 8 * binomial(squares, size))
    list_groups(groups, colour, size, squares)
    return groups


cdef inline uint64_t landings(uint64_t up, uint64_t down, uint64_t prey) noexcept nogil:
    """The squares beyond `prey` for pieces that move up, and down, the bits, empty or not."""
    return (
        (up << 4 & prey) << 4 | (up << 5 & prey) << 5
        | (down >> 4 & prey) >> 4 | (down >> 5 & prey) >> 5
    )
