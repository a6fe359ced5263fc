"""Runs a match: hands out the games, and keeps the standings and the files up to date."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from crownhead import CrownheadError
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.match import referee, report
from crownhead.apps.match.archive import Archive
from crownhead.apps.match.records import PlayedGame
from crownhead.apps.match.roster import Entry, kept_roster
from crownhead.apps.match.schedule import Deck, RandomDeck, fixtures, pairings
from crownhead.apps.match.settings import Player, Rules
from crownhead.apps.match.standings import Standings, describe_end
from crownhead.apps.match.stats import Sprt
from crownhead.apps.match.transcript import game_as_pdn
from crownhead.errors import quote

SUMMARY_SECONDS = 2


@dataclass(frozen=True)
class Plan:
    """`games` is for each pairing. Without `keep_engines`, every game has new processes."""

    players: Sequence[Player]
    rules: Rules
    deck: Deck | RandomDeck
    seed: int
    games: int
    gauntlet: bool = False
    sprt: Sprt | None = None
    keep_engines: bool = True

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

    def settings(self) -> dict[str, str]:
        """What may not change when a match resumes. Its length, test and patience may."""
        settings = {"the number of engines": len(self.players), **vars(self.rules)}
        del settings["timeout"]
        for number, player in enumerate(self.players, 1):
            options = dict(player.shared_options + player.options)
            settings[f"engine {number}"] = shlex.join(player.command)
            settings[f"engine {number}'s name"] = player.name
            settings[f"engine {number}'s folder"] = player.folder
            settings[f"engine {number}'s protocol"] = player.protocol
            settings[f"engine {number}'s limit"] = player.pace
            settings[f"engine {number}'s options"] = sorted(map("=".join, options.items()))
        settings |= {"gauntlet": self.gauntlet, "openings": self.deck.fingerprint}
        return {key: str(value) for key, value in (settings | {"seed": self.seed}).items()}


class Tournament:
    """Checks the engines and reads back the saved games when made. `tell` hears of incidents."""

    def __init__(
        self, plan: Plan, workers: Workers, archive: Archive, tell: Callable[[str], None]
    ) -> None:
        self._plan, self._workers, self._archive, self._tell = plan, workers, archive, tell
        self._players = self._introduce_players()
        self._names = [str(player.name) for player in self._players]
        pairs = pairings(len(plan.players), gauntlet=plan.gauntlet)
        self.standings = Standings(self._names, pairs, plan.sprt)
        self.total_games = plan.games * len(pairs)
        self._finished = False

        saved = {}
        as_pdn = partial(game_as_pdn, players=self._players, rules=plan.rules)
        for game in archive.open(replace(plan, players=self._players).settings(), as_pdn):
            self.standings.add(game)
            saved[game.fixture.number] = game.fixture
        self._fixtures = fixtures(pairs, plan.games, plan.deck, saved)
        if archive.backup:
            tell(f"the PDN file differed from the saved games, and is kept as {archive.backup}")
        if saved:
            tell(f"resuming after {len(saved)} saved games; --overwrite would start afresh")

    def play(self, on_game: Callable[[], None]) -> None:
        plan, standings = self._plan, self.standings
        play = partial(
            referee.play_game,
            players=plan.players,
            rules=plan.rules,
            keep_engines=plan.keep_engines,
        )
        try:
            saved_at = self._save_summary()
            left = () if standings.verdict else self._fixtures
            for game in self._workers.map_unordered(play, left):
                self._record(game)
                on_game()
                if standings.verdict:
                    break
                if time.monotonic() - saved_at >= SUMMARY_SECONDS:
                    saved_at = self._save_summary()
            self._finished = True
        finally:
            self._save_summary()
            kept_roster().keep_only(())

    def summary(self) -> dict[str, Any]:
        return report.summary(self.standings, self._players, finished=self._finished)

    def _save_summary(self) -> float:
        self._archive.save_summary(self.summary())
        return time.monotonic()

    def _record(self, game: PlayedGame) -> None:
        self._archive.add(game)
        repeats = self.standings.repeats
        self.standings.add(game)
        if game.ending.is_forfeit:
            self._tell(f"game {game.fixture.number}: {describe_end(game, self._names)}")
        if self.standings.repeats and not repeats:
            self._tell(
                f"game {game.fixture.number} repeats an earlier one, move for move; "
                "a larger deck of openings would give new evidence"
            )

    def _introduce_players(self) -> list[Player]:
        """The players, each with a name of its own."""
        plan = self._plan
        entries = [Entry(number, player, plan.rules) for number, player in enumerate(plan.players)]
        introduce = partial(referee.introduce, keep_engines=plan.keep_engines)
        identities = list(self._workers.map(introduce, entries))
        names = [
            player.name or identity.name or shlex.join(player.command)
            for player, identity in zip(plan.players, identities, strict=True)
        ]
        named = []
        for number, (player, name) in enumerate(zip(plan.players, names, strict=True)):
            if names.count(name) > 1 and not player.name:
                name = f"{name} ({number + 1})"
            named.append(replace(player, name=name))
            for warning in identities[number].warnings:
                self._tell(f"{name} {warning}")
        return named
