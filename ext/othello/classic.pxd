# The classic evaluation: four terms, each the mover's lead, weighted by the stage of the game.
# The weights are set by hand, in hundredths of a disc of the final margin.

from crownhead.ext.bits cimport count_bits
from crownhead.ext.othello.discs cimport (
    C_SQUARES, CORNERS, SQUARES, X_SQUARES, Discs, legal_squares, neighbourhood, stable_discs,
)

cdef enum:
    DISC = 100
    # With fewer empty squares than this, the weights slide towards a plain count of the discs.
    ENDGAME_EMPTIES = 16

    FULL_MOBILITY = 2600    # the limit of what moves are worth, as their number grows
    HALF_MOBILITY_MOVES = 8
    CORNER_MOVE = 100
    FRONTIER_SQUARE = 20    # an empty square beside the opponent may become a move

    CORNER = 300
    X_SQUARE = -330         # these two count only while their corner is empty
    C_SQUARE = -90

cdef struct Terms:
    int mobility
    int stable
    int squares
    int discs


cdef inline int by_stage(int empties, int opening, int middle, int end) noexcept nogil:
    """A weight that slides between its values for the first move, ENDGAME_EMPTIES and the last."""
    if empties < ENDGAME_EMPTIES:
        return end + (middle - end) * empties // ENDGAME_EMPTIES
    return middle + (opening - middle) * (empties - ENDGAME_EMPTIES) // (60 - ENDGAME_EMPTIES)


cdef inline int mobility(Discs legal, Discs other, Discs empty) noexcept nogil:
    # The first few moves matter most: a player who runs out of them must give up a corner.
    cdef int moves = count_bits(legal)
    return (
        FULL_MOBILITY * moves // (moves + HALF_MOBILITY_MOVES)
        + CORNER_MOVE * count_bits(legal & CORNERS)
        + FRONTIER_SQUARE * count_bits(neighbourhood(other) & empty)
    )


cdef inline int square_weights(Discs own, Discs empty) noexcept nogil:
    cdef Discs exposed = own & neighbourhood(empty & CORNERS)
    return (
        CORNER * count_bits(own & CORNERS)
        + X_SQUARE * count_bits(exposed & X_SQUARES)
        + C_SQUARE * count_bits(exposed & C_SQUARES)
    )


cdef inline Terms classic_terms(Discs own, Discs other, Discs legal) noexcept nogil:
    cdef Discs empty = ~(own | other)
    cdef int empties = count_bits(empty)
    cdef int freedom = (
        mobility(legal, other, empty) - mobility(legal_squares(other, own), own, empty)
    )
    cdef int ground = square_weights(own, empty) - square_weights(other, empty)
    cdef int stable = 0
    # Hardly a disc is stable until a corner is taken, and finding them is the dearest part.
    if ~empty & CORNERS:
        stable = count_bits(stable_discs(own, empty)) - count_bits(stable_discs(other, empty))
    return Terms(
        mobility=freedom * by_stage(empties, 100, 100, 40) // 100,
        stable=stable * by_stage(empties, 140, 110, 40),
        squares=ground * by_stage(empties, 170, 100, 0) // 100,
        # Early on a disc is a liability: it gives the opponent moves.
        discs=(count_bits(own) - count_bits(other)) * by_stage(empties, -20, -10, 60),
    )


cdef inline int classic_score(Discs own, Discs other, Discs legal) noexcept nogil:
    cdef Terms terms = classic_terms(own, other, legal)
    cdef int total = terms.mobility + terms.stable + terms.squares + terms.discs
    return max(-SQUARES * DISC, min(total, SQUARES * DISC))
