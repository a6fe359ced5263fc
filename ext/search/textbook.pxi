# Minimax, alpha-beta, NegaScout and MTD(f), as the textbooks have them. Nothing is pruned on a
# guess, reduced or extended, so at a fixed depth all four give the same value.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport mix
from crownhead.ext.search.contract cimport INFINITE_SCORE, NO_MOVE_ID
from crownhead.ext.search.shared cimport MINIMAX, MTDF, NEGASCOUT
from crownhead.ext.search.table cimport (
    EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, Entry, bound_of, find_bucket, look_up, store,
)


cdef inline int textbook_child(
    Worker* worker, const Position* child, bint is_first, int ply, int depth, int alpha, int beta
) noexcept nogil:
    # The parent's ply, depth and window, and the parent's score.
    cdef int algorithm = worker.shared.limits.algorithm
    cdef int score
    if algorithm == MINIMAX:
        alpha, beta = -INFINITE_SCORE, INFINITE_SCORE
    elif algorithm == NEGASCOUT and not is_first:
        score = -negamax(worker, child, ply + 1, depth - 1, -alpha - 1, -alpha)
        # A leaf's score is exact in any window.
        if not alpha < score < beta or depth == 1:
            return score
    return -negamax(worker, child, ply + 1, depth - 1, -beta, -alpha)


cdef inline uint64_t textbook_key(
    const Worker* worker, const Position* pos, int ply
) noexcept nogil:
    # An entry must hold this very value: not one from another search, nor one reached by a path
    # on which other positions would count as repeated.
    cdef const uint64_t* key = &worker.keys[MAX_PAST + ply]
    cdef uint64_t salted = mix(key[0], worker.shared.searches)
    cdef int back
    for back in range(1, min(reversible_plies(pos), ply) + 1):
        salted = mix(salted, key[-back])
    return salted


cdef inline bint entry_settles(Entry entry, int depth, int alpha, int beta) noexcept nogil:
    # A deeper entry would be better informed, but would change the value.
    return entry.depth == depth and (
        entry.bound == EXACT
        or entry.bound == LOWER_BOUND and entry.score >= beta
        or entry.bound == UPPER_BOUND and entry.score <= alpha
    )


cdef int negamax_moves(
    Worker* worker, const Position* pos, int ply, int depth, int alpha, int beta, int* best_id
) noexcept nogil:
    # `best_id` names the move to try first, and then the best one.
    cdef Node* node = &worker.stack[ply]
    cdef Move* moves = node.moves
    cdef int count = generate(pos, moves)
    cdef int best = -INFINITE_SCORE
    cdef int index, score
    for index in range(count):
        node.ranks[index] = move_hint(pos, moves[index])
        if move_id(moves[index]) == best_id[0]:
            node.ranks[index] = 1 << 30
    for index in range(count):
        bring_best_forward(node, index, count)
        play(pos, moves[index], &node.child)
        score = textbook_child(worker, &node.child, index == 0, ply, depth, alpha, beta)
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_id[0] = move_id(moves[index])
            extend_line(&worker.lines[ply], moves[index], &worker.lines[ply + 1])
        if alpha >= beta or worker.stopped:
            break
    return best


cdef int negamax(
    Worker* worker, const Position* pos, int ply, int depth, int alpha, int beta
) noexcept nogil:
    cdef Entry entry = Entry(NO_MOVE_ID, 0, 0, NO_BOUND)
    cdef uint64_t* bucket
    cdef uint64_t key
    visit(worker, position_key(pos), ply)
    if not has_moves(pos):
        return final_score(pos, ply)
    if is_drawn_by_rule(worker, pos, ply):
        return 0
    if depth == 0:
        return evaluate(&worker.eval, pos)
    if not worker.shared.limits.textbook_table:
        return negamax_moves(worker, pos, ply, depth, alpha, beta, &entry.move_id)

    key = textbook_key(worker, pos, ply)
    bucket = find_bucket(&worker.table, key)
    entry = look_up(&worker.table, bucket, key, ply)
    if entry_settles(entry, depth, alpha, beta):
        return entry.score
    entry.score = negamax_moves(worker, pos, ply, depth, alpha, beta, &entry.move_id)
    entry.depth = depth
    entry.bound = bound_of(entry.score, alpha, beta)
    if not worker.stopped:
        store(&worker.table, bucket, key, ply, entry)
    return entry.score


cdef void mtdf(Worker* worker, int first, int depth) noexcept nogil:
    # The first guess is the last depth's value, or else the static score.
    cdef int guess = worker.root_moves[first].score
    cdef int lower = -INFINITE_SCORE
    cdef int upper = INFINITE_SCORE
    cdef int beta
    if not worker.finished_depth:
        guess = evaluate(&worker.eval, &worker.root)
    while lower < upper and not worker.stopped:
        beta = max(guess, lower + 1)
        guess = search_root(worker, first, depth, beta - 1, beta)
        if guess < beta:
            upper = guess
        else:
            lower = guess


cdef void sort_root_by_hint(Worker* worker, int first) noexcept nogil:
    cdef const RootMove* moves = worker.root_moves
    cdef int index, place, hint
    for index in range(first + 1, worker.root_count):
        hint = move_hint(&worker.root, moves[index].move)
        place = index
        while place > first and move_hint(&worker.root, moves[place - 1].move) < hint:
            place -= 1
        promote(worker, index, place)


cdef void textbook_line(Worker* worker, int first, int depth) noexcept nogil:
    if not worker.finished_depth:
        sort_root_by_hint(worker, first)
    if worker.shared.limits.algorithm == MTDF:
        mtdf(worker, first, depth)
    else:
        search_root(worker, first, depth, -INFINITE_SCORE, INFINITE_SCORE)
