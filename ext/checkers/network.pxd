# NNUE, the learned evaluation: material, corrected by a small network for the stage of the game.
#
#   pieces -> accumulator -> products of pairs, and the traits -> FIRST -> SECOND -> score
#                                                        FIRST, SECOND and score -> volatility
#
# All of it is in integers, so every build gives the same scores. The plain loops have a shape that
# both gcc and clang vectorise. apps/training/model.py is the same network in floating point.
# It beat pattern tables (nine windows of 4 by 4 squares, with the same traits, fitted to 29 million
# positions) by 63 Elo (28 to 100) in 100 games at 5 ms a move.

from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport count_bits, lowest_bit
from crownhead.ext.checkers.features cimport (
    PIECE_FEATURES, TRAIT_GROUPS, TRAITS, both_sides, find_traits,
)
from crownhead.ext.checkers.rules cimport Position
from crownhead.ext.search.contract cimport MAX_EVALUATION, Volatility
from crownhead.ext.vectors cimport SHORTS, SUMS, Sums, add_products, no_sums, store_totals

cdef enum:
    # A score s stands for an expected result of s / sqrt(s^2 + SCORE_SPREAD^2).
    SCORE_SPREAD = 60
    PIECE_VALUE = 100

    WIDTH_STEP = 128
    MAX_WIDTH = 1024
    MAX_PAIRS = 512
    FIRST = 16
    SECOND = 32

    # What stands for 1.0 at each step, and the shifts that bring one scale to the next.
    SUM_ONE = 255
    PRODUCT_SHIFT = 4
    FIRST_SHIFT = 11
    SECOND_SHIFT = 10
    OUTPUT_SHIFT = 14
    MAX_ACTIVATION = 8191
    VOLATILITY_SHIFT = 14

    MAX_VOLATILITY = 127
    # Beyond this, a larger score says no more about how far it may move.
    LOPSIDED_SCORE = 64

cdef struct Head:
    int32_t traits[TRAITS][FIRST]
    int32_t second_weights[FIRST][SECOND]
    int32_t second_biases[SECOND]
    int32_t output_weights[SECOND]
    int32_t output_bias
    int32_t padding[15]     # to a whole cache line

# The weights that give a fall or a rise. They are fitted after the rest.
cdef struct Gauge:
    int16_t units[FIRST + SECOND]
    int32_t score_size
    int32_t bias

cdef struct Estimate:
    int score
    Volatility volatility

cdef struct Network:
    int width
    const int16_t* rows             # one for each piece feature, then zeros, then the biases
    const int16_t* first_weights    # [FIRST][width / 2]
    const Head* head
    const Gauge* gauges             # of the fall, and of the rise; or NULL

# The feature transformer's output for the last position of a stage that was evaluated with this
# side to move. The next differs in few pieces, so it is updated incrementally, and never refreshed.
cdef struct Accumulator:
    int16_t values[MAX_WIDTH]
    uint64_t men
    uint64_t kings
    uint64_t padding[6]

cdef struct Features:
    uint64_t men
    uint64_t kings


cdef inline void reset_accumulator(const Network* network, Accumulator* acc) noexcept nogil:
    acc.men = acc.kings = 0
    memcpy(acc.values, network.rows + (PIECE_FEATURES + 1) * network.width, 2 * network.width)


cdef inline const int16_t* take_row(
    const Network* network, Features* features, int turn
) noexcept nogil:
    # The row of one feature, which leaves the set; or zeros. Branches here would be mispredicted.
    cdef bint is_king = features.men == 0
    cdef uint64_t word = features.kings if is_king else features.men
    cdef int index = (lowest_bit(word | <uint64_t>1 << 63) ^ turn) + 64 * is_king
    features.kings &= features.kings - is_king
    features.men &= features.men - 1
    return network.rows + (index if word else PIECE_FEATURES) * network.width


