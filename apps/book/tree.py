"""An opening as one PDN tree: every legal move of each position in it, with a verdict.

The positions are chosen by drop-out: the main line first, then those that ask the fewest and
smallest departures from the best moves.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from crownhead import Board, CrownheadError, Engine, Score, pdn
from crownhead.analysis.difficulty import Amateur
from crownhead.analysis.findings import Question, examine
from crownhead.analysis.verdicts import (
    DRAWN,
    RESULT_RANKS,
    Candidate,
    cost_of,
    verdict_for,
    with_chances,
)
from crownhead.apps.analysis.journal import load_candidate
from crownhead.apps.analysis.worker import Settings
from crownhead.apps.studies.running import Study
from crownhead.apps.studies.wording import numbered
from crownhead.book import Book
from crownhead.games.base import Evaluation
from crownhead.openings import three_move
from crownhead.pdn.notation import MARKS
from crownhead.score import result_of

#: Positions that are searched at once. It is fixed, so that any workers give the same tree.
ROUND = 8
#: What a move adds to the distance of a position from the main line.
BEST, TRAP, SOUND, POOR = 0.25, 0.5, 1.5, 4.0
PER_COST = 10
#: Nearly equal scores on either side of the line between a draw and a loss make no verdict.
LEAST_COST = 0.05
#: A losing move is a trap if a search of up to so many plies would play it.
TRAP_DEPTH = 4
LINE_PLIES = 6
#: What stands behind a score, as the comments say it.
BOOK, ROUGH, SEARCH = "", " roughly", " by search"
LEGEND = (
    "Scores are the mover's, and the book's unless they say otherwise. A verdict that comes with "
    "a score is an estimate."
)


class Choice(NamedTuple):
    """A legal move, and what stands behind its score."""

    candidate: Candidate
    basis: str


@dataclass(order=True)
class _Branch:
    """A position that may be opened, and the list that its moves then go into."""

    distance: float
    turn_in_queue: int
    board: Board = field(compare=False)
    line: list[pdn.Node] = field(compare=False)
    #: Whether the move to it was chosen and is sound, and so can be said to set a trap.
    may_set_trap: bool = field(compare=False, default=False)
    #: What is said of that move unless the tree goes on from it.
    sequel: str = field(compare=False, default="")


class Tree:
    """Grows from the end of `board`'s moves. With a `study`, positions are searched too."""

    def __init__(self, book: Book, board: Board, model: Evaluation, study: Study | None) -> None:
        """Raises CrownheadError if there is nothing to show."""
        if board.is_game_over():
            raise CrownheadError(f"the game is over at {board.fen()}, so there is no tree")
        if not (study or board in book):
            raise CrownheadError(f"{board.fen()} is not in the book; add --nodes N to search it")
        self._book, self._root, self._model, self._study = book, board, model, study
        self._amateur, self._turns = Amateur(), count()
        self.record = pdn.Record.from_board(board, {"Event": _title(board)})
        self.record.comment = LEGEND
        self._queue = [_Branch(0, next(self._turns), board, self.record.nodes)]
        #: For each opened position, the moves that led to it.
        self._opened: dict[str, Sequence[str]] = {}

    def grow(self, positions: int, plies: int, on_position: Callable[[], None]) -> None:
        """Open so many positions with a choice, none further than `plies` from the first."""
        while positions > 0 and (branches := [*self._next_round(min(ROUND, positions), plies)]):
            for branch, choices in zip(branches, self._weigh(branches), strict=True):
                self._open(branch, choices)
                if len(choices) > 1:
                    positions -= 1
                    on_position()
        for branch in self._queue:
            self._close(branch)

    def _next_round(self, size: int, plies: int) -> Iterator[_Branch]:
        # The book answers at once, so without searches each choice can heed the last.
        size = size if self._study else 1
        while size and self._queue:
            branch = heappop(self._queue)
            board = branch.board
            is_in_reach = board.ply() - self._root.ply() < plies and not board.is_game_over()
            is_known = self._study or board in self._book
            if is_in_reach and is_known and board.fen() not in self._opened:
                self._opened[board.fen()] = board.move_stack
                size -= 1
                yield branch
            else:
                self._close(branch)

    def _close(self, branch: _Branch) -> None:
        words, last = branch.sequel, branch.line[-1]
        if (moves := self._opened.get(branch.board.fen())) is not None:
            words = f"Transposes to {numbered(moves, self._root.root().turn) or 'the start'}."
        last.comment = f"{last.comment} {words}".strip()

    def _weigh(self, branches: list[_Branch]) -> Iterator[list[Choice]]:
        """Best first. The search stands in for the book wherever that has fewer nodes."""
        boards = [branch.board for branch in branches]
        answers = self._study.map(search, map(Question.of, boards)) if self._study else None
        nodes = self._study.settings.limit.nodes or 0 if self._study else 0
        for board in boards:
            searched = map(load_candidate, next(answers) if answers else ())
            choices = {candidate.move: Choice(candidate, SEARCH) for candidate in searched}
            for move in self._book.moves(board, rough=True):
                if move.nodes >= nodes:
                    choices[move.move] = self._from_book(board, move.move, move.score, move.nodes)
            valued = (
                Choice(with_chances(candidate, board, self._model), basis)
                for candidate, basis in choices.values()
            )
            yield sorted(valued, key=lambda c: (-c.candidate.score, c.basis != BOOK))

    def _from_book(self, board: Board, move: str, score: Score, nodes: int) -> Choice:
        later = board.copy()
        later.push(move)
        line = (move, *self._book.line(later, LINE_PLIES))
        result = result_of(score) if score.is_proved() else None
        return Choice(Candidate(move, score, result, line), BOOK if nodes else ROUGH)

    def _open(self, branch: _Branch, choices: list[Choice]) -> None:
        board, best = branch.board, choices[0].candidate
        failing = {c.move for c, _ in choices if _fails(best, c)}
        traps = failing and failing & set(self._amateur.choices(board, TRAP_DEPTH).values())
        if traps and branch.may_set_trap and best.likely_result == "draw":
            setter = branch.line[-1]
            setter.nags = setter.nags or (MARKS["!?"],)
            setter.comment += " Sets a trap."
        is_only, is_forced = 0 < len(failing) == len(choices) - 1, len(choices) == 1
        lines = [branch.line, *([] for _ in choices[1:])]
        for line, (move, basis) in zip(lines, choices, strict=True):
            if move is best:
                verdict = "Only move" if is_only else "Forced" * is_forced
                mark = "!" * (is_only and self._amateur.misses(board, best.move))
                distance = BEST * bool(branch.distance)
            else:
                verdict, mark, distance = _judge(best, move, move.move in traps)
            value = move.describe() + basis * (not move.result)
            comment = f"{verdict}, {value}." if verdict else f"{value}."
            line.append(pdn.Node(move.move, comment, (MARKS[mark],) if mark else ()))
            self._queue_after(branch, move, line, distance, not (is_forced or move.move in failing))
        branch.line[-1].variations = tuple(map(pdn.Line, lines[1:]))

    def _queue_after(
        self,
        branch: _Branch,
        move: Candidate,
        line: list[pdn.Node],
        distance: float,
        may_set_trap: bool,
    ) -> None:
        board = branch.board.copy()
        board.push(move.move)
        # Every reply to the opening itself deserves its answer.
        distance = branch.distance + (
            min(distance, BEST) if branch.board is self._root else distance
        )
        sequel = f"Then {' '.join(move.pv[1 : 1 + LINE_PLIES])}." if move.pv[1:] else ""
        heappush(
            self._queue, _Branch(distance, next(self._turns), board, line, may_set_trap, sequel)
        )


