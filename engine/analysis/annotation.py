"""An analysis written into the game's own record, in place of any earlier one.

Each sentence of ours names its author, and says which mark came with it. All else is the user's.
None has square brackets, which CheckerBoard can take for a tag even inside a comment.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from crownhead.analysis.decision import describe_decision
from crownhead.analysis.notes import MAX_VARIATION_PLIES, tidy, without_notes
from crownhead.analysis.position import PositionAnalysis
from crownhead.analysis.summary import PlayerSummary, summarise
from crownhead.analysis.verdicts import Verdict
from crownhead.pdn import Line, Node, Record
from crownhead.pdn.notation import MARKS


def annotate(record: Record, positions: Sequence[PositionAnalysis]) -> Record:
    """A copy of the record with scores, marks and better lines beside the user's annotations."""
    record = without_notes(record, positions)
    if not record.nodes:
        [position] = positions
        comment = tidy(record.comment, _advice(position), _all_moves(position))
        return replace(record, comment=comment)
    nodes = [_annotate_move(*pair) for pair in zip(record.nodes, positions, strict=True)]
    comment = tidy(record.comment, *map(_totals, summarise(record, positions)))
    return replace(record, nodes=nodes, comment=comment)


def _advice(position: PositionAnalysis) -> str:
    if (best := position.best) is None:
        return "Crownhead: The game is over."
    return f"Crownhead: Best: {' '.join(best.pv)} ({best.describe()})."


def _all_moves(position: PositionAnalysis) -> str:
    moves = ", ".join(f"{candidate.move} {candidate.describe()}" for candidate in position.moves)
    return f"Crownhead: All moves: {moves}." if len(position.moves) > 1 else ""


def _decision(position: PositionAnalysis) -> str:
    if not position.decisive:
        return ""
    return f"Crownhead: The deciding move: it {describe_decision(position)}."


def _totals(player: PlayerSummary) -> str:
    # Some readers pair up parentheses and braces without regard to the comment that they stand in.
    name = re.sub(r"[][(){}]", "", player.name)
    return (
        f"Crownhead on {name}: inaccuracies {player.inaccuracies}, mistakes {player.mistakes}, "
        f"blunders {player.blunders}, average cost {player.average_cost:.1%}."
    )


def _annotate_move(node: Node, position: PositionAnalysis) -> Node:
    best, played = position.best, position.played
    assert best is not None
    assert played is not None
    nags, variations, remark = node.nags, node.variations, played.describe()
    if position.mark:
        verdict = "Only move" if position.verdict is Verdict.ONLY else position.verdict.title()
        if MARKS[position.mark] not in nags:
            nags += (MARKS[position.mark],)
            verdict += f" ({position.mark})"
        remark = f"{verdict}, {remark}"
    elif position.balloted:
        remark = f"Ballot, {remark}"
    moves = best.pv[:MAX_VARIATION_PLIES]
    given = [tuple(step.move for step in line.nodes[: len(moves)]) for line in variations]
    if position.verdict.is_error and moves not in given:
        better = [Node(move) for move in moves]
        # At the end of the line, so that any move which the user adds to it shows as theirs.
        better[-1].comment = f"Crownhead: {best.describe()}."
        variations += (Line(better),)
    comment = tidy(node.comment, f"Crownhead: {remark}.", _decision(position), _all_moves(position))
    return replace(node, comment=comment, nags=nags, variations=variations)
