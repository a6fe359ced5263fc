# Finds the runs of equal results in a part's rows.

from libc.stdint cimport uint64_t
from libc.stdlib cimport realloc

from crownhead.ext.bits cimport bit, highest_bit, lowest_bit
from crownhead.ext.checkers.endgames.solving.blocks cimport LOW_BITS
from crownhead.ext.checkers.endgames.packing.cube cimport differing
from crownhead.ext.checkers.endgames.solving.kings cimport words_for

cdef enum:
    RESULTS = 3
    NO_RESULT = 3
    SENTINELS = 3

cdef struct Run:
    # From its first calm entry to its last. It may be stretched as far as its neighbours.
    uint64_t first, last
    int result              # counted up from a loss

cdef struct Runs:
    # The first is a dummy, which the first calm entry ends.
    Run* runs
    size_t count, room
    uint64_t entries
    uint64_t running        # the last run's value in every entry of a word


cdef inline int make_room(Runs* found, size_t more) except -1 nogil:
    if found.count + more + SENTINELS < found.room:
        return 0
    found.room = (found.count + more + SENTINELS) * 3 // 2
    cdef Run* runs = <Run*>realloc(found.runs, found.room * sizeof(Run))
    if not runs:
        with gil:
            raise MemoryError
    found.runs = runs
    return 0


cdef inline int restart_runs(Runs* found) except -1 nogil:
    found.count, found.entries, found.running = 0, 0, LOW_BITS
    make_room(found, 1)
    found.runs[0].last = 0
    return 0


cdef inline int add_row(Runs* found, const uint64_t* row, size_t columns) except -1 nogil:
    make_room(found, columns)
    cdef Run* run = found.runs + found.count
    cdef uint64_t running = found.running, last = run.last, at = 0, calm, breaks, before
    cdef size_t word
    cdef int place
    for word in range(words_for(columns)):
        at = found.entries + 32 * word
        calm = differing(row[word], LOW_BITS)
        breaks = differing(row[word], running) & calm
        while breaks:
            place = lowest_bit(breaks)
            before = calm & bit(place) - 1
            run.last = at + (highest_bit(before | 1) >> 1) if before else last
            run += 1
            running = (row[word] >> place & 3) * LOW_BITS
            run.first, run.result = at + (place >> 1), 2 - (running & 1) - (running >> 1 & 1)
            calm ^= before
            breaks = differing(row[word], running) & calm
        last = at + (highest_bit(calm | 1) >> 1) if calm else last
    run.last = last
    found.count, found.running, found.entries = run - found.runs, running, found.entries + columns
    return 0


cdef inline void end_runs(Run* after_last) noexcept nogil:
    cdef int i
    for i in range(SENTINELS - 1):
        after_last[i] = Run(bit(62), bit(63), NO_RESULT)
