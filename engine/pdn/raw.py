"""A record as it is written, before any move is checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from crownhead.games import GAME_NAMES, get_game
from crownhead.games.base import Game
from crownhead.pdn.notation import Token, game_told
from crownhead.pdn.plain import Plain


class PdnError(Exception):
    """What is wrong with a record, and where."""

    def __init__(self, cause: str, line: int, move: str = "") -> None:
        self.cause, self.line, self.move = cause, line, move


@dataclass(slots=True)
class RawRecord:
    line: int
    game: Game
    #: Name, value and line.
    tags: list[tuple[str, str, int]] = field(default_factory=list)
    #: The comments and titles above it.
    preface: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    terminator: str = ""
    #: All of it, if it was read by the short cut; it then has no tags or tokens here.
    plain: Plain | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.plain or self.tags or self.tokens or self.terminator)

    @property
    def moves(self) -> list[str]:
        return [text for kind, text, _ in self.tokens if kind == "move"]

    @property
    def ends_with_star(self) -> bool:
        """Whether the star on its last move is all that ends it, and so marks no forced move."""
        if self.terminator:
            return False
        played = (
            token[:2] for token in reversed(self.tokens) if token[0] not in ("comment", "prose")
        )
        return next(played, None) == ("mark", "*")

    def first(self, *kinds: str) -> Token:
        """The first token of any of these kinds; an empty one if there is none."""
        return next((token for token in self.tokens if token[0] in kinds), ("", "", 0))

    def has(self, *kinds: str) -> bool:
        return bool(self.first(*kinds)[0])

    def has_tag(self, name: str) -> bool:
        return any(given.lower() == name.lower() for given, _, _ in self.tags)

    def just_had(self, kind: str, line: int) -> bool:
        return bool(self.tokens) and self.tokens[-1][::2] == (kind, line)

    def game_tagged(self) -> Game | None:
        tags = {name.lower(): value.strip() for name, value, _ in self.tags}
        if (name := tags.get("game", "").lower()) in GAME_NAMES:
            return self.game if name == self.game.name else get_game(name)
        if number := tags.get("gametype", "").partition(",")[0]:
            games = chain([self.game], map(get_game, GAME_NAMES))
            return next((game for game in games if game.notation.game_type == number), self.game)
        return game_told(tags["fen"], self.game) if tags.get("fen") else None

    def is_heading_of(self, game: RawRecord) -> bool:
        """Whether it is one line of words, with moves that `game` begins with anyway."""
        if self.terminator or (self.tags and game.tags) or not self.has("prose"):
            return False
        if self.has("first", "position", "setup", "error"):
            return False
        moves, is_one_line = self.moves, self.tokens[0][2] == self.tokens[-1][2]
        return is_one_line and bool(moves) and moves == game.moves[: len(moves)]

    def divisions(self) -> Iterator[list[RawRecord]]:
        """The ways to cut it into several games: at every line, after words or gaps, at gaps."""
        breaks = list(_breaks(self.tokens))
        tried = 0
        for least in (0, 1, 2):
            starts = [start for start, strength in breaks if strength >= least]
            if len(starts) not in (0, tried):
                tried = len(starts)
                runs = (self.tokens[a:b] for a, b in pairwise([0, *starts, len(self.tokens)]))
                parts = [RawRecord(run[0][2], self.game, tokens=run) for run in runs]
                parts[0].preface, parts[-1].terminator = self.preface, self.terminator
                yield parts


def _breaks(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Where another game may start: 2 after a gap, 1 after words, 0 after a mere line end."""
    depth = last_move = 0
    start = None
    for place, (kind, _, line) in enumerate(tokens):
        if start is None and depth == 0 and last_move and line > tokens[place - 1][2]:
            start = place
        if kind == "move" and depth == 0:
            if start is not None:
                has_gap = line > tokens[start - 1][2] + 1
                yield start, 2 if has_gap else tokens[start - 1][0] == "prose"
            start, last_move = None, line
        depth += (kind == "open") - (kind == "close")
