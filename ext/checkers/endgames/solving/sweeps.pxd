# Retrograde analysis of a subgame: backs the kings' steps up, until no value changes.
#
# A step changes the row of a position and keeps its column, so a panel of 512 columns is backed up
# at once. What changes is transposed into the block, where the other side finds it in its rows.
# In `work` an entry's bits say that it may yet be won, and that it may yet be lost.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.bits cimport count_bits, lowest_bit
from crownhead.ext.checkers.endgames.solving.blocks cimport (
    HIGH_BITS, LOW_BITS, narrow, swap_bits, transpose, widen,
)
from crownhead.ext.checkers.endgames.solving.jumps cimport Mover, Subgame
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, entry_of
from crownhead.ext.checkers.endgames.mtc_packing cimport FIRST_NOTED_PLY, Recorder, note_losses
from crownhead.ext.system cimport load_flag, prefetch

cdef enum:
    PANEL = 16              # words
    # So many words of a tile are sooner transposed whole than entry by entry.
    CROWDED_TILE = 5
    # A larger block waits on memory, unless its rows are fetched ahead.
    CACHED_WORDS = 1 << 20

cdef struct Longest:
    # A lost position with the most plies to progress, rounded up to an odd number.
    int plies
    Subgame subgame
    size_t kings, other_kings

cdef struct Side:
    Mover mover
    uint64_t* block
    # A bit for each row of each panel of `work`: the same row of the other's block has changed;
    # and a row that a step reaches has.
    uint32_t* changed
    uint32_t* stale
    Recorder* recorder
    Longest longest
    const char* stop


cdef inline size_t panels_of(const Side* side) noexcept nogil:
    return (side.mover.other_kings.words + PANEL - 1) // PANEL


cdef inline uint64_t back_up(
    const Kings* kings, const uint64_t* successors, size_t stride, size_t row, uint64_t* open,
    size_t width, uint64_t wanted, uint64_t* decided,
) noexcept nogil:
    """Close the entries of a panel's row that are now won or lost. Zero if there is none."""
    cdef uint64_t best[PANEL]
    cdef const uint32_t* move = kings.moves + kings.first_move[row]
    cdef const uint32_t* end = kings.moves + kings.first_move[row + 1]
    cdef uint64_t found = 0
    cdef size_t word
    for word in range(width):
        found |= open[word]
        best[word] = 0
    if not found & wanted:
        return 0
    while move != end:
        for word in range(width):
            best[word] |= successors[move[0] * stride + word]
        move += 1
    found = 0
    for word in range(width):
        best[word] = (best[word] ^ HIGH_BITS) & open[word] & wanted
        found |= best[word]
    if found:
        for word in range(width):
            decided[word] = swap_bits(best[word])
            open[word] &= ~(best[word] | decided[word])
    return found


cdef inline uint64_t back_up_narrow(
    const Kings* kings, const uint64_t* successors, size_t stride, size_t row, uint32_t* open,
    size_t width, uint64_t wanted, uint64_t* decided,
) noexcept nogil:
    cdef uint64_t wide[PANEL]
    cdef size_t word
    for word in range(width):
        wide[word] = widen(open[word])
    cdef uint64_t found = back_up(kings, successors, stride, row, wide, width, wanted, decided)
    for word in range(width if found else 0):
        open[word] = narrow(wide[word])
    return found


cdef inline void flip(Side* side, size_t word, uint64_t decided, int ply) noexcept nogil:
    side.block[word] ^= decided
    if ply >= FIRST_NOTED_PLY and decided & LOW_BITS:
        note_losses(side.recorder, ply, word, decided & LOW_BITS)


