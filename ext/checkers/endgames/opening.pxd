# Makes tables of a file's sections. A checksum shows only that the file is as it was written, so a
# probe checks every index that it reads against the file's size, and the rest is checked here.
# Whether the values are true is for `verify`.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.checkers.endgames.grid cimport init_grid
from crownhead.ext.checkers.endgames.guard cimport Guard
from crownhead.ext.checkers.endgames.index cimport MEN_SQUARES, binomial
from crownhead.ext.checkers.endgames.lookup cimport DtmTable
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve
from crownhead.ext.checkers.endgames.mtc cimport MtcTable
from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, Part, WdlTable
from crownhead.ext.checkers.endgames.tiles cimport CONTEXTS, SYMBOLS, count_tiles, init_model

cdef enum:
    MAX_SHIFT = 30
    NO_ORDER = 1
    # That of a count of 2^32.
    MAX_WEIGHT = 4 * 33 + 3


cdef inline int require(bint fits, str section) except -1:
    if not fits:
        raise ValueError(f"its {section} does not fit its table")
    return 0


cdef inline const Guard* hold_guard(list views, guarded) except NULL:
    views.append(guarded)
    return <const Guard*><size_t>guarded.address()


cdef inline int locate(uint64_t* array, const Guard* guard, size_t start) except -1:
    require(array[0] % LINE_BYTES == 0 and array[0] <= guard.size - start, "list of parts")
    array[0] += start
    return 0


cdef inline const WdlTable* open_wdl(
    list views, tuple material, guarded, size_t start, tuple shifts, bytes layouts
) except NULL:
    """`layouts` are Parts, whose arrays are counted from the byte `start` of the file."""
    cdef WdlTable* table = <WdlTable*>reserve(views, sizeof(WdlTable))
    cdef Part* parts = <Part*>reserve(views, len(layouts))
    cdef size_t count, i
    require(max(shifts) <= MAX_SHIFT, "summary")
    table.guard, table.parts = hold_guard(views, guarded)[0], parts
    table.shifts[0], table.shifts[1] = shifts
    table.parts_across = ((binomial(MEN_SQUARES, material[2]) - 1) >> table.shifts[1]) + 1
    count = table.parts_across * (((binomial(MEN_SQUARES, material[0]) - 1) >> table.shifts[0]) + 1)
    require(<size_t>len(layouts) == count * sizeof(Part), "list of parts")
    memcpy(parts, <const char*>layouts, len(layouts))
    for i in range(count):
        require(parts[i].guide_shift <= MAX_SHIFT, "list of parts")
        locate(&parts[i].lines, &table.guard, start)
        locate(&parts[i].starts, &table.guard, start)
        locate(&parts[i].guide, &table.guard, start)
        locate(&parts[i].tokens, &table.guard, start)
        if parts[i].order != NO_ORDER:
            locate(&parts[i].order, &table.guard, start)
        else:
            parts[i].order = 0
    return table


cdef inline const MtcTable* open_mtc(
    list views, guarded, tuple sizes, starts, offsets, code
) except NULL:
    cdef MtcTable* table = <MtcTable*>reserve(views, sizeof(MtcTable))
    table.guard, table.blocks = hold_guard(views, guarded)[0], len(starts) // 8
    require(<size_t>len(offsets) == 8 * (table.blocks + 1), "index")
    table.sizes[0], table.sizes[1], table.sizes[2], table.sizes[3] = sizes
    table.starts = <const uint64_t*>borrow(views, starts)
    table.offsets = <const uint64_t*>borrow(views, offsets)
    table.code = <const uint8_t*>borrow(views, code)
    return table


cdef inline const DtmTable* open_dtm(
    list views, dict groups, tuple material, guarded, bytes weights, offsets, code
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
    require(<size_t>len(offsets) == 4 * (count_tiles(&table.grid) + 1), "index")
    table.guard = hold_guard(views, guarded)[0]
    table.offsets = <const uint32_t*>borrow(views, offsets)
    table.code = <const uint8_t*>borrow(views, code)
    return table
