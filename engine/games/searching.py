"""What finding games in a collection asks of their game."""

from __future__ import annotations

from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from crownhead.errors import CrownheadError, quote

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.games.base import Fields, Game

KEY_BYTES = 8
#: The material of a position that has none to speak of, as in the middle of an exchange.
UNSETTLED = b"\xff\xff"


class Trail(NamedTuple):
    """The positions that a line of play passes through, from its start to its end."""

    #: In full, with spaces between them.
    moves: str
    #: KEY_BYTES for each position.
    keys: bytes
    #: For each position, a byte below 0xD8 for each side; or UNSETTLED.
    materials: bytes


class Searching:
    """As it stands, it finds positions in any game."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def trail(self, start: Fields, moves: str) -> Trail | None:
        """None unless the moves are legal. It takes them in full, and may take other spellings.

        What it does take, move numbers included, it must read just as records are read.
        """
        state, keys = self._game.kernel.State(start), [self._key(start)]
        for move in moves.split():
            if not (move.isascii() and state.push(move.encode())):
                return None
            keys.append(self._key(state.fields()))
        return Trail(" ".join(moves.split()), b"".join(keys), UNSETTLED * len(keys))

    def materials(self, text: str) -> list[bytes]:
        """Those of a Trail that `text` describes. Raises CrownheadError."""
        raise CrownheadError(f"{self._game.name} has no material to search by")

    def openings(self, name: str) -> list[Board]:
        """The positions that a name or a number stands for. Raises CrownheadError."""
        raise CrownheadError(f"{self._game.name} has no opening called {quote(name)}")

    def _key(self, fields: Fields) -> bytes:
        text = f"{self._game.name} {self._game.format_fen(fields)}"
        return blake2b(text.encode(), digest_size=KEY_BYTES).digest()