cdef inline uint32_t flip_tile(
    Side* side, const uint64_t* decided, uint32_t rows, size_t group, size_t word, int ply
) noexcept nogil:
    """`decided` has a word for each of `rows`, PANEL apart. Returns the columns that change."""
    cdef size_t stride = side.mover.kings.words, first = 32 * word * stride + group
    cdef uint64_t tile[32]
    cdef uint64_t entries, every = 0
    cdef uint32_t left = rows, used = 0
    cdef int row, column
    while left:
        row = lowest_bit(left)
        left &= left - 1
        every |= decided[row * PANEL]
        used |= <uint32_t>(decided[row * PANEL] != 0) << row
    if every & LOW_BITS and ply > side.longest.plies:
        note_longest(side, decided, used, group, word, ply)
    if count_bits(used) >= CROWDED_TILE:
        for row in range(32):
            tile[row] = decided[row * PANEL] & (0 - <uint64_t>(used >> row & 1))
        transpose(tile)
        left = narrow(every)
        while left:
            flip(side, first + lowest_bit(left) * stride, tile[lowest_bit(left)], ply)
            left &= left - 1
        return narrow(every)
    while used:
        row = lowest_bit(used)
        used &= used - 1
        entries = decided[row * PANEL]
        while entries:
            column = lowest_bit(entries)
            entries &= entries - 1
            flip(side, first + (column >> 1) * stride, <uint64_t>1 << 2 * row + (column & 1), ply)
    return narrow(every)


cdef inline void note_longest(
    Side* side, const uint64_t* decided, uint32_t rows, size_t group, size_t word, int ply
) noexcept nogil:
    while not decided[lowest_bit(rows) * PANEL] & LOW_BITS:
        rows &= rows - 1
    side.longest = Longest(
        ply, side.mover.subgame, 32 * group + lowest_bit(rows),
        32 * word + (lowest_bit(decided[lowest_bit(rows) * PANEL] & LOW_BITS) >> 1),
    )


cdef inline void prefetch_words(const uint64_t* words, size_t count) noexcept nogil:
    cdef size_t word
    for word in range(0, count, 8):
        prefetch(words + word)
    prefetch(words + count - 1)


cdef inline const uint64_t* open_words(const Side* side, size_t word) noexcept nogil:
    return <const uint64_t*>(side.mover.open + word) if side.mover.open else side.mover.work + word


cdef inline uint32_t prefetch_group(
    const Side* side, const Side* other, size_t group, size_t first, size_t width
) noexcept nogil:
    """Which stale rows have open entries. Fetches their successors, and the next group's rows."""
    cdef const Kings* kings = side.mover.kings
    cdef size_t stride = side.mover.other_kings.words, row, word
    cdef size_t open_width = width // 2 if side.mover.open else width
    cdef uint32_t rows = side.stale[group + 1] if group + 1 < kings.words else 0, move, found = 0
    cdef uint64_t entries
    while rows:
        row = 32 * (group + 1) + lowest_bit(rows)
        rows &= rows - 1
        prefetch_words(open_words(side, row * stride + first), open_width)
    rows = side.stale[group]
    while rows:
        row, entries = 32 * group + lowest_bit(rows), 0
        rows &= rows - 1
        for word in range(row * stride + first, row * stride + first + width):
            entries |= side.mover.open[word] if side.mover.open else side.mover.work[word]
        if entries:
            found |= <uint32_t>1 << (row & 31)
            for move in range(kings.first_move[row], kings.first_move[row + 1]):
                prefetch_words(other.block + first + kings.moves[move] * stride, width)
    return found


cdef inline bint sweep_panel(
    Side* side, Side* other, size_t panel, size_t width, uint64_t wanted, int ply
) noexcept nogil:
    cdef const Kings* kings = side.mover.kings
    cdef size_t stride = side.mover.other_kings.words, first = panel * PANEL, group, row, word
    cdef uint32_t* stale = side.stale
    cdef uint64_t decided[32 * PANEL]
    cdef uint64_t closed
    cdef uint32_t rows, found
    cdef bint has_changed = False
    cdef bint is_large = width == PANEL and kings.placements * stride > CACHED_WORDS
    for group in range(kings.words):
        rows = prefetch_group(side, other, group, first, width) if is_large else stale[group]
        found, stale[group] = 0, 0
        while rows:
            row = 32 * group + lowest_bit(rows)
            rows &= rows - 1
            if side.mover.open:
                closed = back_up_narrow(
                    kings, other.block + first, stride, row, side.mover.open + row * stride + first,
                    width, wanted, decided + (row & 31) * PANEL,
                )
            else:
                closed = back_up(
                    kings, other.block + first, stride, row, side.mover.work + row * stride + first,
                    width, wanted, decided + (row & 31) * PANEL,
                )
            found |= <uint32_t>(closed != 0) << (row & 31)
        if found:
            has_changed = True
            for word in range(width):
                other.changed[group // PANEL * stride + first + word] |= flip_tile(
                    side, decided + word, found, group, first + word, ply
                )
    return has_changed


