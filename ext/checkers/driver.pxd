# How another compiled module drives the kernel's search, with no Python call between: by the
# function in the kernel's QUICK_SEARCH capsule.

from libc.stdint cimport uint64_t

from crownhead.ext.checkers.rules cimport Move, Position
from crownhead.ext.search.contract cimport MAX_PLY
from crownhead.ext.search.shared cimport Limits

cdef struct Variation:
    int score
    int length
    Move moves[MAX_PLY]

# Searches game[plies], which has a move, on one thread. Short of the limits, it ends with the first
# depth that proves a result or passes `enough_nodes`.
ctypedef void (*QuickSearch)(
    object searcher, object evaluator, const Position* game, int plies, const Limits* limits,
    uint64_t enough_nodes, Variation* best,
) noexcept
