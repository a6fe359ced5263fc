"""How records write a game."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from crownhead.errors import quote

#: Word processors put any of these in place of a hyphen.
DASHES = "-\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\u2212\uff0d"
#: A pattern that matches nothing.
NEVER = "(?!)"
#: Ends each group that is repeated possessively. Without it, Python before 3.11.5 (Debian 12's)
#: keeps what a failed repeat has consumed. An atomic group would take memory for every repeat.
OR_BACK = f"|{NEVER}"


class Notation:
    """What reading and writing records asks of a game. Its patterns have no named groups."""

    #: A move as anyone may write it, or several that are run together.
    move = r"(?=[\w-]*\d)\w[\w-]*+|(?i:pass)\b"
    #: A position that stands among other text. It should take in a faulty one too.
    position = NEVER
    #: First moves that no other game has.
    opening = NEVER
    #: What, among prose, is a move gone wrong.
    slip = NEVER
    #: A result in the game's own terms, for `read_score`.
    score = NEVER
    #: Its number in PDN's GameType tag.
    game_type: str | None = None
    #: Where other programs take a record to start that has no tag for its game or its position.
    assumed_start: str | None = None
    #: A move that records leave out where it is the only one.
    implied_move: str | None = None

    def tags(self, name: str) -> dict[str, str]:
        """The tags that say that a record is of this game, which is called `name`."""
        return {"Game": name}

    def dialect(self, tags: dict[str, str], first_move: str) -> Notation:
        """The notation of one record, whose tags it may put right.

        Raises CrownheadError if the record is of a game that only looks like this one.
        """
        return self

    def doubt(self, tags: Mapping[str, str], moves: Sequence[str]) -> str | None:
        """Why a record that could not be read may be of another game."""
        return None

    def fault(self, prose: str) -> str | None:
        """Why words outside braces cannot simply be kept as a comment."""
        slip = re.search(self.slip, prose)
        return slip and f"{quote(slip[0])} is not a move, a result or a {{comment}}"

    def is_plausible(self, text: str) -> bool:
        """Whether what matched `move` in a title is a move, rather than a date or a score."""
        return True

    def read_move(self, text: str) -> str:
        """What matched `move`, as near as may be to the game's spelling. Raises a MoveError."""
        return text

    def read_fen(self, fen: str, first_move: str | None) -> str:
        """A record's position as the game parses it. Raises a CrownheadError."""
        return fen

    def read_score(self, text: str) -> str | None:
        """The result, `1-0` if the first player won, where `text` gives it in other terms."""
        return None

    def split_moves(self, text: str, fields: tuple[int, ...]) -> Sequence[str]:
        """The moves that are run together in `text`, in this position. Raises a MoveError."""
        return (text,)

    def join_hops(self, move: str, following: str) -> str | None:
        """The whole move, if `following` only continues `move`."""
        return None

    def readings(self, move: str, legal: Sequence[str]) -> Sequence[str]:
        """The legal moves that a move written in part may mean."""
        return ()
