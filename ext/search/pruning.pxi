# What the search leaves out, or looks at less deeply. margins.h has what each is worth.

from crownhead.ext.search cimport margins
from crownhead.ext.search.contract cimport INFINITE_SCORE, MIN_PROVED_SCORE, is_proved
from crownhead.ext.search.history cimport history_score
from crownhead.ext.search.reductions cimport base_reduction, steps_short


cdef inline int margin_near(const Worker* worker, int margin, int beta) noexcept nogil:
    cdef int doubling = margins.DOUBLING_SCORE
    return margin * (doubling * worker.swing + max(beta, -beta)) // doubling


cdef inline int reverse_futility_score(
    const Worker* worker, const Node* node, int depth, int beta
) noexcept nogil:
    # What the mover can count on with so few plies left. There is no null move pruning: in
    # checkers, having to move is too often a burden.
    return (
        node.static_score - margin_near(worker, margins.REVERSE_FUTILITY_PER_PLY * depth, beta)
        - margins.REVERSE_FUTILITY_IF_THREATENED * worker.swing * is_threatened(node.pos)
    )


cdef inline bint is_razored(
    const Worker* worker, const Node* node, int depth, int alpha
) noexcept nogil:
    return (
        MATERIAL_RULES and 2 <= depth <= margins.RAZOR_DEPTH
        and node.static_score + margin_near(worker, margins.RAZOR_PER_PLY * depth, alpha) < alpha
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
        return score + margin_near(worker, margins.FUTILITY_PER_PLY * depth, alpha)
    return INFINITE_SCORE


cdef inline int shortfall_reduction(
    Worker* worker, const Node* node, const Position* child, int depth, int alpha
) noexcept nogil:
    cdef int swing = worker.swing
    if MATERIAL_RULES and depth >= margins.CHILD_SHORTFALL_DEPTH and is_quiet(child):
        if not is_proved(alpha):
            # The child's own search asks for this score too, and finds it cached.
            return steps_short(
                alpha + evaluate(&worker.eval, child), margins.CHILD_SHORTFALL_MARGIN * swing,
                margins.CHILD_SHORTFALL_STEP * swing,
            )
    return steps_short(
        alpha - node.static_score, margins.SHORTFALL_MARGIN * swing, margins.SHORTFALL_STEP * swing
    )


cdef inline int late_move_reduction(
    Worker* worker, const Node* node, const Position* child, int index, int depth, int alpha,
    bint is_pv,
) noexcept nogil:
    if depth < margins.LMR_DEPTH:
        return 0
    cdef int reduction = base_reduction(&worker.shared.reductions, depth, index)
    reduction -= history_score(
        &worker.history, side_to_move(node.pos), node.ply, move_id(node.moves[index])
    ) // margins.HISTORY_PER_PLY
    reduction += shortfall_reduction(worker, node, child, depth, alpha)
    reduction += -1 if is_pv else <int>worker.is_cut_node[node.ply]
    if reduction < depth - 1 and node.ranks[index] & DOUBTFUL_FLAG:
        reduction += 0 if is_exchange(worker, child, node.ply) else margins.SACRIFICE_PLIES
    return max(0, min(reduction, depth - 1))
