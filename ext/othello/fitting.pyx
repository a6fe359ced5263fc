"""Self-play for fitting the classic evaluation.

It has a plain alpha-beta of its own, so that the table does not change whenever the search does.
"""

from crownhead.ext.bits cimport count_bits
from crownhead.ext.othello.classic cimport (
    DISC, FEATURES, STAGES, Features, score_of, terms_of, weighted_features,
)
from crownhead.ext.othello.discs cimport SQUARES, final_margin
from crownhead.ext.othello.rules cimport MAX_MOVES, Move, Position, generate, pack, play

cdef enum:
    INFINITE_SCORE = SQUARES * DISC + 1
    # A weight of so much slides from stage to stage with no rounding.
    UNIT = 48

SLOPE_UNIT = UNIT


cdef int alpha_beta(
    const int* weights, const Position* pos, int depth, int alpha, int beta, Move* best
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move reply
    cdef Position child
    cdef int index, score
    if depth == 0:
        return score_of(terms_of(weighted_features(weights, pos.own, pos.other, pos.legal)))
    cdef int count = generate(pos, moves)
    for index in range(count):
        play(pos, moves[index], &child)
        score = -alpha_beta(weights, &child, depth - 1, -beta, -alpha, &reply)
        if score > alpha:
            alpha, best[0] = score, moves[index]
            if alpha >= beta:
                break
    return alpha if count else DISC * final_margin(pos.own, pos.other)


cdef list slopes(const Position* pos):
    """What UNIT more of each weight adds to the score."""
    cdef int weights[FEATURES * STAGES]
    cdef Features lead
    cdef int stage, index
    row = [0] * (FEATURES * STAGES)
    for stage in range(STAGES):
        for index in range(FEATURES * STAGES):
            weights[index] = UNIT * (index % STAGES == stage)
        lead = weighted_features(weights, pos.own, pos.other, pos.legal)
        row[stage::STAGES] = [(<int*>&lead)[index] for index in range(FEATURES)]
    return row


def table_shape():
    """The features' names, and how many weights each has."""
    return list(Features(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)), STAGES


def play_out(tuple fields, list table, int depth, int exact_empties):
    """The slopes and the search score of each position, from this one to the end of the game.

    A position in which the mover must pass has no slopes, since no search ends there.
    """
    cdef int weights[FEATURES * STAGES]
    cdef Move moves[MAX_MOVES]
    cdef Position pos, child
    cdef int plies, score
    weights = table
    pack(fields, &pos)
    played = []
    while generate(&pos, moves):
        plies = 2 * SQUARES if count_bits(~(pos.own | pos.other)) <= exact_empties else depth
        score = alpha_beta(weights, &pos, plies, -INFINITE_SCORE, INFINITE_SCORE, moves)
        played.append((slopes(&pos) if pos.legal else None, score))
        play(&pos, moves[0], &child)
        pos = child
    return played
