"""The line that a request runs down: from the first source that may know a move, to the search."""

from collections.abc import Iterator
from functools import partial

from crownhead.games.base import Evaluation, Solution
from crownhead.results import Info, PlayResult
from crownhead.score import MATE_SCORE, Score
from crownhead.search.knowledge import Knowledge
from crownhead.search.levels import LEVELS, play_at
from crownhead.search.request import Request, Search, Source, amended
from crownhead.search.tables import Tables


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
            from crownhead.endgames.playing import play_from

            yield partial(play_from, endgames)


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


def solve(request: Request, knowledge: Knowledge, tables: Tables) -> Solution | None:
    """By the game's solver, or else by searching until a win or a loss is proved."""
    board, endgames = request.board, knowledge.endgames
    if solver := tables.solver(board.game, in_play=False):
        return solver.solve(request)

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
