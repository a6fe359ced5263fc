# What the captures of a subgame are worth. Black is the mover.
#
# Each route that a piece could jump is followed once, with kings supposed wherever it needs them,
# and its successor's block is then read for all the placements of the other kings.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.endgames.solving.blocks cimport WHOLE, Store, find_block, move_entries
from crownhead.ext.checkers.endgames.index cimport landings, material_code, number_of
from crownhead.ext.checkers.endgames.solving.kings cimport Kings, Segment, entry_of, haul_of
from crownhead.ext.checkers.squares cimport BOARD_BITS, PLAYABLE, WHITE_BACK_ROW

cdef struct Subgame:
    uint64_t men, other_men
    uint32_t placement, other_placement

cdef struct Mover:
    # A side to move, for one thread.
    const Store* store
    const Kings* kings
    const Kings* bystanders     # one king fewer
    const Kings* other_kings
    Subgame subgame
    # A row for each placement of `kings`, with an entry for each of `other_kings`; if there are
    # none of those, one row. It has the best capture's `wins` and `holds`, and then what is open.
    uint64_t* work
    # Equal sides of kings alone take the most memory of all. There `work` is the block itself, and
    # what is open is here, a bit for each entry. Otherwise NULL.
    uint32_t* open
    uint64_t* legal             # room for 16 masks of each segment

cdef struct Route:
    Subgame left                # without the jumper, and without the men that it has taken
    int origin, square
    bint by_king
    int haul                    # the kings taken, as White sees them
    int kings_left
    uint64_t landed, jumped


cdef inline uint64_t next_landings(const Route* route) noexcept nogil:
    """Where the route could go on to, as far as the men allow."""
    cdef uint64_t free = PLAYABLE & ~(route.left.men | route.left.other_men)
    cdef uint64_t prey = route.left.other_men | (free & ~route.jumped if route.kings_left else 0)
    return free & landings(bit(route.square), bit(route.square) if route.by_king else 0, prey)


cdef inline const uint64_t* white_on(const Mover* mover, int square) noexcept nogil:
    return mover.other_kings.on[BOARD_BITS - 1 - square]


cdef inline void find_legal(
    const Mover* mover, const Route* route, uint64_t onward, const Segment* segments, size_t count,
    uint64_t* legal,
) noexcept nogil:
    """Where White's kings neither block the route, nor make it go on to one of `onward`."""
    cdef const uint64_t* landing
    cdef const uint64_t* prey
    cdef uint64_t squares = route.landed, by_man
    cdef size_t i
    cdef int over
    for i in range(count):
        legal[i] = segments[i].target_bits
    while squares:
        landing = white_on(mover, lowest_bit(squares))
        squares &= squares - 1
        for i in range(count):
            legal[i] &= ~landing[segments[i].target]
    while onward:
        over = (route.square + lowest_bit(onward)) >> 1
        landing, prey = white_on(mover, lowest_bit(onward)), white_on(mover, over)
        by_man = 0 - (route.left.other_men >> over & 1)
        onward &= onward - 1
        for i in range(count):
            legal[i] &= landing[segments[i].target] | ~(prey[segments[i].target] | by_man)


cdef inline const uint64_t* block_after(
    const Mover* mover, const Route* route, bint ends_as_king
) except NULL nogil:
    cdef uint64_t men = route.left.men | (0 if ends_as_king else bit(route.square))
    cdef int material = material_code(
        count_bits(route.left.other_men), route.kings_left, count_bits(men),
        mover.kings.count - route.by_king + ends_as_king,
    )
    return find_block(
        mover.store, WHOLE, material, route.left.other_placement,
        route.left.placement if route.by_king else number_of(&mover.store.numbering, 0, men),
    )


