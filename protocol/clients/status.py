"""Reads the status text of a CheckerBoard engine, which is meant for people and has no standard.

Cake       depth 15/31/14.2  time 0.12s  value=24  nodes 612345  5102kN/s  ... pv 11-15 23-19
Kingsrow   value=-6, depth 17/19.4/33, 4.8s, 1033 kN/s, pv 25-22 2-6
GuiNN      Eval: 12  Depth: 14/25 (3/7)  Move: 11-15   Time: 0.31s   Speed 2511 KN/s ...
Crownhead  11-15 +12; depth 21/34, 0.10 s, 4200 kN/s; pv 11-15 23-19
"""

import re
from collections.abc import Sequence

from crownhead.protocol.clients.client import Report, mate_score
from crownhead.score import PROVED_SCORE

_MOVE = r"[0-9]{1,2}(?:[-x] ?[0-9]{1,2})+"
_NUMBER = r"([-+]?[0-9]{1,5})\b(?!\.[0-9])"
_VALUE = re.compile(
    rf"(?i)\b(?:value|eval|score)(?:\s*[=:])?\s*{_NUMBER}"
    # With all scores on, Cake starts with its depth and then lists the moves, best first.
    rf"|^d[0-9]+ +{_MOVE}: {_NUMBER}|^(?:[\w ]+: )?{_MOVE} (?=[-+]){_NUMBER}"
)
_PROVED = re.compile(rf"^(?:[\w ]+: )?{_MOVE} (win|loss)(?: in ([1-9][0-9]{{0,3}}))?[;,]")
# Where its databases show a draw, Kingsrow lists the moves that hold it in place of a value.
_DRAWING_MOVES = re.compile(rf"^{_MOVE}\*? ?\([01]\.[0-9]+\)")
_DEPTH = re.compile(r"(?i)(?:\bdepth:?\s*|^d)([0-9]{1,3})\b")
_NODES = re.compile(r"(?i)\bnodes\s+([0-9]{1,18})\b")
_SPEED = re.compile(r"(?i)\b([0-9]{1,7}) ?kN/s")
_PV = re.compile(rf"(?i)\bpv:?((?: +{_MOVE})+)|\b(?:best|move):? *({_MOVE})")


def read_status(text: str, *, sign: int) -> Report:
    """`sign` is -1 where the engine's values are not the mover's, and 0 where that is unknown."""
    score = None
    if proved := _PROVED.match(text):
        score = mate_score(int(proved[2])) if proved[2] else PROVED_SCORE
        score = score if proved[1] == "win" else -score
    elif _DRAWING_MOVES.match(text):
        score = 0
    elif sign and (value := _VALUE.search(text)):
        score = sign * int(value[value.lastindex or 0])
    depth, nodes, moves = _DEPTH.search(text), _NODES.search(text), _PV.search(text)
    return Report(
        score,
        int(depth[1]) if depth else None,
        int(nodes[1]) if nodes else None,
        [move.replace(" ", "") for move in re.findall(_MOVE, moves[0])] if moves else (),
    )


def count_nodes(texts: Sequence[str], seconds: float) -> int | None:
    """Of a search that took so long: by its last status, or else by the last speed that it gave."""
    if texts and (nodes := _NODES.search(texts[-1])):
        return int(nodes[1])
    speed = next(filter(None, map(_SPEED.search, reversed(texts))), None)
    return round(1000 * int(speed[1]) * seconds) if speed else None
