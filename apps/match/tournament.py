"""Runs a match: hands out the games, and keeps the standings and the files up to date."""

import math
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from crownhead import CrownheadError
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.output import printable
from crownhead.apps.match import referee, report
from crownhead.apps.match.archive import Archive
from crownhead.apps.match.identity import Setting, named_files, player_settings
from crownhead.apps.match.roster import Entry, Identity, kept_roster
from crownhead.apps.match.schedule import Deck, RandomDeck, fixtures, pairings
from crownhead.apps.match.settings import Player, Rules
from crownhead.apps.match.standings import Standings
from crownhead.apps.match.stats import Sprt
from crownhead.apps.match.transcript import describe_end, game_as_pdn
from crownhead.errors import quote

SUMMARY_SECONDS = 2
# Engines that repeat a whole deal have nothing more to show. A tiny deck may repeat by chance, and
# a large one need not be played through to see it.
MIN_STALE_ROUNDS, MAX_STALE_ROUNDS = 3, 25
# By then an opening's mean has little noise left, and only other openings could decide a test.
MAX_SPRT_DEALS = 50


@dataclass(frozen=True)
class Plan:
    """`games` is for each pairing; None plays as many as `sprt` can use.

    Without `keep_engines`, every game has new processes. `may_change` names further settings that
    do not stop the match from resuming.
    """

    players: Sequence[Player]
    rules: Rules
    deck: Deck | RandomDeck
    seed: int
    games: int | None
    gauntlet: bool = False
    sprt: Sprt | None = None
    keep_engines: bool = True
    may_change: Sequence[str] = ()

    def __post_init__(self) -> None:
        if len(self.players) < 2:
            raise CrownheadError("a match needs --engine at least twice")
        if self.sprt and len(self.players) > 2:
            raise CrownheadError("--sprt compares two engines, no more")
        names = [player.name for player in self.players if player.name]
        if twice := [name for name in names if names.count(name) > 1]:
            raise CrownheadError(f"two engines are named {quote(twice[0])}")

    @property
    def is_timed(self) -> bool:
        return any(player.pace.tc or player.pace.movetime for player in self.players)

    @property
    def inputs(self) -> list[str]:
        files = [str(path) for player in self.players for path in named_files(player)]
        return [*files, self.deck.file] if self.deck.file else files

    def settings(self, of_engines: dict[str, Setting]) -> dict[str, Setting]:
        """What may not change when a match resumes."""
        values = {"the number of engines": len(self.players), **vars(self.rules)}
        values |= {"gauntlet": self.gauntlet, "openings": self.deck.fingerprint, "seed": self.seed}
        settings = {key: Setting(str(value)) for key, value in values.items()} | of_engines
        idle = {"timeout", *self.may_change}
        if len(self.players) == 2:
            idle.add("gauntlet")
        if not self.rules.board().game.is_sized:
            idle |= {"width", "height"}
        return settings | {key: Setting(settings[key].text, bool) for key in idle}


class Tournament:
    """Checks the engines and reads back the saved games when made. `tell` hears of incidents."""

    def __init__(
        self, plan: Plan, workers: Workers, archive: Archive, tell: Callable[[str], None]
    ) -> None:
        self._plan, self._workers, self._archive, self._tell = plan, workers, archive, tell
        entries = [Entry(number, player, plan.rules) for number, player in enumerate(plan.players)]
        introduce = partial(referee.introduce, keep_engines=plan.keep_engines)
        identities = list(workers.map(introduce, entries))
        self._players = _named(plan.players, identities)
        self._names = [str(player.name) for player in self._players]
        settings: dict[str, Setting] = {}
        for number, (player, identity) in enumerate(zip(self._players, identities, strict=True), 1):
            settings |= player_settings(f"engine {number}", player, identity.defaults)
            for warning in identity.warnings:
                tell(f"{player.name} {warning}")
        pairs = pairings(len(plan.players), gauntlet=plan.gauntlet)
        self.standings = Standings(self._names, pairs, plan.rules, plan.sprt)
        # A sequential test has no known end.
        self.total_games = plan.games * len(pairs) if plan.games and not plan.sprt else None
        self._finished = False

        saved = {}
        as_pdn = partial(game_as_pdn, players=self._players, rules=plan.rules)
        for game in archive.open(plan.settings(settings), as_pdn):
            self.standings.add(game)
            saved[game.fixture.number] = game.fixture
        games = plan.games or sys.maxsize
        self._fixtures = fixtures(pairs, games, plan.deck, saved, self._stops_before)
        if saved:
            tell(f"resuming after {len(saved)} saved games; --overwrite would start afresh")
        if shortage := self._shortage():
            tell(shortage)

    def play(self, on_game: Callable[[], None]) -> None:
        plan, standings = self._plan, self.standings
        play = partial(
            referee.play_game,
            players=plan.players,
            rules=plan.rules,
            keep_engines=plan.keep_engines,
        )
        try:
            self._archive.save_summary(self.summary())
            saved_at = -math.inf
            left = () if standings.verdict else self._fixtures
            for game in self._workers.map_unordered(play, left):
                self._archive.add(game)
                standings.add(game)
                if game.ending.is_forfeit:
                    self._tell(f"game {game.fixture.number}: {describe_end(game, self._names)}")
                on_game()
                if standings.verdict:
                    break
                if time.monotonic() - saved_at >= SUMMARY_SECONDS:
                    self._archive.save_summary(self.summary())
                    saved_at = time.monotonic()
            if standings.verdict:
                standings.stopped = None
            elif standings.stopped:
                self._tell(f"stopped, as {standings.stopped}")
            self._finished = True
        finally:
            self._archive.save_summary(self.summary())
            kept_roster().keep_only(())

    def summary(self) -> dict[str, Any]:
        return report.summary(self.standings, self._players, finished=self._finished)

    def _stops_before(self, round_: int) -> bool:
        """Whether another round could add no evidence. The standings are told why."""
        standings, size = self.standings, self._plan.deck.size
        if size and round_ <= size:
            return False
        stale_rounds = min(max(size or MAX_STALE_ROUNDS, MIN_STALE_ROUNDS), MAX_STALE_ROUNDS)
        tally = standings.engines[0].tally
        is_worn_out = tally.played >= 2 * MAX_SPRT_DEALS * max(tally.openings, 1)
        if standings.stale_pairs >= stale_rounds * len(standings.pairings):
            standings.stopped = "there is nothing new to play: the games only repeat earlier ones"
        elif self._plan.games is None and (is_worn_out or self._shortage()):
            standings.stopped = "there is nothing new to play: only other openings could decide"
        return standings.stopped is not None

    def _shortage(self) -> str | None:
        sprt, size = self._plan.sprt, self._plan.deck.size
        if sprt and size and size < sprt.min_openings:
            return (
                f"this test can give no verdict with fewer than {sprt.min_openings} openings, "
                f"and the deck has {size}; choose a larger one with --openings"
            )
        return None


def _named(players: Sequence[Player], identities: Sequence[Identity]) -> list[Player]:
    """The players, each with a name of its own."""
    names = [
        player.name or identity.name or printable(shlex.join(player.command))
        for player, identity in zip(players, identities, strict=True)
    ]
    return [
        replace(player, name=player.name or name + f" ({number})" * (names.count(name) > 1))
        for number, (player, name) in enumerate(zip(players, names, strict=True), 1)
    ]
