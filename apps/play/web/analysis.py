"""The page's analysis: of one position, of a line for its graph, and of a whole game."""

from collections.abc import Collection

from crownhead import Board, Engine, Info, Limit, Score, SearchControl, pdn
from crownhead.analysis import PositionAnalysis, analyse_game, describe_decision
from crownhead.apps.play.web import knowledge, scores
from crownhead.apps.play.web.positions import replay
from crownhead.apps.play.web.questions import Json
from crownhead.apps.play.web.searches import Report

LINES = 3
GRAPH_NODES = 20_000


def count_positions(nodes: int) -> str:
    return f"{nodes / 1e6:,.1f} million positions" if nodes >= 1e6 else f"{nodes:,} positions"


class Analyst:
    """One request's work, on an engine that is its own meanwhile."""

    def __init__(self, engine: Engine, control: SearchControl, report: Report) -> None:
        self._engine = engine
        self._control = control
        self._report = report

    def analyse(self, board: Board, seconds: float) -> None:
        results = knowledge.move_results(self._engine, board, self._control)
        self._report({"book": knowledge.book_moves(self._engine, board), "results": results})
        if not board.legal_moves and (outcome := board.outcome()):
            score = scores.show_outcome(board, outcome)
            self._report({"lines": [], "score": score, "effort": score["text"]})
        elif not self._control.stopped:
            draws = {each["move"] for each in results if each["result"] == "draw"}
            self._search(board, draws, seconds)

    def graph(self, game: Board, plies: Collection[int]) -> None:
        """Report the first player's lead after each of these numbers of moves."""
        for board in replay(game):
            if board.ply() in plies:
                score = self._quick_score(board, board.ply() == game.ply())
                if self._control.stopped:
                    return
                self._report({"ply": board.ply(), "lead": score["lead"]})

    def review(self, record: pdn.Record, nodes: int) -> None:
        """Report progress, and then a verdict on each move of the main line."""

        def on_progress(done: int, total: int) -> None:
            if self._control.stopped:
                raise InterruptedError("stopped")
            self._report({"share": done / total})

        positions = analyse_game(
            self._engine, record, Limit(nodes=nodes), control=self._control, on_progress=on_progress
        )
        self._report({"verdicts": [_verdict(position) for position in positions]})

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
            is_drawn = line.pv[0] in draws or board.is_game_over()
            score = scores.DRAWN if is_drawn else scores.show_score(board, line.score)
            return {"score": score, "moves": line.pv}

        def report(infos: Collection[Info]) -> None:
            if lines := [show(info) for info in infos if info.pv]:
                best = next(iter(infos))
                searched = f"depth {best.depth}, {count_positions(best.nodes)}"
                effort = "from the databases" if is_known else searched
                self._report({"lines": lines, "score": lines[0]["score"], "effort": effort})

        def on_info(info: Info) -> None:
            latest[info.multipv] = info
            if info.multipv == count:
                report(latest.values())

        result = self._engine.search(
            board, Limit(time=seconds), multipv=count, control=self._control, on_info=on_info
        )
        report(result.lines)


def _verdict(position: PositionAnalysis) -> Json | None:
    """None for a move of which there is nothing to say."""
    if not (position.best and position.played and (position.mark or position.decisive)):
        return None
    is_error = position.verdict.is_error or position.decisive
    text = "the only move"
    if is_error:
        best = position.best
        text = f"{position.played.describe()}, where {best.move} gives {best.describe()}"
    return {
        "kind": position.verdict.value,
        "mark": position.mark,
        "isDecisive": position.decisive,
        "text": describe_decision(position) if position.decisive else text,
        "better": position.best.pv if is_error else [],
    }
