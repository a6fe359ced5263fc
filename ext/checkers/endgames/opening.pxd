# Makes tables of a file's sections. A checksum shows only that the file is as it was written, so
# all that a probe takes as an index is checked here. Whether the values are true is for `verify`.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.checkers.endgames.grid cimport init_grid
from crownhead.ext.checkers.endgames.lookup cimport DtmTable
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve
from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, Token, WdlTable
from crownhead.ext.checkers.endgames.tiles cimport CONTEXTS, SYMBOLS, count_tiles, init_model
from crownhead.ext.search.contract cimport LOST, WON

cdef enum:
    TOKEN_CODES = 256
    MAX_GUIDE_SHIFT = 30
    # That of a count of 2^32.
    MAX_WEIGHT = 4 * 33 + 3


cdef inline int require(bint fits, str section) except -1:
    if not fits:
        raise ValueError(f"its {section} does not fit its table")
    return 0


cdef inline bint rises(const uint32_t* numbers, size_t count, uint64_t most) noexcept:
    """Whether no number is below the one before, or above `most`."""
    cdef size_t faults = 0, i
    for i in range(1, count):
        faults += numbers[i] < numbers[i - 1]
    return not faults and numbers[count - 1] <= most


cdef inline const uint16_t* open_order(list views, order, size_t columns) except? NULL:
    cdef size_t faults = 0, i
    if not len(order):
        return NULL
    require(<size_t>len(order) == 2 * columns, "order")
    cdef const uint16_t* places = <const uint16_t*>borrow(views, order)
    for i in range(columns):
        faults += places[i] >= columns
    require(not faults, "order")
    return places


cdef inline const Token* open_tokens(list views, bytes stored) except NULL:
    # A copy with room for every code, which spares a look at all the lines.
    cdef Token* tokens = <Token*>reserve(views, TOKEN_CODES * sizeof(Token))
    cdef int i
    require(<size_t>len(stored) <= TOKEN_CODES * sizeof(Token), "dictionary")
    memcpy(tokens, <const char*>stored, len(stored))
    for i in range(TOKEN_CODES):
        require(max(tokens[i].result, tokens[i].head_result) <= WON - LOST, "dictionary")
    return tokens


cdef inline const WdlTable* open_wdl(
    list views, tuple sizes, int longest_stretch, int inner, int guide_shift, tuple sections
) except NULL:
    order, guide, starts, lines, tokens = sections
    require(0 <= inner < 4 and 0 <= guide_shift <= MAX_GUIDE_SHIFT, "summary")
    cdef WdlTable* table = <WdlTable*>reserve(views, sizeof(WdlTable))
    cdef uint64_t entries = sizes[inner]
    cdef size_t line_count = len(starts) // 4, marks = len(guide) // 4
    cdef int group
    for group in range(3, -1, -1):
        table.strides[group] = 1 if group == inner else entries
        entries *= 1 if group == inner else sizes[group]
    table.inner, table.guide_shift, table.longest_stretch = inner, guide_shift, longest_stretch
    require(line_count > 0 and <size_t>len(lines) == line_count * LINE_BYTES, "code")
    require(marks >= ((entries - 1) >> guide_shift) + 2, "guide")
    table.guide = <const uint32_t*>borrow(views, guide)
    require(rises(table.guide, marks, line_count - 1), "guide")
    table.order = open_order(views, order, sizes[inner])
    table.starts = <const uint32_t*>borrow(views, starts)
    table.lines = <const uint8_t*>borrow(views, lines)
    table.tokens = open_tokens(views, bytes(tokens))
    return table


cdef inline const DtmTable* open_dtm(
    list views, dict groups, tuple material, bytes weights, offsets, code
) except NULL:
    cdef DtmTable* table = <DtmTable*>reserve(views, sizeof(DtmTable))
    cdef const uint8_t* weight = weights
    cdef uint8_t heaviest = 0
    cdef int i
    require(len(weights) == CONTEXTS * SYMBOLS, "model")
    for i in range(CONTEXTS * SYMBOLS):
        heaviest = max(heaviest, weight[i])
    require(heaviest <= MAX_WEIGHT, "model")
    init_grid(&table.grid, material, -1, views, groups)
    init_model(&table.model, weight)
    cdef size_t marks = count_tiles(&table.grid) + 1
    require(<size_t>len(offsets) == 4 * marks, "index")
    table.offsets = <const uint32_t*>borrow(views, offsets)
    require(rises(table.offsets, marks, len(code)), "index")
    table.code = <const uint8_t*>borrow(views, code)
    return table
