"""Othello positions as text. Their fields are (black, white, side); bit 0 is a1 and bit 7 is h1."""

from crownhead.errors import InvalidFenError, quote
from crownhead.games.base import Fields

FILES = "abcdefgh"
SQUARES = tuple(f"{file}{rank}" for rank in range(1, 9) for file in FILES)

# Other programs write `*` for Black and `.` for an empty square.
_SYMBOLS = str.maketrans("xo*.", "XOX-")


def cells_of(fields: Fields) -> str:
    black, white, _ = fields
    return "".join("X" if black >> n & 1 else "O" if white >> n & 1 else "-" for n in range(64))


def count_empties(fields: Fields) -> int:
    black, white, _ = fields
    return 64 - (black | white).bit_count()


def final_margin(fields: Fields) -> int:
    """Black's lead in discs when a game ends here. The winner gets the empty squares."""
    black, white, _ = fields
    lead = black.bit_count() - white.bit_count()
    return lead and lead + count_empties(fields) * (1 if lead > 0 else -1)


def parse_fen(fen: str) -> Fields:
    # The ranks may stand apart, and test suites end a position with a semicolon.
    *ranks, side = fen.strip().removesuffix(";").translate(_SYMBOLS).split() or [""]
    cells = "".join(ranks)
    if not cells:
        raise InvalidFenError(
            f"an Othello position is 64 cells, a space, then X or O to move, not {quote(fen)}"
        )
    if len(cells) != 64:
        raise InvalidFenError(f"an Othello position has 64 cells, not {len(cells)}")
    for square, cell in zip(SQUARES, cells, strict=True):
        if cell not in "XO-":
            raise InvalidFenError(f"{square} holds {quote(cell)}; a cell is X, O or -")
    if side not in ("X", "O"):
        raise InvalidFenError(f"the side to move is X or O, not {quote(side)}")
    black, white = (sum(1 << n for n, cell in enumerate(cells) if cell == disc) for disc in "XO")
    return black, white, "XO".index(side)


def format_fen(fields: Fields) -> str:
    return f"{cells_of(fields)} {'XO'[fields[2]]}"


def piece_map(fields: Fields) -> dict[str, str]:
    cells = zip(SQUARES, cells_of(fields), strict=True)
    return {square: cell for square, cell in cells if cell != "-"}


def with_piece(fields: Fields, square: str, symbol: str | None) -> Fields:
    if square not in SQUARES:
        raise InvalidFenError(f"there is no square {square!r}; squares run from a1 to h8")
    if symbol not in ("X", "O", None):
        raise InvalidFenError(f"a disc is X or O, not {symbol!r}")
    (black, white, side), bit = fields, 1 << SQUARES.index(square)
    return black & ~bit | bit * (symbol == "X"), white & ~bit | bit * (symbol == "O"), side
