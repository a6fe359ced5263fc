"""Times an engine's answers from outside, as a GUI sees them."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter

from crownhead import CrownheadError
from crownhead.apps.match.settings import Pace, Player
from crownhead.protocol.clients import EngineError
from crownhead.protocol.clients.client import Client
from crownhead.protocol.clients.command import start

OUR_ENGINE = Player((sys.executable, "-m", "crownhead"), Pace())
PATIENCE = 60


class TimedEngine:
    """Raises CrownheadError if the engine fails. Close it when done."""

    def __init__(self, player: Player) -> None:
        began = perf_counter()
        try:
            self._client = start(player.command, player.protocol, player.folder)
        except EngineError as error:
            raise CrownheadError(f"{player.name or player.command[0]} {error}") from None
        self.start_seconds = perf_counter() - began
        self.name = player.name or self._client.name or player.command[0]

    @contextmanager
    def client(self) -> Iterator[Client]:
        try:
            yield self._client
        except EngineError as error:
            raise CrownheadError(f"{self.name} {error}") from None

    def ask(self, request: str, answer: str) -> float:
        """The seconds until the line that starts with `answer`."""
        began = perf_counter()
        with self.client() as client:
            client.channel.ask(request, answer, PATIENCE)
        return perf_counter() - began

    def configure(self, usual: Mapping[str, object], own: Mapping[str, str] | None = None) -> None:
        """Of the `usual` options it is given those that it has."""
        with self.client() as client:
            declared = {name: str(value) for name, value in usual.items() if client.declares(name)}
            for name, value in {**declared, **(own or {})}.items():
                client.set_option(name, value)
            client.get_ready()

    def close(self) -> None:
        self._client.close()
