"""The move that decided a game: the last that changed its result with best play.

A score does not say for sure that a game is won, and a loss may come by several small slips. So
every level of chances is tried as the line between a draw and a win, and votes for the last move
that crossed it. A proved change crosses them all.
"""

from collections import Counter
from collections.abc import Sequence

from crownhead.analysis.position import Change, PositionAnalysis
from crownhead.analysis.verdicts import RESULT_RANKS, Verdict
from crownhead.move import BLACK
from crownhead.score import result_of

#: Of winning chances from 25% to 75%, around the even chance that the evaluation is fitted to.
LEVELS = tuple(0.5 + percent / 200 for percent in range(25, 76))
#: The share of levels at which the result must have changed. In a game that was drawn after all,
#: a lead that came and went was seldom a win.
QUORUM, DRAWN_QUORUM = 0.5, 0.9
_BLACKS_RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
_ACHIEVEMENTS = {"win": "wins", "draw": "holds the draw"}


def deciding_move(positions: Sequence[PositionAnalysis]) -> int | None:
    """Its place in what `analyse_game` gave; None if no move changed the result."""
    return next((place for place, position in enumerate(positions) if position.decisive), None)


def describe_decision(position: PositionAnalysis) -> str:
    """As `turns a draw into a loss (proved); 30-25 holds the draw`."""
    assert position.best
    assert position.change
    before, after = position.change
    certainty = "proved" if position.is_proved else "an estimate"
    better = f"{position.best.move} {_ACHIEVEMENTS[before]}"
    return f"turns a {before} into a {after} ({certainty}); {better}"


def with_decision(positions: list[PositionAnalysis], result: str) -> list[PositionAnalysis]:
    """The deciding move is at least a mistake, and no later one is more than an inaccuracy."""
    if not any(position.cost for position in positions):
        return positions
    # How the players themselves saw the last position rules out some levels.
    ending = _BLACKS_RESULTS.get(result)
    levels = [level for level in LEVELS if _blacks_result(positions[-1], level) == ending] or LEVELS
    votes = Counter(filter(None, (_last_change(positions, level) for level in levels)))
    if votes.total() <= (DRAWN_QUORUM if ending == 0 else QUORUM) * len(levels):
        return positions
    [((place, change), _)] = votes.most_common(1)
    decisive = positions[place]
    verdict = decisive.verdict if decisive.verdict.is_serious else Verdict.MISTAKE
    later = (
        position._replace(verdict=Verdict.INACCURACY) if position.verdict.is_serious else position
        for position in positions[place + 1 :]
    )
    return [*positions[:place], decisive._replace(verdict=verdict, change=change), *later]


def _last_change(positions: list[PositionAnalysis], level: float) -> tuple[int, Change] | None:
    for place, position in reversed([*enumerate(positions)]):
        if position.cost and len(set(results := _results(position, level))) > 1:
            return place, results
    return None


def _results(position: PositionAnalysis, level: float) -> Change:
    """For the mover, before and after the move played."""
    assert position.played
    after = position.played.most_chances
    before = after + position.cost
    return (
        result_of((before > level) - (before < 1 - level)),
        result_of((after > level) - (after < 1 - level)),
    )


def _blacks_result(position: PositionAnalysis, level: float) -> int:
    rank = RESULT_RANKS[_results(position, level)[1]]
    return rank if position.turn is BLACK else -rank
