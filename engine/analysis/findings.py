"""The searching that analysis needs, in pieces that do not depend on one another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple, Protocol, Self

from crownhead.analysis.proving import Budget, is_in_reach
from crownhead.analysis.verdicts import RESULT_RANKS, Candidate
from crownhead.board import Board
from crownhead.endgames.advice import LIKELY_SCORE, MAX_DRAW_SCORE
from crownhead.engine import Engine
from crownhead.errors import LimitError
from crownhead.limit import MAX_COUNT, Limit
from crownhead.move import Move
from crownhead.results import Info, PlayResult
from crownhead.score import PROVED_SCORE, Score, result_of
from crownhead.search.control import SearchControl

SHORTEST_LINE = 4
NODES_TO_LENGTHEN = 2000
#: How much more a check searches.
CHECK_FACTOR, CHECK_PLIES = 6, 3
NODES_FOR_A_LINE = 50_000
LEAST_PROOF_NODES = 20_000
#: Of the prover's budget, for the position itself where all its moves are to be proved too.
LISTING_SHARE = 0.5
# A database win that a rule might draw scores LIKELY_SCORE less its length.
MIN_LIKELY_SCORE = LIKELY_SCORE - 1000


class Question(NamedTuple):
    """What is the best move at this point of a game, other than the one played?"""

    game: str
    #: The earliest position that could still be repeated, with its no-progress count.
    fen: str
    #: The moves since then, parted by spaces.
    history: str
    draw_plies: int
    played: str | None = None
    #: Whether it is asked again, with a larger limit.
    is_check: bool = False
    #: Whether the prover, if it has no time of its own, gets as many nodes as the search took.
    wants_proof: bool = False

    @classmethod
    def of(cls, board: Board) -> Self:
        history = " ".join(board.move_stack)
        return cls(board.game.name, board.root().fen(count=True), history, board.draw_plies)

    def board(self) -> Board:
        board = Board(self.game, self.fen, draw_plies=self.draw_plies)
        for move in self.history.split():
            board.push(move)
        return board


class Findings(NamedTuple):
    """The answer to a question. It includes the move played only where a solver has valued it."""

    candidates: tuple[Candidate, ...]
    depth: int
    #: Whether all the moves are to be shown.
    is_listing: bool
    #: For the mover, where the prover has settled the position.
    result: str | None = None
    #: That the search took.
    nodes: int = 0

    @property
    def is_proved(self) -> bool:
        """Whether nothing is left in doubt, but for the move played."""
        return bool(self.result or (self.candidates and all(c.result for c in self.candidates)))


class Searcher(Protocol):
    """Another engine, whose scores take the place of ours."""

    def new_game(self) -> None: ...

    def search(
        self,
        board: Board,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
    ) -> PlayResult: ...


def examine(
    engine: Engine,
    question: Question,
    limit: Limit,
    all_moves: bool,
    *,
    prove: float = 0,
    rival: Searcher | None = None,
    control: SearchControl | None = None,
) -> Findings:
    """The engine first forgets all else, so a depth or node limit always finds the same.

    Raises LimitError if `limit` is endless.
    """
    board = question.board()
    limit = _enlarged(limit) if question.is_check else limit
    for searcher in filter(None, (engine, rival)):
        searcher.new_game()
    found = search_moves(
        engine, board, question.played, limit, all_moves=all_moves, rival=rival, control=control
    )
    if not (prove or (question.wants_proof and is_in_reach(engine, board))):
        return found
    budget = Budget(engine, prove, max(found.nodes, LEAST_PROOF_NODES), control)
    return _with_proofs(engine, board, question.played, found, budget)


def _enlarged(limit: Limit) -> Limit:
    return replace(
        limit,
        nodes=limit.nodes and min(limit.nodes * CHECK_FACTOR, MAX_COUNT),
        time=limit.time and limit.time * CHECK_FACTOR,
        depth=limit.depth and min(limit.depth + CHECK_PLIES, MAX_COUNT),
    )


def search_moves(
    engine: Engine,
    board: Board,
    played: str | None,
    limit: Limit,
    *,
    all_moves: bool,
    rival: Searcher | None = None,
    control: SearchControl | None = None,
) -> Findings:
    """What the search finds, and what our databases and solvers know whoever searches."""
    if limit.is_infinite():
        raise LimitError("analysis needs a limit: a depth, nodes or a time")
    if board.is_game_over():
        return Findings((), 0, False)
    if not rival and (solved := _solve_every_move(engine, board, limit)):
        return Findings(solved, board.game.plies_left(board.state.fields()), True)
    known = _known_results(engine, board, limit.time or inf)
    is_listing = all_moves or bool(known)
    moves = [move for move in board.legal_moves if move != played]
    if not moves:
        return Findings((), 0, is_listing)
    # Whether the best is the only move shows in the second best, which may be the one played.
    wanted = len(moves) if is_listing else 1 if played else 2
    # `search` is at full strength whatever the Level, and never opens the book.
    search = rival.search if rival else engine.search
    lines = search(board, limit, multipv=wanted, root_moves=moves, control=control).lines
    if not rival:
        if board.game is engine.endgames.game:
            likely = (line.pv[0] for line in lines if abs(line.score) >= MIN_LIKELY_SCORE)
            known = {**dict.fromkeys(likely), **known}
        lines = tuple(_lengthened(engine, board, line) for line in lines)
    candidates = tuple(_candidate(line, known) for line in lines)
    return Findings(candidates, lines[0].depth, is_listing, nodes=lines[0].nodes)


def _with_proofs(
    engine: Engine, board: Board, played: str | None, found: Findings, budget: Budget
) -> Findings:
    """The position is proved first, and then as many of its moves as the budget allows."""
    candidates = list(found.candidates)
    open_places = [place for place, candidate in enumerate(candidates) if not candidate.result]
    if not open_places:
        return found
    bounds, move = budget.prove(board, LISTING_SHARE if found.is_listing else 1)
    for left, place in zip(range(len(open_places), 0, -1), open_places, strict=True):
        candidate = candidates[place]
        is_implied = bounds.result == "loss" or (bounds.result and candidate.move == move)
        proved = bounds if is_implied else budget.prove_move(board, candidate.move, 1 / left)
        candidates[place] = _as_proved(candidate, proved.result)
    listed = {candidate.move for candidate in candidates}
    move = played if bounds.result == "loss" else move
    if bounds.result and move and move not in listed:
        line = engine.search(board, Limit(nodes=NODES_FOR_A_LINE), root_moves=[move]).info
        candidates.append(_as_proved(_candidate(line, {}), bounds.result))
    return found._replace(candidates=tuple(candidates), result=bounds.result)


def _as_proved(candidate: Candidate, result: str | None) -> Candidate:
    """What is known overrules the search, which may not see as far as the rule or the win."""
    if result in (None, candidate.result):
        return candidate
    is_fair = result == "draw" and abs(candidate.score) <= MAX_DRAW_SCORE
    score = candidate.score if is_fair else Score(RESULT_RANKS[result] * PROVED_SCORE)
    return candidate._replace(score=score, result=result, is_in_doubt=False)


def _after_each_move(board: Board) -> Iterator[tuple[Move, Board]]:
    child = board.copy()
    for move in board.legal_moves:
        child.push(move)
        yield move, child
        child.pop()


def _known_results(engine: Engine, board: Board, seconds: float) -> dict[str, str | None]:
    """Of the moves that a rule draws or the databases cover; None where those leave a doubt."""
    worths = engine.endgames.worth_of_moves(board, seconds=seconds)
    known: dict[str, str | None] = {move: worth.result for move, worth in worths.items() if worth}
    for move, child in _after_each_move(board):
        if (outcome := child.outcome()) and outcome.is_draw_by_rule:
            known[move] = "draw"
    return known


def _solve_every_move(engine: Engine, board: Board, limit: Limit) -> tuple[Candidate, ...]:
    """Nothing, unless the game has a solver that manages each move in its share of the limit."""
    game, fields, count = board.game, board.state.fields(), len(board.legal_moves)
    is_in_reach = (
        limit.depth >= game.plies_left(fields) if limit.depth else limit.nodes or limit.time
    )
    if not (is_in_reach and engine.can_solve(board)):
        return ()
    share = Limit(
        nodes=limit.nodes and max(limit.nodes // count, 1), time=limit.time and limit.time / count
    )
    candidates = []
    for move, child in _after_each_move(board):
        if (solution := engine.solve(child, share)) is None:
            return ()
        exact, line = -solution.score, tuple(map(str, (move, *solution.pv)))
        score = game.proved_score(fields, exact)
        candidates.append(Candidate(line[0], score, result_of(exact), line, exact))
    return tuple(candidates)


def _lengthened(engine: Engine, board: Board, line: Info) -> Info:
    """A line ends early where it enters the databases, or where the limit cut its search short."""
    if len(line.pv) >= min(SHORTEST_LINE, line.depth):
        return line
    end = board.copy()
    for move in line.pv:
        end.push(move)
    if end.is_game_over():
        return line
    limit = Limit(depth=line.depth - len(line.pv), nodes=NODES_TO_LENGTHEN)
    return line._replace(pv=line.pv + engine.search(end, limit, multipv=1).pv)


def _candidate(line: Info, known: dict[str, str | None]) -> Candidate:
    pv, score = tuple(map(str, line.pv)), line.score
    result = result_of(score) if score.is_proved() else None
    searched = Candidate(pv[0], score, result, pv, is_in_doubt=pv[0] in known and not result)
    return _as_proved(searched, known.get(pv[0]))
