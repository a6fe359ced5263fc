"""How users write a match's engines, limits and tests. All raise CrownheadError."""

import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path

from crownhead import CrownheadError
from crownhead.apps.arguments import split_option
from crownhead.apps.match.settings import LIMIT_KEYS, Pace, Player, Streak, TimeControl
from crownhead.apps.match.stats import Sprt
from crownhead.errors import quote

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
