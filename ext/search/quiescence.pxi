# Quiescence search: past the nominal depth, play on until the static score can be believed.

from crownhead.ext.search.contract cimport INFINITE_SCORE, MAX_PLY, Volatility
from crownhead.ext.search.margins cimport EXCHANGE_MARGIN, THREAT_MARGIN


cdef inline bint is_exchange(Worker* worker, const Position* child, int ply) noexcept nogil:
    # The reply is forced, and so is our answer to it, whichever it is. `ply` is the parent's.
    cdef Move* replies = worker.stack[ply + 1].moves
    cdef Position after
    cdef int index
    if is_quiet(child):
        return False
    for index in range(generate(child, replies)):
        play(child, replies[index], &after)
        if is_quiet(&after):
            return False
    return True


cdef int quiesce(
    Worker* worker, const Position* pos, int ply, int alpha, int beta, bint is_horizon
) noexcept nogil:
    # Only the first quiet position of a line, at the horizon, may have its moves tried.
    cdef Volatility units
    cdef int score
    visit(worker, position_key(pos), ply)
    if is_quiet(pos):
        if not has_moves(pos):
            return final_score(pos, ply)
        if is_drawn_by_rule(worker, pos, ply):
            return 0
        # Probing at the leaves too: +5 Elo (-2 to +12).
        score = database_score(worker, pos, ply)
        if score != INFINITE_SCORE:
            return score
        score = evaluate(&worker.eval, pos)
        if not is_horizon:
            return score
        units = volatility_of(worker, pos, score)
        if score >= beta + margin(units.fall, THREAT_MARGIN):
            return score
        if not is_threatened(pos):
            if MATERIAL_RULES and alpha - margin(units.rise, EXCHANGE_MARGIN) < score < beta:
                return try_exchanges(worker, pos, ply, alpha, beta, score)
            return score
        # A threat matters only if it could bring a good enough score down into the window.
        if score <= alpha:
            return score
        is_horizon = False
    return quiesce_moves(worker, pos, ply, alpha, beta, is_horizon)


cdef int try_exchanges(
    Worker* worker, const Position* pos, int ply, int alpha, int beta, int best
) noexcept nogil:
    # The mover may rest on the static score `best`, or give a piece to take one or more.
    cdef Move* moves = worker.stack[ply].moves
    cdef Position* child = &worker.stack[ply].child
    cdef int index, score
    if ply >= MAX_PLY - 1:
        return best
    for index in range(generate(pos, moves)):
        play(pos, moves[index], child)
        if is_exchange(worker, child, ply):
            worker.history.last_moves[ply + 1] = move_id(moves[index])
            score = -quiesce(worker, child, ply + 1, -beta, -max(alpha, best), False)
            if score >= beta:
                return score
            if score > max(alpha, best):
                extend_line(&worker.lines[ply], moves[index], &worker.lines[ply + 1])
            best = max(best, score)
    return best


cdef int quiesce_moves(
    Worker* worker, const Position* pos, int ply, int alpha, int beta, bint is_horizon
) noexcept nogil:
    # The mover cannot stand still, so every move is tried.
    cdef Node* node = &worker.stack[ply]
    cdef Move* moves = node.moves
    cdef Position* child = &node.child
    cdef int best = -INFINITE_SCORE
    cdef int count = generate(pos, moves)
    cdef int index, score
    if not count:
        return final_score(pos, ply)
    if ply >= MAX_PLY - 1:
        return evaluate(&worker.eval, pos)
    if is_drawn_by_rule(worker, pos, ply):
        return 0
    if count > 1:
        rank_moves(&worker.history, pos, ply, node, 0, count)
    for index in range(count):
        if index < count - 1:
            bring_best_forward(node, index, count)
        play(pos, moves[index], child)
        worker.history.last_moves[ply + 1] = move_id(moves[index])
        score = -quiesce(worker, child, ply + 1, -beta, -alpha, is_horizon)
        if score >= beta:
            return score
        best = max(best, score)
        if score > alpha:
            alpha = score
            extend_line(&worker.lines[ply], moves[index], &worker.lines[ply + 1])
    return best
