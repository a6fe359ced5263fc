"""A book's moves, and the choice among them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from crownhead.move import Move
from crownhead.score import Score

#: Opening scores are small: the ballots that are barred as lost score about this.
LOSING_SCORE = -20
#: A move from games that scores this much below the best is a mistake, however popular.
MISTAKE = 30
MISTAKE_IF_LOSING = 10


class Tally(NamedTuple):
    """How the games with a move ended for the player who made it."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    unfinished: int = 0

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def merit(self) -> int:
        """One for each game, one more if it was not lost, and one more if it was won."""
        return 2 * self.total + self.wins - self.losses


class BookMove(NamedTuple):
    """`score` is the mover's. It rests on `depth` plies and on about `nodes` nodes of search.

    A move that is known only from games has a rough score, and 0 for the other two.
    """

    move: Move
    score: Score
    depth: int
    nodes: int
    games: Tally


def is_sound(score: int, best: int) -> bool:
    """Whether a move from games may be played, where the best legal move scores `best`."""
    return best - score < (MISTAKE if score > LOSING_SCORE else MISTAKE_IF_LOSING)


def choose_by_score(moves: Sequence[BookMove], variety: int, random: Random) -> BookMove:
    """The first move, or one that gives up at most `variety` to it and does not lose."""
    floor = max(moves[0].score - variety, LOSING_SCORE + 1)
    near = [move for move in moves if move.score >= floor]
    if not (variety and near):
        return moves[0]
    return random.choices(near, [move.score - floor + 1 for move in near])[0]


def choose_by_games(moves: Sequence[BookMove], variety: int, random: Random) -> BookMove:
    """The first move, or with any variety one that does not lose, in proportion to its merit."""
    safe = [move for move in moves if move.score > LOSING_SCORE]
    if not (variety and safe):
        return moves[0]
    # A forced move is listed even if no game has it.
    return random.choices(safe, [max(move.games.merit, 1) for move in safe])[0]
