# Turns the losses that the solver finds, ply by ply, into the blocks of mtc_code.pxd.
#
# Each row of a subgame has a log, in a chain of small pages, so memory goes by what is stored and
# not by the size of the subgame. A log is a sequence of varints: a step to the next column, or 0
# and the value of the columns that follow, which count from the start again.

from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_Resize
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from crownhead.ext.bits cimport bit, highest_bit, lowest_bit
from crownhead.ext.checkers.endgames.index cimport MEN_SQUARES, binomial, list_groups
from crownhead.ext.checkers.endgames.memory cimport reserve
from crownhead.ext.checkers.endgames.mtc_code cimport (
    FIRST_STORED_PLY, GAP_BITS, MAX_BLOCK_BYTES, NO_MAN, POSTS, is_stored_parity,
)
from crownhead.ext.checkers.squares cimport square_number

cdef enum:
    FIRST_NOTED_PLY = FIRST_STORED_PLY
    PAGE_BYTES = 60
    # A larger log goes back to the system after each subgame.
    KEPT_LOG_BYTES = 1 << 24

cdef struct Buffer:
    PyObject* owner     # a bytearray
    uint8_t* data
    size_t size, room

cdef struct Page:
    uint32_t following
    uint8_t data[PAGE_BYTES]

cdef struct RowLog:
    uint32_t first_page, last_page
    uint32_t after_column
    uint16_t value      # 0 while the log is empty
    uint8_t used        # of the last page
    uint8_t is_stored

cdef struct BlockWriter:
    uint64_t entry, bits
    int value, bit_count, size
    uint8_t data[MAX_BLOCK_BYTES + 8]

cdef struct Recorder:
    size_t other_placements, rows, columns, row_words
    uint64_t* men       # the mover's, by number
    int last_ply        # of this subgame
    uint16_t longest[POSTS]
    RowLog* logs
    Buffer pages
    uint16_t* values    # of the row being packed
    uint64_t* present   # a bit for each of them
    Buffer code
    Buffer marks        # each block's first entry and its size
    BlockWriter writer
    bint is_out_of_memory


cdef inline Buffer new_buffer(list views):
    owner = bytearray()
    views.append(owner)
    return Buffer(<PyObject*>owner, NULL, 0, 0)


cdef inline bint set_room(Buffer* buffer, size_t room) noexcept with gil:
    try:
        PyByteArray_Resize(<object>buffer.owner, room)
    except MemoryError:
        return False
    buffer.data, buffer.room = <uint8_t*>PyByteArray_AsString(<object>buffer.owner), room
    return True


