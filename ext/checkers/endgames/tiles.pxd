# The compressed distances (DTM), both ways.
#
# A quarter of the positions is stored: those in which the stronger side is to move, has no capture,
# and has an even number of pieces on odd rows. Each plain move flips that parity, so any other
# position is a search of three plies, captures apart, away from stored ones.
#
# The grid is cut into tiles. A value is predicted from its neighbours to the left and above, as
# in lossless image coding, and the error is coded by rANS with fixed frequencies for each context.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.endgames.grid cimport (
    CAPTURE, OVERLAP, THREAT, Grid, Pieces, Row, find_obstacles, row_of, with_group,
)
from crownhead.ext.checkers.endgames.values cimport NO_VALUE, VALUE_DRAW, VALUE_WON

cdef enum:
    TILE_ENTRIES = 4096
    TILE_WIDTH = 128

    # A symbol is a draw, an error of 0, -1, 1, -2 ..., or an escape with the value after it.
    SYMBOLS = 64
    DRAW_SYMBOL = 0
    ESCAPE = SYMBOLS - 1
    CONTEXTS = 11 * 8 * 3 * 2

    FREQUENCY_BITS = 15
    LOWEST_STATE = 1 << 23

cdef struct Model:
    uint16_t below[CONTEXTS][SYMBOLS + 1]       # cumulative frequencies

cdef struct Tile:
    uint64_t row, rows, column, columns
    uint64_t width                              # of a row of its values

cdef struct Coded:
    uint16_t context
    uint8_t symbol, value

cdef struct Neighbours:
    # Of one parity of the opponent's rows, since the opposition makes the two quite unlike.
    uint8_t above[TILE_WIDTH]
    uint8_t drawn_above[TILE_WIDTH]
    uint8_t left, second_left, above_left, drawn_left

cdef struct Decoder:
    const Model* model
    const uint8_t* source
    const uint8_t* end
    uint32_t state


cdef inline int row_parity(uint64_t pieces, int colour) noexcept nogil:
    cdef uint64_t odd_rows = 0x783C1E0F0ULL     # as Black counts them
    return count_bits(pieces & (~odd_rows if colour else odd_rows)) & 1


cdef inline uint64_t tile_width(const Grid* grid) noexcept nogil:
    return min(grid.columns, <uint64_t>TILE_WIDTH)


cdef inline uint64_t tiles_across(const Grid* grid) noexcept nogil:
    return (grid.columns + TILE_WIDTH - 1) // TILE_WIDTH


cdef inline uint64_t tile_height(const Grid* grid) noexcept nogil:
    return TILE_ENTRIES // tile_width(grid)


cdef inline uint64_t count_tiles(const Grid* grid) noexcept nogil:
    return (grid.rows + tile_height(grid) - 1) // tile_height(grid) * tiles_across(grid)


cdef inline Tile tile_of(const Grid* grid, uint64_t number) noexcept nogil:
    cdef uint64_t row = number // tiles_across(grid) * tile_height(grid)
    cdef uint64_t column = number % tiles_across(grid) * TILE_WIDTH
    return Tile(row, min(tile_height(grid), grid.rows - row),
                column, min(tile_width(grid), grid.columns - column), tile_width(grid))


cdef inline void init_model(Model* model, const uint8_t* weights) noexcept nogil:
    """A weight is a count on a scale of four steps to the octave. No symbol is impossible."""
    cdef uint64_t counts[SYMBOLS]
    cdef uint64_t total, scale
    cdef int context, symbol
    for context in range(CONTEXTS):
        total = 1
        for symbol in range(SYMBOLS):
            counts[symbol] = 0
            if weights[symbol]:
                counts[symbol] = <uint64_t>(4 + (weights[symbol] & 3)) << (weights[symbol] >> 2)
            total += counts[symbol]
        scale = (<uint64_t>((1 << FREQUENCY_BITS) - SYMBOLS) << 32) // total
        model.below[context][0] = 0
        for symbol in range(SYMBOLS):
            model.below[context][symbol + 1] = (
                model.below[context][symbol] + 1 + (counts[symbol] * scale >> 32)
            )
        model.below[context][SYMBOLS] = 1 << FREQUENCY_BITS
        weights += SYMBOLS


