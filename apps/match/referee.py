"""Plays one game between two engines. It knows the rules only through Board."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from datetime import date

from crownhead import BLACK, CrownheadError, Limit
from crownhead.apps.match.adjudication import adjudicate
from crownhead.apps.match.records import Ending, Fixture, PlayedGame, Ply
from crownhead.apps.match.roster import Entry, Identity, Roster, open_roster
from crownhead.apps.match.settings import Pace, Player, Rules
from crownhead.protocol.clients import (
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
)
from crownhead.protocol.clients.client import HANG_MOVETIME_FACTOR, HANG_SECONDS, Client, Question

HANG_NODES_A_SECOND = 10_000
HANG_DEPTH_SECONDS = 60
LOGGED_LINES = 60


class OutOfTimeError(EngineError):
    """An engine's clock, or its time for one move, has run out."""


_ENDINGS = {
    OutOfTimeError: Ending.TIME,
    EngineCrashError: Ending.CRASH,
    EngineFloodError: Ending.FLOOD,
    EngineTimeoutError: Ending.HANG,
}


def introduce(entry: Entry, *, keep_engines: bool) -> Identity:
    """Check that an engine starts and takes its options. Raises CrownheadError."""
    with open_roster(keep=keep_engines) as roster:
        try:
            return roster.introduce(entry)
        except EngineError as error:
            roster.dismiss(entry)
            raise CrownheadError(f"{entry.label} {error}") from None


def play_game(
    fixture: Fixture, *, players: Sequence[Player], rules: Rules, keep_engines: bool
) -> PlayedGame:
    entries = [Entry(number, players[number], rules) for number in (fixture.black, fixture.white)]
    with open_roster(keep=keep_engines) as roster:
        roster.make_room(entries)
        return Referee(fixture, entries, rules, roster).play()


class Clock:
    """One side's time, and the limits that it is told."""

    def __init__(self, pace: Pace, rules: Rules) -> None:
        self.control = pace.tc
        self.left = (pace.tc.seconds or pace.tc.increment) if pace.tc else 0.0
        self.least: float | None = None
        self._moves_to_go = pace.tc.moves if pace.tc else 0
        self._margin = rules.margin
        self._timeout = rules.timeout or _hang_seconds(pace)
        self._move_limit = None
        if pace.movetime and rules.overrun is not None:
            self._move_limit = pace.movetime / 1000 + rules.overrun
        self._fixed = pace.fixed_limit

    def patience(self) -> float:
        return self.left + self._margin if self.control else self._move_limit or self._timeout

    def allowance(self) -> str | None:
        """The time for the next move in words, or None if one cannot lose on time."""
        if self.control:
            return f"{self.left:.3f} s on its clock"
        return f"{self._move_limit:.3f} s allowed" if self._move_limit else None

    def limit(self, side: int, other: Clock) -> Limit:
        if not self.control:
            return self._fixed
        # Engines expect both clocks, so an opponent without one is shown with a copy.
        shown = [(clock.left, clock.control.increment) for clock in (self, other) if clock.control]
        (black, black_inc), (white, white_inc) = shown[-side], shown[side - 1]
        depth, nodes, moves = self._fixed.depth, self._fixed.nodes, self._moves_to_go or None
        return Limit(None, depth, nodes, black, white, black_inc, white_inc, moves)

    def charge(self, seconds: float) -> None:
        """Account for a move. Raises OutOfTimeError."""
        left = self.left - seconds
        if self.control:
            self.least = left if self.least is None else min(self.least, left)
        if seconds > self.patience() and (allowance := self.allowance()):
            raise OutOfTimeError(f"took {seconds:.3f} s with {allowance}")
        if not self.control:
            return
        self.left = max(left, 0) + self.control.increment
        if self._moves_to_go == 1:
            self.left += self.control.seconds
            self._moves_to_go = self.control.moves
        elif self._moves_to_go:
            self._moves_to_go -= 1


def _hang_seconds(pace: Pace) -> float:
    if pace.movetime:
        return HANG_SECONDS + HANG_MOVETIME_FACTOR * pace.movetime / 1000
    if pace.nodes:
        return HANG_SECONDS + pace.nodes / HANG_NODES_A_SECOND
    return HANG_DEPTH_SECONDS


class Referee:
    def __init__(
        self, fixture: Fixture, entries: Sequence[Entry], rules: Rules, roster: Roster
    ) -> None:
        self._entries = entries
        self._rules = rules
        self._roster = roster
        self._game = PlayedGame(fixture, date.today().strftime("%Y.%m.%d"))
        self._clocks = [Clock(entry.player.pace, rules) for entry in entries]
        self._board = rules.set_up(fixture.opening)

    def play(self) -> PlayedGame:
        """Raises CrownheadError if an engine cannot be set up, which says nothing of its play."""
        side = 0
        try:
            clients = []
            for side in (0, 1):
                clients.append(self._roster.client(self._entries[side]))
                clients[side].new_game()
            while not self._is_over():
                side = int(self._board.turn is not BLACK)
                self._game.plies.append(self._play_move(side, clients[side]))
        except EngineSetupError as error:
            entry = self._entries[side]
            self._roster.dismiss(entry)
            raise CrownheadError(f"on {platform.node()}, {entry.label} {error}") from None
        except EngineError as error:
            self._forfeit(side, error)
        self._game.least_clock = [clock.least for clock in self._clocks]
        return self._game

    def _is_over(self) -> bool:
        game = self._game
        if outcome := self._board.outcome():
            game.winner = None if outcome.winner is None else outcome.winner.value
            game.reason = self._board.reason() or ""
            return True
        if ruling := adjudicate(self._board, game.plies, self._rules):
            game.winner, game.reason = ruling
            game.ending = Ending.ADJUDICATION
        return ruling is not None

    def _play_move(self, side: int, client: Client) -> Ply:
        legal = self._board.legal_moves
        forced = len(legal) == 1
        clock = self._clocks[side]
        if forced and self._rules.play_forced:
            clock.charge(0)
            self._board.push(legal[0])
            return Ply(str(legal[0]), side, forced)
        limit = clock.limit(side, self._clocks[1 - side])
        is_exact = self._rules.overrun is not None
        try:
            reply = client.go(Question(self._board, limit, clock.patience(), is_exact))
        except EngineTimeoutError:
            if allowance := clock.allowance():
                raise OutOfTimeError(f"did not move with {allowance}") from None
            raise
        clock.charge(reply.seconds)
        self._board.push(reply.move)
        seconds = round(reply.seconds, 6)
        return Ply(str(reply.move), side, forced, seconds, reply.score, reply.depth, reply.nodes)

    def _forfeit(self, side: int, error: EngineError) -> None:
        game = self._game
        game.winner = 1 - side
        game.ending = _ENDINGS.get(type(error), Ending.ILLEGAL_MOVE)
        game.reason = str(error)
        game.log = self._roster.dismiss(self._entries[side])[-LOGGED_LINES:]
