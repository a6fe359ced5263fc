"""The running totals of a match."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from crownhead.apps.match.records import PlayedGame
from crownhead.apps.match.stats import Rating, Sprt, rate

KEPT_FORFEITS = 100


@dataclass
class Tally:
    """Results from one engine's side. Both lists are indexed by half points."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)

    @property
    def played(self) -> int:
        return sum(self.games)

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2

    @property
    def rating(self) -> Rating | None:
        return rate(self.pairs)


@dataclass
class Mean:
    total: float = 0
    count: int = 0

    def add(self, value: float | None) -> None:
        if value is not None:
            self.total += value
            self.count += 1

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None


@dataclass
class Standing:
    """One engine against all its opponents. The means leave out forced moves."""

    name: str
    tally: Tally = field(default_factory=Tally)
    forfeits: int = 0
    seconds: Mean = field(default_factory=Mean)
    depth: Mean = field(default_factory=Mean)
    nodes: Mean = field(default_factory=Mean)
    least_clock: float | None = None
    total_seconds: float = 0
    longest_seconds: float = 0

    def add_effort(self, game: PlayedGame, side: int) -> None:
        for ply in game.plies:
            if ply.side != side or ply.seconds is None:
                continue
            self.total_seconds += ply.seconds
            self.longest_seconds = max(self.longest_seconds, ply.seconds)
            if not ply.forced:
                self.seconds.add(ply.seconds)
                self.depth.add(ply.depth)
                self.nodes.add(ply.nodes)
        clocks = (self.least_clock, game.least_clock[side])
        self.least_clock = min((left for left in clocks if left is not None), default=None)


class Standings:
    def __init__(
        self, names: Sequence[str], pairings: Sequence[tuple[int, int]], sprt: Sprt | None
    ) -> None:
        self.engines = [Standing(name) for name in names]
        self.pairings = pairings
        #: By (engine, opponent), both ways round.
        self.tallies = {key: Tally() for pair in pairings for key in (pair, pair[::-1])}
        self.sprt = sprt
        self.played = 0
        self.endings: Counter[str] = Counter()
        self.forfeited: list[PlayedGame] = []
        #: Games that the same engines had already played with the same colours, move for move.
        self.repeats = 0
        self._courses: set[int] = set()
        self._first_halves: dict[tuple[int, int, int], int] = {}

    def add(self, game: PlayedGame) -> None:
        self.played += 1
        self.endings[game.ending] += 1
        if not game.ending.is_forfeit:
            opening = game.fixture.opening
            course = hash((game.players, *opening[:2], *(ply.move for ply in game.plies)))
            self.repeats += course in self._courses
            self._courses.add(course)
        elif len(self.forfeited) < KEPT_FORFEITS:
            self.forfeited.append(game)
        for side, engine in enumerate(game.players):
            opponent, points = game.players[1 - side], game.half_points(side)
            standing = self.engines[engine]
            standing.add_effort(game, side)
            standing.forfeits += game.ending.is_forfeit and not points
            pair = (game.fixture.round, engine, opponent)
            earlier = self._first_halves.pop(pair, None)
            if earlier is None:
                self._first_halves[pair] = points
            for tally in (standing.tally, self.tallies[engine, opponent]):
                tally.games[points] += 1
                if earlier is not None:
                    tally.pairs[earlier + points] += 1

    @property
    def verdict(self) -> str | None:
        """The hypothesis about the first engine that the SPRT has accepted."""
        return self.sprt.verdict(self.engines[0].tally.pairs) if self.sprt else None


def describe_end(game: PlayedGame, names: Sequence[str]) -> str:
    if game.winner is None:
        return f"Draw: {game.reason}"
    winner, loser = (names[game.players[side ^ game.winner]] for side in (0, 1))
    if game.ending.is_forfeit:
        return f"{loser} forfeits ({game.ending}): it {game.reason}"
    return f"{winner} wins: {game.reason}"
