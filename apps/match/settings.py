"""What a match is: who plays, under which limits and rules, and how users write these."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from crownhead import Board, CrownheadError
from crownhead.apps.match.stats import Sprt
from crownhead.errors import quote
from crownhead.games import get_game
from crownhead.games.base import GameSettings

LIMIT_KEYS = ("tc", "movetime", "nodes", "depth")
PROTOCOLS = ("uci", "ugi")
MAX_SPRT_ELO = 1000
MAX_COUNT = 10**15 - 1
# The referee must know these too, so each has a flag of its own.
RULE_OPTIONS = ("game", "width", "height")

_DECIMAL = r"[0-9]{1,7}(?:\.[0-9]{0,6})?|\.[0-9]{1,6}"
_TIME_CONTROL = re.compile(
    rf"(?:([1-9][0-9]{{0,3}})/)?(?:([0-9]{{1,4}}):)?({_DECIMAL})(?:\+({_DECIMAL}))?"
)
_SETTING = re.compile(rf"(name|dir|protocol|{'|'.join(LIMIT_KEYS)}|option\.[^=]+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class TimeControl:
    """`seconds` for the game, or afresh for every `moves` moves, and `increment` after each."""

    seconds: float
    increment: float = 0
    moves: int = 0

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True)
class Pace:
    """An engine's limits for a move. `movetime` is in milliseconds."""

    tc: TimeControl | None = None
    movetime: int | None = None
    nodes: int | None = None
    depth: int | None = None

    def __str__(self) -> str:
        return " ".join(f"{key}={value}" for key in LIMIT_KEYS if (value := getattr(self, key)))


@dataclass(frozen=True)
class Player:
    """An engine as entered. Its `options` are always sent; `shared_options` if it declares them."""

    command: tuple[str, ...]
    pace: Pace
    name: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    shared_options: tuple[tuple[str, str], ...] = ()
    folder: str | None = None
    protocol: str = "uci"


@dataclass(frozen=True)
class Streak:
    """Both engines' scores have been on one side of `score` for `moves` moves each."""

    score: int
    moves: int
    after_move: int = 0


@dataclass(frozen=True)
class Rules:
    """What the referee enforces. `margin`, `overrun` and `timeout` are in seconds."""

    game: str = "checkers"
    width: int = 7
    height: int = 6
    draw_plies: int = 80
    margin: float = 0.05
    overrun: float | None = None
    timeout: float | None = None
    play_forced: bool = False
    win: Streak | None = None
    draw: Streak | None = None
    max_plies: int | None = None

    def board(self, fen: str | None = None, seed: int = 0) -> Board:
        game = get_game(self.game, GameSettings(self.width, self.height, seed))
        return Board(game, fen, draw_plies=self.draw_plies)


def parse_player(text: str, pace: Pace, shared_options: Iterable[str] = ()) -> Player:
    """Read a command that may be followed by settings, such as `./old name=Old option.Hash=64`."""
    words = _split_command(text)
    given: list[tuple[str, str]] = []
    while words and (setting := _SETTING.fullmatch(words[-1])):
        given.insert(0, (setting[1], setting[2]))
        words.pop()
    if not words or not words[0]:
        raise CrownheadError(f"--engine {quote(text)} has no command")
    settings = dict(given)
    if (protocol := settings.get("protocol", "uci")) not in PROTOCOLS:
        raise CrownheadError(f"protocol must be uci or ugi, not {quote(protocol)}")
    if not settings.get("name", "").isprintable():
        raise CrownheadError(f"the name {quote(settings['name'])} cannot be printed")
    limits = {key: settings[key] for key in LIMIT_KEYS if key in settings}
    options = (f"{key[7:]}={value}" for key, value in given if key.startswith("option."))
    return Player(
        tuple(words),
        parse_pace(**limits) if limits else pace,
        settings.get("name") or None,
        tuple(map(_parse_option, options)),
        tuple(map(_parse_option, shared_options)),
        settings.get("dir") or None,
        protocol,
    )


