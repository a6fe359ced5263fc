# Answers for every position, by searching from those that are not stored to those that are.

cdef enum:
    MAX_PATH = 128
    CACHED_TILES = 512
    CACHE_WAYS = 4

    # A score is END_SCORE less the plies to the end of the game for a win; 0 for a draw.
    END_SCORE = 1000
    NO_SCORE = 2000

cdef struct DistanceTable:
    Grid grid
    Model model
    const uint32_t* offsets     # of each tile's code
    const uint8_t* code

cdef struct Library:
    Tablebase base
    const DistanceTable* distances[MATERIALS]

cdef struct Lookup:
    # One thread's way into a Library.
    const Library* library
    uint64_t path[MAX_PATH]
    uint64_t tile_keys[CACHED_TILES]
    uint64_t tile_used[CACHED_TILES]
    uint64_t clock
    uint8_t* tiles


cdef inline bint is_covered(const Library* library, const Position* pos) noexcept nogil:
    cdef uint64_t own = pos.own, other = pos.other, kings = pos.kings
    return count_bits(own | other) <= library.base.max_pieces and library.base.tables[material_code(
        count_bits(own & ~kings), count_bits(own & kings),
        count_bits(other & ~kings), count_bits(other & kings),
    )] != NULL


cdef int best_result(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    """The best of the successors' results, exact only between `alpha` and `beta`."""
    cdef Move moves[MAX_MOVES]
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


cdef int find_result(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    cdef int earlier
    if not (pos.own and pos.other):
        return WON if pos.own else LOST
    if is_calm(pos):
        return probe_result(&lookup.library.base, pos)
    if ply == MAX_PATH or not is_covered(lookup.library, pos):
        return UNKNOWN
    # Kings can threaten each other for ever; a win never needs to come back to a position.
    for earlier in range(ply - 4, -1, -2):
        if lookup.path[earlier] == position_key(pos):
            return DRAWN
    return best_result(lookup, pos, ply, alpha, beta)


cdef inline int result_of(Lookup* lookup, const Position* pos) noexcept nogil:
    return find_result(lookup, pos, 0, LOST, WON)


cdef inline bint has_stored_distance(const Position* pos) noexcept nogil:
    cdef int lead = 8 * (count_bits(pos.own) - count_bits(pos.other))
    lead += count_bits(pos.own & pos.kings) - count_bits(pos.other & pos.kings)
    return lead >= 0 and not pos.jumpers and not row_parity(pos.own, pos.side)


cdef const uint8_t* load_tile(
    Lookup* lookup, const DistanceTable* table, int material, uint64_t number
) noexcept nogil:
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
    decoder = Decoder(
        &table.model, table.code + table.offsets[number], table.code + table.offsets[number + 1], 0
    )
    for shift in range(0, 32, 8):
        decoder.state |= <uint32_t>next_byte(&decoder) << shift
    walk_tile(&table.grid, tile_of(&table.grid, number), lookup.tiles + oldest * TILE_ENTRIES,
              &decoder, NULL)
    lookup.tile_keys[oldest], lookup.tile_used[oldest] = key, lookup.clock
    return lookup.tiles + oldest * TILE_ENTRIES


cdef int read_score(Lookup* lookup, const Position* pos, int ply) noexcept nogil:
    cdef Place place = place_of(
        &lookup.library.base.numbering, pos.side, pos.own, pos.other, pos.kings
    )
    cdef const DistanceTable* table = lookup.library.distances[place.material]
    if not table:
        return NO_SCORE
    cdef const Grid* grid = &table.grid
    cdef uint64_t row = 0, column = place.numbers[grid.inner], height = tile_height(grid)
    cdef int group
    for group in range(grid.inner):
        row = row * grid.sizes[group] + place.numbers[group]
    cdef uint8_t value = load_tile(
        lookup, table, place.material, row // height * tiles_across(grid) + column // TILE_WIDTH
    )[row % height * tile_width(grid) + column % TILE_WIDTH]
    cdef int score = END_SCORE - ply - plies_of(value)
    return 0 if value == VALUE_DRAW else score if value > VALUE_DRAW else -score


cdef int best_score(
    Lookup* lookup, const Position* pos, int ply, int alpha, int beta
) noexcept nogil:
    """The best of the successors' scores, exact only between `alpha` and `beta`."""
    cdef Move moves[MAX_MOVES]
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


cdef int find_score(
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
    if has_stored_distance(pos):
        return read_score(lookup, pos, ply)
    return best_score(lookup, pos, ply, 0 if result == WON and alpha < 0 else alpha,
                      0 if result == LOST and beta > 0 else beta)


cdef int score_of(Lookup* lookup, const Position* pos) noexcept nogil:
    cdef int result = result_of(lookup, pos)
    if result == UNKNOWN:
        return NO_SCORE
    if result == DRAWN:
        return 0
    if result == WON:
        return find_score(lookup, pos, 0, 0, END_SCORE + 1)
    return find_score(lookup, pos, 0, -END_SCORE - 1, 0)
