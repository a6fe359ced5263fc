# The first values of a subgame, from its exits: the captures and the men's moves, whose successors
# are solved. Black is the mover. What a king's step might still change is left open, as a draw.

from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.endgames.solving.blocks cimport (
    CROWNED, HIGH_BITS, WHOLE, find_block, narrow, swap_bits, transpose, transpose_block,
)
from crownhead.ext.checkers.endgames.index cimport MAX_GROUP, material_code, number_of
from crownhead.ext.checkers.endgames.solving.jumps cimport Mover, Subgame, value_captures
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, entry_of, words_for
from crownhead.ext.checkers.endgames.solving.masks cimport (
    Fixed, captures_by_black, captures_by_white, drop_captures, find_positions, free_squares,
    keep_on_all,
)
from crownhead.ext.checkers.squares cimport PLAYABLE, WHITE_BACK_ROW, rotate, step_down, step_up

cdef enum:
    # Rows of room: the masks, and 32 rows of values on their way to being transposed.
    BESIDE_MEN, POSITIONS, QUIET, STUCK, STEPS, VALUES
    SEED_ROWS = VALUES + 32

cdef struct Steps:
    # The blocks that the men's moves lead to. Those that crown come last.
    const uint64_t* blocks[2 * MAX_GROUP]
    int squares[2 * MAX_GROUP]
    int plain, count


cdef inline int find_steps(const Mover* mover, Steps* steps) except -1 nogil:
    cdef const Subgame* subgame = &mover.subgame
    cdef uint64_t free = PLAYABLE & ~(subgame.men | subgame.other_men), targets, men
    cdef int crowned, stride, square
    cdef int material = material_code(
        count_bits(subgame.other_men), mover.other_kings.count, count_bits(subgame.men),
        mover.kings.count,
    )
    steps.count = 0
    for crowned in range(2):
        steps.plain = steps.count
        for stride in range(4, 6):
            targets = subgame.men << stride & free
            targets &= WHITE_BACK_ROW if crowned else ~WHITE_BACK_ROW
            while targets:
                square = lowest_bit(targets)
                targets &= targets - 1
                men = subgame.men ^ bit(square - stride) | (0 if crowned else bit(square))
                steps.squares[steps.count] = square
                steps.blocks[steps.count] = find_block(
                    mover.store, CROWNED if crowned else WHOLE, material, subgame.other_placement,
                    number_of(&mover.store.numbering, 0, men),
                )
                steps.count += 1
        material += material_code(0, 0, 0, 1) - material_code(0, 0, 1, 0)
    return 0


cdef inline void best_steps(
    const Mover* mover, const Steps* steps, size_t row, size_t words, uint64_t* best
) noexcept nogil:
    """Kings need no test: a man that steps on one reaches an entry that is not a position."""
    cdef const Kings* kings = mover.kings
    cdef const uint64_t* source
    cdef size_t word, number
    cdef int i
    for word in range(words):
        best[word] = 0
    for i in range(steps.count):
        if i < steps.plain:
            source = steps.blocks[i] + row * words
        elif not mover.other_kings.count:
            for number in range(kings.placements):
                if not kings.groups[0][number] >> steps.squares[i] & 1:
                    best[number >> 5] |= entry_of(
                        steps.blocks[i], kings.adding[steps.squares[i]][number]
                    ) << 2 * (number & 31)
            continue
        elif kings.groups[0][row] >> steps.squares[i] & 1:
            continue
        else:
            source = steps.blocks[i] + kings.adding[steps.squares[i]][row] * words
        for word in range(words):
            best[word] |= source[word]


