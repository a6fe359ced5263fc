# The moves that leave a subgame: captures and men's moves, whose successors are already solved.
#
# Everything works on a row at a time: the mover's kings stand still, and the opponent's kings take
# every placement. That is also a row of the successor's block.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from crownhead.ext.bits cimport bit, lowest_bit
from crownhead.ext.checkers.endgames.index cimport (
    COUNT_SHIFT, MATERIALS, MAX_GROUP, NUMBER_MASK, Numbering, landings, material_code, number_of,
    tag_of,
)
from crownhead.ext.checkers.endgames.distances.rawtable cimport RawTable, block_of, lower_to
from crownhead.ext.checkers.endgames.values cimport VALUE_LOST, lower
from crownhead.ext.checkers.squares cimport BLACK_BACK_ROW, PLAYABLE, WHITE_BACK_ROW

cdef enum:
    LAST_MOVE = 0x7FFFFFFF

cdef struct Army:
    # One colour's material in the ending being solved. Shared by all threads.
    int men, kings
    size_t placements, rows                     # of its men; of its kings
    const uint64_t* men_groups
    const uint64_t* king_groups[MAX_GROUP + 1]  # by size, up to `kings`
    const uint32_t* king_moves                  # the rows that each row reaches, then LAST_MOVE

cdef struct Ending:
    Numbering numbering
    Army armies[2]
    RawTable tables[MATERIALS]

cdef struct Jump:
    # A capture under way. The opponent's kings that are left may stand anywhere but on `clear`.
    uint64_t own_men, own_kings                 # without the jumper
    uint64_t other_men, taken_kings, clear
    int kings_left
    bint by_king


cdef inline uint64_t ahead(uint64_t pieces, int colour, int step) noexcept nogil:
    return pieces >> step if colour else pieces << step


cdef inline uint64_t crowning_row(int colour) noexcept nogil:
    return BLACK_BACK_ROW if colour else WHITE_BACK_ROW


cdef inline void end_jump(
    const Ending* ending, int colour, const Jump* jump, uint64_t square, uint8_t* row
) noexcept nogil:
    """Lower the row to the successor's value wherever the capture stops on `square`."""
    cdef const Numbering* numbering = &ending.numbering
    cdef const Army* other = &ending.armies[1 - colour]
    cdef bint crowned = jump.by_king or square & crowning_row(colour)
    cdef uint32_t men = tag_of(numbering, colour, jump.own_men | (0 if crowned else square))
    cdef uint32_t kings = tag_of(numbering, colour, jump.own_kings | (square if crowned else 0))
    cdef uint32_t other_men = tag_of(numbering, 1 - colour, jump.other_men)
    cdef const RawTable* table = &ending.tables[material_code(
        other_men >> COUNT_SHIFT, jump.kings_left, men >> COUNT_SHIFT, kings >> COUNT_SHIFT
    )]
    if not jump.other_men and not jump.kings_left:
        row[number_of(numbering, 1 - colour, jump.taken_kings)] = VALUE_LOST
        return

    cdef const uint8_t* block = block_of(table, other_men & NUMBER_MASK, men & NUMBER_MASK)
    cdef const uint64_t* groups = other.king_groups[jump.kings_left]
    cdef size_t first = (kings & NUMBER_MASK) * table.columns, i, column
    cdef uint64_t up = square if jump.by_king or not colour else 0
    cdef uint64_t down = square if jump.by_king or colour else 0
    cdef uint64_t prey = jump.other_men, clear = jump.clear, taken = jump.taken_kings
    cdef uint64_t free = PLAYABLE & ~(jump.own_men | jump.own_kings | prey)
    for i in range(table.columns):
        if groups[i] & clear | landings(up, down, prey | groups[i]) & free & ~groups[i]:
            continue
        column = number_of(numbering, 1 - colour, groups[i] | taken) if taken else i
        row[column] = lower(row[column], block[first + i])


