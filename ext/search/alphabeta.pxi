# Principal-variation search.

from crownhead.ext.search.margins cimport (
    FUTILITY_DEPTH, KEEP_DEEPER_BY, PROBCUT_BASE, PROBCUT_DEPTH, PROBCUT_DEPTH_PERCENT,
    PROBCUT_PER_PLY, UNKNOWN_POSITION_DEPTH,
)
from crownhead.ext.search.table cimport (
    EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, Entry, find_bucket, look_up, store,
)
from crownhead.ext.system cimport prefetch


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
    worker.expects_cut_off[ply + 1] = True
    cdef int score = search_child(worker, child, ply, depth - reduction, alpha, alpha + 1)
    if score > alpha and reduction:
        score = search_child(worker, child, ply, depth, alpha, alpha + 1)
    if alpha < score < beta:
        score = search_child(worker, child, ply, depth, alpha, beta)
    return score


cdef inline void prefetch_children(const Worker* worker, const Node* node) noexcept nogil:
    cdef Position child
    cdef int index
    for index in range(1, node.count):
        play(node.pos, node.moves[index], &child)
        prefetch(find_bucket(&worker.table, position_key(&child)))


cdef int search_moves(Worker* worker, Node* node, int depth, int alpha, int beta) noexcept nogil:
    cdef int ranks[MAX_MOVES]
    cdef Position child
    cdef bint is_pv = beta - alpha > 1
    cdef int ply = node.ply
    cdef int best = -INFINITE_SCORE
    cdef int index, score, reduction
    node.best_index = -1
    for index in range(node.count):
        if index == node.sorted:
            rank_moves(worker, node.pos, ply, node.moves, ranks, index, node.count)
        if index >= node.sorted:
            bring_best_forward(node.moves, ranks, index, node.count)
        # Once the first move has failed, all the others are likely to be searched.
        if index == 1 and depth > 2:
            prefetch_children(worker, node)
        play(node.pos, node.moves[index], &child)
        worker.last_move_ids[ply + 1] = move_id(node.moves[index])
        if index == 0:
            worker.expects_cut_off[ply + 1] = not (is_pv or worker.expects_cut_off[ply])
            score = search_child(worker, &child, ply, depth - 1, alpha, beta)
        else:
            score = pruned_score(worker, node, &child, ranks[index], depth, alpha)
            if score < alpha:
                best = max(best, score)
                continue
            reduction = reduction_for(
                worker, node, &child, index, ranks[index], depth, alpha, is_pv
            )
            score = search_later_child(worker, &child, ply, depth - 1, reduction, alpha, beta)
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


cdef inline int probable_cut_off(
    Worker* worker, Node* node, Entry entry, int depth, int beta
) noexcept nogil:
    # ProbCut: a shallow search that clears beta by a margin predicts that the deep one will.
    cdef int margin = margin_near(worker, PROBCUT_BASE + PROBCUT_PER_PLY * depth, beta)
    cdef int bar = beta + margin
    if node.static_score < beta or is_proved(bar):
        return -INFINITE_SCORE
    if entry.bound & UPPER_BOUND and entry.score < bar:
        return -INFINITE_SCORE
    cdef int score = search_moves(worker, node, depth * PROBCUT_DEPTH_PERCENT // 100, bar - 1, bar)
    return score if is_proved(score) and score > 0 else score - margin


cdef inline int search_only_move(
    Worker* worker, const Node* node, int depth, int alpha, int beta
) noexcept nogil:
    # A lone forced move adds no branches, so it costs neither depth nor a table entry.
    cdef Position child
    play(node.pos, node.moves[0], &child)
    worker.last_move_ids[node.ply + 1] = move_id(node.moves[0])
    worker.expects_cut_off[node.ply + 1] = not worker.expects_cut_off[node.ply]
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
    cdef bint may_prune = not (is_pv or is_proved(beta))
    cdef Node node
    cdef Entry entry
    cdef int score

    # 1. The rules may have decided. The table's bucket is on its way meanwhile.
    prefetch(bucket)
    visit(worker, key, ply)
    worker.lines[ply].length = 0
    node.pos = pos
    node.ply = ply
    node.static_score = INFINITE_SCORE
    if not has_moves(pos):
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

    # 2. So may the databases or the static score, which mean nothing where the move is forced.
    if is_quiet(pos):
        score = database_score(worker, pos, ply)
        if score != INFINITE_SCORE:
            return score
        if may_prune:
            node.static_score = evaluate(&worker.judge, pos)
            score = futile_score(worker, &node, depth, beta)
            if score >= beta and depth <= FUTILITY_DEPTH:
                return score
            depth -= is_razored(worker, &node, depth, alpha)

    # 3. Or a lack of choice, or an earlier search, or a shallow one.
    node.count = generate(pos, node.moves)
    if node.count == 1:
        return search_only_move(worker, &node, depth, alpha, beta)
    entry = look_up(bucket, key, ply)
    if not is_pv and table_decides(worker, pos, entry, depth, beta):
        return entry.score
    node.sorted = entry.bound != NO_BOUND and bring_table_move_first(
        node.moves, node.count, entry.move_id
    )
    if may_prune and depth >= PROBCUT_DEPTH:
        score = probable_cut_off(worker, &node, entry, depth, beta)
        if score >= beta:
            return score

    # 4. Search the moves.
    depth -= depth >= UNKNOWN_POSITION_DEPTH and not node.sorted
    score = search_moves(worker, &node, depth, alpha, beta)
    if worker.stopped:
        return 0

    # 5. Remember what was learnt.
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
