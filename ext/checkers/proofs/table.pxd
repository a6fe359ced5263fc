# What the prover's threads know of positions. An entry holds the whole position, and is read and
# written under its bucket's lock, so that nothing found here can be of another position.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport mix, multiply_high
from crownhead.ext.checkers.rules cimport Position
from crownhead.ext.checkers.squares cimport to_squares


cdef extern from "platform.h" nogil:
    bint try_lock "ch_try_lock" (uint32_t* lock) noexcept
    void unlock "ch_unlock" (uint32_t* lock) noexcept


cdef enum:
    WAYS = 3
    SALT_BITS = 12
    # A number is stored as the top of a float, counted from that of 1/2.
    DROPPED_BITS = 14
    CODES_PER_BIT = 1 << (23 - DROPPED_BITS)
    HALF_BITS = 0x3F000000
    MAX_CODE = 0xC000

cdef struct Entry:
    uint32_t own
    uint32_t other
    uint32_t kings
    uint16_t tag            # the attacker, and the side to move
    uint16_t work           # the nodes spent on it
    # The proof and disproof numbers of the mover's aim. Once one is 0, the other is the size of
    # the proof as a tree.
    uint16_t phi
    uint16_t delta

cdef struct Bucket:
    uint32_t lock
    Entry entries[WAYS]

cdef struct Table:
    Bucket* buckets
    uint64_t size
    uint8_t salts[1 << SALT_BITS]   # by where the men stand; a new one hides their entries


cdef inline uint16_t encode(float number) noexcept nogil:
    # Rounds up, so that a number that has passed a threshold stays past it.
    cdef uint32_t bits
    memcpy(&bits, &number, 4)
    return min(((bits - HALF_BITS - 1) >> DROPPED_BITS) + 1, <uint32_t>MAX_CODE) if bits else 0


cdef inline float decode(uint32_t code) noexcept nogil:
    cdef uint32_t bits = (code << DROPPED_BITS) + HALF_BITS if code else 0
    cdef float number
    memcpy(&number, &bits, 4)
    return number


cdef inline int tag_of(int attacker, int side) noexcept nogil:
    # Never 0, which is an empty entry's.
    return 4 + 2 * attacker + side


cdef inline Entry new_entry(const Position* pos, int attacker) noexcept nogil:
    return Entry(
        to_squares(pos.own), to_squares(pos.other), to_squares(pos.kings),
        tag_of(attacker, pos.side), 0, 0, 0,
    )


cdef inline bint is_solved(const Entry* entry) noexcept nogil:
    return entry.phi == 0 or entry.delta == 0


cdef inline bint is_same(const Entry* a, const Entry* b) noexcept nogil:
    return not ((a.own ^ b.own) | (a.other ^ b.other) | (a.kings ^ b.kings) | (a.tag ^ b.tag))


cdef inline uint8_t* salt_of(Table* table, const Entry* entry) noexcept nogil:
    cdef uint32_t men = (entry.own | entry.other) & ~entry.kings
    return &table.salts[<uint32_t>(men * 0x9E3779B1U) >> (32 - SALT_BITS)]


cdef inline uint64_t key_of(Table* table, const Entry* entry) noexcept nogil:
    cdef uint64_t rest = entry.tag | salt_of(table, entry)[0] << 8
    return mix(mix(entry.own | <uint64_t>entry.other << 32, entry.kings | rest << 32), 0)


cdef inline Bucket* bucket_of(const Table* table, uint64_t key) noexcept nogil:
    return &table.buckets[multiply_high(key, table.size)]


cdef inline bint look_up(const Table* table, uint64_t key, Entry* entry) noexcept nogil:
    # No thread waits for a lock: to miss an entry, or to drop one, costs only time.
    cdef Bucket* bucket = bucket_of(table, key)
    cdef bint is_found = False
    cdef int way
    if try_lock(&bucket.lock):
        for way in range(WAYS):
            if is_same(&bucket.entries[way], entry):
                entry[0], is_found = bucket.entries[way], True
                break
        unlock(&bucket.lock)
    return is_found


cdef inline void store(const Table* table, uint64_t key, const Entry* entry) noexcept nogil:
    # In place of the one that took the least work. What is solved stays as it was first found.
    cdef Bucket* bucket = bucket_of(table, key)
    cdef Entry* place = bucket.entries
    cdef int way
    if not try_lock(&bucket.lock):
        return
    for way in range(WAYS):
        if is_same(&bucket.entries[way], entry):
            place = NULL if is_solved(&bucket.entries[way]) else &bucket.entries[way]
            break
        if bucket.entries[way].work < place.work:
            place = &bucket.entries[way]
    if place:
        place[0] = entry[0]
    unlock(&bucket.lock)
