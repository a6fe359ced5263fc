# The solver's table of proved bounds. They hold for ever, so it is kept from solve to solve.

from libc.stdint cimport int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from crownhead.ext.bits cimport multiply_high
from crownhead.ext.connect4.cells cimport (
    Cells, backward, both, either, forward, hash_cells, no_cells, without,
)
from crownhead.ext.connect4.follow_up cimport NO_CEILING, Grid
from crownhead.ext.connect4.lines cimport at_or_above, cells_in_lines, run_of_cells
from crownhead.ext.connect4.rules cimport Move, Position
from crownhead.ext.system cimport prefetch

cdef enum:
    BUCKET_SIZE = 5
    NO_MOVE = 255
    # Mirror images of later positions hardly ever meet in one search.
    MIRRORED_STONES = 14

cdef struct Bounds:
    int8_t lower
    int8_t upper
    Move move           # the move that reaches `lower`
    uint8_t work        # bits in the number of nodes that it took

# One cache line.
cdef struct Bucket:
    uint64_t checks[BUCKET_SIZE]
    Bounds bounds[BUCKET_SIZE]
    uint32_t generation

cdef struct Table:
    Bucket* buckets
    uint64_t count
    uint32_t generation     # a bucket of any other is empty, so clearing costs nothing

# Where a position is filed. The check is hashed apart from the bucket, so all 64 bits count.
cdef struct Address:
    Bucket* bucket
    uint64_t check
    bint is_mirrored


cdef inline Move mirror_cell(const Grid* grid, Move cell) noexcept nogil:
    return cell + (grid.width - 1 - 2 * (cell // grid.stride)) * grid.stride


cdef inline Cells mirror_cells(const Grid* grid, Cells cells) noexcept nogil:
    cdef Cells first_column = run_of_cells(0, grid.height, 1)
    cdef Cells image = no_cells()
    cdef int _column
    for _column in range(grid.width):
        image = either(forward(image, grid.stride), both(cells, first_column))
        cells = backward(cells, grid.stride)
    return image


cdef inline Cells live_stones(Cells stones, Cells reachable, int stride) noexcept nogil:
    return both(stones, cells_in_lines(either(stones, reachable), stride))


cdef inline Address find_address(
    const Table* table, const Grid* grid, const Position* pos
) noexcept nogil:
    # Positions share an address if they differ only in stones that can never be part of a line.
    # The game cannot go past a cell where both players would win.
    cdef Cells ends = at_or_above(both(pos.own_threats, pos.other_threats), pos.empty)
    cdef Cells reachable = without(pos.empty, forward(ends, 1))
    cdef Cells own = either(pos.empty, live_stones(pos.own, reachable, grid.stride))
    cdef Cells other = either(pos.empty, live_stones(pos.other, reachable, grid.stride))
    cdef Cells own_image, other_image
    cdef Address address = Address(NULL, hash_cells(own, other), False)
    if pos.stones < MIRRORED_STONES:
        own_image, other_image = mirror_cells(grid, own), mirror_cells(grid, other)
        if hash_cells(own_image, other_image) < address.check:
            own, other = own_image, other_image
            address = Address(NULL, hash_cells(own, other), True)
    address.bucket = table.buckets + multiply_high(hash_cells(other, own), table.count)
    prefetch(address.bucket)
    return address


cdef inline Bounds* find_bounds(const Table* table, Address address) noexcept nogil:
    cdef int slot
    if address.bucket.generation != table.generation:
        return NULL
    for slot in range(BUCKET_SIZE):
        if address.bucket.checks[slot] == address.check:
            return &address.bucket.bounds[slot]
    return NULL


cdef inline Bounds* claim_bounds(const Table* table, Address address) noexcept nogil:
    # The position's own slot, or else the one that was cheapest to prove.
    cdef Bucket* bucket = address.bucket
    cdef int cheapest = 0
    cdef int slot
    if bucket.generation != table.generation:
        memset(bucket, 0, sizeof(Bucket))
        bucket.generation = table.generation
    for slot in range(BUCKET_SIZE):
        if bucket.checks[slot] == address.check:
            return &bucket.bounds[slot]
        if bucket.bounds[slot].work < bucket.bounds[cheapest].work:
            cheapest = slot
    bucket.checks[cheapest] = address.check
    bucket.bounds[cheapest] = Bounds(-NO_CEILING, NO_CEILING, NO_MOVE, 0)
    return &bucket.bounds[cheapest]
