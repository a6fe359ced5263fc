# The classic evaluation: a weighted sum of features, with weights that slide from stage to stage.

from crownhead.ext.bits cimport count_bits
from crownhead.ext.othello.discs cimport (
    C_SQUARES, CORNERS, INNER_FILES, INNER_RANKS, SQUARES, X_SQUARES, Discs, legal_squares,
    neighbourhood, stable_discs,
)
from crownhead.ext.othello.weights cimport WEIGHTS

cdef enum:
    DISC = 100
    FEATURES = 10
    # The stages, by their empty squares. The last is the full board.
    STAGES = 3
    OPENING_EMPTIES = 40
    ENDGAME_EMPTIES = 16
    # So many moves earn half of FULL_MOBILITY.
    HALF_MOBILITY_MOVES = 8
    FULL_MOBILITY = 200

# Each is the mover's lead. Read as an array, they are in the order of the weights.
cdef struct Features:
    int mobility        # the first few moves matter most: who runs out must give up a corner
    int corner_moves
    int frontier        # a disc beside an empty square is a move to come for the opponent
    int tempo           # the discs just turned flatter the mover, who must now turn some too
    int stable
    int corners
    int x_squares       # beside an empty corner
    int c_squares       # likewise, and with no friend beside them on the edge
    int edge_gaps       # of one square, into which the opponent can wedge a disc
    int discs

cdef struct Terms:
    int mobility
    int stable
    int squares
    int discs


cdef inline int by_stage(const int* weights, int empties) noexcept nogil:
    """From a feature's weights in the opening, in the endgame and on the full board."""
    if empties < ENDGAME_EMPTIES:
        return weights[2] + (weights[1] - weights[2]) * empties // ENDGAME_EMPTIES
    cdef int ahead = min(empties, OPENING_EMPTIES) - ENDGAME_EMPTIES
    return weights[1] + (weights[0] - weights[1]) * ahead // (OPENING_EMPTIES - ENDGAME_EMPTIES)


cdef inline void add_side(
    Features* lead, int sign, Discs own, Discs legal, Discs empty
) noexcept nogil:
    cdef int moves = count_bits(legal)
    cdef Discs on_rank = own & ~INNER_RANKS
    cdef Discs on_file = own & ~INNER_FILES
    cdef Discs supported = (on_rank << 1 | on_rank >> 1) & INNER_FILES | on_file << 8 | on_file >> 8
    cdef Discs gaps = (on_rank << 1 & on_rank >> 1) | (on_file << 8 & on_file >> 8)
    cdef Discs beside_empty_corner = own & neighbourhood(empty & CORNERS)
    lead.mobility += sign * (FULL_MOBILITY * moves // (moves + HALF_MOBILITY_MOVES))
    lead.corner_moves += sign * count_bits(legal & CORNERS)
    lead.frontier += sign * count_bits(own & neighbourhood(empty))
    # Hardly a disc is stable until a corner is taken, and finding them is the dearest part.
    if ~empty & CORNERS:
        lead.stable += sign * count_bits(stable_discs(own, empty))
    lead.corners += sign * count_bits(own & CORNERS)
    lead.x_squares += sign * count_bits(beside_empty_corner & X_SQUARES)
    lead.c_squares += sign * count_bits(beside_empty_corner & C_SQUARES & ~supported)
    lead.edge_gaps += sign * count_bits(gaps & empty)
    lead.discs += sign * count_bits(own)


cdef inline Features weighted_features(
    const int* weights, Discs own, Discs other, Discs legal
) noexcept nogil:
    cdef Discs empty = ~(own | other)
    cdef Features lead = Features(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    cdef int feature
    lead.tempo = 1
    add_side(&lead, 1, own, legal, empty)
    add_side(&lead, -1, other, legal_squares(other, own), empty)
    for feature in range(FEATURES):
        (<int*>&lead)[feature] *= by_stage(weights + STAGES * feature, count_bits(empty))
    return lead


cdef inline Terms terms_of(Features lead) noexcept nogil:
    return Terms(
        mobility=lead.mobility + lead.corner_moves + lead.frontier + lead.tempo,
        stable=lead.stable,
        squares=lead.corners + lead.x_squares + lead.c_squares + lead.edge_gaps,
        discs=lead.discs,
    )


cdef inline int score_of(Terms terms) noexcept nogil:
    cdef int total = terms.mobility + terms.stable + terms.squares + terms.discs
    return max(-SQUARES * DISC, min(total, SQUARES * DISC))


cdef inline Terms classic_terms(Discs own, Discs other, Discs legal) noexcept nogil:
    return terms_of(weighted_features(WEIGHTS, own, other, legal))


cdef inline int classic_score(Discs own, Discs other, Discs legal) noexcept nogil:
    return score_of(classic_terms(own, other, legal))
