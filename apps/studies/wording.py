"""Lines and results, as problems and puzzles write them."""

from collections.abc import Iterable

from crownhead.apps.analysis.inputs import move_number
from crownhead.move import BLACK, Color, Outcome, Termination


def numbered(moves: Iterable[str], first: Color, ply: int = 0) -> str:
    """As `3... 22-18 4. 15x22 25x18`, after so many plies of a record in which `first` began."""
    words: list[str] = []
    for place, move in enumerate(moves, ply):
        mover = first.other if place % 2 else first
        words += [move_number(place, first, mover)] * (mover is BLACK or not words) + [move]
    return " ".join(words)


def result_tag(result: str, mover: Color) -> str:
    """PDN's word for the mover's `win`, `draw` or `loss`."""
    winner = {"win": mover, "draw": None, "loss": mover.other}[result]
    return Outcome(Termination.NO_MOVES, winner).result()


def result_for(tag: str, mover: Color) -> str | None:
    """The reverse; None for an unfinished game."""
    return {result_tag(result, mover): result for result in ("win", "draw", "loss")}.get(tag)
