# Principal-variation search, with its pruning, reductions and extensions.

from crownhead.ext.search.margins cimport (
    FUTILITY_BASE, FUTILITY_DEPTH, FUTILITY_PER_PLY, HISTORY_PER_PLY, KEEP_DEEPER_BY, PROBCUT_BASE,
    PROBCUT_DEPTH, PROBCUT_DEPTH_PERCENT, PROBCUT_PER_PLY, REDUCTION_DEPTH, SINGULAR_DEPTH,
    SINGULAR_MARGIN,
)
from crownhead.ext.search.table cimport (
    EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, Entry, find_bucket, look_up, store,
)
from crownhead.ext.system cimport prefetch

# A position that has a choice of moves, while they are searched.
cdef struct Node:
    const Position* pos
    int ply
    int count
    int sorted          # so many of `moves` need no ranking: 1 if the table's move is first
    int extension       # of the first move
    int best_index      # of the move that raised alpha last, or -1
    Move moves[MAX_MOVES]


cdef inline int search_child(
    Worker* worker, const Position* child, int ply, int depth, int alpha, int beta
) noexcept nogil:
    # The parent's ply and window, and the parent's score.
    if depth <= 0:
        return -quiesce(worker, child, ply + 1, -beta, -alpha, True)
    return -search(worker, child, ply + 1, depth, -beta, -alpha)


cdef inline int search_later_child(
    Worker* worker, const Position* child, int ply, int depth, int reduction, int alpha, int beta
) noexcept nogil:
    # A move after the first is expected to fail low: try to show that cheaply.
    cdef int score = search_child(worker, child, ply, depth - reduction, alpha, alpha + 1)
    if score > alpha and reduction:
        score = search_child(worker, child, ply, depth, alpha, alpha + 1)
    if alpha < score < beta:
        score = search_child(worker, child, ply, depth, alpha, beta)
    return score


cdef inline int reduction_for(
    const Worker* worker, const Node* node, int index, int depth, bint is_pv
) noexcept nogil:
    if depth < REDUCTION_DEPTH or not is_quiet(node.pos):
        return 0
    cdef int history = history_of(
        worker, side_to_move(node.pos), node.ply, move_id(node.moves[index])
    )
    cdef int reduction = late_move_reduction(worker, depth, index) - history // HISTORY_PER_PLY
    return max(0, min(reduction - is_pv, depth - 1))


cdef inline void prefetch_children(const Worker* worker, const Node* node) noexcept nogil:
    cdef Position child
    cdef int index
    for index in range(1, node.count):
        play(node.pos, node.moves[index], &child)
        prefetch(find_bucket(&worker.table, position_key(&child)))


cdef int search_moves(
    Worker* worker, Node* node, int first, int depth, int alpha, int beta
) noexcept nogil:
    # `first` is 1 to leave the table's move out.
    cdef int ranks[MAX_MOVES]
    cdef Position child
    cdef bint is_pv = beta - alpha > 1
    cdef int ply = node.ply
    cdef int best = -INFINITE_SCORE
    cdef int index, score
    node.best_index = -1
    for index in range(first, node.count):
        if index == node.sorted:
            rank_moves(worker, node.pos, ply, node.moves, ranks, index, node.count)
        if index >= node.sorted:
            bring_best_forward(node.moves, ranks, index, node.count)
        # Once the first move has failed, all the others are likely to be searched.
        if index == 1 and depth > 1:
            prefetch_children(worker, node)
        play(node.pos, node.moves[index], &child)
        worker.last_move_ids[ply + 1] = move_id(node.moves[index])
        if index == 0:
            score = search_child(worker, &child, ply, depth - 1 + node.extension, alpha, beta)
        else:
            score = search_later_child(
                worker, &child, ply, depth - 1, reduction_for(worker, node, index, depth, is_pv),
                alpha, beta,
            )
        if worker.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            node.best_index = index
            if is_pv:
                extend_line(&worker.lines[ply], node.moves[index], &worker.lines[ply + 1])
            if score >= beta:
                break
            alpha = score
    return best


cdef inline bint table_decides(
    const Worker* worker, const Position* pos, Entry entry, int depth, int beta
) noexcept nogil:
    # An entry does not know how near the no-progress rule is.
    return (
        entry.depth >= depth
        and entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND) != 0
        and reversible_plies(pos) + depth < worker.draw_plies
    )