cdef inline bint mark_stale(Side* side, size_t panel, bint is_first) noexcept nogil:
    """Kings' steps are reversible, so a row's successors are also the rows that reach it."""
    cdef const Kings* kings = side.mover.kings
    cdef uint32_t* changed = side.changed + panel * kings.words
    cdef size_t group, row, count = 0
    cdef uint32_t rows, move
    for group in range(kings.words):
        count += count_bits(changed[group])
    if is_first or count * kings.count > kings.placements // 2:
        for group in range(kings.words):
            changed[group], side.stale[group] = 0, narrow(kings.every[group])
        return True
    for group in range(kings.words if count else 0):
        rows, changed[group] = changed[group], 0
        while rows:
            row = 32 * group + lowest_bit(rows)
            rows &= rows - 1
            for move in range(kings.first_move[row], kings.first_move[row + 1]):
                side.stale[kings.moves[move] >> 5] |= <uint32_t>1 << (kings.moves[move] & 31)
    return count != 0


cdef inline bint sweep(
    Side* side, Side* other, bint is_first, uint64_t wanted, int ply
) noexcept nogil:
    """Whether any value changed. The widths are told apart so that each is compiled by itself."""
    cdef size_t words = side.mover.other_kings.words, panel, width
    cdef bint has_changed = False
    for panel in range(panels_of(side)):
        width = min(<size_t>PANEL, words - panel * PANEL)
        if load_flag(side.stop) or not mark_stale(side, panel, is_first):
            continue
        if width == PANEL:
            has_changed |= sweep_panel(side, other, panel, PANEL, wanted, ply)
        elif width == 1:
            has_changed |= sweep_panel(side, other, panel, 1, wanted, ply)
        else:
            has_changed |= sweep_panel(side, other, panel, width, wanted, ply)
    return has_changed


cdef inline void settle(Side* first, Side* second) noexcept nogil:
    """Each side's wins are sought before the other's losses, so that a sweep adds one move.

    If the subgame is its own mirror image they share their rows, and the second seeks the losses.
    """
    cdef uint64_t both = ~<uint64_t>0
    cdef uint64_t wanted_of_first = LOW_BITS if first.block == second.block else both
    cdef uint64_t wanted_of_second = HIGH_BITS if first.block == second.block else both
    cdef int ply = 3
    sweep(first, second, True, LOW_BITS, 1)
    sweep(second, first, True, wanted_of_second, ply)
    while (sweep(first, second, ply == 3, wanted_of_first, ply)
           and sweep(second, first, False, wanted_of_second, ply + 2)):
        ply += 2


cdef inline void settle_alone(Side* side, const Side* other) noexcept nogil:
    """Against men only, every reply to a step is an exit, so one pass is enough."""
    cdef const Kings* kings = side.mover.kings
    cdef uint64_t open, best
    cdef uint32_t entries, move
    cdef size_t word, number
    for word in range(kings.words):
        open, best = side.mover.work[word], 0
        entries = narrow(open)
        while entries:
            number = 32 * word + lowest_bit(entries)
            entries &= entries - 1
            for move in range(kings.first_move[number], kings.first_move[number + 1]):
                best |= entry_of(other.block, kings.moves[move]) << 2 * (number & 31)
        side.block[word] ^= swap_bits((best ^ HIGH_BITS) & open)
