# When an exact solver has to give up: at a flag, a node limit, a deadline or Ctrl-C.

from libc.stdint cimport uint64_t

from crownhead.ext.system cimport STOP_FLAG, load_flag, now


cdef extern from "Python.h":
    # Declared as if it could not fail, so that an exception waits until the search has unwound.
    int run_signal_handlers "PyErr_CheckSignals" () noexcept
    void* pending_exception "PyErr_Occurred" () noexcept


cdef enum:
    # The first nodes of a solve are slow, for each may touch a fresh page of the table.
    NODES_PER_CHECK = 16
    NODES_PER_SIGNAL_CHECK = 1 << 18

cdef struct Budget:
    const char* flags
    uint64_t node_limit     # 0 for none
    double deadline         # 0 for none
    uint64_t nodes
    uint64_t signals_at     # the nodes at the last look for Ctrl-C
    bint is_spent


cdef inline Budget new_budget(const char* flags, double seconds, uint64_t nodes) noexcept nogil:
    return Budget(flags, nodes, now() + seconds if seconds else 0, 0, 0, False)


cdef inline bint spend_node(Budget* budget) noexcept nogil:
    # Counts a node if the work may go on.
    if budget.nodes % NODES_PER_CHECK == 0:
        check_limits(budget)
    if budget.node_limit and budget.nodes == budget.node_limit:
        budget.is_spent = True
    budget.nodes += not budget.is_spent
    return not budget.is_spent


cdef inline void check_limits(Budget* budget) noexcept nogil:
    if (
        budget.is_spent
        or load_flag(budget.flags + STOP_FLAG)
        or 0 < budget.node_limit <= budget.nodes
        or 0 < budget.deadline <= now()
    ):
        budget.is_spent = True
    elif budget.nodes - budget.signals_at >= NODES_PER_SIGNAL_CHECK:
        budget.signals_at = budget.nodes
        with gil:
            budget.is_spent = run_signal_handlers() != 0


cdef inline int raise_if_interrupted() except -1:
    return -1 if pending_exception() else 0
