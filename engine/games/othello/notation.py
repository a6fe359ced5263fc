"""How records write Othello: `f5d6c3`, with no word of a pass, and the discs as the result."""

import re
from collections.abc import Sequence

from crownhead.games.notation import DASHES, OR_BACK, Notation
from crownhead.games.othello import PASS

_CELL = "[-XO*.xo]"
_SQUARE = "[a-h][1-8]"


class OthelloNotation(Notation):
    # In "White must pass" the word is prose.
    move = rf"(?i:{_SQUARE}(?:-?(?:{_SQUARE}|pa(?:ss)?){OR_BACK})*+|(?<![a-z] )pa(?:ss)?)(?!\w)"
    position = (
        rf"(?<![-*.\w])(?:(?:{_CELL}{{8}} ){{7}}"
        rf"|(?=[-*.]*+[XOxo])(?![Xx]++(?![-.Oo])){_CELL}{{24}})"
        r"[-*.?\w]*+(?: +[-*?\w](?!\w))?"
    )
    opening = rf"(?i:\b(?:f5|e6|d3|c4)[-, ]*{_SQUARE})"
    slip = rf"(?i:\b(?:[a-z][0-9]{{1,2}}|[1-8][a-h])\b|\b\w{{0,200}}{_SQUARE}[a-z][0-9]\w*)"
    score = rf"[0-9]{{1,2}} ?[{DASHES}:] ?[0-9]{{1,2}}(?![-/.:]?[0-9])"
    game_type = "50"
    implied_move = PASS

    def fault(self, prose: str) -> str | None:
        if cells := re.fullmatch(f"({_CELL}{{3,}}) [XO]", prose):
            return f"an Othello position has 64 cells, not {len(cells[1])}"
        return super().fault(prose)

    def read_move(self, text: str) -> str:
        return PASS if text.lower() == "pa" else text.lower()

    def read_score(self, text: str) -> str | None:
        if not re.fullmatch(self.score, text):
            return None
        black, white = map(int, re.findall("[0-9]+", text))
        if not 2 < black + white <= 64:
            return None
        return "1-0" if black > white else "0-1" if black < white else "1/2-1/2"

    def split_moves(self, text: str, fields: tuple[int, ...]) -> Sequence[str]:
        return re.findall(f"{_SQUARE}|pa(?:ss)?", text)


notation = OthelloNotation()
