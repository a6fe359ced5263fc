# What the threads of a search share, and when they stop.

from libc.stdint cimport uint64_t

from crownhead.ext.search.table cimport Table
from crownhead.ext.search.tasks cimport Tasks
from crownhead.ext.system cimport PONDER_FLAG, STOP_FLAG, load_flag, now

cdef enum:
    MAX_DEPTH = 128

    # In the order of the Algorithm option.
    BEST = 0
    MINIMAX = 1
    ALPHABETA = 2
    NEGASCOUT = 3
    MTDF = 4

# A limit of 0 is no limit.
cdef struct Limits:
    int depth
    uint64_t nodes
    double target_seconds   # the soft limit: what a move should take, give or take
    double max_seconds      # the hard limit
    int multipv
    int draw_plies
    int algorithm
    bint textbook_table

cdef struct Shared:
    Table table
    Limits limits
    double start
    uint64_t searches       # so far, this one included
    const char* flags       # Python's, by STOP_FLAG and PONDER_FLAG
    uint64_t finished       # the main thread has ended the search
    int threads
    int swing               # how many times more than in checkers scores move in a ply
    bint watches_signals    # the main thread looks for Ctrl-C, every 10 ms or so
    Tasks tasks


cdef inline bint is_pondering(const Shared* shared) noexcept nogil:
    return load_flag(shared.flags + PONDER_FLAG)


cdef inline bint is_out_of_limits(const Shared* shared, uint64_t nodes) noexcept nogil:
    cdef const Limits* limits = &shared.limits
    return load_flag(shared.flags + STOP_FLAG) or not is_pondering(shared) and (
        0 < limits.nodes <= nodes or 0 < limits.max_seconds <= now() - shared.start
    )


cdef inline int first_depth(const Limits* limits) noexcept nogil:
    # Given only a depth, a textbook search makes one pass, and so visits the textbook's nodes.
    if limits.algorithm == BEST or limits.nodes or limits.max_seconds != 0:
        return 1
    return max(limits.depth, 1)
