"""What finding games asks of checkers: their positions, their material and their openings."""

import re
from difflib import get_close_matches
from itertools import product
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.board import Board
from crownhead.errors import CrownheadError, quote
from crownhead.games.base import Fields
from crownhead.games.checkers import CHECKERS
from crownhead.games.checkers.fen import MAX_PIECES
from crownhead.games.searching import Searching, Trail
from crownhead.openings import Opening, three_move
from crownhead.openings.tables import NAMES

if TYPE_CHECKING:
    from crownhead.ext.checkers import batch
else:
    batch = ext.load("checkers.batch")

# As in ext/checkers/batch.pyx.
_MATERIAL_BASE = 13
_SIDE = re.compile("([0-9]{1,2})|(?=.)(?:([0-9]{1,2})m)?(?:([0-9]{1,2})k)?")


class CheckersSearching(Searching):
    def trail(self, start: Fields, moves: str) -> Trail | None:
        found = batch.trail(start, moves.encode(errors="replace"))
        return Trail(*found) if found else None

    def materials(self, text: str) -> list[bytes]:
        sides = re.split("-|vs?", "".join(text.lower().split()))
        codes = [_material_codes(side) for side in sides]
        if len(codes) != 2 or not all(codes):
            raise CrownheadError(
                f"{quote(text)} is not a material; write Black's and then White's, as 3-2 for "
                f"pieces or 2m1k-2k for men and kings, with at most {MAX_PIECES} a side"
            )
        return list(map(bytes, product(*codes)))

    def openings(self, name: str) -> list[Board]:
        if name.isdigit():
            ballots = three_move(barred=True)
            found = [ballot for ballot in ballots if str(ballot.number) == name.lstrip("0")]
            hint = f"; the ballots run from 1 to {len(ballots)}"
        else:
            lines = [line for line, called in NAMES.items() if _plain(called) == _plain(name)]
            found = [Opening(moves=tuple(line.split())) for line in lines]
            near = get_close_matches(name.title(), set(NAMES.values()))
            hint = f"; there is {' and '.join(near)}" if near else ""
        if not found:
            raise CrownheadError(f"no opening is called {quote(name)}{hint}")
        return [opening.board() for opening in found]


def _material_codes(side: str) -> list[int]:
    if not (match := _SIDE.fullmatch(side)):
        return []
    pieces, men, kings = (int(number or 0) for number in match.groups())
    splits = [(pieces - n, n) for n in range(pieces + 1)] if pieces else [(men, kings)]
    return [_MATERIAL_BASE * men + kings for men, kings in splits if men + kings <= MAX_PIECES]


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


searching = CheckersSearching(CHECKERS)
