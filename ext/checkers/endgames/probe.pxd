# Win, draw or loss (WDL) from the compressed tables. All is read-only, so threads share it.
#
# A slice is cut into parts, by the placements of each side's men. A part is a sequence of results
# in lines of LINE_BYTES tokens. A token stands for one run of equal results or for two. Entries
# that are not positions, and positions in which either side has a capture, hold whatever made the
# runs longest.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport bit, count_bits
from crownhead.ext.checkers.endgames.guard cimport Guard, is_sound_at
from crownhead.ext.checkers.endgames.index cimport (
    MATERIALS, MAX_GROUP, OTHER_MEN, OWN_MEN, Numbering, Place, material_code, place_of,
)
from crownhead.ext.checkers.endgames.stretches cimport Stretches, longest_ahead
from crownhead.ext.checkers.rules cimport Position, find_jumpers
from crownhead.ext.search.contract cimport DRAWN, LOST, PROVED_SCORE, UNKNOWN, WON
from crownhead.ext.system cimport prefetch

cdef enum:
    LINE_BYTES = 64
    TOKEN_CODES = 256
    TOKENS_PER_STEP = 8
    # For a win that the no-progress rule might draw. The search takes it as it does a proved one,
    # and engine/endgames/playing.py reports it as less.
    RULE_FREE_SCORE = 12000

cdef struct Token:
    uint32_t length
    uint16_t head           # the length of the first of two runs; 0 for a single run
    uint8_t head_result     # results count up from a loss
    uint8_t result

cdef struct Part:
    # Where its arrays are in the file.
    uint64_t lines
    uint64_t starts         # the low 32 bits of each line's first entry
    uint64_t guide          # the line that holds each entry n << guide_shift, in 32 bits
    uint64_t tokens
    uint64_t order          # the place of each column, in 16 bits; 0 if they keep their order
    # An entry is a row's first, plus the place of a column. Both are sums over the groups.
    uint64_t strides[4]
    uint32_t column_strides[4]
    uint64_t guide_shift

cdef struct WdlTable:
    Guard guard
    const Part* parts
    int shifts[2]           # log2 of the placements of the men in a part: the mover's, the other's
    uint32_t parts_across

cdef struct Tablebase:
    int max_pieces
    const WdlTable* tables[MATERIALS]
    Numbering numbering
    const Stretches* stretches


cdef inline int read_result(const Guard* guard, const Part* part, uint64_t entry) noexcept nogil:
    cdef int shift = part.guide_shift
    cdef uint64_t mark = part.guide + 4 * (entry >> shift)
    if not is_sound_at(guard, mark, 8):
        return UNKNOWN
    cdef const uint32_t* guide = <const uint32_t*>(guard.data + mark)
    cdef uint64_t line = guide[0], span = <uint64_t>guide[1] - line + 1, half
    # The likeliest lines are fetched while the starts are, not after them.
    cdef const uint8_t* guess = guard.data + part.lines + LINE_BYTES * (
        line + ((entry & (bit(shift) - 1)) * <uint32_t>span >> shift)
    )
    prefetch(guess - LINE_BYTES)
    prefetch(guess)
    prefetch(guess + LINE_BYTES)
    if not is_sound_at(guard, part.starts + 4 * line, 4 * span):
        return UNKNOWN
    cdef const uint32_t* starts = <const uint32_t*>(guard.data + part.starts)
    while span > 1:
        half = span >> 1
        line += half & ~<uint64_t>(<int32_t>(<uint32_t>entry - starts[line + half]) >> 31)
        span -= half
    if not (is_sound_at(guard, part.lines + line * LINE_BYTES, LINE_BYTES)
            and is_sound_at(guard, part.tokens, TOKEN_CODES * sizeof(Token))):
        return UNKNOWN
    cdef int result = read_line(
        guard.data + part.lines + line * LINE_BYTES, <const Token*>(guard.data + part.tokens),
        <uint32_t>entry - starts[line],
    )
    return result if result <= WON else UNKNOWN


cdef inline int read_line(const uint8_t* code, const Token* tokens, uint32_t offset) noexcept nogil:
    cdef const uint8_t* last = code + LINE_BYTES - TOKENS_PER_STEP
    cdef uint32_t length, passed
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


cdef inline bint may_be_covered(const Tablebase* base, const Position* pos) noexcept nogil:
    cdef int own = count_bits(pos.own), other = count_bits(pos.other)
    return own + other <= base.max_pieces and 0 < own <= MAX_GROUP and 0 < other <= MAX_GROUP


cdef inline int probe_result(const Tablebase* base, const Position* pos) noexcept nogil:
    """WON, DRAWN or LOST for the mover; UNKNOWN if it is not calm, or its block is not sound."""
    if not (may_be_covered(base, pos) and is_calm(pos)):
        return UNKNOWN
    cdef Place place = place_of(&base.numbering, pos.side, pos.own, pos.other, pos.kings)
    cdef const WdlTable* table = base.tables[place.material]
    cdef uint64_t entry = 0, column = 0
    cdef int group
    if not table:
        return UNKNOWN
    cdef const Part* part = table.parts + (
        (place.numbers[OWN_MEN] >> table.shifts[0]) * table.parts_across
        + (place.numbers[OTHER_MEN] >> table.shifts[1])
    )
    place.numbers[OWN_MEN] &= bit(table.shifts[0]) - 1
    place.numbers[OTHER_MEN] &= bit(table.shifts[1]) - 1
    for group in range(4):
        entry += place.numbers[group] * part.strides[group]
        column += place.numbers[group] * part.column_strides[group]
    if part.order:
        if not is_sound_at(&table.guard, part.order + 2 * column, 2):
            return UNKNOWN
        entry += (<const uint16_t*>(table.guard.data + part.order))[column]
    return read_result(&table.guard, part, entry)


cdef inline const WdlTable* table_of(const Tablebase* base, const Position* pos) noexcept nogil:
    """NULL if there is none."""
    cdef uint64_t own = pos.own, other = pos.other, kings = pos.kings
    if not may_be_covered(base, pos):
        return NULL
    return base.tables[material_code(
        count_bits(own & ~kings), count_bits(own & kings),
        count_bits(other & ~kings), count_bits(other & kings),
    )]


cdef inline int probe_score(
    const Tablebase* base, const Position* pos, int plies_left
) noexcept nogil:
    """`probe_result` as a score for the search, or UNKNOWN."""
    cdef int result = probe_result(base, pos)
    if result == UNKNOWN or result == DRAWN:
        return result
    cdef bint is_in_time = longest_ahead(base.stretches, pos, result == WON) <= plies_left
    return result * (PROVED_SCORE if is_in_time else RULE_FREE_SCORE)