cdef inline bint grow(Recorder* rec, Buffer* buffer, size_t extra) noexcept nogil:
    cdef size_t size = buffer.size + extra
    if rec.is_out_of_memory or size > buffer.room and not set_room(buffer, size + size // 4):
        rec.is_out_of_memory = True
        return False
    buffer.size = size
    return True


cdef inline void append(
    Recorder* rec, Buffer* buffer, const void* data, size_t size
) noexcept nogil:
    if grow(rec, buffer, size):
        memcpy(buffer.data + buffer.size - size, data, size)


cdef inline int init_recorder(Recorder* rec, list views, tuple material) except -1:
    """`material` has the men and kings of the mover, then of the other side."""
    cdef list scratch = []
    cdef size_t row
    rec.other_placements = binomial(MEN_SQUARES, material[2])
    rec.rows, rec.columns = binomial(32, material[3]), binomial(32, material[1])
    rec.row_words = (rec.columns + 31) // 32
    rec.men = <uint64_t*>reserve(views, 8 * binomial(MEN_SQUARES, material[0]))
    list_groups(rec.men, 0, material[0], MEN_SQUARES)
    memset(rec.longest, 0, sizeof(rec.longest))
    rec.logs = <RowLog*>reserve(views, rec.rows * sizeof(RowLog))
    rec.values = <uint16_t*>reserve(views, 2 * rec.columns)
    rec.present = <uint64_t*>reserve(views, 8 * (rec.columns // 64 + 1))
    rec.pages, rec.code, rec.marks = new_buffer(views), new_buffer(views), new_buffer(views)
    rec.last_ply = rec.writer.size = rec.writer.bit_count = 0
    rec.is_out_of_memory = False
    cdef uint64_t* kings = <uint64_t*>reserve(scratch, 8 * rec.rows)
    list_groups(kings, 0, material[3], 32)
    for row in range(rec.rows):
        rec.logs[row].is_stored = is_stored_parity(kings[row], 0)
    return 0


cdef inline void log_number(Recorder* rec, RowLog* log, uint32_t number) noexcept nogil:
    cdef uint32_t page
    while True:
        if log.used == PAGE_BYTES or not log.used:
            page = rec.pages.size // sizeof(Page)
            if not grow(rec, &rec.pages, sizeof(Page)):
                return
            if log.used:
                (<Page*>rec.pages.data)[log.last_page].following = page
            else:
                log.first_page = page
            log.last_page, log.used = page, 0
        (<Page*>rec.pages.data)[log.last_page].data[log.used] = number & 127 | (number > 127) << 7
        log.used += 1
        number >>= 7
        if not number:
            return


cdef inline void note_losses(Recorder* rec, int ply, size_t word, uint64_t lost) noexcept nogil:
    """`lost` has the lower bit of each entry of that word that is lost in `ply` or one fewer."""
    cdef RowLog* log = &rec.logs[word // rec.row_words]
    cdef uint32_t first = word % rec.row_words * 32, column
    rec.last_ply = max(rec.last_ply, ply)
    while lost and log.is_stored:
        column = first + (lowest_bit(lost) >> 1)
        lost &= lost - 1
        if log.value != ply >> 1 or column < log.after_column:
            log.value, log.after_column = ply >> 1, 0
            log_number(rec, log, 0)
            log_number(rec, log, log.value)
        log_number(rec, log, column + 1 - log.after_column)
        log.after_column = column + 1


cdef inline void replay_log(Recorder* rec, const RowLog* log) noexcept nogil:
    """Into `values` and `present`."""
    cdef uint32_t page = log.first_page, number = 0, value = 0, after_column = 0
    cdef const Page* pages = <Page*>rec.pages.data
    cdef int shift = 0, i
    while True:
        for i in range(log.used if page == log.last_page else <int>PAGE_BYTES):
            number |= (pages[page].data[i] & 127) << shift
            shift += 7
            if pages[page].data[i] > 127:
                continue
            if not number:
                value = after_column = 0
            elif not value:
                value = number
            else:
                after_column += number
                rec.values[after_column - 1] = value
                rec.present[(after_column - 1) >> 6] |= bit((after_column - 1) & 63)
            number = shift = 0
        if page == log.last_page:
            return
        page = pages[page].following


cdef inline void put_gamma(BlockWriter* writer, uint64_t number) noexcept nogil:
    cdef int width = highest_bit(number)
    writer.bits |= ((number ^ bit(width)) << 1 | 1) << (writer.bit_count + width)
    writer.bit_count += 2 * width + 1
    memcpy(writer.data + writer.size, &writer.bits, 8)
    writer.size += writer.bit_count >> 3
    writer.bits >>= writer.bit_count & ~7
    writer.bit_count &= 7


cdef inline void end_block(Recorder* rec) noexcept nogil:
    cdef uint64_t size = rec.writer.size + (rec.writer.bit_count > 0)
    if size:
        append(rec, &rec.marks, &size, 8)
        append(rec, &rec.code, rec.writer.data, size)
    rec.writer.size = rec.writer.bit_count = 0


cdef inline void put_entry(Recorder* rec, uint64_t entry, int value) noexcept nogil:
    cdef BlockWriter* writer = &rec.writer
    if (entry - writer.entry) >> GAP_BITS or writer.size > MAX_BLOCK_BYTES - 8:
        end_block(rec)
    if writer.size or writer.bit_count:
        put_gamma(writer, entry - writer.entry)
    else:
        append(rec, &rec.marks, &entry, 8)
        writer.bits, writer.value = 0, FIRST_STORED_PLY >> 1
    cdef int change = value - writer.value
    put_gamma(writer, 2 * change + 1 if change >= 0 else -2 * change)
    writer.entry, writer.value = entry, value


cdef inline void pack_subgame(Recorder* rec, size_t own_men, size_t other_men) noexcept nogil:
    """Code what was noted, given the numbers of the men's placements, and start afresh."""
    cdef uint64_t first = (own_men * rec.other_placements + other_men) * rec.rows
    cdef size_t row, word, column
    if not rec.last_ply or rec.is_out_of_memory:
        return
    cdef uint64_t men = rec.men[own_men]
    cdef int post = square_number(lowest_bit(men)) - 1 if men else <int>NO_MAN
    rec.longest[post] = max(rec.longest[post], rec.last_ply)
    for row in range(rec.rows):
        if not rec.logs[row].value:
            continue
        replay_log(rec, &rec.logs[row])
        rec.logs[row].value = rec.logs[row].used = 0
        for word in range(rec.columns // 64 + 1):
            while rec.present[word]:
                column = word << 6 | lowest_bit(rec.present[word])
                rec.present[word] &= rec.present[word] - 1
                put_entry(rec, (first + row) * rec.columns + column, rec.values[column])
    end_block(rec)
    rec.pages.size = rec.last_ply = 0
    if rec.pages.room > KEPT_LOG_BYTES:
        set_room(&rec.pages, 0)


cdef inline bytes take_part(Recorder* rec):
    """All that was packed since the last call: code, marks, longest losses, count of blocks."""
    cdef uint64_t blocks = rec.marks.size // 16
    if blocks:
        append(rec, &rec.code, rec.marks.data, rec.marks.size)
    append(rec, &rec.code, rec.longest, sizeof(rec.longest))
    append(rec, &rec.code, &blocks, 8)
    if rec.is_out_of_memory:
        raise MemoryError
    cdef bytes part = (<char*>rec.code.data)[:rec.code.size]
    rec.code.size = rec.marks.size = 0
    memset(rec.longest, 0, sizeof(rec.longest))
    set_room(&rec.code, 0)
    return part