cdef inline int prune(
    Worker* worker, Node* node, Entry entry, int depth, int beta
) noexcept nogil:
    # A score of `beta` or more if the position is too good to be worth a full search. There is
    # no null move: in checkers, having to move is too often a burden.
    cdef int score, margin
    if depth <= FUTILITY_DEPTH and is_quiet(node.pos) and not is_threatened(node.pos):
        score = evaluate(&worker.judge, node.pos) - FUTILITY_BASE - FUTILITY_PER_PLY * depth
        if score >= beta:
            return score
    # ProbCut: a shallow search that clears beta by a margin predicts that the deep one will.
    margin = PROBCUT_BASE + PROBCUT_PER_PLY * depth
    if depth >= PROBCUT_DEPTH and not (entry.bound & UPPER_BOUND and entry.score < beta + margin):
        score = search_moves(
            worker, node, 0, depth * PROBCUT_DEPTH_PERCENT // 100, beta + margin - 1, beta + margin
        )
        if score >= beta + margin:
            return score if is_proved(score) else score - margin
    return -INFINITE_SCORE


cdef inline bint is_singular(Worker* worker, Node* node, Entry entry, int depth) noexcept nogil:
    # Whether the table's move is clearly the only good one.
    cdef int bar = entry.score - SINGULAR_MARGIN
    return (
        depth >= SINGULAR_DEPTH
        and node.sorted
        and entry.bound & LOWER_BOUND != 0
        and entry.depth >= depth - 3
        and not is_proved(entry.score)
        and node.ply < 2 * (worker.finished_depth + 1)
        and search_moves(worker, node, 1, depth // 2, bar - 1, bar) < bar
    )


cdef inline int search_only_move(
    Worker* worker, const Node* node, int depth, int alpha, int beta
) noexcept nogil:
    # A lone forced move adds no branches, so it costs neither depth nor a table entry.
    cdef Position child
    play(node.pos, node.moves[0], &child)
    worker.last_move_ids[node.ply + 1] = move_id(node.moves[0])
    cdef int score = search_child(worker, &child, node.ply, depth - is_quiet(node.pos), alpha, beta)
    if beta - alpha > 1:
        extend_line(&worker.lines[node.ply], node.moves[0], &worker.lines[node.ply + 1])
    return score


cdef int search(
    Worker* worker, const Position* pos, int ply, int depth, int alpha, int beta
) noexcept nogil:
    cdef uint64_t key = position_key(pos)
    cdef uint64_t* bucket = find_bucket(&worker.table, key)
    cdef bint is_pv = beta - alpha > 1
    cdef Node node
    cdef Entry entry
    cdef int score

    # 1. The rules may have decided. The table's bucket is on its way meanwhile.
    prefetch(bucket)
    visit(worker, key, ply)
    worker.lines[ply].length = 0
    node.pos = pos
    node.ply = ply
    node.extension = 0
    node.count = generate(pos, node.moves)
    if not node.count:
        return final_score(pos, ply)
    if is_drawn_by_rule(worker, pos, ply):
        return 0
    if ply >= MAX_PLY - 1:
        return evaluate(&worker.judge, pos)
    # No win from here can be quicker than one already found.
    if alpha >= MATE_SCORE - ply - 1 or beta <= ply + 1 - MATE_SCORE:
        return alpha if alpha > 0 else beta
    if is_pv:
        worker.selective_depth = max(worker.selective_depth, ply + 1)

    # 2. So may the databases, a lack of choice, or an earlier search.
    if is_quiet(pos):
        score = database_score(worker, pos, ply)
        if score != INFINITE_SCORE:
            return score
    if node.count == 1:
        return search_only_move(worker, &node, depth, alpha, beta)
    entry = look_up(bucket, key, ply)
    if not is_pv and table_decides(worker, pos, entry, depth, beta):
        return entry.score
    node.sorted = entry.bound != NO_BOUND and bring_table_move_first(
        node.moves, node.count, entry.move_id
    )

    # 3. Prune, or else search the moves.
    if not is_pv and not is_proved(beta):
        score = prune(worker, &node, entry, depth, beta)
        if score >= beta:
            return score
    node.extension = is_singular(worker, &node, entry, depth)
    score = search_moves(worker, &node, 0, depth, alpha, beta)
    if worker.stopped:
        return 0

    # 4. Remember what was learnt.
    if score >= beta:
        reward_cut_off(worker, side_to_move(pos), ply, depth, node.moves, node.best_index)
    if entry.depth > depth + KEEP_DEEPER_BY:
        return score
    if node.best_index >= 0:
        entry.move_id = move_id(node.moves[node.best_index])
    entry.bound = LOWER_BOUND if score >= beta else EXACT if score > alpha else UPPER_BOUND
    entry.score = score
    entry.depth = depth
    store(&worker.table, bucket, key, ply, entry)
    return score
