"""The answer to `probe`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crownhead import Board
    from crownhead.endgames import Endgames


def format_probe(endgames: Endgames | None, board: Board) -> str:
    if endgames is None or (worth := endgames.worth(board)) is None:
        return "probe unknown"
    moves = {move: found for move, found in endgames.worth_of_moves(board).items() if found}
    fields = {
        "probe": worth.probe.result,
        "plies": worth.probe.plies,
        "byrule": None if worth.result == worth.probe.result else worth.result or "unknown",
        "ruledraws": ",".join(move for move in moves if moves[move].is_drawn_by_rule),
        "unproved": ",".join(move for move in moves if moves[move].result is None),
        "moves": " ".join(
            f"{move}:{probe.result}" + (f":{probe.plies}" if probe.plies else "")
            for move, (_, _, probe) in moves.items()
        ),
    }
    return " ".join(f"{name} {value}" for name, value in fields.items() if value not in (None, ""))
