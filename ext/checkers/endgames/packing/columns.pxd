# Orders the columns of a part so that its runs of equal results are long: a travelling salesman's
# tour of the columns, by nearest neighbours in a sample of the rows.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from crownhead.ext.bits cimport count_bits, mix
from crownhead.ext.checkers.endgames.solving.blocks cimport LOW_BITS
from crownhead.ext.checkers.endgames.packing.cube cimport Rows, differing, strip_of

cdef enum:
    MAX_SAMPLE_WORDS = 128      # of 64 rows each; a sample has a multiple of BATCH
    # Neighbouring rows are much alike, so few are taken from each strip.
    ROWS_PER_STRIP = 8
    STRIPS_PER_WORD = 12
    # Words are compared a few at a time, and the first few of all columns are kept together.
    BATCH = 4

cdef struct Sampled:
    # A column in 64 sampled rows: where it is calm, and the two bits of its result.
    uint64_t calm, low, high


cdef inline size_t place_in_sample(size_t columns, size_t column, int word) noexcept nogil:
    return (word // BATCH * columns + column) * BATCH + word % BATCH


cdef inline uint64_t mixed_rows(
    const Rows* rows, uint64_t seed, uint64_t* strip
) noexcept nogil:
    """Gather a strip at random, turned at random. Returns its rows that have unequal results."""
    cdef size_t height, column
    cdef const uint64_t* start = strip_of(rows, mix(seed, 0) % rows.strips, &height)
    cdef int turn = 2 * (mix(seed, 1) & 31)
    cdef uint64_t won = 0, drawn = 0, lost = 0, word
    for column in range(rows.columns):
        word = start[rows.offsets[column]]
        strip[column] = word = word << turn | word >> (-turn & 63)
        won |= ~(word | word >> 1)
        drawn |= word >> 1 & ~word
        lost |= word >> 1 & word
    return (won & drawn | lost & (won | drawn)) & LOW_BITS


cdef inline void sample_rows(
    const Rows* rows, int words, Sampled* sample, uint32_t* calm, uint64_t* strip
) noexcept nogil:
    """`sample` has `words` for each column, and `calm` a count; both start as zero."""
    cdef uint64_t free, taken, kept
    cdef size_t column
    cdef Sampled* into
    cdef int half, attempt
    for half in range(2 * words):
        free = LOW_BITS
        for attempt in range(STRIPS_PER_WORD):
            taken = free & mixed_rows(rows, half * STRIPS_PER_WORD + attempt, strip)
            while count_bits(taken) > ROWS_PER_STRIP:
                taken &= taken - 1
            for column in range(rows.columns if taken else 0):
                into = sample + place_in_sample(rows.columns, column, half // 2)
                kept = differing(strip[column], LOW_BITS)
                into.calm |= (kept & taken) << half % 2
                into.low |= (strip[column] & kept & taken) << half % 2
                into.high |= (strip[column] >> 1 & taken) << half % 2
                calm[column] += count_bits(kept & taken)
            free ^= taken
            if count_bits(free) < ROWS_PER_STRIP // 2:
                break


cdef inline uint64_t count_breaks(
    const Sampled* a, const Sampled* b, size_t stride, int words, uint64_t weight, uint64_t enough
) noexcept nogil:
    """One more than the rows in which two columns differ.

    Or 0 once `weight` times that is well on the way to `enough`, as it is at once for most.
    """
    cdef uint64_t count = 1
    cdef int done = 0, i
    while done < words:
        for i in range(BATCH):
            count += count_bits(
                a[i].calm & b[i].calm & (a[i].low ^ b[i].low | a[i].high ^ b[i].high)
            )
        a, b, done = a + BATCH, b + stride, done + BATCH
        if count * weight * (words + 2) >= enough * (done + 2):
            return 0
    return count


cdef inline void chain_columns(
    const Sampled* sample, int words, const uint32_t* calm, uint32_t* order, size_t count,
    size_t window,
) noexcept nogil:
    """Take next, of `window` columns, the one that breaks the smallest share of the runs."""
    cdef Sampled running[MAX_SAMPLE_WORDS]
    cdef const Sampled* column
    cdef uint64_t breaks, best_breaks, weight, enough
    cdef size_t placed, candidate, best
    cdef int i
    memset(running, 0, sizeof(running))
    for placed in range(count):
        best, best_breaks, weight = placed, 1 << 30, 1
        for candidate in range(placed, min(count, placed + window)):
            enough = best_breaks * (1 + calm[order[candidate]])
            breaks = count_breaks(
                running, sample + BATCH * order[candidate], BATCH * count, words, weight, enough
            )
            if breaks:
                best, best_breaks, weight = candidate, breaks, 1 + calm[order[candidate]]
        order[placed], order[best] = order[best], order[placed]
        for i in range(words):
            column = sample + place_in_sample(count, order[placed], i)
            running[i].calm |= column.calm
            running[i].low = running[i].low & ~column.calm | column.low
            running[i].high = running[i].high & ~column.calm | column.high
