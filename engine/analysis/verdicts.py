"""How much a move gives away, and what that is called."""

from enum import StrEnum
from typing import NamedTuple

from crownhead.games import get_game
from crownhead.score import Score, result_of

RESULT_RANKS = {"loss": -1, "draw": 0, None: 0, "win": 1}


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
    """The least loss for each verdict, and the scores of a decided game and of a clear lead."""

    inaccuracy: int
    mistake: int
    blunder: int
    decided: int
    clear_lead: int

    def loss(self, best: Candidate, played: Candidate) -> int:
        """What `played` surely gives away. A slower win is still a win, and costs nothing."""
        if best.result and best.result == played.result:
            return 0
        # A doubt is settled in favour of the move played.
        least = min(self._worth(best), 0) if best.is_in_doubt else self._worth(best)
        most = max(self._worth(played), 0) if played.is_in_doubt else self._worth(played)
        return max(least - most, 0)

    def verdict(self, best: Candidate, played: Candidate) -> Verdict:
        """Never ONLY, which depends on the other moves."""
        loss = self.loss(best, played)
        if loss >= self.blunder or (best.result and played.result not in (None, best.result)):
            return Verdict.BLUNDER
        if loss >= self.mistake:
            return Verdict.MISTAKE
        return Verdict.INACCURACY if loss >= self.inaccuracy else Verdict.OK

    def turns_game(self, best: Candidate, played: Candidate) -> bool:
        """Whether `played` errs badly, neither when far behind nor while staying far ahead."""
        is_open = self._worth(best) > -self.clear_lead and self._worth(played) < self.clear_lead
        return is_open and self.verdict(best, played).is_serious

    def _worth(self, candidate: Candidate) -> int:
        if candidate.result:
            return RESULT_RANKS[candidate.result] * self.decided
        return max(-self.decided, min(int(candidate.score), self.decided))


def thresholds_for(game: str) -> Thresholds:
    return Thresholds(*get_game(game).verdict_thresholds)
