# The classic evaluation: four terms, each the mover's lead, weighted by the stage of the game.
# The weights are in hundredths of a disc. They are rounded from a least-squares fit to the final
# margins of 12,000 games of self-play, each finished by the solver.

from crownhead.ext.bits cimport count_bits
from crownhead.ext.othello.discs cimport (
    C_SQUARES, CORNERS, INNER_FILES, INNER_RANKS, SQUARES, X_SQUARES, Discs, legal_squares,
    neighbourhood, stable_discs,
)

cdef enum:
    DISC = 100
    # The stages, by their empty squares. The last is the full board.
    OPENING_EMPTIES = 40
    ENDGAME_EMPTIES = 16
    # So many moves earn half of all that mobility can be worth.
    HALF_MOBILITY_MOVES = 8

cdef struct Terms:
    int mobility
    int stable
    int squares
    int discs


cdef inline int by_stage(int empties, int opening, int endgame, int last) noexcept nogil:
    """A weight that slides from its value at one stage to its value at the next."""
    if empties < ENDGAME_EMPTIES:
        return last + (endgame - last) * empties // ENDGAME_EMPTIES
    cdef int ahead = min(empties, OPENING_EMPTIES) - ENDGAME_EMPTIES
    return endgame + (opening - endgame) * ahead // (OPENING_EMPTIES - ENDGAME_EMPTIES)


cdef inline int mobility(Discs own, Discs legal, Discs empty, int empties) noexcept nogil:
    cdef int moves = count_bits(legal)
    return (
        # The first few moves matter most: a player who runs out of them must give up a corner.
        by_stage(empties, 4400, 3900, 2500) * moves // (moves + HALF_MOBILITY_MOVES)
        + by_stage(empties, 100, 270, 300) * count_bits(legal & CORNERS)
        # A disc beside an empty square is a move to come for the opponent.
        - by_stage(empties, 90, 90, 60) * count_bits(own & neighbourhood(empty))
    )


cdef inline int square_weights(Discs own, Discs empty, int empties) noexcept nogil:
    cdef Discs on_rank = own & ~INNER_RANKS
    cdef Discs on_file = own & ~INNER_FILES
    cdef Discs supported = (on_rank << 1 | on_rank >> 1) & INNER_FILES | on_file << 8 | on_file >> 8
    # The opponent can wedge a disc into a gap of one square on an edge.
    cdef Discs gaps = (on_rank << 1 & on_rank >> 1) | (on_file << 8 & on_file >> 8)
    cdef Discs beside_empty_corner = own & neighbourhood(empty & CORNERS)
    return (
        by_stage(empties, 950, 490, 0) * count_bits(own & CORNERS)
        - by_stage(empties, 1200, 310, 0) * count_bits(beside_empty_corner & X_SQUARES)
        - by_stage(empties, 400, 320, 0) * count_bits(beside_empty_corner & C_SQUARES & ~supported)
        - by_stage(empties, 150, 250, 150) * count_bits(gaps & empty)
    )


cdef inline Terms classic_terms(Discs own, Discs other, Discs legal) noexcept nogil:
    cdef Discs empty = ~(own | other)
    cdef int empties = count_bits(empty)
    cdef int stable = 0
    # Hardly a disc is stable until a corner is taken, and finding them is the dearest part.
    if ~empty & CORNERS:
        stable = count_bits(stable_discs(own, empty)) - count_bits(stable_discs(other, empty))
    return Terms(
        mobility=(
            mobility(own, legal, empty, empties)
            - mobility(other, legal_squares(other, own), empty, empties)
            # The discs just turned flatter the mover, who must now turn some too.
            - by_stage(empties, 170, 250, 0)
        ),
        stable=by_stage(empties, 190, 100, 80) * stable,
        squares=square_weights(own, empty, empties) - square_weights(other, empty, empties),
        # Early on a disc is a liability: it gives the opponent moves.
        discs=by_stage(empties, -25, 0, 20) * (count_bits(own) - count_bits(other)),
    )


cdef inline int classic_score(Discs own, Discs other, Discs legal) noexcept nogil:
    cdef Terms terms = classic_terms(own, other, legal)
    cdef int total = terms.mobility + terms.stable + terms.squares + terms.discs
    return max(-SQUARES * DISC, min(total, SQUARES * DISC))
