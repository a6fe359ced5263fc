"""What makes an engine the same one when a match resumes, and the files that it is made of."""

import ast
import hashlib
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from crownhead.apps.jobs.output import engine_files
from crownhead.apps.match.settings import Player
from crownhead.files.folders import named_path
from crownhead.protocol.clients.command import find_program

# Other files that an engine is given may be its logs, which change as it plays.
SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".jar")
DATA_OPTIONS = ("weightsfile", "bookfile", "evalfile")


class Setting(NamedTuple):
    """A journal keeps `text`. Two texts are one setting if their `meaning` is equal."""

    text: str
    meaning: Callable[[str], object] = str


def player_settings(label: str, player: Player, defaults: Mapping[str, str]) -> dict[str, Setting]:
    """`defaults` are the values that the engine declares for its options."""

    def command(text: str) -> object:
        words = find_program(shlex.split(text), player.folder)
        return [_path(player, word) or word for word in words]

    def folder(text: str) -> object:
        return Path("." if text == str(None) else text).resolve()

    def options(text: str) -> object:
        given = (option.partition("=") for option in ast.literal_eval(text))
        values = {**defaults, **{name.lower(): value for name, _, value in given}}
        return {name: _option_value(player, value) for name, value in values.items()}

    given = sorted(map("=".join, player.all_options.items()))
    return {
        label: Setting(shlex.join(player.command), command),
        f"{label}'s name": Setting(str(player.name)),
        f"{label}'s folder": Setting(str(player.folder), folder),
        f"{label}'s protocol": Setting(player.protocol),
        f"{label}'s limit": Setting(str(player.pace)),
        f"{label}'s options": Setting(str(given), options),
        f"the checksum of {label}'s files": Setting(_checksum(player)),
    }


def named_files(player: Player) -> Iterator[Path]:
    """Every file that its command or options name, and the databases in any folder that they do."""
    words = [*find_program(player.command, player.folder), *player.all_options.values()]
    for word in {*words, *(word.partition("=")[2] for word in words)}:
        if path := _path(player, word):
            named = engine_files({"EgdbPath": str(path)}) if path.is_dir() else [path]
            yield from filter(Path.is_file, named)


def _path(player: Player, word: str) -> Path | None:
    """What the word names for this engine, if anything."""
    path = Path(player.folder or ".", named_path(word))
    return path.resolve() if word and os.access(path, os.R_OK) else None


def _option_value(player: Player, value: str) -> object:
    try:
        return int(value)
    except ValueError:
        return _path(player, value) or value.lower()


def _checksum(player: Player) -> str:
    program, *arguments = find_program(player.command, player.folder)
    scripts = [word for word in arguments if word.endswith(SCRIPT_SUFFIXES)]
    data = [value for name, value in player.all_options.items() if name.lower() in DATA_OPTIONS]
    digests = []
    for word in (program, *scripts, *data):
        if (path := _path(player, word)) and path.is_file():
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:8])
    return " ".join(sorted(digests))
