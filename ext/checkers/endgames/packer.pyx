"""Compresses the solver's tables: WDL for probe.pxd, and DTM as tiles.pxd describes."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport count_bits, highest_bit, mix
from crownhead.ext.checkers.endgames.grid cimport Grid, Row, find_obstacles, init_grid, row_of
from crownhead.ext.checkers.endgames.index cimport OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve
from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, Token
from crownhead.ext.checkers.endgames.runs cimport (
    ANY_RESULT, LONGEST_RUN, Dictionary, Run, choose_tokens, tokenize,
)
from crownhead.ext.checkers.endgames.tiles cimport (
    CONTEXTS, ESCAPE, FREQUENCY_BITS, LOWEST_STATE, SYMBOLS, TILE_ENTRIES, Coded, Model, Tile,
    count_tiles, init_model, tile_of, walk_tile,
)
from crownhead.ext.checkers.endgames.values cimport VALUE_LOSS, VALUE_WIN, higher, lower, value_in

cdef enum:
    MAX_SAMPLE_WORDS = 128      # of 64 rows each
    ORDER_PAIRS = 100_000_000   # of columns weighed in all, which bounds the quadratic cost


cdef class Scratch:
    """Room for the worst case, of which only the part that is touched costs memory."""

    cdef void* memory

    def __cinit__(self, size_t size):
        self.memory = malloc(size)
        if not self.memory:
            raise MemoryError

    def __dealloc__(self):
        free(self.memory)


cdef struct Sampled:
    # A column in 64 sampled rows: where it is calm, and the two bits of its result.
    uint64_t calm, low, high


cdef inline uint64_t count_breaks(
    const Sampled* a, const Sampled* b, int words, uint64_t weight, uint64_t enough
) noexcept nogil:
    """One more than the rows in which two columns differ, until `weight` times that is enough."""
    cdef uint64_t count = 1
    cdef int first = 0, i
    while first < words and count * weight < enough:
        for i in range(first, first + 4):
            count += count_bits(
                a[i].calm & b[i].calm & (a[i].low ^ b[i].low | a[i].high ^ b[i].high)
            )
        first += 4
    return count


cdef void chain_columns(
    const Sampled* sample, int words, const uint32_t* calm, uint32_t* numbers, size_t count
) noexcept nogil:
    """Order columns greedily, taking next the one that breaks the smallest share of the runs."""
    cdef Sampled running[MAX_SAMPLE_WORDS]
    cdef const Sampled* column
    cdef uint64_t breaks, best_breaks, weight, enough
    cdef size_t placed, candidate, best, window = ORDER_PAIRS // count
    cdef int i
    memset(running, 0, sizeof(running))
    for placed in range(count):
        best, best_breaks, weight = placed, 1 << 30, 1
        for candidate in range(placed, min(count, placed + window)):
            enough = best_breaks * (1 + calm[numbers[candidate]])
            column = sample + words * numbers[candidate]
            breaks = count_breaks(running, column, words, weight, enough)
            if breaks * weight < enough:
                best, best_breaks, weight = candidate, breaks, 1 + calm[numbers[candidate]]
        numbers[placed], numbers[best] = numbers[best], numbers[placed]
        column = sample + words * numbers[placed]
        for i in range(words):
            running[i].calm |= column[i].calm
            running[i].low = running[i].low & ~column[i].calm | column[i].low
            running[i].high = running[i].high & ~column[i].calm | column[i].high


cdef class WdlPacker:
    """Packs a table's results, with one group as the inner. Only `pack` may run in parallel."""

    cdef list views
    cdef Grid grid
    cdef const uint8_t* values
    cdef bint packed
    cdef uint64_t strides[4]        # in the solver's table
    cdef uint32_t* numbers          # the inner group's number in each column
    cdef uint64_t* groups           # and its squares
    cdef Dictionary words
    cdef readonly uint64_t rows, columns

    def __init__(self, tuple material, table, bint distances, int inner):
        cdef size_t column
        self.views = []
        self.values = <const uint8_t*>borrow(self.views, table)
        self.packed = not distances
        init_grid(&self.grid, material, inner, self.views, {})
        self.rows, self.columns = self.grid.rows, self.grid.columns
        self.strides[OWN_KINGS] = 1
        self.strides[OTHER_KINGS] = self.grid.sizes[OWN_KINGS]
        self.strides[OTHER_MEN] = self.grid.sizes[OWN_KINGS] * self.grid.sizes[OTHER_KINGS]
        if self.packed and self.strides[OTHER_MEN] == 1:
            self.strides[OTHER_MEN] = 4     # a block fills whole bytes
        self.strides[OWN_MEN] = self.strides[OTHER_MEN] * self.grid.sizes[OTHER_MEN]
        self.numbers = <uint32_t*>reserve(self.views, 4 * self.columns)
        self.groups = <uint64_t*>reserve(self.views, 8 * self.columns)
        for column in range(self.columns):
            self.numbers[column] = column
            self.groups[column] = self.grid.groups[inner][column]

    cdef bint read_row(self, uint64_t number, uint8_t* results) noexcept nogil:
        """A row's results, with ANY_RESULT where it does not matter; false if it never does."""
        cdef Row row = row_of(&self.grid, number)
        cdef uint64_t entry = 0, stride = self.strides[self.grid.inner], column
        cdef const uint32_t* numbers = self.numbers
        cdef const uint8_t* values = self.values
        cdef bint packed = self.packed
        cdef size_t columns = self.columns
        cdef uint8_t value
        cdef int group
        if not row.is_possible:
            return False
        for group in range(4):
            entry += row.numbers[group] * self.strides[group]
        find_obstacles(row.pieces, self.grid.inner, self.groups, self.columns, results)
        for column in range(columns):
            results[column] = ANY_RESULT if results[column] else 0
        for column in range(columns):
            value = value_in(values, packed, entry + numbers[column] * stride)
            if not packed:
                value = lower(higher(value, VALUE_LOSS), VALUE_WIN)
            results[column] |= value - VALUE_LOSS
        return True

    cdef Scratch find_runs(self, list windows, uint64_t height):
        """The runs in `height` rows from each of `windows`, as if they were adjacent."""
        cdef Scratch runs = Scratch((len(windows) * height * self.columns + 3) * sizeof(Run))
        cdef Scratch row = Scratch(self.columns)
        cdef uint8_t* results = <uint8_t*>row.memory
        cdef Run* run = <Run*>runs.memory
        cdef uint64_t first, number
        cdef uint32_t at = 0, last = 0, column, columns = self.columns, breaking = 7
        cdef uint8_t running = ANY_RESULT
        for first in windows:
            with nogil:
                for number in range(first, first + height):
                    if self.read_row(number, results):
                        for column in range(columns):
                            if breaking >> results[column] & 1:
                                run.last, running = last, results[column]
                                run += 1
                                run.first, run.result = at + column, running
                                breaking = 7 ^ 1 << running
                            last = at + column if results[column] == running else last
                    at += columns
        run.last = last
        run[1] = run[2] = Run(at + LONGEST_RUN, 0xFFFFFFFFU, ANY_RESULT)
        return runs

    def count_runs(self, list windows, uint64_t height):
        cdef Scratch runs = self.find_runs(windows, height)
        cdef size_t count = 0
        while (<Run*>runs.memory)[1 + count].result != ANY_RESULT:
            count += 1
        return count

    cdef void sample_rows(
        self, Sampled* sample, int words, uint32_t* calm, uint8_t* results
    ) noexcept nogil:
        """Fill the sample from scattered rows, passing over those that are all one result."""
        cdef uint64_t attempt, row, column, result, found = 0
        cdef Sampled* word
        cdef int seen
        for attempt in range(min(self.rows, <uint64_t>256 * words)):
            if found == <uint64_t>64 * words:
                break
            row = mix(attempt, 0) % self.rows if self.rows > <uint64_t>64 * words else attempt
            if not self.read_row(row, results):
                continue
            seen = 0
            for column in range(self.columns):
                seen |= 1 << results[column]
            if count_bits(seen & 7) < 2:
                continue
            for column in range(self.columns):
                result, word = results[column], sample + words * column + (found >> 6)
                if result != ANY_RESULT:
                    calm[column] += 1
                    word.calm |= <uint64_t>1 << (found & 63)
                    word.low |= (result & 1) << (found & 63)
                    word.high |= (result >> 1) << (found & 63)
            found += 1

    def rearrange(self):
        """Put alike columns side by side, once. Returns the column of each number, in 16 bits."""
        cdef list views = []
        cdef int words = MAX_SAMPLE_WORDS if self.columns < 1000 else MAX_SAMPLE_WORDS // 4
        cdef Sampled* sample = <Sampled*>reserve(views, sizeof(Sampled) * words * self.columns)
        cdef uint32_t* calm = <uint32_t*>reserve(views, 4 * self.columns)
        cdef uint8_t* results = <uint8_t*>reserve(views, self.columns)
        cdef uint16_t* order = <uint16_t*>reserve(views, 2 * self.columns)
        cdef size_t column
        with nogil:
            self.sample_rows(sample, words, calm, results)
            chain_columns(sample, words, calm, self.numbers, self.columns)
        for column in range(self.columns):
            self.groups[column] = self.grid.groups[self.grid.inner][self.numbers[column]]
            order[self.numbers[column]] = column
        return (<char*>order)[:2 * self.columns]

    def learn_tokens(self, list windows, uint64_t height):
        """Choose the tokens that `pack` will use, and return them as they are stored."""
        cdef Scratch runs = self.find_runs(windows, height)
        cdef size_t count = choose_tokens(&self.words, <Run*>runs.memory + 1)
        return (<char*>self.words.tokens)[:count * sizeof(Token)]

    def pack(self, uint64_t row, uint64_t height):
        """The lines of up to LONGEST_RUN entries, and the entry at which each starts."""
        cdef Scratch runs = self.find_runs([row], height)
        cdef size_t most = height * self.columns + LINE_BYTES, count, lines, line
        cdef Scratch code_room = Scratch(most), start_room = Scratch(4 * (most // LINE_BYTES))
        cdef uint8_t* codes = <uint8_t*>code_room.memory
        cdef uint32_t* starts = <uint32_t*>start_room.memory
        with nogil:
            count = tokenize(&self.words, <Run*>runs.memory + 1, NULL, codes, starts)
        lines = max((count + LINE_BYTES - 1) // LINE_BYTES, <size_t>1)
        memset(codes + count, 0, lines * LINE_BYTES - count)
        if not count:
            starts[0] = 0
        return ((<char*>codes)[:lines * LINE_BYTES],
                [row * self.columns + starts[line] for line in range(lines)])


cdef uint8_t* encode_backwards(
    const Model* model, const Coded* coded, int count, uint8_t* end
) noexcept nogil:
    """Write rANS code so that it finishes at `end`, and return where it begins."""
    cdef uint32_t state = LOWEST_STATE, below, frequency
    cdef int i
    for i in range(count - 1, -1, -1):
        if coded[i].symbol == ESCAPE:
            end -= 1
            end[0] = coded[i].value
        below = model.below[coded[i].context][coded[i].symbol]
        frequency = model.below[coded[i].context][coded[i].symbol + 1] - below
        while state >= (LOWEST_STATE >> FREQUENCY_BITS << 8) * frequency:
            end -= 1
            end[0] = state & 255
            state >>= 8
        state = (state // frequency << FREQUENCY_BITS) + state % frequency + below
    if count:
        end -= 4
        memcpy(end, &state, 4)
    return end


cdef class DtmPacker:
    """Packs a table's distances. Only `pack` may run in parallel."""

    cdef list views
    cdef Grid grid
    cdef const uint8_t* values
    cdef Model model
    cdef readonly uint64_t tiles

    def __init__(self, tuple material, table):
        self.views = []
        self.values = <const uint8_t*>borrow(self.views, table)
        init_grid(&self.grid, material, -1, self.views, {})
        self.tiles = count_tiles(&self.grid)

    cdef int code_tile(self, uint64_t number, Coded* coded) noexcept nogil:
        cdef uint8_t values[TILE_ENTRIES]
        cdef Tile tile = tile_of(&self.grid, number)
        cdef uint64_t line
        for line in range(tile.rows):
            memcpy(values + line * tile.width,
                   self.values + (tile.row + line) * self.grid.columns + tile.column, tile.columns)
        return walk_tile(&self.grid, tile, values, NULL, coded)

    def learn_model(self, uint64_t samples):
        """Count symbols in that many tiles, and return the weights that `pack` will use."""
        cdef list views = []
        cdef uint32_t* counts = <uint32_t*>reserve(views, 4 * CONTEXTS * SYMBOLS)
        cdef uint8_t* weights = <uint8_t*>reserve(views, CONTEXTS * SYMBOLS)
        cdef Coded coded[TILE_ENTRIES]
        cdef uint64_t sample, number
        cdef int i, octave
        with nogil:
            for sample in range(min(samples, self.tiles)):
                number = mix(sample, 0) % self.tiles if self.tiles > samples else sample
                for i in range(self.code_tile(number, coded)):
                    counts[coded[i].context * SYMBOLS + coded[i].symbol] += 1
            for i in range(CONTEXTS * SYMBOLS):
                if counts[i]:
                    octave = highest_bit(counts[i])
                    weights[i] = 4 * (octave + 1) + (4 * counts[i] >> octave & 3)
            init_model(&self.model, weights)
        return (<char*>weights)[:CONTEXTS * SYMBOLS]

    def pack(self, uint64_t first, uint64_t stop):
        """The code of each tile in a range."""
        cdef Coded coded[TILE_ENTRIES]
        cdef uint8_t room[4 * TILE_ENTRIES]
        cdef uint8_t* end = room + sizeof(room)
        cdef uint8_t* start
        cdef uint64_t number
        cdef list tiles = []
        for number in range(first, stop):
            with nogil:
                start = encode_backwards(&self.model, coded, self.code_tile(number, coded), end)
            tiles.append((<char*>start)[:end - start])
        return tiles
