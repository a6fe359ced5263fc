"""Connect-4 positions as text: the rows from the top, `-------/---O---/---X--- X`."""

from itertools import product

from crownhead.errors import InvalidFenError, quote
from crownhead.games.base import Fields

WIDTHS = range(4, 17)
HEIGHTS = range(1, 11)
FIRST, SECOND, EMPTY = "X", "O", "-"

# A column and a row, both from 1, starting at the bottom left.
Cell = tuple[int, int]


def size_fault(width: int, height: int) -> str | None:
    """Why there is no board of this size, if there is none."""
    if width in WIDTHS and height in HEIGHTS:
        return None
    return (
        f"a Connect-4 board is {WIDTHS[0]} to {WIDTHS[-1]} wide and {HEIGHTS[0]} to {HEIGHTS[-1]} "
        f"high, not {width} wide and {height} high"
    )


def _bit(column: int, row: int, height: int) -> int:
    return 1 << (column - 1) * (height + 1) + row - 1


def _has_four(stones: int, height: int) -> bool:
    steps = (1, height, height + 1, height + 2)
    return any(stones & stones >> step & stones >> 2 * step & stones >> 3 * step for step in steps)


def _read_rows(text: str) -> list[str]:
    """The rows, from the bottom."""
    rows = text.upper().replace(".", EMPTY).split("/")[::-1]
    if strays := [symbol for symbol in "".join(rows) if symbol not in (FIRST, SECOND, EMPTY)]:
        raise InvalidFenError(f"a Connect-4 cell is X, O or -, not {quote(strays[0])}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InvalidFenError(
                f"row {number} has {len(row)} cells, but the bottom row has {len(rows[0])}"
            )
    if fault := size_fault(len(rows[0]), len(rows)):
        raise InvalidFenError(fault)
    return rows


def parse_fen(fen: str) -> Fields:
    """The side to move follows from the stones, so it may be left out."""
    words = fen.split()
    if len(words) not in (1, 2):
        raise InvalidFenError(f"a Connect-4 position is its rows and then X or O, not {quote(fen)}")
    rows = _read_rows(words[0])
    width, height = len(rows[0]), len(rows)
    stones = {FIRST: 0, SECOND: 0}
    for column, row in product(range(1, width + 1), range(1, height + 1)):
        if (symbol := rows[row - 1][column - 1]) != EMPTY:
            if row > 1 and rows[row - 2][column - 1] == EMPTY:
                raise InvalidFenError(f"the stone in column {column}, row {row} has none below it")
            stones[symbol] |= _bit(column, row, height)
    first, second = stones[FIRST].bit_count(), stones[SECOND].bit_count()
    if first - second not in (0, 1):
        raise InvalidFenError(f"X starts and turns alternate, but X has {first} and O {second}")
    mover = FIRST if first == second else SECOND
    if words[1:] and words[1].upper() != mover:
        raise InvalidFenError(f"by the stones it is {mover} to move, not {quote(words[1])}")
    if _has_four(stones[mover], height):
        raise InvalidFenError(f"{mover} is to move, but already has four in a line")
    return width, height, stones[FIRST], stones[SECOND]


def piece_map(fields: Fields) -> dict[Cell, str]:
    width, height, first, second = fields
    return {
        (column, row): FIRST if first & bit else SECOND
        for column, row in product(range(1, width + 1), range(1, height + 1))
        if (bit := _bit(column, row, height)) & (first | second)
    }


def rows_from_top(fields: Fields) -> list[str]:
    width, height, *_ = fields
    pieces = piece_map(fields)
    return [
        "".join(pieces.get((column, row), EMPTY) for column in range(1, width + 1))
        for row in range(height, 0, -1)
    ]


def count_stones(fields: Fields) -> int:
    *_, first, second = fields
    return (first | second).bit_count()


def format_fen(fields: Fields) -> str:
    return f"{'/'.join(rows_from_top(fields))} {SECOND if count_stones(fields) % 2 else FIRST}"
