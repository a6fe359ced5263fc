"""An engine as users name it: its command, and the settings that may follow."""

import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from crownhead.errors import CrownheadError, quote
from crownhead.protocol.clients.checkerboard import CheckerBoardClient
from crownhead.protocol.clients.client import START_SECONDS, Client
from crownhead.protocol.clients.gtp import GtpClient
from crownhead.protocol.clients.hub import HubClient
from crownhead.protocol.clients.uci import UciClient, UgiClient

CLIENTS: dict[str, type[Client]] = {
    client.protocol: client
    for client in (UciClient, UgiClient, HubClient, GtpClient, CheckerBoardClient)
}
PROTOCOLS = tuple(CLIENTS)

_SETTING = re.compile(r"(name|dir|protocol|tc|movetime|nodes|depth|option\.[^=]+)=(.*)", re.DOTALL)


class Command(NamedTuple):
    """`limits` are the texts of tc=, movetime=, nodes= and depth=."""

    words: tuple[str, ...]
    protocol: str
    name: str | None
    folder: str | None
    options: Sequence[tuple[str, str]]
    limits: Mapping[str, str]


def parse_command(text: str) -> Command:
    """Such as `./old name=Old option.Hash=64`. Raises CrownheadError."""
    words = _split(text)
    given: list[tuple[str, str]] = []
    while words and (setting := _SETTING.fullmatch(words[-1])):
        given.insert(0, (setting[1], setting[2]))
        words.pop()
    if not words or not words[0]:
        raise CrownheadError(f"the engine {quote(text)} has no command")
    settings = {key: value for key, value in given if not key.startswith("option.")}
    if not (name := settings.pop("name", "")).isprintable():
        raise CrownheadError(f"the name {quote(name)} cannot be printed")
    return Command(
        tuple(words),
        choose_protocol(settings.pop("protocol", None), words),
        name or None,
        settings.pop("dir", None) or None,
        [(key.removeprefix("option."), value) for key, value in given if "." in key],
        settings,
    )


def choose_protocol(named: str | None, words: Sequence[str]) -> str:
    if named is None:
        is_dll = words[0].lower().endswith(".dll")
        return CheckerBoardClient.protocol if is_dll else UciClient.protocol
    if named not in PROTOCOLS:
        raise CrownheadError(f"protocol must be one of {', '.join(PROTOCOLS)}, not {quote(named)}")
    return named


def _split(text: str) -> list[str]:
    if os.path.isfile(text):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return [text]
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise CrownheadError(f"the engine {quote(text)}: {str(error).lower()}") from None
    # A DLL takes no arguments, so the spaces in `Program Files` need no quotes.
    end = next((n for n, word in enumerate(words, 1) if word.lower().endswith(".dll")), 0)
    path = " ".join(words[:end])
    return [path, *words[end:]] if os.path.isfile(path) else words  # noqa: PTH113


def find_program(words: Sequence[str], folder: str | None) -> list[str]:
    """The command on this machine, where our own scripts count as being on the PATH."""
    program, *arguments = words
    program = os.path.expanduser(program)  # noqa: PTH111 (pathlib would drop a leading ./)
    local = Path(folder or ".", program).absolute()
    if Path(program).name != program:
        return [str(local), *arguments]
    found = shutil.which(program) or shutil.which(program, path=sysconfig.get_path("scripts"))
    return [found or (str(local) if os.path.isfile(local) else program), *arguments]  # noqa: PTH113


def start(
    words: Sequence[str],
    protocol: str = UciClient.protocol,
    folder: str | None = None,
    timeout: float | None = None,
) -> Client:
    """`timeout` may lengthen the wait for all but a move. Raises EngineError."""
    return CLIENTS[protocol](find_program(words, folder), folder, max(START_SECONDS, timeout or 0))