def _title(board: Board) -> str:
    ballots = (b for b in three_move(barred=True) if board.ply() and b.board() == board)
    number = next((f"ballot {ballot.number}" for ballot in ballots), None)
    words = " ".join(board.move_stack), board.game.opening_name(board), number
    return ", ".join(filter(None, words)) or board.fen()


def search(engine: Engine, settings: Settings, question: Question) -> Sequence[Candidate]:
    return examine(engine, question, settings.limit, all_moves=True).candidates


def _fails(best: Candidate, move: Candidate) -> bool:
    is_worse = RESULT_RANKS[move.likely_result] < RESULT_RANKS[best.likely_result]
    return is_worse and cost_of(best, move) >= LEAST_COST


def _judge(best: Candidate, move: Candidate, is_trap: bool) -> tuple[str, str, float]:
    """Of a move that is not the best: its verdict, its mark, and the distance that it adds."""
    cost = cost_of(best, move)
    if _fails(best, move):
        verdict = "loses" if move.likely_result == "loss" else "only draws"
        verdict = "probably " * (not move.is_clear) + verdict
        if is_trap:
            return f"Trap: it looks best, but {verdict}", "?", TRAP
        return verdict.capitalize(), "?", POOR
    if verdict_for(cost).is_error and move.chances < DRAWN:
        return "Weak", "?!", SOUND + PER_COST * cost
    # Once the game is decided, the other ways to win or lose it teach little.
    return "", "", SOUND + PER_COST * cost if best.likely_result == "draw" else POOR
