# Retrograde analysis of a subgame: every placement of the kings around men that stand still.
#
# Men never move back, so a subgame's exits lead to subgames that are solved already, and what is
# left is small enough for the cache. A king's move changes the row of a position and keeps its
# column, so LANES positions are backed up at once. Values start as draws and are backed up until
# none changes: a result, once found, stays, and a distance only falls.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport lowest_bit
from crownhead.ext.checkers.endgames.distances.exits cimport (
    LAST_MOVE, Army, Ending, lower_to_captures, lower_to_mens_moves,
)
from crownhead.ext.checkers.endgames.index cimport material_code
from crownhead.ext.checkers.endgames.distances.rawtable cimport RawTable, block_of
from crownhead.ext.checkers.endgames.values cimport (
    NO_VALUE, VALUE_DRAW, VALUE_LOSS, VALUE_LOST, VALUE_WIN, back_up, higher, lower, plies_of,
)
from crownhead.ext.checkers.squares cimport PLAYABLE

cdef enum:
    LANES = 32      # values worked on at once: one AVX2 register

cdef struct Tally:
    uint8_t slowest_win, slowest_loss, longest_stretch

cdef struct Side:
    # One colour to move in the subgame. A strip is LANES neighbouring values of a row.
    size_t rows, columns
    uint8_t* values         # [own kings][other kings]
    uint8_t* floors         # what the best man's move is worth; NO_VALUE where the value is final
    uint8_t* block          # `values` transposed: what the opponent reads, and what is stored
    uint64_t* stale         # a bit for each strip of `values`: a successor has changed
    uint64_t* changed       # a bit for each strip of the opponent's shape in `block`
    int strip_shift         # strips are numbered row << strip_shift | column // LANES
    Tally tally


cdef inline size_t strip_words(const Side* side) noexcept nogil:
    return ((side.rows << side.strip_shift) + 63) >> 6


cdef inline void mark(uint64_t* strips, size_t strip) noexcept nogil:
    strips[strip >> 6] |= <uint64_t>1 << (strip & 63)


cdef inline uint8_t mask_of(bint condition) noexcept nogil:
    return 0 - <uint8_t>condition


cdef inline uint8_t blend(uint8_t mask, uint8_t where_set, uint8_t elsewhere) noexcept nogil:
    return where_set & mask | elsewhere & ~mask


cdef inline void transpose_tile(
    uint8_t* target, size_t target_stride, const uint8_t* source, size_t source_stride
) noexcept nogil:
    """Transpose 8 by 8 bytes by swapping ever smaller corners between words."""
    cdef uint64_t words[8]
    cdef uint64_t swap, mask = 0x00000000FFFFFFFFULL
    cdef int i, level, gap
    for i in range(8):
        memcpy(&words[i], source + i * source_stride, 8)
    for level in range(3):
        gap = 4 >> level
        for i in range(8):
            if not i & gap:
                swap = (words[i] >> 8 * gap ^ words[i | gap]) & mask
                words[i] ^= swap << 8 * gap
                words[i | gap] ^= swap
        mask ^= mask << 4 * gap
    for i in range(8):
        memcpy(target + i * target_stride, &words[i], 8)


cdef inline void transpose(Side* side) noexcept nogil:
    """Any count of kings' placements but 1 is a multiple of 8."""
    cdef size_t rows = side.rows, columns = side.columns, row, column
    cdef uint8_t* block = side.block
    cdef const uint8_t* values = side.values
    if rows == 1 or columns == 1:
        memcpy(block, values, rows * columns)
        return
    for row in range(rows >> 3):
        for column in range(columns >> 3):
            transpose_tile(
                block + 8 * (column * rows + row), rows,
                values + 8 * (row * columns + column), columns,
            )


cdef inline void seed(
    const Ending* ending, int colour, Side* side, size_t placement, size_t other_placement
) noexcept nogil:
    """Set each value from the exits alone."""
    cdef const Army* own = &ending.armies[colour]
    cdef const Army* other = &ending.armies[1 - colour]
    cdef const uint64_t* kings = own.king_groups[own.kings]
    cdef const uint64_t* other_kings = other.king_groups[other.kings]
    cdef uint64_t men = own.men_groups[placement], other_men = other.men_groups[other_placement]
    cdef uint64_t occupied
    cdef size_t row, i, columns = side.columns, size = side.rows * columns
    cdef uint8_t* values = side.values
    cdef uint8_t* floors = side.floors
    cdef uint8_t floor, value, final
    cdef uint8_t start = VALUE_DRAW if own.kings else VALUE_LOST

    memset(floors, NO_VALUE, size)
    memset(values, NO_VALUE, size)
    lower_to_mens_moves(ending, colour, placement, other_placement, floors)
    for row in range(side.rows):
        if not kings[row] & (men | other_men):
            lower_to_captures(ending, colour, men, kings[row], other_men, values + row * columns)
    for i in range(size):
        floor, value = back_up(floors[i]), back_up(values[i])
        final = mask_of(values[i] != NO_VALUE)
        floors[i] = floor | final
        values[i] = blend(final, value, higher(floor, start))
    for row in range(side.rows):
        occupied = men | other_men | kings[row]
        if kings[row] & (men | other_men):
            occupied = PLAYABLE
            values[0] = floors[0] = NO_VALUE
        for i in range(columns):
            final = mask_of(other_kings[i] & occupied != 0)
            values[i] |= final
            floors[i] |= final
        values += columns
        floors += columns
    transpose(side)


