# What the search leaves out. margins.h has what each part is worth.

from crownhead.ext.search cimport margins
from crownhead.ext.search.contract cimport INFINITE_SCORE, MIN_PROVED_SCORE, Volatility


cdef inline Volatility volatility_of(Worker* worker, const Position* pos, int score) noexcept nogil:
    # The units of the margins, at a quiet position with this static score.
    cdef Volatility told = volatility(&worker.eval, pos)
    if told.fall:
        return Volatility(told.fall + margins.VOLATILITY_BASE, told.rise + margins.VOLATILITY_BASE)
    cdef int usual = margins.USUAL_VOLATILITY * worker.swing
    cdef int guess = usual + margins.USUAL_VOLATILITY * max(score, -score) // margins.DOUBLING_SCORE
    return Volatility(guess + usual * is_threatened(pos), guess)


cdef inline int margin(int unit, int percent) noexcept nogil:
    return unit * percent // 100


cdef inline int reverse_futility_score(const Node* node, int depth) noexcept nogil:
    # What the mover can count on with so few plies left. There is no null move pruning: in
    # checkers, having to move is too often a burden.
    return node.static_score - margin(
        node.volatility.fall,
        margins.REVERSE_FUTILITY_BASE + margins.REVERSE_FUTILITY_PER_PLY * depth,
    )


cdef inline bint is_razored(const Node* node, int depth, int alpha) noexcept nogil:
    return (
        MATERIAL_RULES and 2 <= depth <= margins.RAZOR_DEPTH
        and node.static_score + margin(node.volatility.rise, margins.RAZOR_PER_PLY * depth) < alpha
    )


cdef inline int futility_score(
    Worker* worker, const Node* node, const Position* child, int rank, int depth, int alpha
) noexcept nogil:
    # The most that a move after the first is likely to reach. Below alpha, it is not searched.
    cdef int score = node.static_score
    if not MATERIAL_RULES or depth > margins.SACRIFICE_DEPTH or score == INFINITE_SCORE:
        return INFINITE_SCORE
    if rank & DOUBTFUL_FLAG:
        if is_threatened(node.pos) or is_exchange(worker, child, node.ply):
            return INFINITE_SCORE
        # A plain score, so that a loss is never called proved while a move is left untried.
        return max(min(score, alpha) - margins.SACRIFICE_SCORE * worker.swing, 1 - MIN_PROVED_SCORE)
    if rank & PLAIN_FLAG and depth <= margins.FUTILITY_DEPTH and not reversible_plies(child):
        return score + margin(node.volatility.rise, margins.FUTILITY_PER_PLY * depth)
    return INFINITE_SCORE
