"""How moves, results and marks are spelled in PDN files."""

import re
from functools import lru_cache

from crownhead.errors import InvalidMoveError
from crownhead.games.checkers.moves import CROSSES, DASHES, row_and_column, square_at

HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))
_SEPARATOR = f"(?:--|[{DASHES}{CROSSES}])"
_HALF = r"(?:1/2|\u00bd|0\.5)"

MOVE = (
    rf"(?>[0-9]{{1,2}}(?:(?::|[ \xa0]?{_SEPARATOR}[ \xa0]{{0,2}})[0-9]{{1,2}}){{1,16}})(?![0-9/])"
    rf"|(?>[a-hA-H][1-8](?:(?::|{_SEPARATOR})?[a-hA-H][1-8]){{1,16}})(?![0-9])"
)
_DASH = rf" ?[{DASHES}:] ?"
RESULT = rf"(?:[012]{_DASH}0|0{_DASH}[12]|1{_DASH}1|{_HALF}(?:{_DASH}{_HALF})?)(?![0-9])"

#: The strength marks and their numeric annotation glyphs. Books star a forced move.
MARKS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "*": 7}

_RESULTS = {"10": "1-0", "20": "1-0", "01": "0-1", "02": "0-1", "00": "0-0"}
_TAG_NAMES = {
    name.lower(): name
    for name in ("Event", "Site", "Date", "Round", "Black", "White", "Result", "GameType", "FEN")
}
_WHOLE_RESULT = re.compile(f"{RESULT}|(?i:drawn?)")
_SQUARE = re.compile("[a-h][1-8]|[0-9]+")


def read_result(text: str) -> str | None:
    """The usual spelling of a result, or None if `text` is not one."""
    text = text.strip()
    return _RESULTS.get(text[0] + text[-1], "1/2-1/2") if _WHOLE_RESULT.fullmatch(text) else None


@lru_cache(maxsize=4096)
def read_move(text: str) -> str:
    """A move that matched MOVE, in numbers, with the separator that its length calls for."""
    squares = [_read_square(name, text) for name in _SQUARE.findall(text.lower())]
    rows = [row_and_column(square)[0] for square in squares]
    is_step = len(squares) == 2 and abs(rows[0] - rows[1]) == 1
    return ("-" if is_step else "x").join(map(str, squares))


def _read_square(name: str, move: str) -> int:
    if name.isdigit():
        if not 1 <= int(name) <= 32:
            raise InvalidMoveError(f"there is no square {name} in the move {move}")
        return int(name)
    # The first player sits at rank 1, so g1 is square 1 and a1 is square 4.
    row, column = int(name[1]) - 1, "hgfedcba".index(name[0])
    if (row + column) % 2 == 0:
        raise InvalidMoveError(f"{name}, in the move {move}, is not a playing square")
    return square_at(row, column)


@lru_cache(maxsize=256)
def tag_name(name: str) -> str:
    """A tag's name as PDN 3.0 allows it, and for the tags that we act on, in the usual case."""
    name = re.sub(r"\W", "_", name)
    if not name[:1].isalpha():
        name = f"Tag{name}"
    return _TAG_NAMES.get(name.lower(), name[0].upper() + name[1:])
