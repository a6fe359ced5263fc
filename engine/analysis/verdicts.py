"""How much a move gives away, and what that is called."""

from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from crownhead.board import Board
from crownhead.games import get_game
from crownhead.games.base import Evaluation
from crownhead.score import Result, Score, result_of

RESULT_RANKS = {"loss": -1, "draw": 0, None: 0, "win": 1}
#: A player's chances are the share of the point that they can expect.
DRAWN = 0.5
#: The chances that leave little doubt of each result.
CLEARLY = {"win": (0.9, 1), "draw": (0.35, 0.65), "loss": (0, 0.1)}


class Verdict(StrEnum):
    OK = "ok"
    #: The one legal move, or the best where any other would be a mistake or a blunder.
    ONLY = "only"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def is_error(self) -> bool:
        return self not in (Verdict.OK, Verdict.ONLY)

    @property
    def is_serious(self) -> bool:
        return self in (Verdict.MISTAKE, Verdict.BLUNDER)


#: The least chances that each error gives away. A mistake changes the result as often as not.
COSTS = {Verdict.BLUNDER: 0.35, Verdict.MISTAKE: 0.25, Verdict.INACCURACY: 0.15}


class Candidate(NamedTuple):
    """A legal move and its value for the mover."""

    move: str
    score: Score
    #: `win`, `draw` or `loss` where that is proved.
    result: str | None
    pv: tuple[str, ...]
    #: What `Engine.solve` gives, where the game's solver has valued the move.
    exact: int | None = None
    #: Whether the databases give a win or a loss, but a rule might draw the game first.
    is_in_doubt: bool = False
    #: The share of the point that the mover can expect: 1 for a win, 0.5 for a draw, 0 for a loss.
    chances: float = DRAWN

    @property
    def least_chances(self) -> float:
        return min(self.chances, DRAWN) if self.is_in_doubt else self.chances

    @property
    def most_chances(self) -> float:
        return max(self.chances, DRAWN) if self.is_in_doubt else self.chances

    @property
    def likely_result(self) -> Result:
        """The proved result, or else the likeliest."""
        return likely_result(self.chances)

    @property
    def is_clear(self) -> bool:
        """Whether its likely result is proved, or in little doubt."""
        least, most = CLEARLY[self.likely_result]
        return least <= self.least_chances and self.most_chances <= most

    def describe(self) -> str:
        """Its value for people: `+0.35`, `draw`, `win`, `loss in 7` moves or `win by 4` discs."""
        if self.is_in_doubt:
            return f"{result_of(self.score)} or draw"
        if self.score.is_mate():
            return f"{self.result} in {abs(self.score.mate() or 0)}"
        if self.exact:
            return f"{self.result} by {abs(self.exact)}"
        return self.result or f"{self.score / 100:+.2f}"


class Thresholds(NamedTuple):
    """A game's scale: what each error loses of a level score; a decided game; a clear lead."""

    inaccuracy: int
    mistake: int
    blunder: int
    decided: int
    clear_lead: int

    def loss(self, best: Candidate, played: Candidate) -> int:
        """The score that `played` surely gives away. A slower win is still a win."""
        if best.result and best.result == played.result:
            return 0
        # A doubt is settled in favour of the move played.
        least = self.bounded(best.score, best.result)
        most = self.bounded(played.score, played.result)
        least = min(least, 0) if best.is_in_doubt else least
        most = max(most, 0) if played.is_in_doubt else most
        return max(least - most, 0)

    def bounded(self, score: int, result: str | None) -> int:
        """A score that can be averaged: no further from 0 than that of a decided game."""
        if result:
            return RESULT_RANKS[result] * self.decided
        return max(-self.decided, min(int(score), self.decided))

    def chances(self, score: int) -> float:
        """For an evaluation with no WDL model: each threshold costs a level game its verdict."""
        scores = (0, self.inaccuracy, self.mistake, self.blunder, self.clear_lead, self.decided)
        gains = (0, *sorted(COSTS.values()), 0.48, DRAWN)
        gain = sum(
            (high - low) * min(max((abs(score) - start) / (end - start), 0), 1)
            for (start, low), (end, high) in pairwise(zip(scores, gains, strict=True))
        )
        return DRAWN + gain if score > 0 else DRAWN - gain


def thresholds_for(game: str) -> Thresholds:
    return Thresholds(*get_game(game).verdict_thresholds)


def with_chances(candidate: Candidate, board: Board, evaluation: Evaluation) -> Candidate:
    """Those that its result, or else its score, stands for on this board."""
    if candidate.result:
        return candidate._replace(chances=(1 + RESULT_RANKS[candidate.result]) / 2)
    if wdl := evaluation.wdl(board, candidate.score):
        chances = (wdl.wins + wdl.draws / 2) / 1000
    else:
        chances = thresholds_for(board.game.name).chances(candidate.score)
    # Only a proof is certain.
    return candidate._replace(chances=min(max(round(chances, 2), 0.01), 0.99))


def likely_result(chances: float) -> Result:
    return result_of(round(2 * chances - 1))


def cost_of(best: Candidate, played: Candidate) -> float:
    """The chances that `played` surely gives away. A doubt is settled in its favour."""
    return round(max(best.least_chances - played.most_chances, 0.0), 2)


def verdict_for(cost: float) -> Verdict:
    """Never ONLY, which depends on the other moves."""
    return next((verdict for verdict, least in COSTS.items() if cost >= least), Verdict.OK)
