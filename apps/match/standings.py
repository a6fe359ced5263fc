"""The running totals of a match."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from crownhead.apps.match.records import PlayedGame
from crownhead.apps.match.settings import Rules
from crownhead.apps.match.stats import Rating, Sprt, rate
from crownhead.openings import Opening

KEPT_FORFEITS = 100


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


class Tally:
    """Results from one engine's side."""

    def __init__(self) -> None:
        #: Both are indexed by half points. The pairs leave out those that repeat earlier games.
        self.games, self.pairs = [0] * 3, [0] * 5
        #: The evidence: how many openings have each mean score.
        self.scores: Counter[float] = Counter()
        self._clusters: defaultdict[Hashable, Mean] = defaultdict(Mean)

    def add_pair(self, opening: Hashable, half_points: int, *, is_repeat: bool = False) -> None:
        """A repeat gives its opening no more weight, but stays in the mean of that opening.

        To drop it would favour the long games, which seldom repeat, over the trap that always does.
        """
        self.pairs[half_points] += not is_repeat
        cluster = self._clusters[opening]
        if (before := cluster.value) is not None:
            self.scores -= Counter([before])
        cluster.add(half_points / 4)
        self.scores[cluster.total / cluster.count] += 1

    @property
    def openings(self) -> int:
        return len(self._clusters)

    @property
    def played(self) -> int:
        return sum(self.games)

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2

    @property
    def rating(self) -> Rating | None:
        return rate(self.scores)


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
        self,
        names: Sequence[str],
        pairings: Sequence[tuple[int, int]],
        rules: Rules,
        sprt: Sprt | None = None,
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
        #: The pairs that have ended since the last new game, and were nothing but repeats.
        self.stale_pairs = 0
        #: Why no more openings were dealt, if the match ended short of its length or its verdict.
        self.stopped: str | None = None
        self._evidence = _Evidence(rules)
        # Of each game that waits for the other of its pair: Black's half points, and if it repeats.
        self._first_legs: dict[tuple[int, int, int], tuple[int, bool]] = {}

    def add(self, game: PlayedGame) -> None:
        self.played += 1
        self.endings[game.ending] += 1
        if game.ending.is_forfeit and len(self.forfeited) < KEPT_FORFEITS:
            self.forfeited.append(game)
        for side, engine in enumerate(game.players):
            standing, points = self.engines[engine], game.half_points(side)
            standing.add_effort(game, side)
            standing.forfeits += game.ending.is_forfeit and not points
            standing.tally.games[points] += 1
            self.tallies[engine, game.players[1 - side]].games[points] += 1
        self._pair_up(game)

    def _pair_up(self, game: PlayedGame) -> None:
        cluster, is_repeat = self._evidence.place(game)
        self.repeats += is_repeat
        if not is_repeat:
            self.stale_pairs = 0
        _, round_, black, white, _ = game.fixture
        if (first := self._first_legs.pop((round_, white, black), None)) is None:
            self._first_legs[round_, black, white] = game.half_points(0), is_repeat
            return
        opponents_points, first_is_repeat = first
        is_repeat &= first_is_repeat
        self.stale_pairs += is_repeat
        blacks = game.half_points(0) + 2 - opponents_points
        for engine, opponent, points in ((black, white, blacks), (white, black, 4 - blacks)):
            for tally in (self.engines[engine].tally, self.tallies[engine, opponent]):
                tally.add_pair(cluster, points, is_repeat=is_repeat)

    @property
    def verdict(self) -> str | None:
        """The hypothesis about the first engine that the SPRT has accepted."""
        return self.sprt.verdict(self.engines[0].tally.scores) if self.sprt else None


class _Evidence:
    """Knows which openings are one, and which games have been played before."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._routes: dict[str, Opening] = {}
        self._clusters: dict[str, str] = {}
        self._courses: dict[int, str] = {}

    def place(self, game: PlayedGame) -> tuple[str, bool]:
        """The position that stands for the game's opening, and whether the game is a repeat."""
        opening = game.fixture.opening
        position = self._rules.position(self._rules.set_up(opening))
        board = self._rules.board(position)
        image = min(board.game.images(board.state.fields()))
        route = self._routes.setdefault(position, opening)
        moves = (*route.moves, *(ply.move for ply in game.plies))
        start = self._rules.board(route.fen).fen()
        course = hash((game.players, game.winner, game.ending, start, moves))
        if cluster := self._courses.get(course):
            # An opening that only leads into another's game, as a longer line may, is that one.
            return self._clusters.setdefault(image, cluster), True
        self._courses[course] = self._clusters.get(image, image)
        return self._courses[course], False
