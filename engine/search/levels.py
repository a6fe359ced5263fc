"""Weaker play. A level errs as a person does, by not seeing far, and never at random."""

from random import Random
from typing import NamedTuple

from crownhead.options import FULL_STRENGTH, LEVEL_NAMES
from crownhead.results import Info, PlayResult
from crownhead.search.request import Request, Search


class Level(NamedTuple):
    """Search `depth` plies, and pick any of the best `lines` moves within `margin` of the best."""

    depth: int
    margin: int
    lines: int = 4


_LADDER = (
    *(Level(1, 20), Level(2, 14), Level(3, 10), Level(4, 8), Level(6, 6), Level(8, 4)),
    *(Level(10, 3, lines=2), Level(12, 2, lines=2), Level(15, 1, lines=2)),
)
#: By name, from the weakest. Full strength is not among them.
LEVELS = dict(zip(LEVEL_NAMES[: LEVEL_NAMES.index(FULL_STRENGTH)], _LADDER, strict=True))


def play_at(level: Level, request: Request, search: Search) -> PlayResult:
    """The level's choice, and then as many of its other lines as were asked for."""
    board, shown, on_info = request.board, request.multipv, request.on_info
    random = request.random()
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
