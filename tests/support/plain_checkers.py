"""The rules of English checkers, written slowly and plainly, to check the bitboards against.

A position is a dict from square numbers to `b`, `w`, `B` or `W`, and `b` or `w` to move.
"""

from hypothesis import strategies as st

PLACES = dict(enumerate(((r, c) for r in range(8) for c in range(8) if (r + c) % 2), start=1))
SQUARES = {place: square for square, place in PLACES.items()}
CROWNING_ROW = {"b": 7, "w": 0}


def directions(piece):
    rows = {"b": [1], "w": [-1]}.get(piece, [1, -1])
    return [(row, column) for row in rows for column in (1, -1)]


def neighbour(square, direction, distance=1):
    row, column = PLACES[square]
    return SQUARES.get((row + distance * direction[0], column + distance * direction[1]))


def moved(pieces, start, end, taken=None):
    after = {square: piece for square, piece in pieces.items() if square not in (start, taken)}
    piece = pieces[start]
    after[end] = piece.upper() if PLACES[end][0] == CROWNING_ROW.get(piece) else piece
    return after


def jumps(pieces, path):
    """Every way to go on jumping from the end of `path`, with the pieces left after it."""
    square = path[-1]
    for direction in directions(pieces[square]):
        over, onto = neighbour(square, direction), neighbour(square, direction, 2)
        if onto is None or onto in pieces or over not in pieces:
            continue
        if pieces[over].lower() == pieces[square].lower():
            continue
        after = moved(pieces, square, onto, over)
        crowned = after[onto] != pieces[square]
        longer = [] if crowned else list(jumps(after, [*path, onto]))
        yield from longer or [([*path, onto], after)]


def successors(pieces, turn):
    """Each legal move, with the pieces after it."""
    own = [square for square, piece in pieces.items() if piece.lower() == turn]
    captures = {
        "x".join(map(str, path)): after for square in own for path, after in jumps(pieces, [square])
    }
    return captures or {
        f"{square}-{onto}": moved(pieces, square, onto)
        for square in own
        for direction in directions(pieces[square])
        if (onto := neighbour(square, direction)) and onto not in pieces
    }


def opponent(turn):
    return "w" if turn == "b" else "b"


def perft(pieces, turn, depth):
    if depth == 0:
        return 1
    return sum(perft(p, opponent(turn), depth - 1) for p in successors(pieces, turn).values())


def fen(pieces, turn):
    def listing(color):
        own = sorted(square for square, piece in pieces.items() if piece.lower() == color)
        return ",".join(("K" if pieces[square].isupper() else "") + str(square) for square in own)

    return f"{turn.upper()}:W{listing('w')}:B{listing('b')}"


@st.composite
def positions(draw, most_pieces=24, kinds="bwBW"):
    """Any placement that can stand on the board, sensible or not."""
    squares = draw(st.permutations(list(PLACES)))[: draw(st.integers(2, most_pieces))]
    pieces = {}
    for square in squares:
        piece = draw(st.sampled_from(kinds))
        has_room = sum(other.lower() == piece.lower() for other in pieces.values()) < 12
        if has_room and PLACES[square][0] != CROWNING_ROW.get(piece):
            pieces[square] = piece
    return pieces, draw(st.sampled_from("bw"))
