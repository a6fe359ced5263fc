"""Proving the position on the board, walking its proof, and judging a classic ending's task."""

import hashlib
from functools import lru_cache
from pathlib import Path

from crownhead import Board, Engine, Limit, Move, SearchControl
from crownhead.apps.play.web.analysis import count_positions
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Json
from crownhead.apps.play.web.searches import Report
from crownhead.proofs import Bounds, Finding, Proof

SUFFIX = ".proof"
_MOVE_TEXTS = {("draw", "win"): "Draw or win", ("loss", "draw"): "Draw or loss"}


def prove(
    engine: Engine, control: SearchControl, report: Report, board: Board, seconds: float
) -> Proof | None:
    """Reports what is known as it goes."""

    def on_progress(found: Finding) -> None:
        report({"known": found.bounds.describe(board.turn), "effort": count_positions(found.nodes)})

    found = engine.prove(
        board, Limit(time=seconds), with_proof=True, control=control, on_progress=on_progress
    )
    on_progress(found)
    return found.proof


def keep(library: Library, name: str, proof: Proof) -> None:
    data = proof.to_bytes()
    library.attach(name, f".{hashlib.sha256(data).hexdigest()[:8]}{SUFFIX}", data)


@lru_cache(maxsize=8)
def _open(path: Path) -> Proof:
    """Its name has a hash of its content."""
    return Proof.open(path)


def walk(engine: Engine, board: Board, paths: list[Path]) -> Json:
    """What the proof that knows most says of the position and of its moves."""
    endgames = engine.endgames

    def knowledge(path: Path) -> tuple[bool, bool]:
        bounds = _open(path).bounds_at(board, endgames)
        return bounds.result is not None, bounds != Bounds()

    if (path := max(paths, key=knowledge, default=None)) is None or not any(knowledge(path)):
        return {}
    proof = _open(path)
    return {
        "file": paths.index(path),
        "known": proof.bounds_at(board, endgames).describe(board.turn),
        "effort": f"a proof of {count_positions(len(proof))}",
        "moves": [_row(move, bounds) for move, bounds in proof.moves(board, endgames).items()],
        "line": proof.line(board, endgames),
    }


def _row(move: str, bounds: Bounds) -> Json:
    text = (bounds.result or "").title() or _MOVE_TEXTS.get((bounds.least, bounds.most))
    return {"move": move, "result": bounds.result, "text": text or "Not examined"}


def standing(engine: Engine, control: SearchControl, board: Board, seconds: float) -> Bounds:
    """What best play gives the side to move, as far as that can be told in the time."""
    if worth := engine.endgames.worth(board, seconds=seconds, control=control):
        result = worth.result or worth.probe.result
        return Bounds(result, result)
    if not engine.can_prove(board):
        return Bounds()
    return engine.prove(board, Limit(time=seconds), control=control).bounds


def sure_move(
    engine: Engine, control: SearchControl, board: Board, move: Move, seconds: float
) -> Move:
    """`move`, unless another is proved to get a result that it is not.

    A classic ending leaves its shipped proof at the first slip, and may be beyond the databases.
    """
    if len(board.legal_moves) == 1 or engine.endgames.probe(board) or not engine.can_prove(board):
        return move
    found = engine.prove(board, Limit(time=seconds), control=control)
    if found.move in (None, move):
        return move
    after = board.copy()
    after.push(move)
    reply = engine.prove(after, Limit(time=seconds), control=control)
    is_as_good = reply.bounds.opposite().least in (found.bounds.least, "win")
    return move if is_as_good else found.move or move