cdef inline void update_accumulator(
    const Network* network, Accumulator* acc, const Position* pos
) noexcept nogil:
    cdef uint64_t men = both_sides(pos, ~pos.kings)
    cdef uint64_t kings = both_sides(pos, pos.kings)
    cdef Features added = Features(men & ~acc.men, kings & ~acc.kings)
    cdef Features removed = Features(acc.men & ~men, acc.kings & ~kings)
    # White sees square n as 33 - n.
    cdef int turn = 31 * pos.side
    cdef Py_ssize_t width = network.width & -WIDTH_STEP
    cdef int16_t* values = acc.values
    cdef const int16_t* rows[4]
    cdef Py_ssize_t i
    acc.men, acc.kings = men, kings
    while added.men | added.kings | removed.men | removed.kings:
        for i in range(2):
            rows[i] = take_row(network, &added, turn)
            rows[2 + i] = take_row(network, &removed, turn)
        for i in range(width):
            values[i] += rows[0][i] + rows[1][i] - rows[2][i] - rows[3][i]


cdef inline uint16_t clipped(int16_t value) noexcept nogil:
    return min(max(value, <int16_t>0), <int16_t>SUM_ONE)


cdef inline int32_t activate(int32_t value, int shift) noexcept nogil:
    return min(max(value >> shift, 0), MAX_ACTIVATION)


cdef inline void first_layer(
    const Network* network, const Accumulator* acc, int32_t* first
) noexcept nogil:
    cdef int16_t products[MAX_PAIRS]
    cdef Py_ssize_t pairs = (network.width & -WIDTH_STEP) >> 1
    cdef const int16_t* weights = network.first_weights
    cdef const int16_t* values = &acc.values[0]
    cdef Sums sums[SUMS]
    cdef Py_ssize_t i, group, unit
    for i in range(pairs):
        products[i] = <uint16_t>(clipped(values[i]) * clipped(values[pairs + i])) >> PRODUCT_SHIFT
    # The units of a group share their loads of the products.
    for group in range(FIRST // SUMS):
        for unit in range(SUMS):
            sums[unit] = no_sums()
        i = 0
        while i < pairs:
            for unit in range(SUMS):
                sums[unit] = add_products(sums[unit], products + i, weights + unit * pairs + i)
            i += SHORTS
        store_totals(first + group * SUMS, sums)
        weights += SUMS * pairs


cdef inline int material_score(const Position* pos) noexcept nogil:
    return PIECE_VALUE * (count_bits(pos.own) - count_bits(pos.other))


cdef inline int read_gauge(const Gauge* gauge, const int16_t* units, int score) noexcept nogil:
    cdef int32_t total = gauge.bias + gauge.score_size * min(max(score, -score), LOPSIDED_SCORE)
    cdef Py_ssize_t i
    for i in range(FIRST + SECOND):
        total += units[i] * gauge.units[i]
    return min(max(total >> VOLATILITY_SHIFT, 1), MAX_VOLATILITY)


cdef inline Estimate nnue_estimate(
    const Network* network, Accumulator* acc, const Position* pos
) noexcept nogil:
    cdef const Head* head = network.head
    cdef int traits[TRAIT_GROUPS]
    cdef int32_t first[FIRST]
    cdef int32_t total
    cdef int16_t units[FIRST + SECOND]
    cdef int32_t output = head.output_bias
    cdef Py_ssize_t i, j
    find_traits(pos, traits)
    update_accumulator(network, acc, pos)
    first_layer(network, acc, first)
    for i in range(FIRST):
        units[i] = first[i] = activate(
            first[i] + head.traits[traits[0]][i] + head.traits[traits[1]][i]
            + head.traits[traits[2]][i],
            FIRST_SHIFT,
        )
    for j in range(SECOND):
        total = head.second_biases[j]
        for i in range(FIRST):
            total += first[i] * head.second_weights[i][j]
        units[FIRST + j] = activate(total, SECOND_SHIFT)
        output += units[FIRST + j] * head.output_weights[j]
    cdef int score = material_score(pos) + (output >> OUTPUT_SHIFT)
    cdef Volatility volatility = Volatility(0, 0)
    if network.gauges:
        volatility.fall = read_gauge(&network.gauges[0], units, score)
        volatility.rise = read_gauge(&network.gauges[1], units, score)
    return Estimate(min(max(score, -MAX_EVALUATION), MAX_EVALUATION), volatility)
