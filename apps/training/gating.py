"""The gating match, which decides whether new weights take the place of the old."""

import sys
from collections.abc import Callable
from contextlib import closing
from math import inf, sqrt
from pathlib import Path

from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.output import tell
from crownhead.apps.match.archive import START_AFRESH, Archive
from crownhead.apps.match.schedule import open_deck
from crownhead.apps.match.settings import Pace, Player, Rules, Streak
from crownhead.apps.match.stats import Rating, Sprt, elo_of
from crownhead.apps.match.tournament import Plan, Tournament
from crownhead.errors import CrownheadError

NODES = 5000
USUAL_GAMES = 4000
# The test's upper bound is what so many games can usually show: this over their square root.
ELO_SHOWN_BY_ONE_GAME = 320
# Small databases leave the endings to the evaluation.
OPTIONS = {"Hash": "2", "EgdbPieces": "4", "OwnBook": "false"}
RULES = Rules(play_forced=True, draw_plies=50, win=Streak(400, 3))
# The folder or Python may have moved since the match began. The weights are checked apart.
MAY_CHANGE = ("engine 1", "engine 1's options", "engine 2", "engine 2's options")


def _player(name: str, weights: Path | None) -> Player:
    evaluation = {"Evaluation": "learned", "WeightsFile": str(weights)}
    options = evaluation if weights else {"Evaluation": "classic"}
    command = (sys.executable, "-m", "crownhead")
    return Player(command, Pace(nodes=NODES), name, tuple(options.items()), tuple(OPTIONS.items()))


def play_gating_match(
    new: Path,
    old: Path | None,
    record: Path,
    *,
    games: int,
    seed: int,
    jobs: int | None,
    on_game: Callable[[int], None],
) -> tuple[Rating, bool]:
    """The rating of `new` against `old`, or the classic evaluation, and whether it passed the SPRT.

    `record` resumes it. It is played on this machine, where the files are.
    """
    players = [_player("new", new), _player("old", old)]
    deck = open_deck("eleven-man", RULES, None, seed)
    sprt = Sprt(0, ELO_SHOWN_BY_ONE_GAME / sqrt(games))
    plan = Plan(players, RULES, deck, seed, games, sprt=sprt, may_change=MAY_CHANGE)
    with closing(Archive(None, record, overwrite=False)) as archive, open_workers(jobs) as workers:
        # `train` has no --overwrite to advise.
        try:
            tournament = Tournament(plan, workers, archive, lambda say: tell(say.split("; --")[0]))
        except CrownheadError as error:
            advice = f"delete {record} to play that match again"
            raise CrownheadError(str(error).replace(START_AFRESH, advice)) from None
        tally = tournament.standings.engines[0].tally
        tournament.play(lambda: on_game(tally.played))
    # A few games give no interval.
    rating = tally.rating or Rating(elo_of(tally.points / tally.played), -inf, inf, 0.5)
    return rating, tournament.standings.verdict == "H1"
