# The solver's table of proved bounds. It keeps whole positions, not keys, so it is never wrong,
# and what it holds stays true from one solve to the next.

from libc.stdint cimport int8_t, uint8_t, uint64_t

from crownhead.ext.bits cimport mix, multiply_high
from crownhead.ext.othello.discs cimport PASS, SQUARES, Discs

cdef enum:
    SLOTS = 3

cdef struct Bounds:
    int8_t lower
    int8_t upper
    uint8_t move        # the one that proved `lower`, or PASS
    uint8_t empties
    uint8_t age

# One cache line. A zeroed slot matches only the empty board, which is never looked up.
cdef struct Bucket:
    Discs own[SLOTS]
    Discs other[SLOTS]
    Bounds bounds[SLOTS]

cdef struct Table:
    Bucket* buckets
    uint64_t count
    uint8_t age         # goes up with each solve


cdef inline Bucket* bucket_of(const Table* table, Discs own, Discs other) noexcept nogil:
    return table.buckets + multiply_high(mix(own, other), table.count)


cdef inline Bounds* find(const Table* table, Discs own, Discs other) noexcept nogil:
    cdef Bucket* bucket = bucket_of(table, own, other)
    cdef int slot
    for slot in range(SLOTS):
        if bucket.own[slot] == own and bucket.other[slot] == other:
            return &bucket.bounds[slot]
    return NULL


cdef inline int worth(const Table* table, const Bounds* bounds) noexcept nogil:
    return bounds.empties + SQUARES * (bounds.age == table.age)


cdef inline Bounds* claim(const Table* table, Discs own, Discs other, int empties) noexcept nogil:
    """The position's slot, taken if need be from the entry that is cheapest to prove again."""
    cdef Bounds* known = find(table, own, other)
    if known != NULL:
        known.age = table.age
        return known
    cdef Bucket* bucket = bucket_of(table, own, other)
    cdef int slot
    cdef int cheapest = 0
    for slot in range(1, SLOTS):
        if worth(table, &bucket.bounds[slot]) < worth(table, &bucket.bounds[cheapest]):
            cheapest = slot
    bucket.own[cheapest] = own
    bucket.other[cheapest] = other
    bucket.bounds[cheapest] = Bounds(-SQUARES, SQUARES, PASS, empties, table.age)
    return &bucket.bounds[cheapest]
