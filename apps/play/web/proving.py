"""Proving the position on the board, and walking its proof."""

import hashlib
from functools import lru_cache
from pathlib import Path

from crownhead import Board, Engine, Limit, SearchControl
from crownhead.apps.play.web.analysis import count_positions
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Json
from crownhead.apps.play.web.searches import Report
from crownhead.proofs import Bounds, Finding, Proof
from crownhead.proofs.shelf import SHIPPED_PROOFS, proof_files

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


def proofs_for(library: Library, name: str) -> list[Path]:
    """A game's own, and those that ship."""
    return [*library.attachments(name, SUFFIX), *proof_files(SHIPPED_PROOFS)]


@lru_cache(maxsize=16)
def _open(path: Path) -> Proof:
    """None of them changes: the name of a game's own has a hash of its content."""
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
