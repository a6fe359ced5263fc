"""Many positions at a call: whole games replayed, and arrays of positions without the GIL.

An array is given by its address. A position in one is four uint32: the first four of its fields.
"""

from libc.math cimport NAN
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.endgames.lookup cimport Library, Lookup, result_of
from crownhead.ext.checkers.endgames.probe cimport Tablebase
from crownhead.ext.checkers.evaluation cimport EvalState, evaluate
from crownhead.ext.checkers.notation cimport pack, write_move
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, black_pieces, captured, destination, generate, hop_direction, origin,
    play, position_key, set_up, white_pieces,
)
from crownhead.ext.checkers.squares cimport Bitboard, from_squares, square_number, to_squares
from crownhead.ext.search.contract cimport MAX_MOVE_TEXT, UNKNOWN

cdef enum:
    # A side's material is its men times this, and its kings.
    MATERIAL_BASE = 13
    UNSETTLED = 255
    # Rows of the tree of moves: one for a step from each square, then for a jump, then the moves'.
    JUMP_ROOTS = 32
    ROOTS = 64

cdef struct Word:
    # A move or a move number as it is written, with x between its numbers.
    char text[MAX_MOVE_TEXT]
    int length
    int first
    int last
    int numbers


cdef inline const char* skip_spaces(const char* text) noexcept:
    while text[0] in b" \n":
        text += 1
    return text


cdef const char* read_word(const char* text, Word* word) noexcept:
    """Returns where it ends."""
    word.length = word.first = word.last = word.numbers = 0
    while c"1" <= text[0] <= c"9" and word.length < MAX_MOVE_TEXT - 4:
        word.last = 0
        while c"0" <= text[0] <= c"9" and word.last < 100:
            word.last = 10 * word.last + text[0] - c"0"
            word.text[word.length] = text[0]
            word.length += 1
            text += 1
        word.first = word.first or word.last
        word.numbers += 1
        if text[0] not in b"-x" or not c"1" <= text[1] <= c"9":
            break
        word.text[word.length] = c"x"
        word.length += 1
        text += 1
    return text


cdef Move find_move(const Position* pos, const Word* word) noexcept:
    """The move with that whole path, or else the only one with those two ends; or 0."""
    cdef Move moves[MAX_MOVES]
    cdef char text[MAX_MOVE_TEXT]
    cdef Move move, found = 0
    cdef int fitting = 0
    for move in moves[:generate(pos, moves)]:
        if square_number(origin(move)) != word.first:
            continue
        if square_number(destination(move)) != word.last:
            continue
        if word.numbers == 2 and count_bits(captured(move)) < 2:
            return move
        if write_move(pos, move, text) == word.length and not memcmp(text, word.text, word.length):
            return move
        found = move
        fitting += 1
    return found if fitting == 1 and word.numbers == 2 else 0


cdef inline uint8_t material(const Position* pos, Bitboard pieces) noexcept:
    if pos.jumpers:
        return UNSETTLED
    return MATERIAL_BASE * count_bits(pieces & ~pos.kings) + count_bits(pieces & pos.kings)


