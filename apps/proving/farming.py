"""Shares a proof out over a cluster. The top of the tree stays here, and its leaves are tasks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from crownhead import Board, CrownheadError, SearchControl
from crownhead.apps.jobs.executor import Workers, worker_cache
from crownhead.move import Color
from crownhead.proofs.bounds import Bounds, Claim
from crownhead.proofs.proof import Finding
from crownhead.proofs.proving import ENTRY_BYTES, Prover, open_questions
from crownhead.proofs.strategy import LINE, Buffer, split, spool
from crownhead.proofs.walking import children
from crownhead.search.knowledge import Knowledge

if TYPE_CHECKING:
    from crownhead.games.base import Game
    from crownhead.score import Result
    from crownhead.search.request import Request

# A task has a share of the nodes spent so far, from a twentieth of a second to half a minute.
MIN_TASK_NODES, MAX_TASK_NODES = 20_000, 16_000_000
# The entries that go with a task, and that come back from it.
HINTS = 30_000
# A proof is collected here until it has so many open lines for each slot.
LINES_PER_SLOT = 64
# As in ext/checkers/proofs/dfpn.pxd: where every move has to be refuted, tasks take one each.
CROWDING = 16


class Setup(NamedTuple):
    game: str
    options: Mapping[str, Any]
    pieces: int
    hints: bytes

    def prover(self) -> Prover:
        """With a new table, so that what comes back is this task's own."""
        knowledge = _knowledge(Board(self.game).game, self.options)
        prover = Prover(knowledge, self.options["Hash"], 1)
        prover.learn(self.hints)
        return prover


@worker_cache
def _knowledge(game: Game, options: Mapping[str, Any]) -> Knowledge:
    return Knowledge(game, options, None)


class Leaf(NamedTuple):
    setup: Setup
    #: From the root to the position to work on.
    path: list[Board]
    attacker: Color
    nodes: int
    seconds: float


class Harvest(NamedTuple):
    path: list[Board]
    attacker: Color
    nodes: int
    entries: bytes


def search_leaf(leaf: Leaf) -> Harvest:
    prover = leaf.setup.prover()
    answer = prover.ask(leaf.path[-1], leaf.attacker, leaf.nodes, SearchControl(), leaf.seconds)
    given = set(split(leaf.setup.hints, ENTRY_BYTES))
    found = split(prover.table.heaviest(2 * HINTS), ENTRY_BYTES)
    entries = b"".join(entry for entry in found if entry not in given)
    return Harvest(leaf.path, leaf.attacker, answer.nodes, entries)


def collect_batch(batch: tuple[Setup, Claim, bytes]) -> bytes:
    setup, claim, wanted = batch
    prover = setup.prover()
    if prover.endgames.pieces != setup.pieces:
        lack = f"a worker has databases of {prover.endgames.pieces} pieces, and this machine"
        raise CrownheadError(f"{lack} of {setup.pieces}; set EgdbPieces to the fewer")
    prover.make_room(prover.capacity)
    return prover.collect(claim, wanted, b"", SearchControl())


class Farm:
    def __init__(self, prover: Prover, workers: Workers, options: Mapping[str, Any]) -> None:
        self._prover = prover
        self._workers = workers
        self._options = options
        self._found = Finding(Bounds())
        #: The tasks at or below each position, by its FEN and the attacker.
        self._busy = Counter[tuple[str, Color]]()

    def search(
        self, request: Request, goal: Result | None, note: Callable[[Finding], None]
    ) -> None:
        """As `Prover.prove`, whose findings go to `note`."""

        def back_up(nodes: int) -> bool:
            """Search the top a little, which closes its cycles too. Whether there is more to do."""
            short = request._replace(budget=request.budget._replace(nodes=MIN_TASK_NODES // 4))
            found = self._prover.prove(short, goal)
            bounds = found.bounds.narrowed(self._found.bounds)
            self._found = Finding(bounds, None, self._found.nodes + found.nodes + nodes)
            note(self._found)
            is_late = 0 < request.budget.seconds <= request.elapsed()
            return bool(open_questions(request.board, bounds, goal)) and not is_late

        if not back_up(0):
            return
        for harvest in self._workers.map_unordered(search_leaf, self._leaves(request, goal)):
            self._prover.learn(harvest.entries)
            for board in reversed(harvest.path):
                self._busy[board.fen(), harvest.attacker] -= 1
                if board is not harvest.path[-1]:
                    self._prover.ask(board, harvest.attacker, 1, request.control)
            if not back_up(harvest.nodes):
                return

    def _leaves(self, request: Request, goal: Result | None) -> Iterator[Leaf]:
        for turn in count():
            questions = open_questions(request.board, self._found.bounds, goal)
            attacker = questions[turn % len(questions)]
            if turn % self._workers.slots == 0:
                setup = self._setup(HINTS)
            share = self._found.nodes // (8 * self._workers.slots)
            nodes = min(max(share, MIN_TASK_NODES), MAX_TASK_NODES)
            path = self._most_proving_path(request.board, attacker, nodes)
            self._busy.update((board.fen(), attacker) for board in path)
            seconds = request.budget.less(request.elapsed()).seconds
            yield Leaf(setup, path, attacker, nodes, seconds)

    def _most_proving_path(self, root: Board, attacker: Color, nodes: int) -> list[Board]:
        """Down to a position that has had less work than a task's, and has no task yet."""

        def numbers(board: Board) -> tuple[float, float, float]:
            return self._prover.table.numbers(board.state.fields(), attacker.value)

        path = [root]
        while True:
            phi, delta, work = numbers(path[-1])
            if work < nodes and not self._busy[path[-1].fen(), attacker]:
                return path
            crowding = 1 if phi < delta else CROWDING
            costs = [
                (cost * (1 + (crowding - 1) * self._busy[child.fen(), attacker]), child)
                for _, child in children(path[-1])
                if child not in path and 0 < (cost := numbers(child)[1]) < inf
            ]
            if not costs:
                return path
            path.append(min(costs, key=lambda option: option[0])[1])

    def collect(self, claim: Claim, wanted: bytes, known: Buffer) -> list[Buffer]:
        slots, lines = self._workers.slots, len(wanted) // LINE.size
        if lines < LINES_PER_SLOT * slots:
            return [self._prover.collect(claim, wanted, known, SearchControl(), 2 * lines)]
        setup, size = self._setup(10 * HINTS), LINE.size * (lines // (2 * slots))
        batches = ((setup, claim, wanted[i : i + size]) for i in range(0, len(wanted), size))
        return [spool([piece]) for piece in self._workers.map(collect_batch, batches)]

    def _setup(self, hints: int) -> Setup:
        prover = self._prover
        entries = prover.table.heaviest(hints)
        return Setup(prover.knowledge.game.name, self._options, prover.endgames.pieces, entries)
