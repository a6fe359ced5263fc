"""Runs the compiled prover: two questions, each whether a side wins, on all its threads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle, islice
from threading import Timer
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.board import DEFAULT_DRAW_PLIES, Board
from crownhead.errors import CrownheadError, LimitError
from crownhead.move import Color, Move
from crownhead.proofs.bounds import Bounds, Claim
from crownhead.proofs.proof import (
    Finding,
    FindingListener,
    Proof,
    Report,
    UnsoundProofError,
    run_checker,
)
from crownhead.proofs.strategy import NO_MOVE, Buffer, Strategy, merge, open_line, split
from crownhead.proofs.walking import after, children, ending, progresses_in_time
from crownhead.search.control import SearchControl
from crownhead.search.memory import hash_refusal
from crownhead.search.threads import available_cores, start_thread

if TYPE_CHECKING:
    from crownhead.endgames import Endgames
    from crownhead.ext.checkers.proofs import prover as kernel
    from crownhead.score import Result
    from crownhead.search.knowledge import Knowledge
    from crownhead.search.request import Request
else:
    kernel = ext.load("checkers.proofs.prover")

ENTRY_BYTES = kernel.ENTRY_BYTES
# The questions take turns, each twice as long as the last, up to about a second.
FIRST_NODES, MAX_NODES_PER_THREAD = 256, 1 << 19
MIN_NODES_PER_THREAD = 2048
# An easy proof is over before a large table could be cleared.
SMALL_TABLE_MIB, SMALL_TABLE_NODES = 4, 100_000
#: How many lines are collected in memory before they are merged with the rest.
LINES_PER_ROUND = 1 << 22

#: Gives lines that follow from the open ones, given the strategy so far.
Collect = Callable[[Claim, bytes, Buffer], Iterable[Buffer]]


class StoppedError(Exception):
    """The control was stopped while a proof was being collected or checked."""


class Answer(NamedTuple):
    claim: Claim | None
    move: Move | None
    nodes: int


def open_questions(board: Board, bounds: Bounds, goal: Result | None) -> list[Color]:
    """The sides whose win is still in question, and matters to the goal."""
    if bounds.result:
        return []
    asked = (
        (board.turn, bounds.most == "win" and goal != "draw"),
        (board.turn.other, bounds.least == "loss" and goal != "win"),
    )
    return [side for side, is_open in asked if is_open]


class Prover:
    """A table of what is proved and guessed, which serves one position after another.

    The table starts small. `before_growth` is called before it takes all of `hash_mib`. The
    `guide` has larger databases, which help to choose moves and which no proof rests on.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        hash_mib: int,
        threads: int,
        before_growth: Callable[[], object] = int,
        guide: Endgames | None = None,
    ) -> None:
        if not (knowledge.proofs and knowledge.endgames):
            raise CrownheadError(f"there is no prover for {knowledge.game.name}")
        self.knowledge = knowledge
        self.endgames = knowledge.endgames
        self._shelf = knowledge.proofs
        self._hash_mib = hash_mib
        self._threads = min(threads, available_cores())
        self._before_growth = before_growth
        self._guide = guide
        self._nodes = 0
        #: Each earlier proof that has been looked at, and whether it is in use.
        self._earlier: dict[Proof, bool] = {}
        self._make_table(min(hash_mib, SMALL_TABLE_MIB))

    def _make_table(self, mib: int) -> None:
        evaluator = self.knowledge.evaluation.evaluator(
            self.knowledge.game, self.endgames.address()
        )
        try:
            guide = self._guide.address() if self._guide else 0
            self.table = kernel.Prover(mib << 20, self._threads, evaluator, guide)
        except MemoryError:
            raise hash_refusal(mib) from None
        #: How many entries it has room for, roughly.
        self.capacity = (mib << 20) // ENTRY_BYTES
        self._table_mib = mib

    def make_room(self, entries: int) -> None:
        """Before about so many more are stored."""
        self._nodes += entries
        if self._nodes > SMALL_TABLE_NODES and self._table_mib < self._hash_mib:
            self._before_growth()
            known = self.table.heaviest(self.capacity)
            self._make_table(self._hash_mib)
            self.table.learn(known)

    def learn(self, entries: Buffer) -> None:
        self.make_room(len(entries) // ENTRY_BYTES)
        self.table.learn(entries)

    def prove(
        self,
        request: Request,
        goal: Result | None = None,
        with_proof: bool = False,
        on_progress: FindingListener | None = None,
    ) -> Finding:
        """As `Engine.prove`."""
        if goal not in (None, "win", "draw"):
            raise LimitError(f"the goal is 'win' or 'draw', not {goal!r}")
        if request.budget.depth:
            raise LimitError("a proof has no depth; limit its time or its nodes")
        found = Finding(Bounds())
        with suppress(StoppedError):
            self.reuse(request.board, request.control)
            found = self._search(request, goal, on_progress)
            if with_proof and found.bounds != Bounds():
                return found._replace(
                    proof=self.proof(request.board, found.bounds, request.control)
                )
        return found

    def _search(
        self, request: Request, goal: Result | None, on_progress: FindingListener | None
    ) -> Finding:
        board, budget = request.board, request.budget
        found, share = Finding(Bounds()), FIRST_NODES
        if end := ending(board, self.endgames):
            return Finding(end, self._database_move(board, end))
        for attacker in cycle((board.turn, board.turn.other)):
            if not (questions := open_questions(board, found.bounds, goal)):
                break
            if attacker not in questions:
                continue
            nodes = min(share, budget.nodes - found.nodes) if budget.nodes else share
            seconds = budget.seconds and budget.seconds - request.elapsed()
            if request.control.stopped or nodes <= 0 or (seconds < 0 and found.nodes):
                break
            claim, move, spent = self.ask(board, attacker, nodes, request.control, seconds)
            bounds = found.bounds.narrowed(claim.bounds(board.turn)) if claim else found.bounds
            found = Finding(bounds, move or found.move, found.nodes + spent)
            share = min(share * 3 // 2, self._threads * MAX_NODES_PER_THREAD)
            if on_progress:
                on_progress(found)
        return found

    def is_in_time(self, request: Request, found: Finding) -> bool:
        """Whether a proved win makes its next progress before this game's rules can draw it."""
        board = request.board
        if 0 < board.draw_plies < DEFAULT_DRAW_PLIES:
            return False
        is_progress = found.move and not after(board, found.move).state.reversible_plies()
        if is_progress or not board.state.reversible_plies():
            return True
        with suppress(StoppedError), _stopped_in_time(request):
            (strategy,) = self.proof(board, found.bounds, request.control).strategies
            return progresses_in_time(strategy, board, self.endgames, request.control)
        return False

    def _database_move(self, board: Board, end: Bounds) -> Move | None:
        advice = self.endgames.advise(Board(board.game, board.fen(), draw_plies=0))
        return advice.verdicts[0].move if advice and end.result != "loss" else None

    def ask(
        self, board: Board, attacker: Color, nodes: int, control: SearchControl, seconds: float = 0
    ) -> Answer:
        """Whether `attacker` wins, or the other side holds. The game must not be over."""
        self.make_room(nodes)
        threads = max(1, min(self._threads, nodes // MIN_NODES_PER_THREAD))
        asked = board.state.fields(), attacker.value, control.flags, seconds, nodes // threads
        answers: list[tuple[bool | None, str | None, int]] = []

        def search(thread: int) -> None:
            answers.append(self.table.search(thread, *asked))

        self.table.begin(threads)
        helpers = []
        try:
            # If the system has no more threads to give, fewer still find the proof.
            with suppress(RuntimeError):
                for thread in range(1, threads):
                    helpers.append(start_thread(partial(search, thread)))
            search(0)
        finally:
            self.table.finish()
            for helper in helpers:
                helper.join()
        spent = sum(answer[2] for answer in answers)
        self._nodes -= nodes - spent
        for is_proved, move, _ in answers:
            if is_proved is not None:
                side = board.turn if is_proved else board.turn.other
                found = board.game.move_type(move) if move else None
                return Answer(Claim(side, side is attacker), found, spent)
        return Answer(None, None, spent)

    def reuse(self, board: Board, control: SearchControl) -> None:
        """Take in the user's proofs, once checked, and any shipped one that has this position."""
        if ending(board, self.endgames):
            return
        for path, proof in self._shelf.own.items():
            if proof not in self._earlier:
                try:
                    proof.check(self.endgames, _until_stopped(control))
                    self._take_in(proof)
                except UnsoundProofError as error:
                    self._earlier[proof] = False
                    if self._shelf.on_problem:
                        self._shelf.on_problem(f"{path} is not reused: {error}")
        for proof in self._shelf.near(board):
            is_usable = proof not in self._earlier and proof.pieces <= self.endgames.pieces
            if is_usable and proof.bounds_at(board, self.endgames) != Bounds():
                self._take_in(proof)

    def _take_in(self, proof: Proof) -> None:
        self._earlier[proof] = True
        self.make_room(len(proof))
        for strategy in proof.strategies:
            claim = strategy.claim
            self.table.reuse(strategy.lines(), claim.side.value, claim.attacker.value)

    def proof(self, board: Board, bounds: Bounds, control: SearchControl) -> Proof:
        """Of bounds that have been proved. Raises StoppedError."""

        def collect(claim: Claim, wanted: bytes, known: Buffer) -> list[Buffer]:
            return [self.collect(claim, wanted, known, control)]

        strategies = []
        for claim in bounds.claims(board.turn):
            lines = self.first_lines(board, claim)
            while longer := extended(claim, lines, collect):
                lines = longer
            strategies.append(self.checked(board, claim, lines, _until_stopped(control)))
        return Proof(board, self.endgames.pieces, strategies)

    def first_lines(self, board: Board, claim: Claim) -> Buffer:
        """Those of the earlier proofs, and open ones for where play starts."""
        is_first = board.turn is claim.side or ending(board, self.endgames)
        starts = [board] if is_first else [child for _, child in children(board)]
        opened = sorted(open_line(start) for start in starts if not ending(start, self.endgames))
        proofs = (proof for proof, is_used in self._earlier.items() if is_used)
        earlier = (s.lines() for proof in proofs for s in proof.strategies if s.claim == claim)
        return merge(*earlier, b"".join(opened))

    def collect(
        self,
        claim: Claim,
        wanted: bytes,
        known: Buffer,
        control: SearchControl,
        enough: int = LINES_PER_ROUND,
    ) -> bytes:
        """Moves for open lines, and the lines that follow. Raises StoppedError."""
        sides = claim.side.value, claim.attacker.value
        lines = self.table.collect(wanted, known, *sides, enough, control.flags)
        if control.stopped:
            raise StoppedError
        if lines is None:
            raise CrownheadError(f"'{claim}' is proved, but cannot be written down; raise Hash")
        return lines

    def checked(self, board: Board, claim: Claim, lines: Buffer, report: Report) -> Strategy:
        """Of those lines that play can reach. Raises UnsoundProofError."""
        reached = run_checker(board, claim, lines, self.endgames, report, wholly=False)
        return Strategy.of_lines(claim, reached)


def extended(claim: Claim, lines: Buffer, collect: Collect) -> Buffer | None:
    """The strategy after one more round of collecting; None if it is whole."""
    opened = (line for line in split(lines) if line.endswith(NO_MOVE))
    wanted = b"".join(islice(opened, LINES_PER_ROUND // 4))
    return merge(lines, *collect(claim, wanted, lines)) if wanted else None


@contextmanager
def _stopped_in_time(request: Request) -> Iterator[None]:
    timer = Timer(request.budget.less(request.elapsed()).seconds, request.control.stop)
    if request.budget.seconds:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _until_stopped(control: SearchControl) -> Report:
    def report(_: int) -> None:
        if control.stopped:
            raise StoppedError

    return report
