# The WDL and the DTM (the plies to the end of the game) of every position, by searching from those
# that are not stored to those that are.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from crownhead.ext.bits cimport count_bits, mix
from crownhead.ext.checkers.endgames.grid cimport Grid
from crownhead.ext.checkers.endgames.guard cimport Guard, is_sound
from crownhead.ext.checkers.endgames.index cimport MATERIALS, Place, place_of
from crownhead.ext.checkers.endgames.mtc cimport MtcTable
from crownhead.ext.checkers.endgames.probe cimport Tablebase, is_calm, probe_result, table_of
from crownhead.ext.checkers.endgames.tiles cimport (
    TILE_ENTRIES, TILE_WIDTH, Decoder, Model, next_byte, row_parity, tile_height, tile_of,
    tile_width, tiles_across, walk_tile,
)
from crownhead.ext.checkers.endgames.values cimport VALUE_DRAW, plies_of
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play, position_key
from crownhead.ext.search.contract cimport DRAWN, LOST, UNKNOWN, WON

cdef enum:
    MAX_PATH = 128
    CACHED_TILES = 512
    CACHE_WAYS = 4

    # A score is END_SCORE less the plies to the end of the game for a win; 0 for a draw.
    END_SCORE = 1000
    NO_SCORE = 2000
    NO_DTM = 1000

cdef struct DtmTable:
    Guard guard
    Grid grid
    Model model
    const uint32_t* offsets     # of each tile's code
    const uint8_t* code

cdef struct Library:
    Tablebase base
    const DtmTable* dtm_tables[MATERIALS]
    const MtcTable* mtc_tables[MATERIALS]

cdef struct Lookup:
    # One thread's way into a Library.
    const Library* library
    uint64_t path[MAX_PATH]
    Move moves[MAX_PATH][MAX_MOVES]     # too much for a small thread's stack
    uint64_t tile_keys[CACHED_TILES]
    uint64_t tile_used[CACHED_TILES]
    uint64_t clock
    uint8_t* tiles


