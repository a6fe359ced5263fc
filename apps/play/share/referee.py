"""One game between two people: its moves, clocks, draw offers and result. A side is 0 or 1."""

import re
import secrets
import time
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.play import starts
from crownhead.apps.play.web import positions
from crownhead.apps.play.web.questions import MAX_PLIES, Json, check_game
from crownhead.errors import quote
from crownhead.games import DEFAULT_GAME
from crownhead.games.presentation import PASS

MAX_MINUTES = 180
MAX_INCREMENT = 180
NOBODY = -1

_CLOCK = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,2})?)(?:\+([0-9]{1,3}))?")
_RESULTS = {0: "1-0", 1: "0-1", NOBODY: "1/2-1/2"}


class Ending(StrEnum):
    """How a game ends that the board has not ended."""

    RESIGNATION = "{loser} resigned."
    TIME = "{loser} ran out of time."
    AGREEMENT = "The players agreed to a draw."
    LENGTH = "The game reached {limit:,} plies."


class Terms(NamedTuple):
    """What the host has chosen. With no `seconds` there are no clocks."""

    game: str
    fen: str
    #: A ballot's moves.
    opening: Sequence[str]
    title: str
    host_side: int
    seconds: int
    increment: int


def parse_clock(text: str) -> tuple[int, int]:
    """`5+3` is five minutes, and three seconds more a move. Both are returned in seconds."""
    if not text:
        return 0, 0
    if match := _CLOCK.fullmatch(text.replace(" ", "")):
        seconds, increment = round(60 * float(match[1])), int(match[2] or 0)
        if 0 < seconds <= 60 * MAX_MINUTES and increment <= MAX_INCREMENT:
            return seconds, increment
    raise CrownheadError(
        f"a clock is minutes for the game (above 0, up to {MAX_MINUTES}) and seconds a move "
        f"(up to {MAX_INCREMENT}), as in 5+3, not {quote(text)}"
    )


def choose_terms(
    random: Random,
    game: str = DEFAULT_GAME,
    side: str = "black",
    start: str = "normal",
    fen: str = "",
    clock: str = "",
    **size: int,
) -> Terms:
    """From the words of the command or the page. Raises CrownheadError."""
    check_game(game)
    sides = {"black": 0, "white": 1, "random": random.randrange(2)}
    if side not in sides:
        raise CrownheadError(f"your side is black, white or random, not {quote(side)}")
    board, title = (Board(game, fen), "") if fen else starts.set_up(game, start, random, **size)
    if board.is_game_over():
        raise CrownheadError("the game is over in that position")
    fen = board.root().fen(count=True)
    return Terms(game, fen, board.move_stack, title, sides[side], *parse_clock(clock))


class Referee:
    """Whatever a side may not do raises CrownheadError, and changes nothing."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        #: Tells this game from the others, so that a late request cannot act on a rematch.
        self.id = secrets.randbits(32)
        #: When the first move was made, in seconds since 1970.
        self.started = int(time.time())
        self.ms_left = [1000 * terms.seconds] * 2
        self.draw_offered_by = NOBODY
        #: For each side, the ply before which it may not offer a draw again.
        self.next_offers = [0, 0]
        self.ending: Ending | None = None
        #: Where there is an `ending`.
        self.winner = NOBODY
        self.board = Board(terms.game, terms.fen)
        self.positions = [positions.describe(self.board)]
        for move in terms.opening:
            self.push(move)
        self._pass_if_forced()

    @property
    def turn(self) -> int:
        return self.board.turn.value

    @property
    def moves_made(self) -> int:
        return sum(move != PASS for move in self.board.move_stack[len(self.terms.opening) :])

    @property
    def is_over(self) -> bool:
        return bool(self.ending or self.positions[-1]["outcome"])

    @property
    def is_under_way(self) -> bool:
        """From when both sides have moved, so that nobody loses time before sitting down."""
        return self.moves_made >= 2 and not self.is_over

    @property
    def is_clock_running(self) -> bool:
        return bool(self.terms.seconds) and self.is_under_way

    def push(self, move: str) -> None:
        """With no regard to whose move it is, or to the clock."""
        self.board.push(move)
        self.positions.append(positions.describe(self.board))

    def move(self, side: int, ply: int, move: str) -> None:
        """`ply` is where the player saw the game, so that a move sent twice is made once."""
        self._check_open()
        if side != self.turn or ply != self.board.ply():
            raise CrownheadError("it is not your move")
        increment = self.terms.increment if self.is_clock_running else 0
        self.push(move)
        self.ms_left[side] += 1000 * increment
        if self.moves_made == 1:
            self.started = int(time.time())
        self._pass_if_forced()
        if self.draw_offered_by != side:
            self.draw_offered_by = NOBODY
        if self.board.ply() >= MAX_PLIES and not self.is_over:
            self.ending = Ending.LENGTH

    def charge(self, ms: int) -> None:
        """Take time from the side to move, if its clock is running."""
        if self.is_clock_running:
            self.ms_left[self.turn] = max(self.ms_left[self.turn] - ms, 0)
            if not self.ms_left[self.turn]:
                self.ending, self.winner = Ending.TIME, 1 - self.turn

    def resign(self, side: int) -> None:
        self._check_open()
        self.ending, self.winner = Ending.RESIGNATION, 1 - side

    def may_offer_draw(self, side: int) -> bool:
        is_due = self.board.ply() >= self.next_offers[side]
        return is_due and self.draw_offered_by != side and not self.is_over

    def offer_draw(self, side: int) -> None:
        """It stands until the other side answers or moves. Two offers that cross are agreed."""
        self._check_open()
        if self.draw_offered_by == 1 - side:
            self.ending = Ending.AGREEMENT
        elif self.may_offer_draw(side):
            self.draw_offered_by, self.next_offers[side] = side, self.board.ply() + 2
        else:
            raise CrownheadError("make a move before you offer a draw again")

    def answer_draw(self, side: int, *, accept: bool) -> None:
        self._check_open()
        if self.draw_offered_by != 1 - side:
            raise CrownheadError("no draw is on offer")
        self.draw_offered_by = NOBODY
        self.ending = Ending.AGREEMENT if accept else None

    def outcome(self) -> Json | None:
        """As a position has it."""
        if not self.ending:
            outcome: Json | None = self.positions[-1]["outcome"]
            return outcome
        names, winner = self.board.game.player_names, self.winner
        loser = "" if winner == NOBODY else names[1 - winner]
        return {
            "winner": None if winner == NOBODY else winner,
            "result": _RESULTS[winner],
            "headline": "Draw" if winner == NOBODY else f"{names[winner]} wins",
            "reason": self.ending.format(loser=loser, limit=MAX_PLIES),
        }

    def record(self, black: str, white: str) -> pdn.Record:
        terms, outcome = self.terms, self.outcome()
        tags = {
            "Event": terms.title or "Shared game",
            "Date": time.strftime("%Y.%m.%d", time.localtime(self.started)),
            "Black": black,
            "White": white,
            "Result": outcome["result"] if outcome else "*",
        }
        if terms.seconds:
            tags["TimeControl"] = f"{terms.seconds}+{terms.increment}"
        if self.ending is Ending.TIME:
            tags["Termination"] = "time forfeit"
        record = pdn.Record.from_board(self.board, tags)
        if outcome:
            (record.nodes[-1] if record.nodes else record).comment = outcome["reason"]
        return record

    def _pass_if_forced(self) -> None:
        if self.board.legal_moves == [PASS] and self.board.ply() < MAX_PLIES:
            self.push(PASS)

    def _check_open(self) -> None:
        if self.is_over:
            raise CrownheadError("the game is over")
