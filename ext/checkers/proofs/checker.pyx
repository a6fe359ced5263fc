"""Checks a strategy. It has its own rules of checkers, and shares only the databases' look-up.

A set of squares has bit n - 1 for square n. Black's men move to higher squares.
"""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.endgames.lookup cimport Library, Lookup, result_of
from crownhead.ext.checkers.rules cimport Position, set_up
from crownhead.ext.checkers.squares cimport from_squares
from crownhead.ext.search.contract cimport DRAWN, LOST, UNKNOWN, WON

cdef enum:
    MAX_PIECES = 12
    MAX_MOVES = 256
    POSITION_BYTES = 12
    LINES_PER_REPORT = 4096

    UNSEEN = 0
    ON_PATH = 1
    DONE = 2

cdef struct Board:
    uint32_t own            # the pieces of the side to move
    uint32_t other
    uint32_t kings
    int side                # 0 for Black

cdef struct Line:
    uint32_t own
    uint32_t other
    uint32_t kings
    uint32_t move           # the squares that it fills or empties


class FlawError(Exception):
    """What is wrong, and the fields of the position where it is."""


cdef flaw(str what, Board board):
    black, white = (board.other, board.own) if board.side else (board.own, board.other)
    return FlawError(what, (black, white, board.kings, board.side, 0))