cdef inline void extend_jump(
    const Ending* ending, int colour, const Jump* jump, uint64_t square, uint8_t* row
) noexcept nogil:
    """Follow every jump from `square`, over a man or over a king that might stand there."""
    cdef uint64_t free = PLAYABLE & ~(jump.own_men | jump.own_kings | jump.other_men)
    cdef uint64_t prey = jump.other_men | (free & ~jump.clear if jump.kings_left else 0)
    cdef uint64_t targets = free & landings(
        square if jump.by_king or not colour else 0, square if jump.by_king or colour else 0, prey
    )
    cdef uint64_t target, over
    cdef Jump longer
    while targets:
        target = targets & (0 - targets)
        targets ^= target
        over = bit((lowest_bit(square) + lowest_bit(target)) >> 1)
        longer = jump[0]
        longer.clear |= over | target
        if over & jump.other_men:
            longer.other_men ^= over
        else:
            longer.taken_kings |= over
            longer.kings_left -= 1
        end_jump(ending, colour, &longer, target, row)
        extend_jump(ending, colour, &longer, target, row)


cdef inline void lower_to_captures(
    const Ending* ending, int colour, uint64_t men, uint64_t kings, uint64_t other_men, uint8_t* row
) noexcept nogil:
    cdef uint64_t pieces = men | kings, piece
    cdef int other_kings = ending.armies[1 - colour].kings
    cdef Jump jump
    if not other_kings and not PLAYABLE & ~(pieces | other_men) & landings(
        kings if colour else pieces, pieces if colour else kings, other_men
    ):
        return
    while pieces:
        piece = pieces & (0 - pieces)
        pieces ^= piece
        jump = Jump(
            men & ~piece, kings & ~piece, other_men, 0, piece, other_kings, kings & piece != 0
        )
        extend_jump(ending, colour, &jump, piece, row)


cdef inline void lower_to_crowning(
    const Ending* ending, int colour, uint64_t men_left, uint64_t square, size_t other_placement,
    uint8_t* matrix,
) noexcept nogil:
    cdef const Army* own = &ending.armies[colour]
    cdef const Army* other = &ending.armies[1 - colour]
    cdef const RawTable* table = &ending.tables[
        material_code(other.men, other.kings, own.men - 1, own.kings + 1)
    ]
    cdef const uint8_t* block = block_of(
        table, other_placement, number_of(&ending.numbering, colour, men_left)
    )
    cdef const uint64_t* kings = own.king_groups[own.kings]
    cdef size_t row, columns = other.rows
    for row in range(own.rows):
        if not kings[row] & square:
            lower_to(
                matrix + row * columns,
                block + number_of(&ending.numbering, colour, kings[row] | square) * columns,
                columns,
            )


cdef inline void lower_to_mens_moves(
    const Ending* ending, int colour, size_t placement, size_t other_placement, uint8_t* matrix
) noexcept nogil:
    """Kings need no test: a man that steps on one reaches an entry that is not a position."""
    cdef const Army* own = &ending.armies[colour]
    cdef const Army* other = &ending.armies[1 - colour]
    cdef const RawTable* table = &ending.tables[
        material_code(other.men, other.kings, own.men, own.kings)
    ]
    cdef uint64_t men = own.men_groups[placement], targets, target, men_left
    cdef uint64_t free = PLAYABLE & ~(men | other.men_groups[other_placement])
    cdef int step
    for step in range(4, 6):
        targets = ahead(men, colour, step) & free
        while targets:
            target = targets & (0 - targets)
            targets ^= target
            men_left = men ^ ahead(target, 1 - colour, step)
            if target & crowning_row(colour):
                lower_to_crowning(ending, colour, men_left, target, other_placement, matrix)
            else:
                lower_to(
                    matrix,
                    block_of(table, other_placement,
                             number_of(&ending.numbering, colour, men_left | target)),
                    own.rows * other.rows,
                )
