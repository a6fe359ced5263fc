# Win, draw or loss (WDL) from the compressed tables. All is read-only, so threads share it.
#
# A table is a sequence of results cut into lines of LINE_BYTES tokens. A token stands for one run
# of equal results or for two. Entries that are not positions, and positions in which either side
# has a capture, hold whatever made the runs longest.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport bit, count_bits
from crownhead.ext.checkers.endgames.index cimport (
    MATERIALS, Numbering, Place, material_code, place_of,
)
from crownhead.ext.checkers.rules cimport Position, find_jumpers
from crownhead.ext.search.contract cimport DRAWN, LOST, PROVED_SCORE, UNKNOWN
from crownhead.ext.system cimport prefetch

cdef enum:
    LINE_BYTES = 64
    TOKENS_PER_STEP = 8
    # For a win that the no-progress rule might draw. The search takes it as it does a proved one,
    # and engine/endgames/playing.py reports it as less.
    RULE_FREE_SCORE = 12000

cdef struct Token:
    uint32_t length
    uint16_t head           # the length of the first of two runs; 0 for a single run
    uint8_t head_result     # results count up from a loss
    uint8_t result

cdef struct WdlTable:
    uint64_t strides[4]     # by group
    int inner               # the group whose stride is 1
    int guide_shift
    const uint16_t* order   # the inner group's numbers, rearranged for longer runs; or NULL
    const uint32_t* guide   # the line that holds each entry n << guide_shift
    const uint32_t* starts  # the low bits of each line's first entry
    const uint8_t* lines
    const Token* tokens
    int longest_stretch     # no shortest win from here ever needs more plies to progress

cdef struct Tablebase:
    int max_pieces
    const WdlTable* tables[MATERIALS]
    Numbering numbering


cdef inline uint32_t find_line(const WdlTable* table, uint64_t entry) noexcept nogil:
    cdef int shift = table.guide_shift
    cdef uint32_t line = table.guide[entry >> shift], half
    cdef uint32_t span = table.guide[(entry >> shift) + 1] - line + 1
    # The likeliest lines are fetched while the starts are, not after them.
    cdef size_t guess = line + ((entry & (bit(shift) - 1)) * span >> shift)
    prefetch(table.lines + guess * LINE_BYTES - LINE_BYTES)
    prefetch(table.lines + guess * LINE_BYTES)
    prefetch(table.lines + guess * LINE_BYTES + LINE_BYTES)
    while span > 1:
        half = span >> 1
        line += half & ~(<int32_t>(<uint32_t>entry - table.starts[line + half]) >> 31)
        span -= half
    return line


cdef inline int read_result(const WdlTable* table, uint64_t entry) noexcept nogil:
    cdef uint32_t line = find_line(table, entry)
    cdef uint32_t offset = <uint32_t>entry - table.starts[line], length, passed
    cdef const uint8_t* code = table.lines + <size_t>line * LINE_BYTES
    cdef const uint8_t* last = code + LINE_BYTES - TOKENS_PER_STEP
    cdef const Token* tokens = table.tokens
    cdef int i
    while code < last:
        length = 0
        for i in range(TOKENS_PER_STEP):
            length += tokens[code[i]].length
        if offset < length:
            break
        offset -= length
        code += TOKENS_PER_STEP
    # The rest without branches, which could not be predicted.
    cdef uint32_t before = 0, found = 0
    length = 0
    for i in range(TOKENS_PER_STEP - 1):
        length += tokens[code[i]].length
        passed = offset >= length
        found += passed
        before += tokens[code[i]].length & (0 - passed)
    cdef const Token* token = &tokens[code[found]]
    cdef int in_head = -<int>(offset - before < token.head)
    return LOST + (token.head_result & in_head | token.result & ~in_head)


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
    cdef const WdlTable* table = base.tables[place.material]
    cdef uint64_t entry = 0
    cdef int group
    if not table:
        return UNKNOWN
    if table.order:
        place.numbers[table.inner] = table.order[place.numbers[table.inner]]
    for group in range(4):
        entry += place.numbers[group] * table.strides[group]
    return read_result(table, entry)


cdef inline const WdlTable* table_of(const Tablebase* base, const Position* pos) noexcept nogil:
    """NULL if there is none. Each side has a piece."""
    cdef uint64_t own = pos.own, other = pos.other, kings = pos.kings
    if count_bits(own | other) > base.max_pieces:
        return NULL
    return base.tables[material_code(
        count_bits(own & ~kings), count_bits(own & kings),
        count_bits(other & ~kings), count_bits(other & kings),
    )]


cdef inline bint is_surely_in_time(
    const Tablebase* base, const Position* pos, int plies_left
) noexcept nogil:
    """Whether the no-progress rule spoils no shortest win with this material, with so many left."""
    cdef const WdlTable* table = table_of(base, pos)
    return table != NULL and table.longest_stretch <= plies_left


cdef inline int probe_score(
    const Tablebase* base, const Position* pos, int plies_left
) noexcept nogil:
    """`probe_result` as a score for the search, or UNKNOWN."""
    cdef int result = probe_result(base, pos)
    if result == UNKNOWN or result == DRAWN:
        return result
    return result * (PROVED_SCORE if is_surely_in_time(base, pos, plies_left) else RULE_FREE_SCORE)
