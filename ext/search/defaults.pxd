# The parts of the contract that a game may have no use for.

from crownhead.ext.search.contract cimport UNKNOWN, Volatility

cdef struct EvalState:
    char unused     # C has no empty struct


cdef inline int count_replies(const void* pos) noexcept nogil:
    return -1


cdef inline int reversible_plies(const void* pos) noexcept nogil:
    return 0


cdef inline void assign_to_thread(void* eval, int thread) noexcept nogil:
    pass


cdef inline Volatility volatility(void* eval, const void* pos) noexcept nogil:
    return Volatility(0, 0)


cdef inline int probe(void* eval, const void* pos, int plies_left) noexcept nogil:
    return UNKNOWN
