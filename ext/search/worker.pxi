# What one search thread owns, what the threads share, and when they stop.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from crownhead.ext.search.contract cimport (
    INFINITE_SCORE, MATE_SCORE, MIN_MATE_SCORE, MIN_PROVED_SCORE, PROVED_SCORE, UNKNOWN,
)
from crownhead.ext.search.table cimport Table
from crownhead.ext.system cimport PONDER_FLAG, STOP_FLAG, load_flag, load_word, now, store_word

cdef enum:
    MAX_PLY = 160
    MAX_DEPTH = 128
    # Earlier positions of the game that are kept for finding repetitions.
    MAX_PAST = 1024
    # About a tenth of a millisecond.
    NODES_PER_POLL = 512
    POLLS_PER_TICK = 256
    REDUCTION_TABLE_SIZE = 32

cdef struct Line:
    int length
    Move moves[MAX_PLY]

cdef struct RootMove:
    Move move
    int score
    int selective_depth
    uint64_t nodes
    Line line

# A limit of 0 is no limit.
cdef struct Limits:
    int depth
    uint64_t nodes
    double target_seconds   # what a move should take, give or take
    double most_seconds     # what it must never exceed
    int multipv
    int draw_plies
    int algorithm           # see textbook.pxi
    bint textbook_table

cdef struct Worker

cdef struct Shared:
    Table table
    Limits limits
    double start
    uint64_t searches       # so far, this one included
    const char* flags       # Python's, by STOP_FLAG and PONDER_FLAG
    uint64_t finished       # the main thread has ended the search
    Worker* workers
    int threads
    int swing               # how many times more than in checkers scores move in a ply
    uint8_t reductions[REDUCTION_TABLE_SIZE][REDUCTION_TABLE_SIZE]
    # The main thread calls these, where they are set: after each depth, and every 10 ms or so.
    void (*on_depth)(void* listener) noexcept nogil
    void (*on_tick)(void* listener) noexcept nogil
    void* listener

cdef struct Worker:
    Judge judge             # first, to be aligned for vector loads
    Shared* shared
    Table table             # a copy of the shared one, a load nearer
    uint64_t nodes
    uint64_t next_poll
    uint64_t published_nodes    # `nodes` as of the last poll, for other threads to read
    uint64_t database_hits
    bint stopped
    int thread
    int swing
    int draw_plies
    int selective_depth
    int finished_depth
    int past                # keys[MAX_PAST - past:MAX_PAST] are the game before the root
    int16_t history[2][MOVE_IDS]
    int16_t follow_up[MOVE_IDS][MOVE_IDS]   # history after a given move of the opponent
    uint8_t killers[MAX_PLY + 2]
    bint expects_cut_off[MAX_PLY + 1]
    uint8_t last_move_ids[MAX_PLY + 1]      # of the move that led to each ply
    uint64_t keys[MAX_PAST + MAX_PLY]
    Position root
    int root_count
    RootMove root_moves[MAX_MOVES]          # best first
    Line lines[MAX_PLY + 1]                 # the best line from each ply


cdef uint64_t total_nodes(const Shared* shared) noexcept nogil:
    cdef uint64_t nodes = 0
    cdef int thread
    for thread in range(shared.threads):
        nodes += load_word(&shared.workers[thread].published_nodes)
    return nodes


cdef inline bint is_pondering(const Shared* shared) noexcept nogil:
    return load_flag(shared.flags + PONDER_FLAG)


cdef bint is_out_of_limits(const Shared* shared) noexcept nogil:
    cdef const Limits* limits = &shared.limits
    if load_flag(shared.flags + STOP_FLAG):
        return True
    if is_pondering(shared):
        return False
    if limits.nodes and total_nodes(shared) >= limits.nodes:
        return True
    return limits.most_seconds != 0 and now() - shared.start >= limits.most_seconds


cdef void poll(Worker* worker) noexcept nogil:
    cdef Shared* shared = worker.shared
    store_word(&worker.published_nodes, worker.nodes)
    worker.next_poll = worker.nodes + NODES_PER_POLL
    if worker.thread:
        worker.stopped = load_word(&shared.finished) != 0
        return
    if worker.nodes < shared.limits.nodes:
        worker.next_poll = min(worker.next_poll, shared.limits.nodes)
    if shared.on_tick != NULL and worker.nodes // NODES_PER_POLL % POLLS_PER_TICK == 0:
        shared.on_tick(shared.listener)
    # Depth 1 always finishes, so that the move has been looked at.
    if (worker.finished_depth or first_depth(&shared.limits) > 1) and is_out_of_limits(shared):
        worker.stopped = True


cdef inline void visit(Worker* worker, uint64_t key, int ply) noexcept nogil:
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll(worker)
    worker.keys[MAX_PAST + ply] = key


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


cdef inline int final_score(const Position* pos, int ply) noexcept nogil:
    return outcome(pos) * (MATE_SCORE - ply)


cdef inline int database_score(Worker* worker, const Position* pos, int ply) noexcept nogil:
    # INFINITE_SCORE where the databases do not know.
    cdef int result = probe(&worker.judge, pos)
    if result == UNKNOWN:
        return INFINITE_SCORE
    worker.database_hits += 1
    return result * (PROVED_SCORE - ply)


cdef inline bint is_proved(int score) noexcept nogil:
    return score >= MIN_PROVED_SCORE or score <= -MIN_PROVED_SCORE


cdef inline void extend_line(Line* line, Move move, const Line* rest) noexcept nogil:
    line.moves[0] = move
    memcpy(&line.moves[1], rest.moves, rest.length * sizeof(Move))
    line.length = rest.length + 1