cdef inline uint32_t differences(const uint8_t* a, const uint8_t* b) noexcept nogil:
    """A bit for each lane in which two strips differ."""
    cdef uint64_t low = 0x7F7F7F7F7F7F7F7FULL, x, y
    cdef uint32_t lanes = 0
    cdef int word
    for word in range(LANES // 8):
        memcpy(&x, a + 8 * word, 8)
        memcpy(&y, b + 8 * word, 8)
        x ^= y
        x = (((x & low) + low) | x) & ~low
        lanes |= <uint32_t>(x * 0x0002040810204081ULL >> 56) << 8 * word
    return lanes


cdef inline void back_up_strip(
    Side* side, const Side* other, const uint32_t* moves, size_t row, size_t column
) noexcept nogil:
    cdef uint8_t strip[LANES]
    cdef size_t columns = side.columns, rows = side.rows, changed_column
    cdef uint8_t* values = side.values + row * columns + column
    cdef const uint8_t* floors = side.floors + row * columns + column
    cdef const uint8_t* successors = other.block + column
    cdef const uint8_t* reached
    cdef uint8_t* block = side.block + row
    cdef uint64_t* changed = side.changed
    cdef uint8_t value
    cdef uint32_t lanes
    cdef int lane, shift = other.strip_shift

    # These loops are shaped for the vectoriser: every lane is loaded, whatever is then chosen,
    # and the moves end at a marker, since gcc would fuse a counted loop with the one inside it.
    reached = successors + moves[0] * columns
    for lane in range(LANES):
        strip[lane] = reached[lane]
    moves += 1
    while moves[0] != LAST_MOVE:
        reached = successors + moves[0] * columns
        for lane in range(LANES):
            strip[lane] = lower(strip[lane], reached[lane])
        moves += 1
    for lane in range(LANES):
        value = higher(back_up(strip[lane]), floors[lane])
        strip[lane] = blend(mask_of(value == NO_VALUE), values[lane], value)
    lanes = differences(strip, values)
    memcpy(values, strip, LANES)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        changed_column = column + lane
        block[changed_column * rows] = strip[lane]
        mark(changed, changed_column << shift | row // LANES)


cdef inline bint sweep(const Ending* ending, int colour, Side* side, Side* other) noexcept nogil:
    """Back up the strips that have a changed successor, and say whether there was any."""
    cdef const Army* army = &ending.armies[colour]
    cdef const uint32_t* moves
    cdef size_t stride = 4 * army.kings + 1, word, strip, row
    cdef int shift = side.strip_shift
    cdef size_t in_row = (<size_t>1 << shift) - 1
    cdef uint64_t* stale = side.stale
    cdef uint64_t strips
    cdef bint worked = False
    for word in range(strip_words(side)):
        strips, other.changed[word] = other.changed[word], 0
        while strips:
            strip = word << 6 | lowest_bit(strips)
            strips &= strips - 1
            moves = army.king_moves + (strip >> shift) * stride     # kings' moves are reversible
            while moves[0] != LAST_MOVE:
                mark(stale, <size_t>moves[0] << shift | strip & in_row)
                moves += 1
    for word in range(strip_words(side)):
        strips, stale[word] = stale[word], 0
        worked |= strips != 0
        while strips:
            strip = word << 6 | lowest_bit(strips)
            strips &= strips - 1
            row = strip >> shift
            # A row's last strip overlaps the one before, in place of padding.
            back_up_strip(side, other, army.king_moves + row * stride, row,
                          min((strip & in_row) * LANES, side.columns - LANES))
    return worked


cdef inline void back_up_column(
    const Ending* ending, int colour, Side* side, Side* other
) noexcept nogil:
    """Finish kings whose opponent has none: every reply is an exit, so one pass is enough."""
    cdef const Army* army = &ending.armies[colour]
    cdef const uint32_t* moves
    cdef size_t row
    cdef uint8_t successor
    for row in range(side.rows):
        if side.floors[row] != NO_VALUE:
            moves = army.king_moves + row * (4 * army.kings + 1)
            successor = NO_VALUE
            while moves[0] != LAST_MOVE:
                successor = lower(successor, other.block[moves[0]])
                moves += 1
            side.block[row] = higher(back_up(successor), side.floors[row])


cdef inline void settle(const Ending* ending, Side* sides, uint64_t men) noexcept nogil:
    cdef const Army* army
    cdef size_t row, strip
    cdef int colour
    if sides[0].rows == 1 or sides[1].rows == 1:
        for colour in range(2):
            if sides[colour].rows > 1:
                back_up_column(ending, colour, &sides[colour], &sides[1 - colour])
        return
    for colour in range(2):
        army = &ending.armies[colour]
        for row in range(army.rows):
            if not army.king_groups[army.kings][row] & men:
                for strip in range((sides[colour].columns + LANES - 1) // LANES):
                    mark(sides[colour].stale, row << sides[colour].strip_shift | strip)
    sweep(ending, 0, &sides[0], &sides[1])
    while sweep(ending, 1, &sides[1], &sides[0]) and sweep(ending, 0, &sides[0], &sides[1]):
        pass


cdef inline void find_slowest(Side* side) noexcept nogil:
    cdef const uint8_t* block = side.block
    cdef uint32_t size = side.rows * side.columns, i
    cdef uint8_t win = NO_VALUE - VALUE_WIN, loss = VALUE_LOSS
    # Subtraction wraps the other results out of the way.
    for i in range(size):
        win = lower(win, block[i] - VALUE_WIN)
        loss = lower(loss, VALUE_LOSS - block[i])
    side.tally.slowest_win = lower(side.tally.slowest_win, VALUE_WIN + win)
    side.tally.slowest_loss = higher(side.tally.slowest_loss, VALUE_LOSS - loss)


cdef inline uint8_t stretch_from(
    const Ending* ending, Side* sides, int colour, size_t row, size_t column
) noexcept nogil:
    """The plies to progress against any defence, if the winner keeps to the shortest wins."""
    cdef const Army* army = &ending.armies[colour]
    cdef const uint32_t* moves = army.king_moves + row * (4 * army.kings + 1)
    cdef Side* side = &sides[colour]
    cdef size_t entry = row * side.columns + column
    cdef uint8_t value = side.block[column * side.rows + row], successor, plies
    cdef uint8_t rest = 0 if value < VALUE_DRAW else 255
    if side.values[entry] or value == VALUE_LOST:
        return side.values[entry]
    if side.floors[entry] == NO_VALUE or side.floors[entry] == value > VALUE_DRAW:
        return 1
    while moves[0] != LAST_MOVE:
        successor = sides[1 - colour].block[moves[0] * side.columns + column]
        if successor != NO_VALUE and (value < VALUE_DRAW or back_up(successor) == value):
            plies = stretch_from(ending, sides, 1 - colour, column, moves[0])
            rest = higher(rest, plies) if value < VALUE_DRAW else lower(rest, plies)
        moves += 1
    side.values[entry] = 1 + rest
    return 1 + rest


cdef inline void measure_stretches(const Ending* ending, Side* sides) noexcept nogil:
    """Of a subgame just solved. Its `values` are free, and note what is found."""
    cdef Side* side
    cdef size_t entry
    cdef uint8_t value, plies
    cdef int colour
    for colour in range(2):
        memset(sides[colour].values, 0, sides[colour].rows * sides[colour].columns)
    for colour in range(2):
        side = &sides[colour]
        for entry in range(side.rows * side.columns):
            value = side.block[entry]
            if plies_of(value) > side.tally.longest_stretch and value != VALUE_DRAW:
                plies = stretch_from(ending, sides, colour, entry % side.rows, entry // side.rows)
                side.tally.longest_stretch = higher(side.tally.longest_stretch, plies)


cdef inline void solve_subgame(
    const Ending* ending, Side* sides, size_t black_placement, size_t white_placement
) noexcept nogil:
    cdef size_t placements[2]
    cdef const Army* own
    cdef const Army* other
    cdef const RawTable* table
    cdef int colour
    placements[0], placements[1] = black_placement, white_placement
    for colour in range(2):
        seed(ending, colour, &sides[colour], placements[colour], placements[1 - colour])
    settle(ending, sides, ending.armies[0].men_groups[black_placement]
           | ending.armies[1].men_groups[white_placement])
    for colour in range(2):
        own = &ending.armies[colour]
        other = &ending.armies[1 - colour]
        if colour and is_symmetric(ending) and black_placement == white_placement:
            break       # the same block again
        table = &ending.tables[material_code(own.men, own.kings, other.men, other.kings)]
        memcpy(block_of(table, placements[colour], placements[1 - colour]), sides[colour].block,
               own.rows * other.rows)
        find_slowest(&sides[colour])
    measure_stretches(ending, sides)


cdef inline bint is_symmetric(const Ending* ending) noexcept nogil:
    return (ending.armies[0].men == ending.armies[1].men
            and ending.armies[0].kings == ending.armies[1].kings)
