# The root: iterative deepening, aspiration windows, MultiPV and time management.

from libc.limits cimport INT_MAX
from libc.stdint cimport uint64_t
from libc.string cimport memmove

from crownhead.ext.search.contract cimport INFINITE_SCORE, MATE_SCORE, is_proved
from crownhead.ext.search.margins cimport (
    ASPIRATION_DEPTH, ASPIRATION_WINDOW, SHARING_DEPTH, WORRYING_FALL,
)
from crownhead.ext.search.shared cimport (
    BEST, MAX_DEPTH, Limits, Shared, first_depth, is_out_of_limits, is_pondering,
)
from crownhead.ext.search.table cimport NO_BOUND, Entry, find_bucket, look_up
from crownhead.ext.system cimport now, store_word

cdef enum:
    # Reductions can hide a quicker win, so a won game is searched this much past its end.
    PLIES_PAST_MATE = 8


cdef void set_root(
    Worker* worker, const Position* game, Py_ssize_t plies, const Move* moves, int count
) noexcept nogil:
    # game[plies] is the position to search, and those before it are its history.
    cdef RootMove* root_move
    cdef int back, index
    worker.root = game[plies]
    worker.past = min(plies, reversible_plies(&worker.root), MAX_PAST)
    for back in range(worker.past + 1):
        worker.keys[MAX_PAST - back] = position_key(&game[plies - back])
    worker.table = worker.shared.table
    worker.swing = worker.shared.swing
    worker.sharing_depth = SHARING_DEPTH if worker.shared.threads > 1 else INT_MAX
    worker.draw_plies = worker.shared.limits.draw_plies or 1 << 30
    worker.nodes = worker.next_poll = worker.published_nodes = worker.database_hits = 0
    worker.stopped = False
    worker.finished_depth = worker.interrupted_move = 0
    worker.root_count = count
    for index in range(count):
        root_move = &worker.root_moves[index]
        root_move.move = root_move.line.moves[0] = moves[index]
        root_move.line.length, root_move.is_lower_bound = 1, False
        root_move.score = root_move.depth = root_move.selective_depth = root_move.nodes = 0


cdef void promote(Worker* worker, int index, int place) noexcept nogil:
    cdef RootMove* moves = worker.root_moves
    cdef RootMove promoted
    if index > place:
        promoted = moves[index]
        memmove(moves + place + 1, moves + place, (index - place) * sizeof(RootMove))
        moves[place] = promoted


cdef int search_root(Worker* worker, int first, int depth, int alpha, int beta) noexcept nogil:
    # Searches the root moves from `first` on, and keeps the best so far in that place, so that
    # an interrupted depth still counts.
    cdef RootMove* root_move
    cdef Position child
    cdef int best = -INFINITE_SCORE
    cdef int index, score
    cdef uint64_t nodes_before
    for index in range(first, worker.root_count):
        if index > first and depth >= worker.sharing_depth:
            promote(worker, first_free_root_move(worker, index, depth), index)
        root_move = &worker.root_moves[index]
        nodes_before = worker.nodes
        play(&worker.root, root_move.move, &child)
        worker.history.last_moves[1] = move_id(root_move.move)
        worker.selective_depth = depth
        if worker.shared.limits.algorithm != BEST:
            score = textbook_child(worker, &child, index == first, 0, depth, alpha, beta)
        elif index == first:
            worker.is_cut_node[1] = False
            score = search_child(worker, &child, 0, depth - 1, alpha, beta)
        elif depth >= worker.sharing_depth:
            score = share_later_root_move(worker, &child, depth, alpha, beta)
        else:
            score = search_later_child(worker, &child, 0, depth - 1, 0, alpha, beta)
        root_move.nodes += worker.nodes - nodes_before
        if worker.stopped:
            worker.interrupted_move = 0 if first else index
            break
        best = max(best, score)
        if score > alpha:
            alpha = root_move.score = score
            root_move.depth, root_move.is_lower_bound = depth, score >= beta
            extend_line(&root_move.line, root_move.move, &worker.lines[1])
            root_move.selective_depth = max(worker.selective_depth, root_move.line.length)
            promote(worker, index, first)
            if score >= beta:
                break
    return best