def trail(tuple fields, bytes written not None):
    """See `Searching.trail`."""
    # No move is written in under four characters with its space.
    cdef Py_ssize_t room = len(written) // 4 + 2, count = 0, length = 0
    cdef bytearray memory = bytearray(room * (8 + 2 + MAX_MOVE_TEXT))
    cdef char* keys = memory
    cdef char* materials = keys + 8 * room
    cdef char* moves = materials + 2 * room
    cdef const char* text = written
    cdef const char* end = text + len(written)
    cdef Position pos = Position(0, 0, 0, 0, 0, 0), child
    cdef Word word
    cdef Move move
    cdef uint64_t key
    pack(fields, &pos)
    while True:
        key = position_key(&pos)
        memcpy(keys + 8 * count, &key, 8)
        materials[2 * count] = material(&pos, black_pieces(&pos))
        materials[2 * count + 1] = material(&pos, white_pieces(&pos))
        count += 1
        text = skip_spaces(text)
        if text == end:
            break
        text = read_word(text, &word)
        # Where the numbers start again, so does a game.
        if word.numbers == 1 and text[0] == c"." and (word.first > 1 or count == 1):
            text = read_word(skip_spaces(text + 1), &word)
        if word.numbers < 2 or not (text == end or text[0] in b" \n"):
            return None
        move = find_move(&pos, &word)
        if not move:
            return None
        length += write_move(&pos, move, moves + length) + 1
        moves[length - 1] = c" "
        play(&pos, move, &child)
        pos = child
    return moves[:max(length - 1, 0)].decode("ascii"), keys[:8 * count], materials[:2 * count]


cdef inline void load(size_t positions, Py_ssize_t index, Position* pos) noexcept nogil:
    cdef const uint32_t* row = <const uint32_t*>positions + 4 * index
    cdef int side = row[3]
    set_up(pos, from_squares(row[side]), from_squares(row[1 - side]), from_squares(row[2]), side, 0)


cdef inline int move_index(size_t tree, Move move) noexcept nogil:
    # Each row has the row that a hop in each direction leads to.
    cdef int hops = count_bits(captured(move)), hop
    cdef int row = square_number(origin(move)) - 1 + (JUMP_ROOTS if hops else 0)
    for hop in range(hops or 1):
        row = (<const int16_t*>tree)[4 * row + hop_direction(move, hop)]
    return row - ROOTS


def evaluate_all(size_t positions, size_t scores, Py_ssize_t count, size_t evaluator):
    cdef Position pos
    cdef Py_ssize_t i
    with nogil:
        for i in range(count):
            load(positions, i, &pos)
            (<int32_t*>scores)[i] = evaluate(<EvalState*>evaluator, &pos)


def probe_all(size_t positions, size_t results, Py_ssize_t count, size_t tablebase):
    cdef bytearray memory = bytearray(sizeof(Lookup))
    cdef Lookup* lookup = <Lookup*><char*>memory
    cdef int max_pieces = (<const Tablebase*>tablebase).max_pieces, result
    cdef Position pos
    cdef Py_ssize_t i
    # A Library starts with its Tablebase, and a result needs no more of it.
    lookup.library = <const Library*>tablebase
    with nogil:
        for i in range(count):
            load(positions, i, &pos)
            result = UNKNOWN
            if count_bits(pos.own | pos.other) <= max_pieces:
                result = result_of(lookup, &pos)
            (<float*>results)[i] = NAN if result == UNKNOWN else result


def mark_legal(size_t positions, size_t masks, Py_ssize_t count, size_t tree, Py_ssize_t width):
    cdef Move moves[MAX_MOVES]
    cdef Position pos
    cdef Py_ssize_t i, j
    with nogil:
        for i in range(count):
            load(positions, i, &pos)
            for j in range(generate(&pos, moves)):
                (<uint8_t*>masks)[i * width + move_index(tree, moves[j])] = 1


def play_all(size_t positions, size_t children, Py_ssize_t count, size_t tree, size_t indices):
    """Returns how many were played before the first illegal one."""
    cdef Move moves[MAX_MOVES]
    cdef Position pos, child
    cdef uint32_t* row = <uint32_t*>children
    cdef Py_ssize_t played = 0, j
    with nogil:
        while played < count:
            load(positions, played, &pos)
            for j in range(generate(&pos, moves)):
                if move_index(tree, moves[j]) == (<const int64_t*>indices)[played]:
                    break
            else:
                break
            play(&pos, moves[j], &child)
            row[0], row[1] = to_squares(black_pieces(&child)), to_squares(white_pieces(&child))
            row[2], row[3] = to_squares(child.kings), child.side
            row += 4
            played += 1
    return played
