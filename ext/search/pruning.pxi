# What the search leaves out, or looks at less deeply. docs/figures.md has what each is worth.

from crownhead.ext.bits cimport highest_bit
from crownhead.ext.search.margins cimport (
    CHILD_SHORTFALL_DEPTH, CHILD_SHORTFALL_MARGIN, CHILD_SHORTFALL_STEP, DOUBLING_SCORE,
    FUTILITY_IF_THREATENED, FUTILITY_PER_PLY, HISTORY_PER_PLY, MAX_SHORTFALL_PLIES,
    PLAIN_MOVE_DEPTH, PLAIN_MOVE_PER_PLY, RAZOR_DEPTH, RAZOR_PER_PLY, REDUCTION_DEPTH,
    REDUCTION_SLOPE, SACRIFICE_DEPTH, SACRIFICE_PLIES, SACRIFICE_SCORE, SHORTFALL_MARGIN,
    SHORTFALL_STEP,
)

# A position that has a choice of moves, while they are searched.
cdef struct Node:
    const Position* pos
    int ply
    int count
    int sorted          # so many of `moves` need no ranking: 1 if the table's move is first
    int static_score    # INFINITE_SCORE where nothing may be pruned
    int best_index      # of the move that raised alpha last, or -1
    Move moves[MAX_MOVES]


cdef inline int margin_near(const Worker* worker, int margin, int beta) noexcept nogil:
    return margin * (DOUBLING_SCORE * worker.swing + max(beta, -beta)) // DOUBLING_SCORE


cdef inline int futile_score(
    const Worker* worker, const Node* node, int depth, int beta
) noexcept nogil:
    # What the mover can count on with so few plies left. There is no null move: in checkers,
    # having to move is too often a burden.
    return (
        node.static_score - margin_near(worker, FUTILITY_PER_PLY * depth, beta)
        - FUTILITY_IF_THREATENED * worker.swing * is_threatened(node.pos)
    )


cdef inline bint is_razored(
    const Worker* worker, const Node* node, int depth, int alpha
) noexcept nogil:
    return (
        MATERIAL_RULES and 2 <= depth <= RAZOR_DEPTH
        and node.static_score + margin_near(worker, RAZOR_PER_PLY * depth, alpha) < alpha
    )


cdef inline int pruned_score(
    const Worker* worker, const Node* node, const Position* child, int rank, int depth, int alpha
) noexcept nogil:
    # The most that a move after the first is likely to reach. Below alpha, it is not searched.
    if not MATERIAL_RULES or depth > SACRIFICE_DEPTH or node.static_score == INFINITE_SCORE:
        return INFINITE_SCORE
    if rank & DOUBTFUL_FLAG:
        if is_threatened(node.pos) or is_exchange(child):
            return INFINITE_SCORE
        # A plain score, so that a loss is never called proved while a move is left untried.
        return min(node.static_score, alpha) - SACRIFICE_SCORE * worker.swing
    if rank & PLAIN_FLAG and depth <= PLAIN_MOVE_DEPTH and not reversible_plies(child):
        return node.static_score + margin_near(worker, PLAIN_MOVE_PER_PLY * depth, alpha)
    return INFINITE_SCORE


cdef int sixteenths_of_log2(int number) noexcept nogil:
    # In integers, so that every machine searches the same tree.
    cdef int whole = highest_bit(number)
    return 16 * whole + (16 * number >> whole) - 16


cdef void fill_reductions(Shared* shared) noexcept nogil:
    cdef int depth, index
    for depth in range(1, REDUCTION_TABLE_SIZE):
        for index in range(1, REDUCTION_TABLE_SIZE):
            shared.reductions[depth][index] = (
                REDUCTION_SLOPE * sixteenths_of_log2(depth) * sixteenths_of_log2(index + 1) // 25600
            )


cdef inline int steps_short(int shortfall, int margin, int step) noexcept nogil:
    cdef int steps = 0
    cdef int index
    for index in range(MAX_SHORTFALL_PLIES):
        steps += shortfall > margin + index * step
    return steps


cdef inline int shortfall_reduction(
    Worker* worker, const Node* node, const Position* child, int depth, int alpha
) noexcept nogil:
    cdef int swing = worker.swing
    if MATERIAL_RULES and depth >= CHILD_SHORTFALL_DEPTH and is_quiet(child):
        if not is_proved(alpha):
            # The child's own search asks for this score too, and finds it cached.
            return steps_short(
                alpha + evaluate(&worker.judge, child), CHILD_SHORTFALL_MARGIN * swing,
                CHILD_SHORTFALL_STEP * swing,
            )
    return steps_short(alpha - node.static_score, SHORTFALL_MARGIN * swing, SHORTFALL_STEP * swing)


cdef inline int reduction_for(
    Worker* worker, const Node* node, const Position* child, int index, int rank, int depth,
    int alpha, bint is_pv,
) noexcept nogil:
    if depth < REDUCTION_DEPTH:
        return 0
    cdef int last = REDUCTION_TABLE_SIZE - 1
    cdef int reduction = worker.shared.reductions[min(depth, last)][min(index, last)]
    reduction -= history_of(
        worker, side_to_move(node.pos), node.ply, move_id(node.moves[index])
    ) // HISTORY_PER_PLY
    reduction += shortfall_reduction(worker, node, child, depth, alpha)
    reduction += -1 if is_pv else <int>worker.expects_cut_off[node.ply]
    if reduction < depth - 1 and rank & DOUBTFUL_FLAG and not is_exchange(child):
        reduction += SACRIFICE_PLIES
    return max(0, min(reduction, depth - 1))
