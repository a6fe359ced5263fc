# Win, draw or loss from the compressed tables. Everything here is read-only, so threads share it.
#
# A table is a sequence of results cut into lines of LINE_BYTES tokens. A token stands for one run
# of equal results or for two. Entries that are not positions, and positions in which either side
# has a capture, hold whatever made the runs longest.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.endgames.index cimport MATERIALS, Numbering, Place, place_of
from crownhead.ext.checkers.rules cimport Position, find_jumpers
from crownhead.ext.search.contract cimport LOST, UNKNOWN

cdef enum:
    LINE_BYTES = 64

cdef struct Token:
    uint32_t length
    uint16_t head           # the length of the first of two runs; 0 for a single run
    uint8_t head_result     # results count up from a loss
    uint8_t result

cdef struct ResultTable:
    uint64_t strides[4]     # by group
    int inner               # the group whose stride is 1
    int guide_shift
    const uint16_t* order   # the inner group's numbers, rearranged for longer runs; or NULL
    const uint32_t* guide   # the line that holds each entry n << guide_shift
    const uint32_t* starts  # the low bits of each line's first entry
    const uint8_t* lines
    const Token* tokens

cdef struct Tablebase:
    int max_pieces
    const ResultTable* tables[MATERIALS]
    Numbering numbering


cdef inline int read_result(const ResultTable* table, uint64_t entry) noexcept nogil:
    cdef uint32_t line = table.guide[entry >> table.guide_shift]
    cdef uint32_t span = table.guide[(entry >> table.guide_shift) + 1] - line + 1, half
    while span > 1:
        half = span >> 1
        line += half if <int32_t>(<uint32_t>entry - table.starts[line + half]) >= 0 else 0
        span -= half

    cdef uint32_t offset = <uint32_t>entry - table.starts[line]
    cdef const uint8_t* code = table.lines + <size_t>line * LINE_BYTES
    cdef const uint8_t* last = code + LINE_BYTES - 1
    cdef const Token* token = &table.tokens[code[0]]
    while offset >= token.length and code < last:
        offset -= token.length
        code += 1
        token = &table.tokens[code[0]]
    return LOST + (token.head_result if offset < token.head else token.result)


cdef inline bint is_calm(const Position* pos) noexcept nogil:
    """Neither side has a capture."""
    return not (pos.jumpers | find_jumpers(pos.other, pos.own, pos.kings, 1 - pos.side))


cdef inline int probe_result(const Tablebase* base, const Position* pos) noexcept nogil:
    """WON, DRAWN or LOST for the mover; UNKNOWN without a table, or if the position is not calm."""
    if count_bits(pos.own | pos.other) > base.max_pieces:
        return UNKNOWN
    if not (pos.own and pos.other and is_calm(pos)):
        return UNKNOWN
    cdef Place place = place_of(&base.numbering, pos.side, pos.own, pos.other, pos.kings)
    cdef const ResultTable* table = base.tables[place.material]
    cdef uint64_t entry = 0
    cdef int group
    if not table:
        return UNKNOWN
    if table.order:
        place.numbers[table.inner] = table.order[place.numbers[table.inner]]
    for group in range(4):
        entry += place.numbers[group] * table.strides[group]
    return read_result(table, entry)
