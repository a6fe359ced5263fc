"""What is known of a position without a search: its book moves, and results near the end."""

from time import perf_counter

from crownhead import Board, Engine, Limit, Move, SearchControl
from crownhead.apps.play.web import scores
from crownhead.apps.play.web.questions import Json
from crownhead.endgames import Worth
from crownhead.score import result_of

# A game with a solver is solved move by move if that looks this cheap, and ends in this time.
SOLVING_NODES = 1_000_000
SOLVING_SECONDS = 1.0
# For proving that the databases' wins come in time. Few need a tenth of it.
PROVING_SECONDS = 1.0


def book_moves(engine: Engine, board: Board) -> list[Json]:
    """The opening book's moves, its own choice first."""
    return [
        {"move": entry.move, "text": scores.show_score(board, entry.score)["text"]}
        for entry in engine.book_moves(board)
    ]


def move_results(engine: Engine, board: Board, control: SearchControl) -> list[Json]:
    """Each move's result for its maker, best first; empty if no result is known."""
    if engine.endgames:
        worths = engine.endgames.worth_of_moves(board, seconds=PROVING_SECONDS, control=control)
        if any(worths.values()):
            return [_worth_row(move, worth) for move, worth in worths.items()]
    return _solve(engine, board, control)


def _row(move: Move, result: str | None, detail: str = "") -> Json:
    return {"move": move, "result": result, "text": f"{(result or 'unknown').title()}{detail}"}


def _worth_row(move: Move, worth: Worth | None) -> Json:
    if worth is None:
        return _row(move, None)
    if worth.result is None:
        return _row(move, None) | {"text": f"{worth.probe.result.title()} or draw"}
    if worth.is_drawn_by_rule:
        return _row(move, "draw", " by rule")
    return _row(move, worth.result, f" in {(worth.plies + 1) // 2}" if worth.plies else "")


def _solve(engine: Engine, board: Board, control: SearchControl) -> list[Json]:
    game, fields = board.game, board.state.fields()
    solver = game.solver and game.solver(1)
    if not (solver and solver.is_in_reach(fields, SOLVING_NODES)):
        return []
    deadline = perf_counter() + SOLVING_SECONDS
    values = {}
    for move in board.legal_moves:
        after = board.copy()
        after.push(move)
        limit = Limit(time=max(deadline - perf_counter(), 0))
        if (solution := engine.solve(after, limit, control=control)) is None:
            return []
        values[move] = -solution.score

    def detail(value: int) -> str:
        if not value:
            return ""
        moves = game.proved_score(fields, value).mate()
        return f" in {abs(moves)}" if moves else f" by {abs(value)}"

    return [
        _row(move, result_of(value), detail(value))
        for move, value in sorted(values.items(), key=lambda pair: -pair[1])
    ]
