# What one search thread owns, and what it does at every node.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from crownhead.ext.search.budget cimport run_signal_handlers
from crownhead.ext.search.contract cimport INFINITE_SCORE, MATE_SCORE, MAX_PLY, UNKNOWN, Volatility
from crownhead.ext.search.history cimport History
from crownhead.ext.search.shared cimport Shared, first_depth, is_out_of_limits
from crownhead.ext.search.table cimport Table, shift_win
from crownhead.ext.search.tasks cimport Task
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    # Earlier positions of the game that are kept for finding repetitions.
    MAX_PAST = 1024
    # About a tenth of a millisecond.
    NODES_PER_POLL = 512
    NODES_PER_POLL_IN_TASK = 128
    POLLS_PER_SIGNAL_CHECK = 256

cdef struct Line:
    int length
    Move moves[MAX_PLY]

cdef struct RootMove:
    Move move
    int score
    int depth               # at which it got that score
    bint is_lower_bound     # it failed high, and has not been searched again
    int selective_depth
    uint64_t nodes
    Line line

# A position whose moves are being searched. These are kept off the stack, of which a caller's
# thread may have only 128 KiB.
cdef struct Node:
    const Position* pos
    int ply
    int count
    int sorted          # so many of `moves` need no ranking: 1 if the table's move is first
    int static_score    # INFINITE_SCORE where nothing may be pruned
    Volatility volatility
    int best_index      # of the move that raised alpha last, or -1
    Position child      # after the move that is being searched
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES]

# The workers of a search are an array, with the main thread's first.
cdef struct Worker:
    EvalState eval          # first, to be aligned for vector loads
    Shared* shared
    Table table             # a copy of the shared one, a load nearer
    uint64_t nodes
    uint64_t next_poll
    uint64_t published_nodes    # `nodes` as of the last poll, for other threads to read
    uint64_t database_hits
    bint stopped
    int thread
    int swing
    int sharing_depth       # from which a position's moves are tasks
    int draw_plies
    int selective_depth
    int finished_depth
    int past                # keys[MAX_PAST - past:MAX_PAST] are the game before the root
    History history
    bint is_cut_node[MAX_PLY]               # whether a cut-off is expected at each ply
    uint64_t keys[MAX_PAST + MAX_PLY]
    Position root
    int root_count
    int interrupted_move                    # of the first line, if a stop came there; else 0
    RootMove root_moves[MAX_MOVES]          # best first
    Line lines[MAX_PLY]                     # the principal variation from each ply
    Node stack[MAX_PLY]
    int task_count
    Task tasks[MAX_PLY]                     # that it is in, the outermost first
    const Task* overtaken_task              # the stop is only as far as this one; or NULL
    int overtaking_score


cdef uint64_t total_nodes(const Worker* workers) noexcept nogil:
    cdef uint64_t nodes = 0
    cdef int thread
    for thread in range(workers.shared.threads):
        nodes += load_word(&workers[thread].published_nodes)
    return nodes


cdef bint must_stop(const Worker* worker) noexcept nogil:
    cdef Shared* shared = worker.shared
    if worker.thread:
        # A helper minds the limits too, or it would take the core that the main thread needs to
        # notice them.
        return load_word(&shared.finished) or is_out_of_limits(shared, worker.nodes)
    if shared.watches_signals and worker.nodes // NODES_PER_POLL % POLLS_PER_SIGNAL_CHECK == 0:
        with gil:
            if run_signal_handlers():
                return True
    # Depth 1 always finishes, so that the move has been looked at.
    if not worker.finished_depth and first_depth(&shared.limits) == 1:
        return False
    return is_out_of_limits(shared, shared.limits.nodes and total_nodes(worker))


cdef void poll(Worker* worker) noexcept nogil:
    cdef uint64_t limit = worker.shared.limits.nodes
    cdef int interval = NODES_PER_POLL_IN_TASK if worker.task_count else NODES_PER_POLL
    store_word(&worker.published_nodes, worker.nodes)
    worker.next_poll = worker.nodes + interval
    if worker.nodes < limit:
        worker.next_poll = min(worker.next_poll, limit)
    worker.stopped = worker.stopped or must_stop(worker)
    if not worker.stopped:
        stop_if_overtaken(worker)


cdef inline void visit(Worker* worker, uint64_t key, int ply) noexcept nogil:
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll(worker)
    worker.keys[MAX_PAST + ply] = key
    worker.lines[ply].length = 0


cdef inline bint is_drawn_by_rule(
    const Worker* worker, const Position* pos, int ply
) noexcept nogil:
    # Whoever repeats a position inside the tree can do so again, so once is enough there. One
    # from the game, the root included, must come up for the third time.
    cdef const uint64_t* key = &worker.keys[MAX_PAST + ply]
    cdef int reach = min(reversible_plies(pos), ply + worker.past)
    cdef bint seen = False
    cdef int back
    if reversible_plies(pos) >= worker.draw_plies:
        return True
    for back in range(4, reach + 1, 2):
        if key[-back] == key[0]:
            if seen or back < ply:
                return True
            seen = True
    return False


cdef uint64_t draw_rules_key(const Position* game, Py_ssize_t plies, int draw_plies) noexcept nogil:
    # Stands for what a score depends on besides the position and its no-progress count: the limit
    # of that count, and the positions of the game that would draw by coming up once more.
    cdef int past = min(plies, reversible_plies(&game[plies]), MAX_PAST)
    cdef uint64_t keys[MAX_PAST + 1]
    cdef uint64_t rules = draw_plies
    cdef int back, later
    for back in range(past + 1):
        keys[back] = position_key(&game[plies - back])
        for later in range(back - 4, -1, -2):
            rules += keys[back] if keys[back] == keys[later] else 0
    return rules


cdef inline int final_score(const Position* pos, int ply) noexcept nogil:
    return outcome(pos) * (MATE_SCORE - ply)


cdef inline int database_score(Worker* worker, const Position* pos, int ply) noexcept nogil:
    # INFINITE_SCORE where the databases do not know.
    cdef int score = probe(&worker.eval, pos, worker.draw_plies - reversible_plies(pos))
    if score == UNKNOWN:
        return INFINITE_SCORE
    worker.database_hits += 1
    # The answer may have had to come from the disk, in the time of thousands of nodes.
    if worker.shared.limits.max_seconds:
        worker.next_poll = worker.nodes
    return shift_win(score, -ply)


cdef inline void extend_line(Line* line, Move move, const Line* rest) noexcept nogil:
    line.moves[0] = move
    memcpy(&line.moves[1], rest.moves, rest.length * sizeof(Move))
    line.length = rest.length + 1
