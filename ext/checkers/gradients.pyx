"""The feature transformer and the layer after it in floating point, forwards and backwards.

A position has a dozen of its 128 features, so adding those rows is several times faster than a
product of matrices. The layers are taken a strip at a time, which stays in the nearest cache.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport count_bits, lowest_bit
from crownhead.ext.checkers.features cimport PIECE_FEATURES
from crownhead.ext.checkers.network cimport FIRST


cdef extern from "platform.h" nogil:
    ctypedef float Floats "ch_floats"
    enum: LANES "CH_LANES"
    Floats spread "ch_spread" (float value)
    Floats clip "ch_clip" (Floats values)
    Floats if_unclipped "ch_if_unclipped" (Floats test, Floats values)


cdef enum:
    # A strip has as many pairs as there are units, so its weights are a square.
    PAIRS = FIRST
    # After the features' own rows. The zeros make every position's list equally long.
    BIAS_ROW = PIECE_FEATURES
    ZERO_ROW = PIECE_FEATURES + 1

ctypedef float Square[FIRST][PAIRS]

# Some pairs' parameters, or their gradients. Of a row, the second half pairs with the first.
cdef struct Strip:
    float rows[ZERO_ROW + 1][2 * PAIRS]
    Square weights

cdef struct Room:
    Strip strip
    char slack[64]


cdef inline Strip* aligned(Room* room) noexcept nogil:
    # To a cache line: a vector that straddles two costs double.
    return <Strip*>((<size_t>room + 63) & ~<size_t>63)


cdef void cut_strip(
    const float[:, ::1] rows, const float[:, ::1] weights, Py_ssize_t start, Strip* strip
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(ZERO_ROW):
        memcpy(strip.rows[i], &rows[i, start], PAIRS * sizeof(float))
        memcpy(&strip.rows[i][PAIRS], &rows[i, weights.shape[1] + start], PAIRS * sizeof(float))
    memset(strip.rows[ZERO_ROW], 0, 2 * PAIRS * sizeof(float))
    for i in range(FIRST):
        memcpy(strip.weights[i], &weights[i, start], PAIRS * sizeof(float))


cdef void paste_strip(
    const Strip* strip, Py_ssize_t start, float[:, ::1] rows, float[:, ::1] weights
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(ZERO_ROW):
        memcpy(&rows[i, start], strip.rows[i], PAIRS * sizeof(float))
        memcpy(&rows[i, weights.shape[1] + start], &strip.rows[i][PAIRS], PAIRS * sizeof(float))
    for i in range(FIRST):
        memcpy(&weights[i, start], strip.weights[i], PAIRS * sizeof(float))


cdef inline void clipped_accumulator(
    const Strip* strip, const uint8_t* features, Py_ssize_t length, Floats* sums
) noexcept nogil:
    cdef Py_ssize_t i, j
    for j in range(2 * PAIRS // LANES):
        sums[j] = (<const Floats*>strip.rows[BIAS_ROW])[j]
    for i in range(length):
        for j in range(2 * PAIRS // LANES):
            sums[j] = sums[j] + (<const Floats*>strip.rows[features[i]])[j]
    for j in range(2 * PAIRS // LANES):
        sums[j] = clip(sums[j])


cdef inline void add_lines(Square lines, const float* factors, Floats* totals) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(FIRST):
        for j in range(PAIRS // LANES):
            totals[j] = totals[j] + factors[i] * (<const Floats*>lines[i])[j]


cdef inline void add_units(
    Strip* turned, const uint8_t* features, Py_ssize_t length, float* units
) noexcept nogil:
    cdef Floats sums[2 * PAIRS]
    cdef Floats products[PAIRS]
    cdef Floats totals[FIRST]
    cdef Py_ssize_t j
    clipped_accumulator(turned, features, length, sums)
    for j in range(PAIRS // LANES):
        products[j] = sums[j] * sums[PAIRS // LANES + j]
        totals[j] = (<Floats*>units)[j]
    add_lines(turned.weights, <float*>products, totals)
    memcpy(units, totals, FIRST * sizeof(float))


cdef inline void add_gradient(
    Strip* strip, const uint8_t* features, Py_ssize_t length, const float* of_units,
    Strip* gradient,
) noexcept nogil:
    cdef Floats sums[2 * PAIRS]
    cdef Floats of_sums[2 * PAIRS]
    cdef Floats products[PAIRS]
    cdef Floats of_products[PAIRS]
    cdef Floats* line
    cdef Py_ssize_t half = PAIRS // LANES
    cdef Py_ssize_t i, j
    clipped_accumulator(strip, features, length, sums)
    for j in range(half):
        of_products[j] = spread(0)
    add_lines(strip.weights, of_units, of_products)
    for j in range(half):
        products[j] = sums[j] * sums[half + j]
        of_sums[j] = if_unclipped(sums[j], of_products[j] * sums[half + j])
        of_sums[half + j] = if_unclipped(sums[half + j], of_products[j] * sums[j])
    for i in range(FIRST):
        line = <Floats*>gradient.weights[i]
        for j in range(half):
            line[j] = line[j] + of_units[i] * products[j]
    for i in range(length + 1):
        line = <Floats*>gradient.rows[features[i] if i < length else <int>BIAS_ROW]
        for j in range(2 * half):
            line[j] = line[j] + of_sums[j]


cdef class Batch:
    """Positions, each as the two words of its pieces' features.

    `rows` are the features' and then the biases; `weights` lead from the products to the units.
    """

    cdef bytearray features
    cdef Py_ssize_t count, length

    def __cinit__(self, const uint64_t[:, ::1] words not None):
        cdef Py_ssize_t position, half
        cdef uint64_t word
        cdef uint8_t* feature
        self.count = words.shape[0]
        for position in range(self.count):
            self.length = max(
                self.length, count_bits(words[position, 0]) + count_bits(words[position, 1])
            )
        self.features = bytearray([ZERO_ROW]) * (self.count * self.length)
        for position in range(self.count):
            feature = <uint8_t*><char*>self.features + position * self.length
            for half in range(2):
                word = words[position, half]
                while word:
                    feature[0] = 64 * half + lowest_bit(word)
                    feature += 1
                    word &= word - 1

    def forward(self, const float[:, ::1] rows, const float[:, ::1] weights, float[:, ::1] units):
        """Adds to each position's `units`."""
        cdef const uint8_t* features = <uint8_t*><char*>self.features
        cdef Room room
        cdef Strip* strip = aligned(&room)
        cdef Py_ssize_t number, position, i, j
        with nogil:
            for number in range(weights.shape[1] // PAIRS):
                cut_strip(rows, weights, number * PAIRS, strip)
                for i in range(PAIRS):
                    for j in range(FIRST):
                        strip.weights[i][j] = weights[j, number * PAIRS + i]
                for position in range(self.count):
                    add_units(
                        strip, features + position * self.length, self.length, &units[position, 0]
                    )

    def backward(
        self, const float[:, ::1] rows, const float[:, ::1] weights, const float[:, ::1] of_units,
        float[:, ::1] of_rows, float[:, ::1] of_weights,
    ):
        """From the gradient of the units, fills in those of the rows and the weights."""
        cdef const uint8_t* features = <uint8_t*><char*>self.features
        cdef Room rooms[2]
        cdef Strip* strip = aligned(&rooms[0])
        cdef Strip* gradient = aligned(&rooms[1])
        cdef Py_ssize_t number, position
        with nogil:
            for number in range(weights.shape[1] // PAIRS):
                cut_strip(rows, weights, number * PAIRS, strip)
                memset(gradient, 0, sizeof(Strip))
                for position in range(self.count):
                    add_gradient(
                        strip, features + position * self.length, self.length,
                        &of_units[position, 0], gradient,
                    )
                paste_strip(gradient, number * PAIRS, of_rows, of_weights)
