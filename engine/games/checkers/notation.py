"""How records write checkers."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from crownhead.errors import InvalidFenError, InvalidMoveError, quote
from crownhead.games.checkers import variants
from crownhead.games.checkers.fen import SQUARES, START_FEN, lettered_square, parse_fen, square_bit
from crownhead.games.checkers.moves import CROSSES, candidates, read_squares, row_and_column
from crownhead.games.checkers.variants import Layout
from crownhead.games.notation import DASHES, OR_BACK, Notation

_SEPARATOR = f"(?:--?>|--|[{DASHES}{CROSSES}\u2192])"
# In 11-15 - 23-19 the dash between spaces stands between two moves.
_HOP = rf"(?! [{DASHES}] [0-9]+[{DASHES}x][0-9])(?::| to |[ \xa0]?{_SEPARATOR}[ \xa0]{{0,2}})"
_NUMBERED = rf"[0-9]{{1,2}}(?:{_HOP}[0-9]{{1,2}}){{1,16}}"
_LETTERED = rf"[a-hA-H][1-8](?:(?::|{_SEPARATOR})?[a-hA-H][1-8]){{1,16}}"
# Most moves are like this, and trying it first saves a quarter of the matching time.
_PLAIN = r"[0-9]{1,2}+[-x][0-9]{1,2}+(?= [0-9]|\n)"
_SQUARE = re.compile("[a-h][1-8]|[0-9]+")

_PIECE = r" ?K? ?[a-h]?[0-9]"
_FEN_START = rf"[BW?] *: *[BW](?={_PIECE}| *:)|\w*+:[BW](?={_PIECE})|[BW](?=K?[0-9][0-9,K-]*:[BW])"
_FEN_PART = "|".join(
    [
        rf"[{DASHES}\w]",
        r":(?=\S)|: +(?=[BWHF](?![a-z]{2}))",
        # After a comma may also come a name, or the first move.
        rf",(?! ?[^\W\d]{{2}}(?![0-9])| +[0-9]+(?:[{DASHES}x.][^:\n]*$))(?: +(?={_PIECE}))?",
        rf" +(?=[,:]|[BWK]+[0-9]|K [0-9]|[0-9]{{1,2}}(?![{DASHES}\w.)/]| +[0-9]+[{DASHES}x]))",
        rf"(?<=[BWK]) (?={_PIECE})|[;./](?=[BWK]*[0-9])",
    ]
)
# Typists and scanners of old books put these letters in place of digits.
_DIGITS = r"[\dlIiOoSB]"
_LISTED_PIECES = (
    r"(?i:\b(?:black|white|red|[BWR])\b\W*+"
    rf"(?:(?:m[ae]n|kings?|pieces?|on|at|K)\b\W*+{OR_BACK})++[0-9]"
    r"|\b(?:black|white|red|[BWR])\b\W*+(?:K[0-9]|[0-9]{1,2}[, ]+K?[0-9]{1,2}\b)"
    r"|\b(?:[bwr][ .|_-]+){3}[bwr]\b|[bwe]{32})"
    r"|\b(?:[BW]?K|[BW])[0-9]{1,2}, ?K?[0-9]|^K[0-9]{1,2}\b|^[0-9]{1,2},K?[0-9]{1,2}\b"
)
# Two squares without their dash: 22 18, 22.18, 22*18, or at the start 2218 if that is no year.
_PAIR = re.compile(
    r"(?<![\w.])(?=([0-9]{1,2})(?:\s+|[^\w\s,:-])([0-9]{1,2})(?![.,]?[0-9]))"
    r"|^(?!1[89]|20)([0-9]{1,2}?)([0-9]{2})\b"
)


class CheckersNotation(Notation):
    move = rf"{_PLAIN}|(?>{_NUMBERED})(?![0-9]|/(?![0-9]+[-x]))|(?>{_LETTERED})(?![0-9])"
    position = rf"(?<!\w)(?im:(?:{_FEN_START})(?:{_FEN_PART}{OR_BACK})*+)\.?"
    opening = rf"(?<![{DASHES}\w])(?:9|1[012])[{DASHES}x]1[3-6](?![{DASHES}\w])"
    slip = (
        rf"(?<![{DASHES}\w])(?=\S{{0,7}}\d)(?![0-9]{{3}}.[0-9]{{3}})(?:"
        rf"{_DIGITS}{{1,3}}(?:(?:{_SEPARATOR}|[=_>~]){_DIGITS}{{1,4}})+\b"
        rf"|[0-9]{{1,2}}[{DASHES}]\w?(?!\w)|[a-h][1-8]\W\w[0-9]\b)"
        rf"|\b[^\W\d]++[0-9]{{1,2}}{_SEPARATOR}[0-9]{{1,2}}\b"
    )
    game_type = variants.ENGLISH
    assumed_start = START_FEN

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.read_move = lru_cache(4096)(self.read_move)  # type: ignore[method-assign]

    def tags(self, name: str) -> dict[str, str]:
        return {"GameType": variants.ENGLISH}

    def dialect(self, tags: dict[str, str], first_move: str) -> Notation:
        return _notation_of(variants.take_layout(tags, first_move))

    def doubt(self, tags: Mapping[str, str], moves: Sequence[str]) -> str | None:
        return variants.suspicion(tags, moves)

    def fault(self, prose: str) -> str | None:
        if re.search(_LISTED_PIECES, prose):
            return f"{quote(prose)} looks like a position; write it as in B:W21,K22:B1,2"
        for pair in _PAIR.finditer(prose):
            if _is_in_reach(move := "-".join(filter(None, pair.groups())), rows=2):
                return f"{quote(prose)} is not a move; write {move}, or put a remark in {{braces}}"
        return super().fault(prose)

    def is_plausible(self, text: str) -> bool:
        return text[0].isalpha() or bool(re.match("(9|1[012])-", text)) or _is_in_reach(text, 7)

    def read_move(self, text: str) -> str:
        """In standard numbers, with the separator that its length calls for."""
        squares = []
        for name in _SQUARE.findall(text.lower()):
            if name.isdigit() and int(name) not in SQUARES:
                raise InvalidMoveError(f"there is no square {name} in the move {text}")
            standard = self._layout.standard(name)
            if (square := int(standard) if name.isdigit() else lettered_square(standard)) is None:
                raise InvalidMoveError(f"{name}, in the move {text}, is not a playing square")
            squares.append(square)
        rows = [row_and_column(square)[0] for square in squares]
        is_step = len(squares) == 2 and abs(rows[0] - rows[1]) == 1
        return ("-" if is_step else "x").join(map(str, squares))

    def read_fen(self, fen: str, first_move: str | None) -> str:
        """A FEN may leave the side to move open, as `?`. The first move then tells."""
        fen = self._layout.standard_fen(fen)
        if not fen.startswith("?"):
            return fen
        white = parse_fen(f"B{fen[1:]}")[1]
        if first_move is None:
            raise InvalidFenError("it does not say whose move it is, and no move follows")
        origin = read_squares(self.read_move(first_move))[0]
        return ("W" if white & square_bit(origin) else "B") + fen[1:]

    def read_score(self, text: str) -> str | None:
        return {"2-0": "0-1", "0-2": "1-0"}.get(text) if self._layout.scores_white_first else None

    def join_hops(self, move: str, following: str) -> str | None:
        """No reply starts where the mover has just landed, so such a jump is the next hop."""
        origin, is_jump, rest = following.partition("x")
        return f"{move}x{rest}" if is_jump and move.endswith(f"x{origin}") else None

    def readings(self, move: str, legal: Sequence[str]) -> Sequence[str]:
        return candidates(move, legal)


def _is_in_reach(move: str, rows: int) -> bool:
    """Whether a piece could get from each square to the next, at most so many rows away."""
    squares = [int(name) for name in re.findall("[0-9]+", move)]
    for (row, column), (to_row, to_column) in pairwise(map(row_and_column, squares)):
        down, across = abs(to_row - row), abs(to_column - column)
        is_step = down == across == 1 and ":" not in move
        is_jump = 0 < down <= rows and down % 2 == 0 and (down - across) % 4 == 0 and across <= rows
        if not (is_step or is_jump):
            return False
    return all(square in SQUARES for square in squares)


_notation_of = cache(CheckersNotation)
notation = _notation_of(Layout())
