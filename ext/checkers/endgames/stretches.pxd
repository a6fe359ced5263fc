# Bounds on the stretches without progress that a winner needs, from a position to the end of the
# game. They show without a search that most wins come in time.
#
# They go by the loser's material, the winner's, and the squares that the loser's men can still
# reach: of all the endings with up to six pieces, only one square of one needs over 80 plies.

from libc.stdint cimport uint16_t, uint64_t

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.checkers.endgames.index cimport MATERIALS, material_code
from crownhead.ext.checkers.endgames.mtc_code cimport NO_MAN, POSTS
from crownhead.ext.checkers.rules cimport Position
from crownhead.ext.checkers.squares cimport rotate, square, square_number, step_up, to_squares

cdef enum:
    # Longer than any no-progress rule allows, but for one that is off.
    UNKNOWN_STRETCH = 0xFFFF
    # Of a loss in which a side has no king.
    KINGLESS_PLIES = 2
    # After the posts: the bound for a winner who keeps to the shortest wins.
    TO_MATE = POSTS
    BOUNDS = POSTS + 1

cdef struct Stretches:
    # The most plies to progress of the losses, by slice and post: here, and here or ever after.
    # Zero where that is not known.
    uint16_t own[MATERIALS][BOUNDS]
    uint16_t ahead[MATERIALS][BOUNDS]


cdef inline void raise_to(uint16_t* bounds, const uint16_t* others) noexcept nogil:
    cdef int i
    for i in range(BOUNDS):
        bounds[i] = max(bounds[i], others[i])


cdef inline void close_slice(Stretches* stretches, int code) noexcept nogil:
    cdef uint16_t* bounds = stretches.ahead[code]
    cdef uint64_t steps
    cdef int post, shift, men, kings
    for post in range(BOUNDS):
        bounds[post] = stretches.own[code][post] or <int>UNKNOWN_STRETCH
        if post < POSTS and not (code >> 6 & 7 and code & 7):
            bounds[post] = KINGLESS_PLIES
    for post in reversed(range(<int>NO_MAN)):
        steps = to_squares(step_up(square(post + 1))) & (bit(NO_MAN) - 1)
        while steps:
            bounds[post] = max(bounds[post], bounds[lowest_bit(steps)])
            steps &= steps - 1
    # What a crowning or a capture leaves has a lower code.
    for shift in range(0, 12, 6):
        men, kings = code >> shift + 3 & 7, code >> shift & 7
        if men:
            raise_to(bounds, stretches.ahead[code - (7 << shift)])
            raise_to(bounds, stretches.ahead[code - (8 << shift)])
        if kings:
            raise_to(bounds, stretches.ahead[code - (1 << shift)])


cdef inline void close_stretches(Stretches* stretches, int max_pieces) noexcept nogil:
    """Work out `ahead` from `own`."""
    cdef int code, losers, winners
    for code in range(MATERIALS):
        losers, winners = (code >> 9) + (code >> 6 & 7), (code >> 3 & 7) + (code & 7)
        if 0 < losers < 8 and 0 < winners < 8 and losers + winners <= max_pieces:
            close_slice(stretches, code)


cdef inline int losers_material(const Position* pos, bint winning) noexcept nogil:
    """The winner is the mover if `winning`."""
    cdef uint64_t loser = pos.other if winning else pos.own, winner = pos.own ^ pos.other ^ loser
    return material_code(
        count_bits(loser & ~pos.kings), count_bits(loser & pos.kings),
        count_bits(winner & ~pos.kings), count_bits(winner & pos.kings),
    )


cdef inline int longest_ahead(
    const Stretches* stretches, const Position* pos, bint winning
) noexcept nogil:
    """The most plies of any stretch from a position that the tables cover, this one included."""
    cdef const uint16_t* bounds = stretches.ahead[losers_material(pos, winning)]
    cdef uint64_t men = (pos.other if winning else pos.own) & ~pos.kings
    cdef int longest = bounds[<int>NO_MAN]
    if pos.side != winning:
        men = rotate(men)
    while men:
        longest = max(longest, bounds[square_number(lowest_bit(men)) - 1])
        men &= men - 1
    return longest + 1 if longest else UNKNOWN_STRETCH


cdef inline int longest_to_mate(
    const Stretches* stretches, const Position* pos, bint winning
) noexcept nogil:
    return stretches.ahead[losers_material(pos, winning)][<int>TO_MATE] or <int>UNKNOWN_STRETCH
