"""The engine processes of one worker: started, set up, kept between games, and ended."""

import atexit
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from crownhead.apps.match.settings import Player, Rules
from crownhead.protocol.clients.client import Client
from crownhead.protocol.clients.command import start

# Idle engines save a start, but hold on to their memory.
MAX_KEPT_ENGINES = 6


class Entry(NamedTuple):
    """A player in a match. The number tells apart two that are entered alike."""

    number: int
    player: Player
    rules: Rules

    @property
    def label(self) -> str:
        return f"engine {self.number + 1} ({self.player.name or ' '.join(self.player.command)})"


class Identity(NamedTuple):
    """What an engine says of itself, and what the user should know of the options given to it."""

    name: str | None
    defaults: dict[str, str]
    warnings: list[str]


class Roster:
    def __init__(self) -> None:
        self._clients: dict[Entry, Client] = {}

    def client(self, entry: Entry) -> Client:
        """The entry's engine, started anew if need be. Raises EngineError."""
        if entry not in self._clients or not self._clients[entry].channel.is_alive():
            self.introduce(entry)
        return self._clients[entry]

    def introduce(self, entry: Entry) -> Identity:
        """Start the entry's engine and set its options. Raises EngineError."""
        _, player, rules = entry
        self.dismiss(entry)
        client = start(player.command, player.protocol, player.folder, rules.timeout)
        self._clients[entry] = client
        warnings = _set_options(client, player, rules)
        if warning := client.check_limit(player.pace.fixed_limit):
            warnings.append(warning)
        return Identity(client.name, client.defaults, warnings)

    def dismiss(self, entry: Entry) -> list[str]:
        """Kill the entry's engine, and return what was last said."""
        if (client := self._clients.pop(entry, None)) is None:
            return []
        client.channel.kill()
        return client.channel.transcript()

    def make_room(self, entries: Collection[Entry]) -> None:
        if len(self._clients.keys() | entries) > MAX_KEPT_ENGINES:
            self.keep_only(entries)

    def keep_only(self, entries: Collection[Entry]) -> None:
        for entry in self._clients.keys() - entries:
            self._clients.pop(entry).close()


@cache
def kept_roster() -> Roster:
    """The roster that lasts as long as this process, which must play one game at a time."""
    roster = Roster()
    atexit.register(roster.keep_only, ())
    return roster


@contextmanager
def open_roster(*, keep: bool) -> Iterator[Roster]:
    """The process's lasting roster, or one whose engines end with the context."""
    roster = kept_roster() if keep else Roster()
    try:
        yield roster
    finally:
        if not keep:
            roster.keep_only(())


def _set_options(client: Client, player: Player, rules: Rules) -> list[str]:
    """Send the rules and the user's options. Returns a warning for each that is not declared."""
    usual = Rules()
    unsaid = {
        "Game": usual.game,
        "Width": str(usual.width),
        "Height": str(usual.height),
        "DrawPlies": str(usual.draw_plies),
    }
    shared = [
        rule for rule in client.rule_options(rules.board()).items() if rule not in unsaid.items()
    ]
    own = {name.lower() for name, _ in player.options}
    warnings = [
        f"is given DrawPlies {value}, but the referee keeps to --draw-plies {rules.draw_plies}"
        for name, value in player.shared_options
        if name.lower() == "drawplies" and value != str(rules.draw_plies)
    ]
    for name, value in [*shared, *player.shared_options]:
        if name.lower() in own:
            continue
        if client.declares(name):
            client.set_option(name, value)
        else:
            warnings.append(f"does not declare the option {name}, so it is not sent")
    for name, value in player.options:
        client.set_option(name, value)
        if not client.declares(name):
            warnings.append(f"does not declare the option {name}; it is sent all the same")
    client.get_ready()
    return warnings
