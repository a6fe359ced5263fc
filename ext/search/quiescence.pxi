# Past the nominal depth: play on until the static score can be believed.

from crownhead.ext.search.margins cimport THREAT_MARGIN


cdef int quiesce(
    Worker* worker, const Position* pos, int ply, int alpha, int beta, bint answer_threat
) noexcept nogil:
    cdef int score
    visit(worker, position_key(pos), ply)
    worker.lines[ply].length = 0
    if is_quiet(pos):
        if not has_moves(pos):
            return final_score(pos, ply)
        if is_drawn_by_rule(worker, pos, ply):
            return 0
        score = database_score(worker, pos, ply)
        if score != INFINITE_SCORE:
            return score
        score = evaluate(&worker.judge, pos)
        # A threat matters only if it could bring a good enough score down into the window.
        if not (answer_threat and alpha < score < beta + THREAT_MARGIN * worker.swing):
            return score
        if not is_threatened(pos):
            return score
        answer_threat = False
    return quiesce_moves(worker, pos, ply, alpha, beta, answer_threat)


cdef int quiesce_moves(
    Worker* worker, const Position* pos, int ply, int alpha, int beta, bint answer_threat
) noexcept nogil:
    # The mover cannot stand still, so every move is tried.
    cdef Move moves[MAX_MOVES]
    cdef int ranks[MAX_MOVES]
    cdef Position child
    cdef int best = -INFINITE_SCORE
    cdef int count = generate(pos, moves)
    cdef int index, score
    if not count:
        return final_score(pos, ply)
    if ply >= MAX_PLY - 1:
        return evaluate(&worker.judge, pos)
    if is_drawn_by_rule(worker, pos, ply):
        return 0
    if count > 1:
        rank_moves(worker, pos, ply, moves, ranks, 0, count)
    for index in range(count):
        if index < count - 1:
            bring_best_forward(moves, ranks, index, count)
        play(pos, moves[index], &child)
        worker.last_move_ids[ply + 1] = move_id(moves[index])
        score = -quiesce(worker, &child, ply + 1, -beta, -alpha, answer_threat)
        if score >= beta:
            return score
        best = max(best, score)
        if score > alpha:
            alpha = score
            extend_line(&worker.lines[ply], moves[index], &worker.lines[ply + 1])
    return best
