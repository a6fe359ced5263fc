# Principal variation search.

from libc.stdint cimport uint64_t

from crownhead.ext.search cimport margins
from crownhead.ext.search.contract cimport (
    INFINITE_SCORE, MATE_SCORE, MAX_PLY, is_proved, plies_to_proof,
)
from crownhead.ext.search.table cimport (
    LOWER_BOUND, NO_BOUND, UPPER_BOUND, Entry, bound_of, find_bucket, look_up, store,
)
from crownhead.ext.search.tasks cimport UNSETTLED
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
    worker.is_cut_node[ply + 1] = True
    cdef int score = search_child(worker, child, ply, depth - reduction, alpha, alpha + 1)
    if score > alpha and reduction:
        score = search_child(worker, child, ply, depth, alpha, alpha + 1)
    if alpha < score < beta:
        score = search_child(worker, child, ply, depth, alpha, beta)
    return score


cdef inline void prefetch_children(
    const Worker* worker, const Node* node, int depth
) noexcept nogil:
    cdef Position child
    cdef int index
    for index in range(1, node.count):
        play(node.pos, node.moves[index], &child)
        prefetch(find_bucket(&worker.table, position_key(&child)))
        if depth >= worker.sharing_depth:
            prefetch(task_of(worker, &child, node.ply, depth).word)


cdef int search_moves(Worker* worker, Node* node, int depth, int alpha, int beta) noexcept nogil:
    cdef Position* child = &node.child
    cdef bint is_pv = beta - alpha > 1
    cdef bint is_shared = depth >= worker.sharing_depth
    cdef int ply = node.ply
    cdef int best = -INFINITE_SCORE
    cdef int index, score, reduction
    node.best_index = -1
    for index in range(node.count):
        if index == node.sorted:
            rank_moves(&worker.history, node.pos, ply, node, index, node.count)
        if index >= node.sorted:
            bring_best_forward(node, index, node.count)
            if index and is_shared:
                bring_free_move_forward(worker, node, index, depth)
        # Once the first move has failed, all the others are likely to be searched.
        if index == 1 and depth > 2:
            prefetch_children(worker, node, depth)
        play(node.pos, node.moves[index], child)
        worker.history.last_moves[ply + 1] = move_id(node.moves[index])
        if index:
            score = futility_score(worker, node, child, node.ranks[index], depth, alpha)
            if score < alpha:
                best = max(best, score)
                continue
        score = begin_task(worker, child, ply, depth, alpha, beta) if is_shared else UNSETTLED
        if score == UNSETTLED:
            if index == 0:
                worker.is_cut_node[ply + 1] = not (is_pv or worker.is_cut_node[ply])
                score = search_child(worker, child, ply, depth - 1, alpha, beta)
            else:
                reduction = late_move_reduction(worker, node, child, index, depth, alpha, is_pv)
                score = search_later_child(worker, child, ply, depth - 1, reduction, alpha, beta)
            if is_shared:
                score = end_task(worker, ply, score)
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
    const Worker* worker, const Node* node, Entry entry, int depth, int beta
) noexcept nogil:
    # An entry does not know the no-progress count, so the rule must be beyond all that it tells of.
    cdef int plies_left = worker.draw_plies - reversible_plies(node.pos)
    return (
        entry.depth >= depth
        and entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND) != 0
        and depth < plies_left
        and not (is_proved(entry.score) and plies_to_proof(entry.score) - node.ply > plies_left)
    )


cdef inline int probcut(
    Worker* worker, Node* node, Entry entry, int depth, int beta
) noexcept nogil:
    # A shallow search that clears beta by a margin predicts that the deep one will.
    if node.static_score < beta:
        return -INFINITE_SCORE
    cdef int lead = margin(
        node.volatility.fall, margins.PROBCUT_BASE + margins.PROBCUT_PER_PLY * depth
    )
    cdef int bar = beta + lead
    if is_proved(bar) or entry.bound & UPPER_BOUND and entry.score < bar:
        return -INFINITE_SCORE
    # Where the table's move fails, the others seldom do better.
    cdef int count = node.count
    node.count = node.sorted or count
    depth = depth * margins.PROBCUT_DEPTH_PERCENT // 100
    cdef int score = search_moves(worker, node, depth, bar - 1, bar)
    node.count = count
    return score if is_proved(score) and score > 0 else score - lead


cdef inline int search_only_move(
    Worker* worker, Node* node, int depth, int alpha, int beta
) noexcept nogil:
    # The one-reply extension: a lone forced move adds no branches, so it costs neither depth nor a
    # table entry. +15 Elo (+2 to +28).
    cdef Position* child = &node.child
    play(node.pos, node.moves[0], child)
    worker.history.last_moves[node.ply + 1] = move_id(node.moves[0])
    worker.is_cut_node[node.ply + 1] = not worker.is_cut_node[node.ply]
    cdef int score = search_child(worker, child, node.ply, depth - is_quiet(node.pos), alpha, beta)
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
    cdef Node* node = &worker.stack[ply]
    cdef Entry entry
    cdef int score

    # 1. The rules may have decided. The table's bucket is on its way meanwhile.
    prefetch(bucket)
    visit(worker, key, ply)
    node.pos = pos
    node.ply = ply
    node.static_score = INFINITE_SCORE
    node.volatility.fall = margins.USUAL_VOLATILITY * worker.swing
    if not has_moves(pos):
        return final_score(pos, ply)
    if is_drawn_by_rule(worker, pos, ply):
        return 0
    if ply >= MAX_PLY - 1:
        return evaluate(&worker.eval, pos)
    # Mate distance pruning: no win from here can be quicker than one already found.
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
            node.static_score = evaluate(&worker.eval, pos)
            node.volatility = volatility_of(worker, pos, node.static_score)
            score = reverse_futility_score(node, depth)
            if score >= beta and depth <= margins.REVERSE_FUTILITY_DEPTH:
                return score
            depth -= is_razored(node, depth, alpha)

    # 3. Or a lack of choice, or an earlier search, or a shallow one.
    node.count = generate(pos, node.moves)
    if node.count == 1:
        return search_only_move(worker, node, depth, alpha, beta)
    entry = look_up(&worker.table, bucket, key, ply)
    if not is_pv and table_decides(worker, node, entry, depth, beta):
        return entry.score
    node.sorted = entry.bound != NO_BOUND and bring_table_move_first(
        node.moves, node.count, entry.move_id
    )
    if may_prune and depth >= margins.PROBCUT_DEPTH:
        score = probcut(worker, node, entry, depth, beta)
        if score >= beta:
            return score

    # 4. Search the moves.
    depth -= depth >= margins.IIR_DEPTH and not node.sorted
    score = search_moves(worker, node, depth, alpha, beta)
    if worker.stopped:
        return 0

    # 5. Remember what was learnt.
    if score >= beta:
        reward_cut_off(&worker.history, node, depth)
    if entry.depth > depth + margins.KEEP_DEEPER_BY:
        return score
    if node.best_index >= 0:
        entry.move_id = move_id(node.moves[node.best_index])
    entry.bound = bound_of(score, alpha, beta)
    entry.score = score
    # A score that the no-progress rule may have had a part in holds at no other count.
    entry.depth = depth if reversible_plies(pos) + depth < worker.draw_plies else 0
    store(&worker.table, bucket, key, ply, entry)
    return score