cdef inline int end_route(const Mover* mover, const Route* route, uint64_t onward) except -1 nogil:
    """Add the successor's value wherever the route is a whole move."""
    cdef bint ends_as_king = route.by_king or bit(route.square) & WHITE_BACK_ROW
    cdef const Kings* others = mover.bystanders if route.by_king else mover.kings
    cdef const Kings* white = mover.other_kings
    cdef const uint32_t* before = others.adding[route.origin] if route.by_king else NULL
    cdef const uint32_t* after = others.adding[route.square] if ends_as_king else NULL
    cdef const uint64_t* block = NULL
    if route.kings_left or route.left.other_men:
        block = block_after(mover, route, ends_as_king)
    cdef const Segment* segments = white.segments + white.first_segment[route.haul]
    cdef size_t count = white.first_segment[route.haul + 1] - white.first_segment[route.haul]
    cdef size_t stride = white.words_with[route.kings_left], number, row, source_row, i
    cdef uint64_t occupied = route.left.men | route.left.other_men | route.landed | route.jumped
    cdef uint64_t group, last
    cdef const uint64_t* source
    cdef uint64_t* target
    cdef uint64_t* legal
    cdef int known = 0, blocked
    occupied |= bit(route.origin)
    for number in range(others.placements):
        group = others.groups[0][number]
        if group & occupied:
            continue
        row = before[number] if before else number
        source_row = after[number] if after else number
        if route.kings_left:
            source = block + source_row * stride
        else:
            last = entry_of(block, source_row) if block else 3
            source = &last
        if not white.count:
            mover.work[row >> 5] |= (0 if onward & ~group else last) << 2 * (row & 31)
            continue
        # Black's own kings can stand on any of four landings, each case with its own masks.
        blocked = directions_of(group & onward, route.square)
        legal = mover.legal + blocked * count
        if not known >> blocked & 1:
            known |= 1 << blocked
            find_legal(mover, route, onward & ~group, segments, count, legal)
        target = mover.work + row * white.words
        for i in range(count):
            target[segments[i].target] |= legal[i] & move_entries(
                source[segments[i].source], segments[i].source_bits, segments[i].target_bits
            )
    return 0


cdef inline int directions_of(uint64_t squares, int square) noexcept nogil:
    """Four bits for the squares that are 8 and 10 bits below and above `square`."""
    cdef uint64_t around = squares << 10 >> square
    return (around | around >> 17) & 15


cdef inline int extend_route(
    const Mover* mover, const Route* route, uint64_t targets
) except -1 nogil:
    cdef uint64_t onward
    cdef Route longer
    cdef int over
    while targets:
        longer = route[0]
        longer.square = lowest_bit(targets)
        targets &= targets - 1
        over = (route.square + longer.square) >> 1
        longer.landed |= bit(longer.square)
        longer.jumped |= bit(over)
        if route.left.other_men >> over & 1:
            longer.left.other_men ^= bit(over)
            longer.left.other_placement = number_of(
                &mover.store.numbering, 1, longer.left.other_men
            )
        else:
            longer.haul |= haul_of(BOARD_BITS - 1 - over)
            longer.kings_left -= 1
        onward = next_landings(&longer)
        end_route(mover, &longer, onward)
        if onward:
            extend_route(mover, &longer, onward)
    return 0


cdef inline int value_captures(const Mover* mover) except -1 nogil:
    cdef const Subgame* subgame = &mover.subgame
    cdef uint64_t free = PLAYABLE & ~(subgame.men | subgame.other_men)
    cdef uint64_t origins = subgame.men | (free if mover.kings.count else 0)
    cdef Route route
    if mover.other_kings.count:
        memset(mover.work, 0, 8 * mover.kings.placements * mover.other_kings.words)
    else:
        memset(mover.work, 0, 8 * mover.kings.words)
        origins &= landings(free, free, subgame.other_men)
    while origins:
        route = Route(subgame[0], lowest_bit(origins), lowest_bit(origins), False, 0,
                      mover.other_kings.count, 0, 0)
        origins &= origins - 1
        route.by_king = free >> route.origin & 1
        route.left.men &= ~bit(route.origin)
        extend_route(mover, &route, next_landings(&route))
    return 0
