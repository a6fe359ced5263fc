# The solved subgames that a build reads. A subgame is one placement of all the men.
#
# Its block has a row for each placement of the waiting side's kings, and in it an entry for each of
# the mover's. If the mover has none, the block is one row, of the waiting side's. An entry has two
# bits, `lost` and `not won`, and neither where it is not a position. Seen from the move that leads
# to it they mean `wins` and `holds`, so the best of several moves is their OR.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.checkers.endgames.index cimport MATERIALS, Numbering


cdef extern from "bitfields.h" nogil:
    const uint64_t LOW_BITS "CH_LOW_BITS"
    const uint64_t HIGH_BITS "CH_HIGH_BITS"
    # The bits of `word` under `source`, moved in their order to those under `target`.
    uint64_t move_entries "ch_move_entries" (
        uint64_t word, uint64_t source, uint64_t target
    ) noexcept
    # An entry of two set bits for each set bit; and a bit for each entry that is not 0.
    uint64_t widen "ch_widen" (uint32_t bits) noexcept
    uint32_t narrow "ch_narrow" (uint64_t entries) noexcept


cdef enum:
    # What is kept of a block: all, or only the end, where the waiting side has just crowned a man.
    WHOLE, CROWNED

cdef struct Shelf:
    # A slice's blocks, in parts: rectangles of placements, by the mover's men and the other's.
    int shifts[2]               # log2 of a part's height and width
    size_t other_placements
    size_t parts_across
    size_t skipped, kept        # words of a block
    const uint64_t** parts      # NULL until fetched

cdef struct Store:
    Numbering numbering
    Shelf* shelves[2][MATERIALS]
    void* fetch                 # a Python function that fills in a shelf's part


cdef inline uint64_t swap_bits(uint64_t entries) noexcept nogil:
    return entries >> 1 & LOW_BITS | (entries & LOW_BITS) << 1


cdef inline const uint64_t* find_block(
    const Store* store, int extent, int material, size_t placement, size_t other_placement
) except NULL nogil:
    cdef const Shelf* shelf = store.shelves[extent][material]
    cdef size_t down = placement >> shelf.shifts[0], across = other_placement >> shelf.shifts[1]
    cdef size_t first = across << shelf.shifts[1], part = down * shelf.parts_across + across
    cdef size_t width = min(<size_t>1 << shelf.shifts[1], shelf.other_placements - first)
    if not shelf.parts[part]:
        with gil:
            (<object>store.fetch)(extent, material, down, across)
    return shelf.parts[part] - shelf.skipped + shelf.kept * (
        (placement - (down << shelf.shifts[0])) * width + other_placement - first
    )


cdef inline void swap_corners(uint64_t* tile, int gap, uint64_t mask) noexcept nogil:
    cdef uint64_t swap
    cdef int pair, i, first
    for pair in range(16 // gap):
        first = 2 * gap * pair
        for i in range(first, first + gap):
            swap = (tile[i] >> 2 * gap ^ tile[i + gap]) & mask
            tile[i] ^= swap << 2 * gap
            tile[i + gap] ^= swap


cdef inline void transpose(uint64_t* tile) noexcept nogil:
    """32 words of 32 entries, by swapping ever smaller corners."""
    swap_corners(tile, 16, 0x00000000FFFFFFFFULL)
    swap_corners(tile, 8, 0x0000FFFF0000FFFFULL)
    swap_corners(tile, 4, 0x00FF00FF00FF00FFULL)
    swap_corners(tile, 2, 0x0F0F0F0F0F0F0F0FULL)
    swap_corners(tile, 1, 0x3333333333333333ULL)


cdef inline void transpose_block(uint64_t* block, size_t words) noexcept nogil:
    """In place. It has 32 rows for each word of a row."""
    cdef uint64_t upper[32]
    cdef uint64_t lower[32]
    cdef size_t down, across, i
    for down in range(words):
        for across in range(down, words):
            for i in range(32):
                upper[i] = block[(32 * down + i) * words + across]
                lower[i] = block[(32 * across + i) * words + down]
            transpose(upper)
            transpose(lower)
            for i in range(32):
                block[(32 * down + i) * words + across] = lower[i]
                block[(32 * across + i) * words + down] = upper[i]
