"""How users write a match's engines, limits and tests. All raise CrownheadError."""

import re
from collections.abc import Iterable, Mapping

from crownhead import CrownheadError
from crownhead.apps.arguments import split_option
from crownhead.apps.match.settings import Pace, Player, Streak, TimeControl
from crownhead.apps.match.stats import Sprt
from crownhead.errors import quote
from crownhead.protocol.clients.command import parse_command

MAX_SPRT_ELO = 1000
MAX_COUNT = 10**15 - 1
# The referee must know these too, so each has a flag of its own.
RULE_OPTIONS = ("game", "width", "height")

_DECIMAL = r"[0-9]{1,7}(?:\.[0-9]{0,6})?|\.[0-9]{1,6}"
_TIME_CONTROL = re.compile(
    rf"(?:([1-9][0-9]{{0,3}})/)?(?:([0-9]{{1,4}}):)?({_DECIMAL})(?:\+({_DECIMAL}))?"
)


def parse_player(text: str, pace: Pace, shared_options: Iterable[str] = ()) -> Player:
    """Read a command that may be followed by settings, such as `./old name=Old option.Hash=64`."""
    command = parse_command(text)
    return Player(
        command.words,
        parse_pace(**command.limits) if command.limits else pace,
        command.name,
        tuple(_parse_option(f"{name}={value}") for name, value in command.options),
        tuple(map(_parse_option, shared_options)),
        command.folder,
        command.protocol,
    )


def _parse_option(text: str) -> tuple[str, str]:
    name, value = split_option(text)
    if name.lower() in RULE_OPTIONS:
        raise CrownheadError(f"the option {name} is set for every engine by --{name.lower()}")
    return name, value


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
