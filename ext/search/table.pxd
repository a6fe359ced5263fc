# The transposition table. An entry is one 64-bit word, read and written whole, so threads share
# the table without locks and never see half of an entry:
#
#   bits 0-23 check (key ^ salt)           24-31 move id   32-47 score
#        48-55 depth   56-57 bound   58-63 the search that wrote it

from libc.stdint cimport int16_t, uint64_t

from crownhead.ext.bits cimport multiply_high
from crownhead.ext.search.contract cimport MIN_PROVED_SCORE, NO_MOVE_ID
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    BUCKET_SIZE = 4
    CHECK_MASK = 0xFFFFFF
    AGE_MASK = 63
    # In replacement, being one search older counts as being this many plies shallower. It is for
    # full tables: where they seldom were, it gave 0 Elo (-10 to +10).
    PLIES_PER_AGE = 4

    NO_BOUND = 0
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3

cdef struct Table:
    uint64_t* words
    uint64_t buckets
    uint64_t salt       # changing it forgets every entry, at no cost
    unsigned int age

cdef struct Entry:
    int move_id
    int score
    int depth
    int bound


cdef inline uint64_t* find_bucket(const Table* table, uint64_t key) noexcept nogil:
    return table.words + BUCKET_SIZE * multiply_high(key, table.buckets)


cdef inline int word_depth(uint64_t word) noexcept nogil:
    return (word >> 48) & 255


cdef inline int word_age(const Table* table, uint64_t word) noexcept nogil:
    return (table.age - (word >> 58)) & AGE_MASK


cdef inline int shift_win(int score, int plies) noexcept nogil:
    # The search counts a win's distance from the root, and the table from the position itself.
    if score >= MIN_PROVED_SCORE:
        return score + plies
    if score <= -MIN_PROVED_SCORE:
        return score - plies
    return score


cdef inline int bound_of(int score, int alpha, int beta) noexcept nogil:
    return LOWER_BOUND if score >= beta else EXACT if score > alpha else UPPER_BOUND


cdef inline Entry look_up(
    const Table* table, const uint64_t* bucket, uint64_t key, int ply
) noexcept nogil:
    # A miss has NO_BOUND and NO_MOVE_ID.
    cdef uint64_t found = <uint64_t>NO_MOVE_ID << 24
    cdef uint64_t word
    cdef Entry entry
    cdef int slot
    key ^= table.salt
    for slot in range(BUCKET_SIZE):
        word = load_word(bucket + slot)
        found = word if (word ^ key) & CHECK_MASK == 0 else found
    entry.move_id = (found >> 24) & 255
    entry.score = shift_win(<int16_t>(found >> 32), -ply)
    entry.depth = word_depth(found)
    entry.bound = (found >> 56) & 3
    return entry


cdef inline void store(
    const Table* table, uint64_t* bucket, uint64_t key, int ply, Entry entry
) noexcept nogil:
    # Replaces the same position, or else the entry that is worth least.
    cdef int least = 1 << 30
    cdef uint64_t word
    cdef int slot, worth
    key ^= table.salt
    for slot in range(BUCKET_SIZE):
        word = load_word(bucket + slot)
        worth = word_depth(word) - PLIES_PER_AGE * word_age(table, word)
        worth = -1024 if (word ^ key) & CHECK_MASK == 0 else worth
        least = min(least, worth * BUCKET_SIZE + slot)
    store_word(
        bucket + (least & (BUCKET_SIZE - 1)),
        (key & CHECK_MASK)
        | <uint64_t>entry.move_id << 24
        | <uint64_t>(shift_win(entry.score, ply) & 0xFFFF) << 32
        | <uint64_t>entry.depth << 48
        | <uint64_t>entry.bound << 56
        | <uint64_t>table.age << 58,
    )


cdef inline int permille_full(const Table* table) noexcept nogil:
    # Of entries from the present search, by a sample.
    cdef int used = 0
    cdef uint64_t word
    cdef int slot
    for slot in range(1000):
        word = load_word(table.words + slot)
        used += word != 0 and word_age(table, word) == 0
    return used
