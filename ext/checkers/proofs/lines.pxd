# A set of positions with one side to move, numbered from 1 as they are added.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from crownhead.ext.bits cimport mix, multiply_high
from crownhead.ext.checkers.rules cimport Position, set_up
from crownhead.ext.checkers.squares cimport from_squares, to_squares

cdef enum:
    POSITION_BYTES = 12

cdef struct Line:
    # As engine/proofs/strategy.py describes it.
    uint32_t own
    uint32_t other
    uint32_t kings
    uint32_t move

cdef struct Lines:
    Line* at
    uint32_t* marks         # by number, for the owner's use
    uint32_t* slots         # a hash table of the numbers, never over half full
    size_t count
    size_t capacity


cdef inline int allocate_lines(Lines* lines, size_t capacity) except -1:
    lines.at = <Line*>calloc(capacity, sizeof(Line))
    lines.marks = <uint32_t*>calloc(capacity, sizeof(uint32_t))
    lines.slots = <uint32_t*>calloc(2 * capacity, sizeof(uint32_t))
    lines.capacity = capacity
    if not (lines.at and lines.marks and lines.slots):
        raise MemoryError
    return 0


cdef inline void free_lines(Lines* lines) noexcept:
    free(lines.at)
    free(lines.marks)
    free(lines.slots)


cdef inline Line line_at(const Position* pos) noexcept nogil:
    return Line(to_squares(pos.own), to_squares(pos.other), to_squares(pos.kings), 0)


cdef inline void set_up_line(Position* pos, const Line* line, int side) noexcept nogil:
    set_up(
        pos, from_squares(line.own), from_squares(line.other), from_squares(line.kings), side, 0
    )


cdef inline int compare_lines(const void* a, const void* b) noexcept nogil:
    return memcmp(a, b, POSITION_BYTES)


cdef inline uint32_t* slot_of(const Lines* lines, Line line) noexcept nogil:
    cdef uint64_t key = mix(mix(line.own | <uint64_t>line.other << 32, line.kings), 0)
    cdef size_t index = multiply_high(key, 2 * lines.capacity)
    while lines.slots[index] and compare_lines(&lines.at[lines.slots[index]], &line):
        index = (index + 1) % (2 * lines.capacity)
    return &lines.slots[index]


cdef inline uint32_t find_line(const Lines* lines, const Position* pos) noexcept nogil:
    # Its number, or 0.
    return slot_of(lines, line_at(pos))[0]


cdef inline uint32_t add_line(Lines* lines, Line line) noexcept nogil:
    # Its number, new or old; 0 if there is no room.
    cdef uint32_t* slot = slot_of(lines, line)
    if not slot[0] and lines.count + 1 < lines.capacity:
        lines.count += 1
        slot[0], lines.at[lines.count], lines.marks[lines.count] = lines.count, line, 0
    return slot[0]