cdef inline uint64_t seed_row(
    const Mover* mover, const Steps* steps, Fixed fixed, size_t row, size_t words, uint64_t* room,
    uint64_t* values,
) noexcept nogil:
    """Write a row's values, and turn its captures into what is open. Returns its positions."""
    cdef const Kings* columns = mover.other_kings if mover.other_kings.count else mover.kings
    cdef uint64_t* positions = room + POSITIONS * words
    cdef uint64_t* quiet = room + QUIET * words
    cdef uint64_t* stuck = room + STUCK * words
    cdef uint64_t* best = room + STEPS * words
    cdef uint64_t* work = mover.work + row * words
    cdef uint64_t count = 0, mobile, targets
    cdef size_t word
    find_positions(columns, room + BESIDE_MEN * words, fixed.other_kings, positions)
    for word in range(words):
        count += count_bits(positions[word])
        quiet[word] = stuck[word] = positions[word]
    if mover.other_kings.count:
        drop_captures(columns, captures_by_white(fixed), quiet)
        targets = (step_up(fixed.other_kings) | step_down(fixed.other_kings)) & free_squares(fixed)
    else:
        drop_captures(columns, captures_by_black(fixed), quiet)
        targets = PLAYABLE if columns.count else 0
    keep_on_all(columns, targets, stuck)
    best_steps(mover, steps, row, words, best)
    for word in range(words):
        mobile = quiet[word] & ~stuck[word]
        values[word] = positions[word] & ~swap_bits(
            work[word] | best[word] & quiet[word] | mobile & HIGH_BITS
        )
        work[word] = mobile & ~best[word]
    return count >> 1


cdef inline uint64_t seed_rows(
    const Mover* mover, const Steps* steps, size_t words, uint64_t* room, uint64_t* block
) noexcept nogil:
    """Where both sides have kings. The masks see the board from White's side."""
    cdef Fixed fixed = Fixed(rotate(mover.subgame.other_men), rotate(mover.subgame.men), 0)
    cdef size_t rows = mover.kings.placements, columns = mover.other_kings.placements
    cdef size_t stride = mover.kings.words, group, row, word, i
    cdef uint64_t* values = room + VALUES * words
    cdef uint64_t tile[32]
    cdef uint64_t count = 0
    find_positions(mover.other_kings, mover.other_kings.every, fixed.men | fixed.other_men, room)
    for group in range(stride):
        for i in range(32):
            row = 32 * group + i
            fixed.other_kings = mover.kings.groups[1][row] if row < rows else PLAYABLE
            if row < rows and not fixed.other_kings & (fixed.men | fixed.other_men):
                count += seed_row(mover, steps, fixed, row, words, room, values + i * words)
            else:
                for word in range(words):
                    values[i * words + word] = 0
        for word in range(words):
            for i in range(32):
                tile[i] = values[i * words + word]
            transpose(tile)
            for i in range(min(<size_t>32, columns - 32 * word)):
                block[(32 * word + i) * stride + group] = tile[i]
    return count


cdef inline uint64_t seed_in_place(
    const Mover* mover, const Steps* steps, uint64_t* room
) noexcept nogil:
    """As `seed_rows`, for a mover with `open`."""
    cdef size_t words = mover.kings.words, row, word
    cdef uint64_t* values = room + VALUES * words
    cdef uint64_t count = 0
    find_positions(mover.kings, mover.kings.every, 0, room)
    for row in range(mover.kings.placements):
        count += seed_row(
            mover, steps, Fixed(0, 0, mover.kings.groups[1][row]), row, words, room, values
        )
        for word in range(words):
            mover.open[row * words + word] = narrow(mover.work[row * words + word])
            mover.work[row * words + word] = values[word]
    transpose_block(mover.work, words)
    return count


cdef inline int seed(
    const Mover* mover, uint64_t* room, uint64_t* block, uint64_t* positions
) except -1 nogil:
    cdef const Subgame* subgame = &mover.subgame
    cdef const Kings* columns = mover.other_kings if mover.other_kings.count else mover.kings
    cdef Fixed fixed = Fixed(subgame.men, subgame.other_men, 0)
    cdef Steps steps
    find_steps(mover, &steps)
    value_captures(mover)
    if mover.open:
        positions[0] += seed_in_place(mover, &steps, room)
    elif not (mover.kings.count and mover.other_kings.count):
        if mover.other_kings.count:
            fixed = Fixed(rotate(subgame.other_men), rotate(subgame.men), 0)
        find_positions(columns, columns.every, fixed.men | fixed.other_men, room)
        positions[0] += seed_row(mover, &steps, fixed, 0, columns.words, room, block)
    else:
        positions[0] += seed_rows(mover, &steps, columns.words, room, block)
    return 0