cdef inline int predict(const Neighbours* near, int column, int* context) noexcept nogil:
    cdef bint on_edge = near.above[column] == NO_VALUE
    cdef int left = near.left, above = near.second_left if on_edge else near.above[column]
    cdef int corner = left if near.above_left == NO_VALUE else near.above_left
    corner = above if on_edge else corner
    cdef int guess = max(min(left, above), min(left + above - corner, max(left, above)))
    cdef int slope = abs(left - above), bend = abs(corner - guess)
    slope = (slope > 0) + (slope > 1) + (slope > 2) + (slope > 4) + (slope > 8)
    bend = (bend > 0) + (bend > 1) + (bend > 4)
    # Differences count towards the neighbour that the guess is not.
    slope = 5 + (slope if left + above > 2 * guess else -slope)
    bend = 7 if on_edge else 3 + (bend if corner > guess else -bend)
    context[0] = (slope * 8 + bend) * 3 + near.drawn_left + near.drawn_above[column]
    return guess


cdef inline void remember(Neighbours* near, int column, uint8_t value) noexcept nogil:
    """A draw says nothing about the distances around it."""
    near.drawn_left = near.drawn_above[column] = value == VALUE_DRAW
    if value != VALUE_DRAW:
        near.above_left, near.second_left = near.above[column], near.left
        near.left = near.above[column] = value


cdef inline uint8_t next_byte(Decoder* decoder) noexcept nogil:
    # Only damaged code runs out. Zeros would then keep the state from ever filling.
    if decoder.source == decoder.end:
        return 255
    cdef uint8_t byte = decoder.source[0]
    decoder.source += 1
    return byte


cdef inline uint8_t decode_value(Decoder* decoder, int context, int guess) noexcept nogil:
    cdef const uint16_t* below = decoder.model.below[context]
    cdef uint32_t slot = decoder.state & ((1 << FREQUENCY_BITS) - 1)
    cdef int symbol = 0, step = SYMBOLS // 2
    while step:
        symbol += step if below[symbol + step] <= slot else 0
        step >>= 1
    decoder.state = ((below[symbol + 1] - below[symbol]) * (decoder.state >> FREQUENCY_BITS)
                     + slot - below[symbol])
    while decoder.state < LOWEST_STATE:
        decoder.state = decoder.state << 8 | next_byte(decoder)
    if symbol == ESCAPE:
        return next_byte(decoder)
    guess += (symbol >> 1) * (2 * (symbol & 1) - 1)
    return VALUE_DRAW if symbol == DRAW_SYMBOL else guess


cdef inline Coded code_value(int context, int guess, uint8_t value) noexcept nogil:
    cdef int error = value - guess
    cdef int symbol = min(2 * error + 1 if error >= 0 else -2 * error, <int>ESCAPE)
    return Coded(context, DRAW_SYMBOL if value == VALUE_DRAW else symbol, value)


cdef inline int walk_tile(
    const Grid* grid, Tile tile, uint8_t* values, Decoder* decoder, Coded* coded
) noexcept nogil:
    """Visit the stored positions, and count them. Either a decoder fills in `values`, or they are
    turned into `coded`."""
    cdef const uint64_t* groups = grid.groups[grid.inner] + tile.column
    cdef Neighbours neighbours[2]
    cdef uint8_t obstacles[TILE_WIDTH]
    cdef uint8_t stored[TILE_WIDTH]
    cdef Neighbours* near
    cdef Pieces pieces
    cdef Row row
    cdef int count = 0, line, column, i, found, context, guess

    memset(neighbours, 0, sizeof(neighbours))
    for i in range(2):
        memset(neighbours[i].above, NO_VALUE, TILE_WIDTH)
        neighbours[i].left = neighbours[i].second_left = VALUE_WON - 16
    for line in range(<int>tile.rows):
        row = row_of(grid, tile.row + line)
        if not row.is_possible:
            continue
        find_obstacles(row.pieces, grid.inner, groups, tile.columns, obstacles)
        found = 0
        for column in range(<int>tile.columns):
            pieces = with_group(row.pieces, grid.inner, groups[column])
            stored[found] = column
            found += not (obstacles[column] & (OVERLAP | CAPTURE) | row_parity(pieces.own, 0))
        neighbours[0].above_left = neighbours[1].above_left = NO_VALUE
        for i in range(found):
            column = stored[i]
            pieces = with_group(row.pieces, grid.inner, groups[column])
            near = &neighbours[row_parity(pieces.other, 1)]
            guess = predict(near, column, &context)
            context = 2 * context + (obstacles[column] == THREAT)
            if decoder:
                values[line * tile.width + column] = decode_value(decoder, context, guess)
            else:
                coded[count + i] = code_value(context, guess, values[line * tile.width + column])
            remember(near, column, values[line * tile.width + column])
        count += found
    return count
