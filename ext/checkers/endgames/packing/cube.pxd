# A solved part as it is packed: a value for each placement of the four groups, 32 to a word.
#
# It is read as rows. Some groups, the inner, vary along a row; one other, the lanes, is the group
# whose values share a word, so that 32 rows are put in any order of their columns at once.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.endgames.solving.blocks cimport LOW_BITS, transpose
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, words_for
from crownhead.ext.checkers.endgames.solving.masks cimport (
    Fixed, captures_by_black, captures_by_white, drop_captures, find_positions,
)

cdef struct Cube:
    uint64_t* words
    size_t sizes[4]         # by group
    size_t strides[4]       # in words; for the lanes, from 32 of them to the next
    int lanes

cdef struct Rows:
    # A strip is the 32 rows that share words.
    Cube cube
    int outer[2]            # the groups that are neither inner nor the lanes, or -1
    size_t columns, strips
    size_t* offsets         # of each column from the start of a strip

cdef struct Census:
    uint64_t calm, not_won, lost


cdef inline uint64_t blank_except(uint64_t entries, uint64_t kept) noexcept nogil:
    """A blank is lost and yet won: it stands where a value does not matter."""
    return entries & kept | LOW_BITS & ~kept


cdef inline uint64_t differing(uint64_t entries, uint64_t others) noexcept nogil:
    """The low bit of each entry that differs."""
    return ((entries ^ others) | (entries ^ others) >> 1) & LOW_BITS


cdef inline void blank_block(
    const Kings* row_kings, const Kings* column_kings, Fixed fixed, uint64_t* block, uint64_t* room,
    Census* census,
) noexcept nogil:
    """Blank all but the positions in which neither side has a capture. `room` is two rows."""
    cdef size_t words = column_kings.words, row, word
    cdef uint64_t men = fixed.men | fixed.other_men, calm = 0, not_won = 0, lost = 0, kept
    find_positions(column_kings, column_kings.every, men, room + words)
    for row in range(row_kings.placements):
        fixed.other_kings = row_kings.groups[1][row]
        if fixed.other_kings & men or fixed.men & fixed.other_men:
            for word in range(words):
                block[word] = LOW_BITS
        else:
            find_positions(column_kings, room + words, fixed.other_kings, room)
            drop_captures(column_kings, captures_by_black(fixed), room)
            drop_captures(column_kings, captures_by_white(fixed), room)
            for word in range(words):
                kept = block[word] & room[word]
                calm += count_bits(room[word])
                not_won += count_bits(kept & ~LOW_BITS)
                lost += count_bits(kept & LOW_BITS)
                block[word] = blank_except(kept, room[word])
        block += words
    census[0] = Census(census.calm + calm // 2, census.not_won + not_won, census.lost + lost)


cdef inline void change_lanes(const Cube* source, const Cube* target) noexcept nogil:
    cdef uint64_t tile[32]
    cdef int old = source.lanes, new = target.lanes, group, count = 0
    cdef int rest[2]
    cdef size_t pair, a, b, new_word, old_word, i, height, width
    cdef const uint64_t* read
    cdef uint64_t* write
    for group in range(4):
        if group != old and group != new:
            rest[count] = group
            count += 1
    for pair in range(source.sizes[rest[0]] * source.sizes[rest[1]]):
        a, b = pair // source.sizes[rest[1]], pair % source.sizes[rest[1]]
        for new_word in range(words_for(source.sizes[new])):
            height = min(<size_t>32, source.sizes[new] - 32 * new_word)
            read = (source.words + a * source.strides[rest[0]] + b * source.strides[rest[1]]
                    + 32 * new_word * source.strides[new])
            write = (target.words + a * target.strides[rest[0]] + b * target.strides[rest[1]]
                     + new_word * target.strides[new])
            for old_word in range(words_for(source.sizes[old])):
                width = min(<size_t>32, source.sizes[old] - 32 * old_word)
                for i in range(32):
                    tile[i] = read[i * source.strides[new] + old_word] if i < height else LOW_BITS
                transpose(tile)
                for i in range(width):
                    write[(32 * old_word + i) * target.strides[old]] = tile[i]


cdef inline const uint64_t* strip_of(const Rows* rows, size_t strip, size_t* height) noexcept nogil:
    cdef const Cube* cube = &rows.cube
    cdef size_t words = words_for(cube.sizes[cube.lanes]), word = strip % words
    cdef const uint64_t* start = cube.words + word * cube.strides[cube.lanes]
    cdef int i
    height[0] = min(<size_t>32, cube.sizes[cube.lanes] - 32 * word)
    strip //= words
    for i in range(1, -1, -1):
        if rows.outer[i] >= 0:
            start += strip % cube.sizes[rows.outer[i]] * cube.strides[rows.outer[i]]
            strip //= cube.sizes[rows.outer[i]]
    return start


cdef inline size_t read_strip(
    const Rows* rows, size_t strip, const uint32_t* order, uint64_t* room
) noexcept nogil:
    """Write a strip's rows one after the other, with their columns in `order`. Returns how many."""
    cdef uint64_t tile[32]
    cdef size_t height, words = words_for(rows.columns), word, width, i
    cdef const uint64_t* start = strip_of(rows, strip, &height)
    for word in range(words):
        width = min(<size_t>32, rows.columns - 32 * word)
        for i in range(width):
            tile[i] = start[rows.offsets[order[32 * word + i]]]
        for i in range(width, 32):
            tile[i] = LOW_BITS
        transpose(tile)
        for i in range(32):
            room[i * words + word] = tile[i]
    return height
