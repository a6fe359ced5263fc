"""Weaker play. A level errs as a person does, by not seeing far, and never at random."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from crownhead.results import Info, PlayResult

if TYPE_CHECKING:
    from crownhead.search.tree import Request


class Level(NamedTuple):
    """Search `depth` plies, and pick any of the best `lines` moves within `margin` of the best."""

    depth: int
    margin: int
    lines: int = 4


FULL_STRENGTH = "max"
LEVELS = {
    "easy": Level(1, 20),
    "medium": Level(2, 14),
    "hard": Level(3, 10),
    "skilled": Level(4, 8),
    "strong": Level(6, 6),
    "expert": Level(8, 4),
    "master": Level(10, 3, lines=2),
    "grandmaster": Level(12, 2, lines=2),
    "champion": Level(15, 1, lines=2),
}
LEVEL_NAMES = (*LEVELS, FULL_STRENGTH)


def play_at(
    level: Level, request: Request, search: Callable[[Request], PlayResult], random: Random
) -> PlayResult:
    """The level's choice, and then as many of its other lines as were asked for."""
    board, shown, on_info = request.board, request.multipv, request.on_info
    if level is LEVELS["easy"]:
        move = board.game.easy_move(board.state.fields(), request.moves, random)
        request = request._replace(moves=[move]) if move else request

    def show(info: Info) -> None:
        if on_info and info.multipv <= shown:
            on_info(info)

    budget, lines = request.budget.within(depth=level.depth), max(shown, level.lines)
    result = search(request._replace(budget=budget, multipv=lines, on_info=show))
    return PlayResult(vary(result, level, random).lines[:shown])


def vary(result: PlayResult, level: Level, random: Random) -> PlayResult:
    """The same lines, led by one of those that are nearly as good as the best."""
    margin = 0 if result.score.is_proved() else level.margin
    # A search that ran out of time at once has not looked at every line.
    near = [line for line in result.lines if result.score - line.score <= margin and line.seldepth]
    chosen = random.choice(near or [result.info])
    lines = [chosen, *(line for line in result.lines if line is not chosen)]
    return PlayResult(tuple(line._replace(multipv=rank) for rank, line in enumerate(lines, 1)))
