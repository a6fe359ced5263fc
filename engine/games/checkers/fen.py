"""Checkers positions as PDN FEN, such as `B:W21,22,K5:B1,2`."""

import re
from collections.abc import Iterator

from crownhead.errors import InvalidFenError, quote
from crownhead.games.base import Fields

START_FEN = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
SQUARES = range(1, 33)
MAX_PIECES = 12

_NAMES = {"B": "Black", "W": "White"}
_CROWNING_ROWS = {"B": range(29, 33), "W": range(1, 5)}
_PIECES = re.compile(r"\s*(K?)\s*([0-9]{1,6})(?:\s*-\s*([0-9]{1,6}))?\s*")
_LETTERED_PIECE = re.compile("(K?)([A-H][1-8])")
# Some sites append the plies without progress (H) and the move number (F).
_COUNTER = re.compile(r"([HF])([0-9]{1,6})")


def square_bit(square: int) -> int:
    return 1 << (square - 1)


def lettered_square(name: str) -> int | None:
    """The number of a playing square such as `c3`. Black sits at rank 1: g1 is 1, and a1 is 4."""
    row, column = int(name[1]) - 1, "hgfedcba".index(name[0])
    return 4 * row + column // 2 + 1 if (row + column) % 2 else None


def parse_fen(fen: str) -> Fields:
    """Read a FEN into (black, white, kings, side, reversible plies)."""
    turn, *sections = (part.strip() for part in fen.upper().strip().removesuffix(".").split(":"))
    if turn not in _NAMES:
        raise InvalidFenError(f"a FEN starts with B: or W: for the side to move, not {quote(fen)}")
    pieces: dict[str, int] = {}
    occupied = kings = reversible_plies = 0
    for section in sections:
        if counter := _COUNTER.fullmatch(section):
            reversible_plies = int(counter[2]) if counter[1] == "H" else reversible_plies
            continue
        color = section[:1]
        if color not in _NAMES:
            raise InvalidFenError(f"a list of pieces starts with B or W, not {quote(section)}")
        if color in pieces:
            raise InvalidFenError(f"{_NAMES[color]}'s pieces are listed twice")
        pieces[color] = 0
        for square, is_king in _read_pieces(section[1:]):
            if occupied & square_bit(square):
                raise InvalidFenError(f"square {square} is given twice")
            if not is_king and square in _CROWNING_ROWS[color]:
                raise InvalidFenError(
                    f"{_NAMES[color]}'s man on {square} stands on its crowning row; "
                    f"write K{square} for a king"
                )
            occupied |= square_bit(square)
            pieces[color] |= square_bit(square)
            kings |= square_bit(square) if is_king else 0
    if not pieces:
        raise InvalidFenError("the pieces are missing; write them as in B:W21,K22:B1")
    for color, bits in pieces.items():
        if (count := bits.bit_count()) > MAX_PIECES:
            raise InvalidFenError(f"{_NAMES[color]} has {count} pieces; the limit is {MAX_PIECES}")
    return pieces.get("B", 0), pieces.get("W", 0), kings, "BW".index(turn), reversible_plies


def _read_pieces(listing: str) -> Iterator[tuple[int, bool]]:
    for item in filter(str.strip, listing.split(",")):
        if lettered := _LETTERED_PIECE.fullmatch(item.strip()):
            if (square := lettered_square(lettered[2].lower())) is None:
                raise InvalidFenError(f"{lettered[2].lower()} is not a playing square")
            yield square, bool(lettered[1])
            continue
        match = _PIECES.fullmatch(item)
        if not match:
            raise InvalidFenError(f"{quote(item)} is not a square, a king (K5) or a range (1-12)")
        first, last = int(match[2]), int(match[3] or match[2])
        for square in (first, last):
            if square not in SQUARES:
                raise InvalidFenError(f"there is no square {square}; squares run from 1 to 32")
        if first > last:
            raise InvalidFenError(f"the range {first}-{last} runs backwards")
        for square in range(first, last + 1):
            yield square, bool(match[1])


def format_fen(fields: Fields) -> str:
    black, white, kings, side, _ = fields

    def listing(pieces: int) -> str:
        return ",".join(
            f"K{square}" if kings >> (square - 1) & 1 else str(square)
            for square in SQUARES
            if pieces >> (square - 1) & 1
        )

    return f"{'BW'[side]}:W{listing(white)}:B{listing(black)}"


def piece_map(fields: Fields) -> dict[int, str]:
    """`b` and `w` for men, `B` and `W` for kings, by square number."""
    black, white, kings, *_ = fields
    return {
        square: symbol.upper() if kings & square_bit(square) else symbol
        for square in SQUARES
        for symbol, pieces in (("b", black), ("w", white))
        if pieces & square_bit(square)
    }


def with_piece(fields: Fields, square: int, symbol: str | None) -> Fields:
    """Whether the position can stand is left to `parse_fen`."""
    if not isinstance(square, int) or square not in SQUARES:
        raise InvalidFenError(f"there is no square {square!r}; squares run from 1 to 32")
    if symbol not in ("b", "w", "B", "W", None):
        raise InvalidFenError(f"a piece is b or w, or B or W for a king, not {symbol!r}")
    bit = square_bit(square)
    holders = zip(fields, (("b", "B"), ("w", "W"), ("B", "W")), strict=False)
    return (*(bits & ~bit | bit * (symbol in held) for bits, held in holders), fields[3], 0)
