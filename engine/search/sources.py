"""The line that a request runs down: from the first source that may know a move, to the search."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from crownhead.games.base import Evaluation, Solution
from crownhead.results import Info, PlayResult
from crownhead.score import MATE_SCORE, PROVED_SCORE, Score
from crownhead.search.knowledge import Knowledge
from crownhead.search.levels import LEVELS, play_at
from crownhead.search.request import Request, Search, Source, amended
from crownhead.search.tables import Tables

if TYPE_CHECKING:
    from crownhead.proofs.proof import FindingListener

GLANCE_NODES = 30_000


def answer(request: Request, knowledge: Knowledge, tables: Tables) -> PlayResult:
    sources = _sources(request, knowledge, tables)

    def ask_next(request: Request) -> PlayResult:
        if source := next(sources, None):
            return source(request, ask_next)
        game = request.board.game
        evaluator = knowledge.evaluation.evaluator(game, request.tablebase)
        return tables.tree(game).run(request, evaluator)

    return ask_next(request)


def _sources(request: Request, knowledge: Knowledge, tables: Tables) -> Iterator[Source]:
    """Those that come before the tree search."""
    board, options, endgames = request.board, request.options, knowledge.endgames
    yield partial(_as_claimed, knowledge.evaluation)
    if not request.moves:
        yield _game_over
    elif request.is_for_play and (level := LEVELS.get(options["Level"])):
        # What a deeper search left in the table would let a weak level see far.
        tables.tree(board.game).forget_if_deeper(level.depth)
        yield partial(play_at, level)
    elif options["Algorithm"] == "best":
        if request.wants_move_only:
            # While pondering too, or a move would come from the search after every right guess.
            if options["OwnBook"] and knowledge.book and not (endgames and endgames.probe(board)):
                yield knowledge.book.play
            solver = tables.solver(board.game, in_play=True)
            if solver and not request.control.pondering:
                yield solver.play
        if endgames:
            if request.is_for_play and request.multipv == 1 and knowledge.proofs:
                yield partial(knowledge.proofs.play, endgames)
            from crownhead.endgames.playing import play_from

            yield partial(play_from, endgames)
        if request.wants_move_only:
            yield partial(knowledge.evaluation.press, tables)


def _as_claimed(evaluation: Evaluation, request: Request, search: Search) -> PlayResult:
    """Scores get their chances. A game that a rule has drawn still gets a move, but no win."""
    board = request.board
    is_drawn = bool(request.moves) and board.is_game_over()

    def claim(info: Info) -> Info:
        score = Score(0) if is_drawn and info.score.is_proved() else info.score
        return info._replace(score=score, wdl=evaluation.wdl(board, score))

    return amended(request, search, claim)


def _game_over(request: Request, search: Search) -> PlayResult:
    score = Score((request.board.state.outcome() or 0) * MATE_SCORE)
    return PlayResult((Info(0, 0, 1, score, ()),))


def solve(
    request: Request, knowledge: Knowledge, tables: Tables, on_progress: FindingListener | None
) -> Solution | None:
    """By the game's solver or its prover, or else by searching until a win or a loss is proved."""
    board, endgames = request.board, knowledge.endgames
    if solver := tables.solver(board.game, in_play=False):
        return solver.solve(request)
    if not (knowledge.proofs and endgames) or board.is_game_over() or endgames.probe(board):
        return _solve_by_search(request, knowledge, tables)
    return _solve_by_proof(request, knowledge, tables, on_progress)


def _solve_by_proof(
    request: Request, knowledge: Knowledge, tables: Tables, on_progress: FindingListener | None
) -> Solution | None:
    # A glance finds a short win with its length, which a proof does not give.
    lines: list[Info] = []

    def note(info: Info) -> None:
        lines.append(info)
        if request.on_info:
            request.on_info(info)

    budget = request.budget
    nodes = min(GLANCE_NODES, budget.nodes // 4 + 1) if budget.nodes else GLANCE_NODES
    glance = request._replace(budget=budget if budget.depth else budget.within(nodes=nodes))
    if solution := _solve_by_search(glance._replace(on_info=note), knowledge, Tables(1, 1)):
        return solution
    spent = lines[-1].nodes if lines else 0
    budget = budget._replace(depth=0, nodes=budget.nodes and max(budget.nodes - spent, 1))
    if request.budget.depth:
        # A proof has no depth, so it gets the nodes that the search took to reach it.
        budget = budget.within(nodes=max(spent, GLANCE_NODES))
    found = tables.prover(knowledge).prove(request._replace(budget=budget), on_progress=on_progress)
    if found.result is None:
        return None
    if found.result != "draw" and not tables.prover(knowledge).is_in_time(request, found):
        return _solve_by_search(request, knowledge, tables)
    score = {"win": PROVED_SCORE, "draw": 0, "loss": -PROVED_SCORE}[found.result]
    pv = (found.move,) if found.move else lines[-1].pv[:1] if lines else ()
    if request.on_info and pv:
        request.on_info(Info(1, 1, 1, Score(score), pv, spent + found.nodes, request.elapsed()))
    return Solution(score, pv, spent + found.nodes)


def _solve_by_search(request: Request, knowledge: Knowledge, tables: Tables) -> Solution | None:
    board, endgames = request.board, knowledge.endgames

    def stop_at_proof(info: Info) -> None:
        if request.on_info:
            request.on_info(info)
        if _is_settled(info) or board.is_game_over():
            request.control.stop()

    info = answer(request._replace(on_info=stop_at_proof), knowledge, tables).info
    if _is_settled(info) or not request.moves:
        return Solution(int(info.score), info.pv, info.nodes)
    worth = endgames.worth(board, control=request.control) if endgames else None
    if board.is_game_over() or (worth and worth.result == "draw"):
        return Solution(0, info.pv, info.nodes)
    return None


def _is_settled(info: Info) -> bool:
    """A loss that is only a lower bound leaves moves untried."""
    return info.score.is_proved() and (info.score > 0 or not info.lowerbound)