cdef uint32_t square_at(int row, int column) noexcept:
    return 1U << (4 * row + column // 2) if 0 <= row < 8 and 0 <= column < 8 else 0


cdef uint32_t crowning_row(int side) noexcept:
    return 0xFU if side else 0xF0000000U


cdef Board moved(Board board, uint32_t start, uint32_t end, uint32_t taken) noexcept:
    # It is still the same side's turn, and a man is not yet crowned.
    cdef uint32_t kings = board.kings ^ start ^ end if board.kings & start else board.kings
    return Board(board.own ^ start ^ end, board.other ^ taken, kings & ~taken, board.side)


cdef Board handed_over(Board board) noexcept:
    cdef uint32_t kings = board.kings | board.own & crowning_row(board.side)
    return Board(board.other, board.own, kings, 1 - board.side)


cdef int add_moves(Board board, int row, int column, bint jumps, Board* out) noexcept:
    # Of the piece on that square: its steps, or its jumps, each to its very end.
    cdef uint32_t start = square_at(row, column), near, far
    cdef uint32_t empty = ~(board.own | board.other)
    cdef int count = 0, further, down, right
    cdef Board after
    for down in range(-1, 2, 2):
        if down != (-1 if board.side else 1) and not board.kings & start:
            continue
        for right in range(-1, 2, 2):
            near = square_at(row + down, column + right)
            far = square_at(row + 2 * down, column + 2 * right)
            if not jumps and near & empty:
                out[count] = handed_over(moved(board, start, near, 0))
                count += 1
            elif jumps and near & board.other and far & empty:
                after = moved(board, start, far, near)
                further = add_moves(after, row + 2 * down, column + 2 * right, True, out + count)
                if not further:
                    out[count] = handed_over(after)
                count += further or 1
    return count


cdef int successors(Board board, Board* out) noexcept:
    # Jumps are compulsory.
    cdef int count = 0, jumps, square, row
    for jumps in range(1, -1, -1):
        for square in range(32):
            if board.own >> square & 1:
                row = square // 4
                count += add_moves(board, row, 2 * (square % 4) + 1 - row % 2, jumps, out + count)
        if count:
            break
    return count


cdef bint is_possible(Board board) noexcept:
    return not (
        board.own & board.other or board.kings & ~(board.own | board.other)
        or board.own & ~board.kings & crowning_row(board.side)
        or board.other & ~board.kings & crowning_row(1 - board.side)
        or max(count_bits(board.own), count_bits(board.other)) > MAX_PIECES
    )


cdef class Checker:
    """Of a side's strategy, as sorted lines, with the databases at `address`. Raises FlawError."""

    cdef Lookup* lookup
    cdef Py_buffer data
    cdef const Line* lines
    cdef Py_ssize_t count, checked
    cdef int side, least
    cdef list stack
    cdef object report
    #: For each line, whether it has been checked.
    cdef readonly bytearray marks

    def __cinit__(self, data, int side, bint wins, size_t address, report):
        PyObject_GetBuffer(data, &self.data, PyBUF_SIMPLE)
        self.lines, self.count = <const Line*>self.data.buf, self.data.len // sizeof(Line)
        self.side, self.least, self.report = side, WON if wins else DRAWN, report
        self.marks, self.stack = bytearray(self.count), []
        self.lookup = <Lookup*>calloc(1, sizeof(Lookup))
        if not self.lookup:
            raise MemoryError
        self.lookup.library = <const Library*>address

    def __dealloc__(self):
        free(self.lookup)
        PyBuffer_Release(&self.data)

    def check_from(self, uint32_t black, uint32_t white, uint32_t kings, int side):
        """That the strategy gets its result from this position, whatever the opponent does."""
        self.meet(Board(white if side else black, black if side else white, kings, side))
        self.walk()

    def check_the_rest(self):
        """That it does so from every position that it has, since any may be played from."""
        cdef Py_ssize_t number
        for number in range(self.count):
            if number and memcmp(&self.lines[number - 1], &self.lines[number], POSITION_BYTES) >= 0:
                raise flaw("the lines are out of order", self.board_of(number))
            self.stack.append(number)
            self.walk()

    cdef walk(self):
        # Depth first. A negative number on the stack means that all after that line is done.
        cdef Py_ssize_t number
        while self.stack:
            number = self.stack.pop()
            if number < 0:
                self.marks[~number] = DONE
            elif self.marks[number] == UNSEEN:
                self.marks[number] = ON_PATH
                self.stack.append(~number)
                self.meet(self.play(number))
                self.checked += 1
                if self.checked % LINES_PER_REPORT == 0:
                    self.report(LINES_PER_REPORT)
            elif self.marks[number] == ON_PATH and self.least == WON:
                raise flaw("the win goes round in a cycle", self.board_of(number))

    cdef Board play(self, Py_ssize_t number) except *:
        cdef Board after[MAX_MOVES]
        cdef Board board = self.board_of(number)
        cdef uint32_t occupied = board.own | board.other
        cdef int i
        if not is_possible(board):
            raise flaw("the position is impossible", board)
        for i in range(successors(board, after)):
            if occupied ^ (after[i].own | after[i].other) == self.lines[number].move:
                return after[i]
        raise flaw("the move is illegal", board)

    cdef meet(self, Board board):
        # A position that play can reach must be an end that is good enough, or be provided for.
        cdef Board after[MAX_MOVES]
        cdef int count = successors(board, after), i
        cdef int result = self.ask_databases(board) if count else LOST
        if result != UNKNOWN:
            if (result if board.side == self.side else -result) < self.least:
                raise flaw("a line ends in a worse result", board)
        elif board.side == self.side:
            self.stack.append(self.find(board))
        else:
            for i in range(count):
                self.meet(after[i])

    cdef int ask_databases(self, Board board) noexcept:
        cdef Position pos
        if count_bits(board.own | board.other) > self.lookup.library.base.max_pieces:
            return UNKNOWN
        set_up(
            &pos, from_squares(board.own), from_squares(board.other), from_squares(board.kings),
            board.side, 0,
        )
        return result_of(self.lookup, &pos)

    cdef Py_ssize_t find(self, Board board) except -1:
        cdef Py_ssize_t low = 0, high = self.count, middle
        cdef int order
        while low < high:
            middle = (low + high) // 2
            order = memcmp(&self.lines[middle], &board, POSITION_BYTES)
            if order == 0:
                return middle
            low, high = (middle + 1, high) if order < 0 else (low, middle)
        raise flaw("no move is given", board)

    cdef Board board_of(self, Py_ssize_t number) noexcept:
        cdef const Line* line = &self.lines[number]
        return Board(line.own, line.other, line.kings, self.side)
