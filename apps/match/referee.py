"""Plays one game between two engines. It knows the rules only through Board."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from datetime import date

from crownhead import BLACK, Board, CrownheadError, MoveError
from crownhead.apps.match.adjudication import adjudicate
from crownhead.apps.match.records import Ending, Fixture, PlayedGame, Ply
from crownhead.apps.match.roster import Entry, Identity, Roster, open_roster
from crownhead.apps.match.settings import Pace, Player, Rules
from crownhead.errors import quote
from crownhead.protocol.clients.uci import (
    EngineClient,
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
)

# Where nobody can lose on time, an engine this much too slow is taken to hang. It is generous,
# since some engines keep to a move time only on average.
HANG_SECONDS = 5
HANG_MOVETIME_FACTOR = 10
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
_CLOCK_PREFIXES = {"uci": ("b", "w"), "ugi": ("p1", "p2")}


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
        fixed = {"movetime": pace.movetime, "nodes": pace.nodes, "depth": pace.depth}
        self._fixed_limits = [f"{key} {value}" for key, value in fixed.items() if value]

    def patience(self) -> float:
        return self.left + self._margin if self.control else self._move_limit or self._timeout

    def allowance(self) -> str | None:
        """The time for the next move in words, or None if one cannot lose on time."""
        if self.control:
            return f"{self.left:.3f} s on its clock"
        return f"{self._move_limit:.3f} s allowed" if self._move_limit else None

    def limits(self, side: int, other: Clock, protocol: str) -> str:
        words = self._fixed_limits.copy()
        if self.control:
            # Engines expect both clocks, so an opponent without one is shown with a copy.
            shown = {side: self, 1 - side: other if other.control else self}
            for index, prefix in enumerate(_CLOCK_PREFIXES[protocol]):
                clock = shown[index]
                increment = clock.control.increment if clock.control else 0
                words.append(f"{prefix}time {max(int(clock.left * 1000), 1)}")
                words.append(f"{prefix}inc {round(increment * 1000)}")
            if self._moves_to_go:
                words.append(f"movestogo {self._moves_to_go}")
        return " ".join(words)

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
        fen = fixture.opening.fen
        self._board = rules.board(fen)
        # Only the default game's start is the same whatever the engine's options are.
        self._start = "startpos" if fen == Board().starting_fen else f"fen {fen}"
        self._moves = ""
        for move in fixture.opening.moves:
            self._push(move)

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

    def _play_move(self, side: int, client: EngineClient) -> Ply:
        legal = self._board.legal_moves
        forced = len(legal) == 1
        clock = self._clocks[side]
        if forced and self._rules.play_forced:
            clock.charge(0)
            return Ply(self._push(legal[0]), side, forced)
        position = f"{self._start} moves{self._moves}" if self._moves else self._start
        limits = clock.limits(side, self._clocks[1 - side], client.protocol)
        try:
            reply = client.go(position, limits, clock.patience(), self._board.parse_move)
        except EngineTimeoutError:
            if allowance := clock.allowance():
                raise OutOfTimeError(f"did not move with {allowance}") from None
            raise
        clock.charge(reply.seconds)
        try:
            move = self._push(reply.move)
        except MoveError as error:
            raise EngineError(f"played {quote(reply.move)}: {error}") from None
        seconds = round(reply.seconds, 6)
        return Ply(move, side, forced, seconds, reply.score, reply.depth, reply.nodes)

    def _push(self, text: str) -> str:
        self._board.push(text)
        move = str(self._board.peek())
        self._moves += f" {move}"
        return move

    def _forfeit(self, side: int, error: EngineError) -> None:
        game = self._game
        game.winner = 1 - side
        game.ending = _ENDINGS.get(type(error), Ending.ILLEGAL_MOVE)
        game.reason = str(error)
        game.log = self._roster.dismiss(self._entries[side])[-LOGGED_LINES:]
