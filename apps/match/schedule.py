"""Who plays whom, from which opening, in which order."""

import os
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, count
from random import Random

from crownhead import Board, CrownheadError, Engine, Limit, pdn
from crownhead.apps.jobs.output import tell
from crownhead.apps.match.records import Fixture
from crownhead.apps.match.settings import Rules
from crownhead.errors import quote
from crownhead.openings import Opening

RANDOM_PLIES = 8
BALANCED_SCORE = 30
BALANCE_LIMIT = Limit(nodes=5000)
CANDIDATES = 20
MAX_ATTEMPTS = 1000


class Deck:
    """A fixed list of openings, shuffled once and dealt round and round."""

    def __init__(self, openings: Sequence[Opening], seed: int, file: str | None = None) -> None:
        self.file = file
        # Of all that Random offers, only random() is promised to stay the same in every Python.
        random = Random(seed)
        self._openings = sorted(openings, key=lambda _: random.random())
        self.size: int | None = len(openings)
        lines = "\n".join(" ".join([opening.fen, *opening.moves]) for opening in openings)
        self.fingerprint = f"{len(openings)} with checksum {zlib.crc32(lines.encode()):08x}"

    def opening(self, round_: int) -> Opening:
        return self._openings[(round_ - 1) % len(self._openings)]


class RandomDeck:
    """Random lines that a short search finds about level. Each depends only on seed and round."""

    size = file = None

    def __init__(self, rules: Rules, plies: int, seed: int) -> None:
        self._rules, self._plies, self._seed = rules, plies, seed
        self._engine = Engine({"Hash": 1})
        self.fingerprint = f"random, {plies} plies"

    def opening(self, round_: int) -> Opening:
        random = Random(f"{self._seed} {round_}")
        candidates: list[tuple[int, Opening]] = []
        for _ in range(MAX_ATTEMPTS):
            if board := self._random_line(random):
                self._engine.new_game()
                lead = abs(self._engine.search(board, BALANCE_LIMIT).score)
                candidates.append((lead, _as_opening(board)))
                if lead <= BALANCED_SCORE or len(candidates) == CANDIDATES:
                    break
        if not candidates:
            raise CrownheadError(f"random games do not last {self._plies} plies; ask for fewer")
        return min(candidates, key=lambda candidate: candidate[0])[1]

    def _random_line(self, random: Random) -> Board | None:
        board = self._rules.board(seed=int(random.random() * 2**31))
        while not board.is_game_over():
            if board.ply() == self._plies:
                return board
            moves = board.legal_moves
            board.push(moves[int(random.random() * len(moves))])
        return None


def open_deck(source: str | None, rules: Rules, plies: int | None, seed: int) -> Deck | RandomDeck:
    """The deck that `source` names, or that is in that file, with lines cut to `plies`."""
    board = rules.board()
    ballots = board.game.decks()
    source = source or next(iter(ballots), "random")
    if source == "random":
        return RandomDeck(rules, RANDOM_PLIES if plies is None else plies, seed)
    if source == "start":
        return Deck([_as_opening(board)], seed)
    if source in ballots:
        if plies is not None:
            raise CrownheadError("--opening-plies is for random openings and files, not ballots")
        return Deck(ballots[source](), seed)
    if source != "-" and not os.path.exists(source):  # noqa: PTH110 - never raises, unlike pathlib
        raise CrownheadError(
            f"--openings {quote(source)} is neither a file nor one of "
            f"{', '.join([*ballots, 'random', 'start'])}: the decks of {rules.game}"
        )
    if openings := list(_read_openings(source, rules, plies)):
        return Deck(openings, seed, source)
    raise CrownheadError(f"{source} holds no opening")


def _read_openings(path: str, rules: Rules, plies: int | None) -> Iterator[Opening]:
    seen = set()
    for record in pdn.read_openings(path, rules.board(), lambda note: tell(f"{path}: {note}")):
        nodes = record.nodes[:plies]
        # A fault beyond the plies that are wanted does no harm.
        if record.error and (record.fen is None or plies is None or len(nodes) < plies):
            raise CrownheadError(f"{path}: {record.error}")
        where = f"{path}: record {record.index}"
        if record.game != rules.game:
            raise CrownheadError(f"{where} is {record.game}, but the match is {rules.game}")
        board = rules.board(record.fen)
        for node in nodes:
            board.push(node.move)
            if node.setup:
                board.set_fen(node.setup)
        if board.is_game_over():
            hint = "; --opening-plies takes the start of each game" if nodes else ""
            raise CrownheadError(f"{where} leaves no game to play{hint}")
        if (position := rules.position(board)) not in seen:
            seen.add(position)
            yield _as_opening(board)


def _as_opening(board: Board) -> Opening:
    moves = tuple(map(str, board.move_stack))
    return Opening(board.root().fen(count=True), moves, board.game.opening_name(board))


def pairings(players: int, *, gauntlet: bool) -> list[tuple[int, int]]:
    """Everyone against everyone, or in a gauntlet only the first against the rest."""
    return [pair for pair in combinations(range(players), 2) if not gauntlet or pair[0] == 0]


def fixtures(
    pairs: Sequence[tuple[int, int]],
    games: int,
    deck: Deck | RandomDeck,
    played: Mapping[int, Fixture],
    stops_before: Callable[[int], bool] = lambda round_: False,
) -> Iterator[Fixture]:
    """What is left of `games` games for each pair. A longer match begins as a shorter one does."""
    begun = {fixture.round: fixture.opening for fixture in played.values()}
    last_begun = max(begun, default=0)
    for round_ in count(1):
        legs = min(games - 2 * (round_ - 1), 2)
        if legs <= 0 or (round_ > last_begun and stops_before(round_)):
            return
        opening = begun.get(round_) or deck.opening(round_)
        for place, pair in enumerate(pairs):
            for leg in range(legs):
                number = 2 * ((round_ - 1) * len(pairs) + place) + leg + 1
                if number not in played:
                    yield Fixture(number, round_, pair[leg], pair[1 - leg], opening)
