# Late move reductions. They are summed in hundredths of a ply, and in integers, so that every
# machine searches the same tree.

from crownhead.ext.bits cimport highest_bit
from crownhead.ext.search cimport margins
from crownhead.ext.search.contract cimport HISTORY_LIMIT, INFINITE_SCORE, Volatility, is_proved
from crownhead.ext.search.history cimport history_score


cdef inline int sixteenths_of_log2(int number) noexcept nogil:
    cdef int whole = highest_bit(number)
    return 16 * whole + (16 * number >> whole) - 16


cdef inline int shortfall_reduction(
    Worker* worker, const Node* node, const Position* child, int depth, int alpha
) noexcept nogil:
    cdef Volatility units
    cdef int score
    if is_proved(alpha):
        return 0
    if MATERIAL_RULES and depth >= margins.CHILD_SHORTFALL_DEPTH and is_quiet(child):
        # The child's own search asks for this score too, and finds it cached.
        score = evaluate(&worker.eval, child)
        units = volatility_of(worker, child, score)
        return margins.CHILD_SHORTFALL_SLOPE * (alpha + score) // units.fall
    if node.static_score == INFINITE_SCORE:
        return 0
    return margins.SHORTFALL_BASE + (
        margins.SHORTFALL_SLOPE * (alpha - node.static_score) // node.volatility.rise
    )


cdef inline int tactical_reduction(
    Worker* worker, const Node* node, const Position* child, int rank
) noexcept nogil:
    if is_quiet(child):
        return -(
            margins.LMR_IF_THREATENED * is_threatened(node.pos)
            + margins.LMR_IF_THREATENING * is_threatened(child)
        )
    if rank & DOUBTFUL_FLAG and not is_exchange(worker, child, node.ply):
        return margins.LMR_IF_SACRIFICE
    return 0


cdef inline int late_move_reduction(
    Worker* worker, const Node* node, const Position* child, int index, int depth, int alpha,
    bint is_pv,
) noexcept nogil:
    # In whole plies.
    if depth < margins.LMR_DEPTH:
        return 0
    cdef int shortfall = shortfall_reduction(worker, node, child, depth, alpha)
    cdef int history = history_score(
        &worker.history, side_to_move(node.pos), node.ply, move_id(node.moves[index])
    )
    cdef int reduction = (
        margins.LMR_SLOPE * sixteenths_of_log2(depth) * sixteenths_of_log2(index + 1) // 256
        - margins.LMR_BY_HISTORY * history // <int>HISTORY_LIMIT
        + (-margins.LMR_IF_PV if is_pv else margins.LMR_IF_CUT * worker.is_cut_node[node.ply])
        + min(max(shortfall, -margins.MAX_SURPLUS), margins.MAX_SHORTFALL)
        + tactical_reduction(worker, node, child, node.ranks[index])
    )
    return max(0, min(reduction // 100, depth - 1))
