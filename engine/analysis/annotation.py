"""An analysis written into the game's own record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crownhead.analysis.position import PositionAnalysis
from crownhead.analysis.summary import Summary
from crownhead.analysis.verdicts import Verdict
from crownhead.pdn import Line, Node, Record
from crownhead.pdn.notation import MARKS

LONGEST_VARIATION = 10

_MARKS = {Verdict.ONLY: "!", Verdict.INACCURACY: "?!", Verdict.MISTAKE: "?", Verdict.BLUNDER: "??"}


def mark(position: PositionAnalysis) -> str:
    """`!`, `?!`, `?`, `??` or nothing. A move with no alternative earns no praise."""
    return "" if position.forced else _MARKS.get(position.verdict, "")


def annotate(record: Record, positions: Sequence[PositionAnalysis]) -> Record:
    """A copy of the record with scores, marks and better lines beside its own annotations."""
    if not record.nodes:
        return replace(record, comment=f"{record.comment} {_advice(positions[0])}".strip())
    summary = Summary()
    summary.add_game(record, positions)
    remarks = [record.comment, *(f"{player.describe()}." for player in summary.players)]
    nodes = [_annotate_move(*pair) for pair in zip(record.nodes, positions, strict=True)]
    return replace(record, nodes=nodes, comment=" ".join(remarks).strip())


def _advice(position: PositionAnalysis) -> str:
    if position.best is None:
        return "The game is over."
    line = " ".join(position.best.pv)
    return f"Best: {line} ({position.best.describe()}). {_all_moves(position)}".strip()


def _all_moves(position: PositionAnalysis) -> str:
    if len(position.moves) < 2:
        return ""
    return f"All moves: {', '.join(f'{c.move} {c.describe()}' for c in position.moves)}."


def _annotate_move(node: Node, position: PositionAnalysis) -> Node:
    best, played = position.best, position.played
    assert best is not None
    assert played is not None
    nags, variations = node.nags, node.variations
    if (nag := MARKS.get(mark(position))) and nag not in nags:
        nags += (nag,)
    remark = f"[{played.describe()}]"
    if position.verdict.is_error:
        remark += f" {position.verdict.title()}."
        better = [Node(move) for move in best.pv[:LONGEST_VARIATION]]
        better[0].comment = f"[{best.describe()}]"
        variations += (Line(better),)
    comment = " ".join(filter(None, (node.comment, remark, _all_moves(position))))
    return replace(node, comment=comment, nags=nags, variations=variations)