cdef inline int best_result(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    """The best of the successors' results, exact only between `alpha` and `beta`."""
    cdef Move* moves = lookup.moves[ply]
    cdef Position child
    cdef int best = LOST, i, result
    cdef bint in_doubt = False
    lookup.path[ply] = position_key(pos)
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        result = find_result(lookup, &child, ply + 1, -beta, -max(alpha, best))
        if result == UNKNOWN:
            in_doubt = True
        elif -result > best:
            best = -result
            if best >= beta:
                return best
    return UNKNOWN if in_doubt else best


cdef inline int find_result(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    cdef int earlier
    if not (pos.own and pos.other):
        return WON if pos.own else LOST
    if is_calm(pos):
        return probe_result(&lookup.library.base, pos)
    if ply == MAX_PATH or not table_of(&lookup.library.base, pos):
        return UNKNOWN
    # Kings can threaten each other for ever; a win never needs to come back to a position.
    for earlier in range(ply - 4, -1, -2):
        if lookup.path[earlier] == position_key(pos):
            return DRAWN
    return best_result(lookup, pos, ply, alpha, beta)


cdef inline int result_of(Lookup* lookup, const Position* pos) noexcept nogil:
    return find_result(lookup, pos, 0, LOST, WON)


cdef inline bint has_stored_dtm(const Position* pos) noexcept nogil:
    cdef int lead = 8 * (count_bits(pos.own) - count_bits(pos.other))
    lead += count_bits(pos.own & pos.kings) - count_bits(pos.other & pos.kings)
    return lead >= 0 and not pos.jumpers and not row_parity(pos.own, pos.side)


cdef inline const uint8_t* load_tile(
    Lookup* lookup, const DtmTable* table, int material, uint64_t number
) noexcept nogil:
    """NULL if its code is not sound."""
    cdef const uint32_t* offset = table.offsets + number
    cdef uint64_t key = number * MATERIALS + material
    cdef size_t first = mix(key, 0) % (CACHED_TILES // CACHE_WAYS) * CACHE_WAYS, slot
    cdef size_t oldest = first
    cdef Decoder decoder
    cdef int shift
    lookup.clock += 1
    for slot in range(first, first + CACHE_WAYS):
        if lookup.tile_keys[slot] == key:
            lookup.tile_used[slot] = lookup.clock
            return lookup.tiles + slot * TILE_ENTRIES
        if lookup.tile_used[slot] < lookup.tile_used[oldest]:
            oldest = slot
    if not (is_sound(&table.guard, offset, 8)
            and is_sound(&table.guard, table.code + offset[0], <size_t>offset[1] - offset[0])):
        return NULL
    decoder = Decoder(&table.model, table.code + offset[0], table.code + offset[1], 0)
    for shift in range(0, 32, 8):
        decoder.state |= <uint32_t>next_byte(&decoder) << shift
    walk_tile(&table.grid, tile_of(&table.grid, number), lookup.tiles + oldest * TILE_ENTRIES,
              &decoder, NULL)
    lookup.tile_keys[oldest], lookup.tile_used[oldest] = key, lookup.clock
    return lookup.tiles + oldest * TILE_ENTRIES


cdef inline int read_score(Lookup* lookup, const Position* pos, int ply) noexcept nogil:
    cdef Place place = place_of(
        &lookup.library.base.numbering, pos.side, pos.own, pos.other, pos.kings
    )
    cdef const DtmTable* table = lookup.library.dtm_tables[place.material]
    if not table:
        return NO_SCORE
    cdef const Grid* grid = &table.grid
    cdef uint64_t row = 0, column = place.numbers[grid.inner], height = tile_height(grid)
    cdef int group
    for group in range(grid.inner):
        row = row * grid.sizes[group] + place.numbers[group]
    cdef const uint8_t* tile = load_tile(
        lookup, table, place.material, row // height * tiles_across(grid) + column // TILE_WIDTH
    )
    if not tile:
        return NO_SCORE
    cdef uint8_t value = tile[row % height * tile_width(grid) + column % TILE_WIDTH]
    cdef int score = END_SCORE - ply - plies_of(value)
    return 0 if value == VALUE_DRAW else score if value > VALUE_DRAW else -score


cdef inline int best_score(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    """The best of the successors' scores, exact only between `alpha` and `beta`."""
    cdef Move* moves = lookup.moves[ply]
    cdef Position child
    cdef int best = ply - END_SCORE, i, score
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        score = find_score(lookup, &child, ply + 1, -beta, -max(alpha, best))
        if score == NO_SCORE:
            return NO_SCORE
        best = max(best, -score)
        if best >= beta:
            break
    return best


cdef inline int find_score(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    if not (pos.own and pos.other):
        return END_SCORE - ply if pos.own else ply - END_SCORE
    # A result costs a hundredth of a tile, and often settles the matter.
    cdef int result = probe_result(&lookup.library.base, pos)
    if result == DRAWN:
        return 0
    if result == WON and beta <= 1 or result == LOST and alpha >= -1:
        return result
    if not table_of(&lookup.library.base, pos):
        return NO_SCORE
    if has_stored_dtm(pos):
        return read_score(lookup, pos, ply)
    return best_score(lookup, pos, ply, 0 if result == WON and alpha < 0 else alpha,
                      0 if result == LOST and beta > 0 else beta)


cdef inline int dtm_of(Lookup* lookup, const Position* pos, int result) noexcept nogil:
    """Of a position that is WON or LOST; NO_DTM without the tables."""
    cdef int alpha = 0 if result == WON else -END_SCORE - 1
    cdef int score = find_score(lookup, pos, 0, alpha, alpha + END_SCORE + 1)
    return NO_DTM if score == NO_SCORE or score == 0 else END_SCORE - abs(score)


cdef inline bint keeps_dtm(Lookup* lookup, const Position* child, int dtm) noexcept nogil:
    """Whether a best move leads to `child` from a position with that DTM."""
    cdef int wanted = dtm - END_SCORE if dtm & 1 else END_SCORE - dtm
    return find_score(lookup, child, 1, wanted, wanted + 1) <= wanted
