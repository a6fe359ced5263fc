# The order in which the solver tries moves. The best one to try is the one that is quickest to
# prove good enough, which is usually the one that leaves the fewest replies.

from crownhead.ext.bits cimport bit, count_bits, lowest_bit
from crownhead.ext.othello.discs cimport (
    CORNERS, FILE_A, FILE_H, Discs, flips, legal_squares, neighbourhood,
)

# What each feature adds to a move's rank.
cdef enum:
    REPLY = -100
    CORNER_REPLY = -130
    FRONTIER_SQUARE = -15
    DISC_HELD = -10
    ANCHORED_DISC = 30      # a corner, or an edge disc beside one
    ODD_QUADRANT = 30
    LONE_SQUARE = 40
    BESIDE_EMPTY_CORNER = -30

# A move, and the position after it from the side of the player who replies.
cdef struct Child:
    Discs own
    Discs other
    int square
    int rank


cdef inline Child child_at(Discs own, Discs other, int square) noexcept nogil:
    cdef Discs turned = flips(own, other, square)
    return Child(other ^ turned, own | turned | bit(square), square, 0)


cdef inline int expand(Discs own, Discs other, Discs squares, Child* children) noexcept nogil:
    cdef int count = 0
    while squares:
        children[count] = child_at(own, other, lowest_bit(squares))
        squares &= squares - 1
        count += 1
    return count


cdef inline int static_rank(const Child* child, Discs odd) noexcept nogil:
    cdef Discs held = child.other
    cdef Discs empty = ~(child.own | held)
    cdef Discs disc = bit(child.square)
    cdef Discs replies = legal_squares(child.own, held)
    cdef Discs corners = held & CORNERS
    cdef Discs anchored = held & (
        corners | (corners & FILE_A) << 1 | (corners & FILE_H) >> 1 | corners << 8 | corners >> 8
    )
    return (
        REPLY * count_bits(replies)
        + CORNER_REPLY * count_bits(replies & CORNERS)
        + FRONTIER_SQUARE * count_bits(neighbourhood(held) & empty)
        + DISC_HELD * count_bits(held)
        + ANCHORED_DISC * count_bits(anchored)
        + ODD_QUADRANT * ((disc & odd) != 0)
        + LONE_SQUARE * ((neighbourhood(disc) & empty) == 0)
        + BESIDE_EMPTY_CORNER * ((disc & neighbourhood(empty & CORNERS)) != 0)
    )


cdef inline void rank_statically(Child* children, int count, Discs odd) noexcept nogil:
    cdef int index
    if count > 1:
        for index in range(count):
            children[index].rank = static_rank(&children[index], odd)


cdef inline Child* take_best(Child* children, int index, int count) noexcept nogil:
    """Bring the best from `index` on to that place. Most nodes need only their first move."""
    cdef int later
    cdef int best = index
    for later in range(index + 1, count):
        if children[later].rank > children[best].rank:
            best = later
    children[index], children[best] = children[best], children[index]
    return &children[index]