cdef void search_line(Worker* worker, int first, int depth) noexcept nogil:
    # The aspiration window: a narrow one round the last score, widened on the side where it fails.
    cdef int score = worker.root_moves[first].score
    cdef int width = ASPIRATION_WINDOW * worker.swing + max(score, -score) // 16
    cdef int alpha = -INFINITE_SCORE
    cdef int beta = INFINITE_SCORE
    if depth >= ASPIRATION_DEPTH and not is_proved(score):
        alpha, beta = score - width, score + width
    while True:
        score = search_root(worker, first, depth, alpha, beta)
        if worker.stopped or alpha < score < beta:
            return
        width = 2 * INFINITE_SCORE if is_proved(score) else 2 * width
        if score <= alpha:
            alpha = max(score - width, -INFINITE_SCORE)
        else:
            beta = min(score + width, INFINITE_SCORE)


cdef void search_depth(Worker* worker, int depth) noexcept nogil:
    cdef int line, place
    for line in range(min(worker.shared.limits.multipv, worker.root_count)):
        if worker.shared.limits.algorithm == BEST:
            search_line(worker, line, depth)
        else:
            textbook_line(worker, line, depth)
        if worker.stopped:
            return
        worker.root_moves[line].is_lower_bound = False
        place = line
        while place and worker.root_moves[place - 1].score < worker.root_moves[line].score:
            place -= 1
        promote(worker, line, place)
    worker.finished_depth = depth


cdef bint has_thought_enough(const Worker* worker, int last_score) noexcept nogil:
    cdef const Limits* limits = &worker.shared.limits
    cdef const RootMove* best = &worker.root_moves[0]
    cdef int plies_to_end = MATE_SCORE - max(best.score, -best.score)
    cdef double share
    if is_pondering(worker.shared):
        return False
    if (
        limits.max_seconds != 0 and limits.multipv == 1
        and worker.finished_depth >= plies_to_end + PLIES_PAST_MATE
    ):
        return True
    if limits.target_seconds == 0:
        return False
    # The next depth would take about as long as all before it. A best move that has drawn most
    # of the effort is unlikely to change; a falling score calls for another look. Against the same
    # mean time for every move, of about 3 ms: +22 Elo (+4 to +40).
    share = 1.45 - <double>best.nodes / worker.nodes
    if best.score < last_score - WORRYING_FALL * worker.swing:
        share *= 1.5
    return now() - worker.shared.start >= share * limits.target_seconds


cdef void drop_unfinished_loss(Worker* worker, int last_score) noexcept nogil:
    # A stop may come when the moves so far all lose, and others are still untried. Then no more is
    # known than at the last depth, and unless that was a loss the next move is the better hope.
    cdef RootMove* best = &worker.root_moves[0]
    if worker.interrupted_move and is_proved(best.score) and best.score < min(last_score, 0):
        if not is_proved(last_score):
            promote(worker, worker.interrupted_move, 0)
        best.score, best.depth, best.is_lower_bound = last_score, worker.finished_depth, False
        best.selective_depth = max(best.selective_depth, worker.finished_depth)


cdef void find_reply(Worker* worker) noexcept nogil:
    # A move that failed high just before the end has no line yet. The table may know the reply.
    cdef Line* line = &worker.root_moves[0].line
    cdef Node* node = &worker.stack[1]
    cdef Move* moves = node.moves
    cdef Position child
    if worker.finished_depth <= 1 or line.length > 1:
        return
    play(&worker.root, line.moves[0], &child)
    cdef uint64_t key = position_key(&child)
    cdef Entry entry = look_up(&worker.table, find_bucket(&worker.table, key), key, 1)
    cdef int count = generate(&child, moves)
    worker.keys[MAX_PAST + 1] = key
    worker.history.last_moves[1] = move_id(line.moves[0])
    if count and not is_drawn_by_rule(worker, &child, 1):
        # Where all replies failed it has no move, and the one that would be tried first must do.
        if entry.bound == NO_BOUND or not bring_table_move_first(moves, count, entry.move_id):
            rank_moves(&worker.history, &child, 1, node, 0, count)
            bring_best_forward(node, 0, count)
        line.moves[1] = moves[0]
        line.length = 2


cdef int deepen(Worker* worker, object report) except -1 nogil:
    # The main thread's search. It calls `report`, if there is one, after each depth.
    cdef Shared* shared = worker.shared
    cdef int last_depth = min(shared.limits.depth or MAX_DEPTH, MAX_DEPTH)
    cdef int depth, last_score
    for depth in range(first_depth(&shared.limits), last_depth + 1):
        last_score = worker.root_moves[0].score
        search_depth(worker, depth)
        if worker.stopped:
            drop_unfinished_loss(worker, last_score)
            break
        store_word(&worker.published_nodes, worker.nodes)
        if report is not None:
            with gil:
                report()
        if is_out_of_limits(shared, total_nodes(worker)) or has_thought_enough(worker, last_score):
            break
    find_reply(worker)
    store_word(&worker.published_nodes, worker.nodes)
    return 0
