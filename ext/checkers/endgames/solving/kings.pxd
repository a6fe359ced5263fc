# Tables for working on every placement of so many kings at once.
#
# A row has an entry of two bits for each placement, in the order of index.pxd, 32 to a word.
# Squares are Black's, unless a colour is named.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.endgames.index cimport (
    MAX_GROUP, Numbering, binomial, number_of, reserve_groups,
)
from crownhead.ext.checkers.endgames.memory cimport reserve
from crownhead.ext.checkers.squares cimport BOARD_BITS, PLAYABLE, step_down, step_up

cdef enum:
    # One move can jump only the 9 inner squares of the odd rows, or those of the even ones.
    # A haul is a set of them: a bit for each, and one more for the even rows.
    EVEN_HAUL = 1 << 9
    HAULS = 2 * EVEN_HAUL

cdef struct Segment:
    # Entries of one word that go, in their order, to entries of another.
    uint32_t source, target
    uint64_t source_bits, target_bits

cdef struct Kings:
    int count
    size_t placements, words
    size_t words_with[MAX_GROUP + 1]        # in a row of so many kings
    const uint64_t* groups[2]               # by colour
    const uint64_t* every                   # the row of all placements, without the padding
    const uint64_t* on[BOARD_BITS]          # the row of those with a king on that square
    const uint32_t* adding[BOARD_BITS]      # each one's number with one more king, there
    const uint32_t* first_move
    const uint32_t* moves                   # the placements that a step reaches
    # From the row of the kings that a haul leaves, to this one. Adding the same squares to sets
    # keeps their order, so that is a matter of spreading bits out.
    uint32_t first_segment[HAULS + 1]
    const Segment* segments


cdef inline size_t words_for(size_t entries) noexcept nogil:
    return (entries + 31) >> 5


cdef inline uint64_t entry_bits(size_t entry) noexcept nogil:
    return <uint64_t>3 << 2 * (entry & 31)


cdef inline uint64_t entry_of(const uint64_t* row, size_t entry) noexcept nogil:
    return row[entry >> 5] >> 2 * (entry & 31) & 3


cdef inline int haul_of(int square) noexcept nogil:
    cdef int place = square % 9
    if place < 4:
        return EVEN_HAUL | 1 << 3 * (square // 9 - 1) + place
    return 1 << 3 * (square // 9) + place - 5


cdef inline uint64_t squares_of(int haul) noexcept nogil:
    cdef uint64_t squares = haul & 7 | (haul >> 3 & 7) << 9 | (haul >> 6 & 7) << 18
    return squares << (9 if haul & EVEN_HAUL else 5)


cdef inline void list_moves(
    const Kings* kings, const Numbering* numbering, uint32_t* first_move, uint32_t* moves
) noexcept nogil:
    cdef uint64_t group, movers, mover, targets, target
    cdef size_t number, count = 0
    for number in range(kings.placements):
        group = movers = kings.groups[0][number]
        while movers:
            mover = movers & (0 - movers)
            movers ^= mover
            targets = (step_up(mover) | step_down(mover)) & ~group
            while targets:
                target = targets & (0 - targets)
                targets ^= target
                moves[count] = number_of(numbering, 0, group ^ mover ^ target)
                count += 1
        first_move[number + 1] = count


cdef inline size_t list_segments(
    const Kings* kings, const Numbering* numbering, uint64_t taken, Segment* segments
) noexcept nogil:
    """Returns their count, and writes them unless `segments` is NULL."""
    cdef int left = kings.count - count_bits(taken)
    cdef size_t count = 0, word, source, target
    cdef uint64_t entries, squares, last = ~<uint64_t>0
    if left < 0:
        return 0
    for word in range(kings.words):
        entries, squares = kings.every[word], taken
        while squares:
            entries &= kings.on[lowest_bit(squares)][word]
            squares &= squares - 1
        while entries:
            target = 32 * word + (lowest_bit(entries) >> 1)
            entries ^= entry_bits(target)
            source = number_of(numbering, 0, kings.groups[0][target] ^ taken)
            if last != (source >> 5) << 32 | word:
                last = (source >> 5) << 32 | word
                count += 1
                if segments:
                    segments[count - 1] = Segment(source >> 5, word, 0, 0)
            if segments:
                segments[count - 1].source_bits |= entry_bits(source)
                segments[count - 1].target_bits |= entry_bits(target)
    return count


cdef inline int init_rows(Kings* kings, list held, int count) except -1:
    """The part of the tables that masks.pxd needs."""
    kings.count, kings.placements = count, binomial(32, count)
    kings.words = words_for(kings.placements)
    cdef uint64_t* rows = <uint64_t*>reserve(held, 8 * kings.words * (BOARD_BITS + 1))
    cdef uint64_t group
    cdef size_t number
    cdef int square, colour
    for colour in range(2):
        kings.groups[colour] = reserve_groups(held, colour, count, 32)
    for square in range(BOARD_BITS):
        kings.on[square] = rows + square * kings.words
    kings.every = rows + BOARD_BITS * kings.words
    for number in range(kings.placements):
        group = kings.groups[0][number] | bit(BOARD_BITS)
        while group:
            rows[lowest_bit(group) * kings.words + (number >> 5)] |= entry_bits(number)
            group &= group - 1
    return 0


cdef inline int init_kings(
    Kings* kings, list held, const Numbering* numbering, int count
) except -1:
    init_rows(kings, held, count)
    # Each of the board's 98 steps is open in as many placements.
    cdef uint32_t* moves = <uint32_t*>reserve(held, 4 * 98 * binomial(30, max(count - 1, 0)))
    cdef uint32_t* first_move = <uint32_t*>reserve(held, 4 * (kings.placements + 1))
    cdef uint32_t* adding
    cdef size_t number
    cdef int square, haul, left
    for left in range(count + 1):
        kings.words_with[left] = words_for(binomial(32, left))
    list_moves(kings, numbering, first_move, moves)
    kings.first_move, kings.moves = first_move, moves
    for square in range(BOARD_BITS):
        if count < MAX_GROUP and PLAYABLE >> square & 1:
            kings.adding[square] = adding = <uint32_t*>reserve(held, 4 * kings.placements)
            for number in range(kings.placements):
                adding[number] = number_of(numbering, 0, kings.groups[0][number] | bit(square))
    for haul in range(HAULS):
        kings.first_segment[haul + 1] = (
            kings.first_segment[haul] + list_segments(kings, numbering, squares_of(haul), NULL)
        )
    cdef Segment* segments = <Segment*>reserve(held, sizeof(Segment) * kings.first_segment[HAULS])
    for haul in range(HAULS):
        list_segments(kings, numbering, squares_of(haul), segments + kings.first_segment[haul])
    kings.segments = segments
    return 0