def _split_command(text: str) -> list[str]:
    if os.path.isfile(text):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return [text]
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise CrownheadError(f"--engine {quote(text)}: {str(error).lower()}") from None


def find_program(player: Player) -> list[str]:
    """The player's command on this machine, where our own scripts count as being on the PATH."""
    program, *arguments = player.command
    program = os.path.expanduser(program)  # noqa: PTH111 (pathlib would drop a leading ./)
    local = Path(player.folder or ".", program).absolute()
    if Path(program).name != program:
        return [str(local), *arguments]
    found = shutil.which(program) or shutil.which(program, path=sysconfig.get_path("scripts"))
    return [found or (str(local) if os.path.isfile(local) else program), *arguments]  # noqa: PTH113


def _parse_option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()) or "\n" in text or "\r" in text:
        raise CrownheadError(f"an option is NAME=VALUE on one line, not {quote(text)}")
    if (rule := name.strip().lower()) in RULE_OPTIONS:
        raise CrownheadError(f"the option {name.strip()} is set for every engine by --{rule}")
    return name.strip(), value.strip()


def parse_pace(
    tc: str | None = None,
    movetime: str | int | None = None,
    nodes: str | int | None = None,
    depth: str | int | None = None,
) -> Pace:
    if tc is not None and movetime is not None:
        raise CrownheadError("give either tc or movetime, not both")
    return Pace(
        None if tc is None else _parse_time_control(tc),
        _parse_count("movetime", movetime),
        _parse_count("nodes", nodes),
        _parse_count("depth", depth),
    )


def _parse_count(key: str, value: str | int | None) -> int | None:
    if value is None:
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,99}", str(value)):
        raise CrownheadError(f"{key} must be a whole number from 1, not {quote(str(value))}")
    check_sizes({key: int(value)})
    return int(value)


def check_sizes(counts: Mapping[str, int | None]) -> None:
    for key, count in counts.items():
        if count is not None and count > MAX_COUNT:
            raise CrownheadError(f"{key} must be at most {MAX_COUNT:,}")


def _parse_time_control(text: str) -> TimeControl:
    if found := _TIME_CONTROL.fullmatch(text.strip()):
        moves, minutes, seconds, increment = (float(part or 0) for part in found.groups())
        if minutes or seconds or increment:
            return TimeControl(60 * minutes + seconds, increment, int(moves))
    raise CrownheadError(
        f"a time control is [MOVES/]SECONDS[+INCREMENT], such as 10+0.1, not {quote(text)}"
    )


def _parse_numbers(text: str, flag: str, form: str, counts: tuple[int, ...]) -> list[float]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) in counts and all(re.fullmatch(rf"[-+]?(?:{_DECIMAL})", part) for part in parts):
        return list(map(float, parts))
    raise CrownheadError(f"{flag} takes {form}, not {quote(text)}")


def parse_sprt(text: str) -> Sprt:
    sprt = Sprt(*_parse_numbers(text, "--sprt", "ELO0,ELO1[,ALPHA,BETA], such as 0,5", (2, 4)))
    if not -MAX_SPRT_ELO <= sprt.elo0 < sprt.elo1 <= MAX_SPRT_ELO:
        raise CrownheadError(f"--sprt needs ELO0 below ELO1, both within {MAX_SPRT_ELO} of 0")
    if not (0 < sprt.alpha < 0.5 and 0 < sprt.beta < 0.5):
        raise CrownheadError("--sprt needs ALPHA and BETA between 0 and 0.5")
    return sprt


def parse_streak(text: str, flag: str) -> Streak:
    numbers = _parse_numbers(text, flag, "SCORE,MOVES[,AFTER_MOVE]", (2, 3))
    if min(numbers) < 0 or numbers[1] < 1 or not all(map(float.is_integer, numbers)):
        raise CrownheadError(f"{flag} takes whole numbers, none negative, and at least one move")
    return Streak(*map(int, numbers))
