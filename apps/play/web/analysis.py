"""The page's analysis of one position: what is known of it, the game's graph, the best lines."""

from collections.abc import Collection
from time import perf_counter

from crownhead import Board, Engine, Info, Limit, Score, SearchControl
from crownhead.apps.play.web import knowledge, scores
from crownhead.apps.play.web.positions import replay
from crownhead.apps.play.web.questions import Json
from crownhead.apps.play.web.searches import Report

LINES = 3
LINE_PLIES = 16
GRAPH_NODES = 20_000
# The best lines wait for the graph no longer than this. The page asks for the rest later.
GRAPH_SECONDS = 2.0


def _effort(info: Info) -> str:
    count = f"{info.nodes / 1e6:,.1f} million" if info.nodes >= 1e6 else f"{info.nodes:,}"
    return f"depth {info.depth}, {count} positions"


class Analyst:
    """One request's work, on an engine that is its own meanwhile."""

    def __init__(self, engine: Engine, control: SearchControl, report: Report) -> None:
        self._engine = engine
        self._control = control
        self._report = report

    def analyse(self, game: Board, ply: int, unscored: Collection[int], seconds: float) -> None:
        """Report on the position after `ply` moves, and score the `unscored` ones for the graph."""
        deadline = perf_counter() + seconds
        board = game.copy()
        while board.ply() > ply:
            board.pop()
        outcome = board.outcome() if ply == game.ply() else None
        results = [] if outcome else knowledge.move_results(self._engine, board, self._control)
        self._report({"book": knowledge.book_moves(self._engine, board), "results": results})
        self._score_game(game, unscored)
        if outcome:
            score = scores.show_outcome(board, outcome)
            self._report({"lines": [], "score": score, "effort": score["text"]})
        elif not self._control.stopped:
            draws = {each["move"] for each in results if each["result"] == "draw"}
            self._search(board, draws, max(deadline - perf_counter(), seconds / 2))

    def _score_game(self, game: Board, plies: Collection[int]) -> None:
        deadline = perf_counter() + GRAPH_SECONDS
        leads = {}
        for board in replay(game):
            if self._control.stopped or perf_counter() > deadline:
                break
            if board.ply() in plies:
                leads[board.ply()] = self._quick_score(board, board.ply() == game.ply())["lead"]
        self._report({"leads": leads})

    def _quick_score(self, board: Board, is_last: bool) -> Json:
        # A game from a file may go on past a draw by our rules.
        if is_last and (outcome := board.outcome()):
            return scores.show_outcome(board, outcome)
        worth = self._engine.endgames.worth(board, nodes=GRAPH_NODES, control=self._control)
        if worth and worth.result:
            score = {"win": Score(scores.WON), "draw": Score(0), "loss": Score(-scores.WON)}
            return scores.show_score(board, score[worth.result])
        result = self._engine.search(board, Limit(nodes=GRAPH_NODES), control=self._control)
        return scores.show_score(board, result.score)

    def _search(self, board: Board, draws: Collection[str], seconds: float) -> None:
        count = min(LINES, len(board.legal_moves))
        is_known = self._engine.endgames.probe(board) is not None
        latest: dict[int, Info] = {}

        def show(line: Info) -> Json:
            is_drawn = line.pv[0] in draws
            score = scores.DRAWN if is_drawn else scores.show_score(board, line.score)
            return {"score": score, "moves": line.pv[:LINE_PLIES]}

        def report(infos: Collection[Info]) -> None:
            if lines := [show(info) for info in infos if info.pv]:
                effort = "from the databases" if is_known else _effort(next(iter(infos)))
                self._report({"lines": lines, "score": lines[0]["score"], "effort": effort})

        def on_info(info: Info) -> None:
            latest[info.multipv] = info
            if info.multipv == count:
                report(latest.values())

        result = self._engine.search(
            board, Limit(time=seconds), multipv=count, control=self._control, on_info=on_info
        )
        report(result.lines)
