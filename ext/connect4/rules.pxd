# The rules of Connect-4.

from libc.stdint cimport uint64_t, uint8_t

from crownhead.ext.connect4.cells cimport (
    Cells, backward, both, cells_to_int, count_cells, either, first_cell, forward, has_any,
    hash_cells, no_cells, only, read_cells, without, without_first,
)
from crownhead.ext.connect4.lines cimport find_threats, has_line, has_several, overlap, run_of_cells
from crownhead.ext.search.contract cimport DRAWN, LOST

cdef enum:
    MAX_MOVES = 16
    FINISHED_LEAVES = 0

# The cell that the stone lands in.
ctypedef uint8_t Move

cdef struct Position:
    Cells own               # the mover's stones
    Cells other
    Cells empty
    Cells playable          # the lowest empty cell of each column; none once the game is over
    Cells own_threats       # empty cells that would complete a line, playable yet or not
    Cells other_threats
    uint8_t width
    uint8_t stride          # the height plus one
    uint8_t stones
    uint8_t is_lost


cdef inline int generate(const Position* pos, Move* out) noexcept nogil:
    cdef Cells remaining = pos.playable
    cdef int count = 0
    while has_any(remaining):
        out[count] = first_cell(remaining)
        count += 1
        remaining = without_first(remaining)
    return count


cdef inline int count_moves(const Position* pos) noexcept nogil:
    return count_cells(pos.playable)


cdef inline bint has_moves(const Position* pos) noexcept nogil:
    return has_any(pos.playable)


cdef inline void play(const Position* pos, Move move, Position* child) noexcept nogil:
    cdef Cells stone = only(move)
    child.own = pos.other
    child.other = either(pos.own, stone)
    child.empty = without(pos.empty, stone)
    child.playable = both(either(pos.playable, forward(stone, 1)), child.empty)
    child.own_threats = without(pos.other_threats, stone)
    child.other_threats = find_threats(child.other, child.empty, pos.stride)
    child.width = pos.width
    child.stride = pos.stride
    child.stones = pos.stones + 1
    child.is_lost = overlap(stone, pos.own_threats)
    if child.is_lost:
        child.playable = no_cells()


cdef inline int side_to_move(const Position* pos) noexcept nogil:
    return pos.stones & 1


cdef inline uint64_t position_key(const Position* pos) noexcept nogil:
    # The empty cells tell boards of different sizes apart.
    return hash_cells(pos.own, pos.empty)


cdef inline int outcome(const Position* pos) noexcept nogil:
    return LOST if pos.is_lost else DRAWN


cdef inline Cells winning_moves(const Position* pos) noexcept nogil:
    return both(pos.playable, pos.own_threats)


cdef inline Cells blocking_moves(const Position* pos) noexcept nogil:
    return both(pos.playable, pos.other_threats)


cdef inline Cells safe_moves(const Position* pos) noexcept nogil:
    # The moves after which the opponent cannot win at once.
    cdef Cells blocks = blocking_moves(pos)
    if has_several(blocks):
        return no_cells()
    return without(blocks if has_any(blocks) else pos.playable, backward(pos.other_threats, 1))


cdef inline int write_move(const Position* pos, Move move, char* out) noexcept nogil:
    cdef int column = move // pos.stride + 1
    cdef int length = 1 + (column >= 10)
    out[0] = c'1'
    out[length - 1] = c'0' + column % 10
    return length


cdef inline void pack(tuple fields, Position* out) except *:
    # The fields are the width, the height, and the stones of the first and the second player.
    cdef Cells first, second
    cdef int height = fields[1]
    cdef int column
    read_cells(fields[2], &first)
    read_cells(fields[3], &second)
    out.width = fields[0]
    out.stride = height + 1
    out.stones = count_cells(either(first, second))
    out.own = second if side_to_move(out) else first
    out.other = first if side_to_move(out) else second
    out.empty = no_cells()
    for column in range(out.width):
        out.empty = either(out.empty, run_of_cells(column * out.stride, height, 1))
    out.empty = without(out.empty, either(first, second))
    out.own_threats = find_threats(out.own, out.empty, out.stride)
    out.other_threats = find_threats(out.other, out.empty, out.stride)
    out.is_lost = has_line(out.other, out.stride)
    out.playable = no_cells() if out.is_lost else without(out.empty, forward(out.empty, 1))


cdef inline tuple unpack(const Position* pos):
    own, other = cells_to_int(pos.own), cells_to_int(pos.other)
    return (pos.width, pos.stride - 1) + ((other, own) if side_to_move(pos) else (own, other))
