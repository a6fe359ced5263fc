"""Times an engine's answers from outside, as a GUI sees them."""

import sys
from time import perf_counter
from typing import NamedTuple

from crownhead import CrownheadError
from crownhead.apps.match.parsing import find_program
from crownhead.apps.match.settings import Pace, Player
from crownhead.protocol.clients.uci import EngineClient, EngineError

OUR_ENGINE = Player((sys.executable, "-m", "crownhead"), Pace())
PATIENCE = 60


class Answer(NamedTuple):
    lines: list[str]
    seconds: float


class TimedEngine:
    """Raises CrownheadError if the engine fails. Close it when done."""

    def __init__(self, player: Player) -> None:
        command = find_program(player)
        start = perf_counter()
        try:
            self._client = EngineClient(command, folder=player.folder, protocol=player.protocol)
        except EngineError as error:
            raise CrownheadError(f"{player.name or command[0]} {error}") from None
        self.start_seconds = perf_counter() - start
        self.name = player.name or self._client.name or command[0]

    def ask(self, request: str, answer: str) -> Answer:
        """The lines up to the one that starts with `answer`."""
        start = perf_counter()
        try:
            return Answer(self._client.ask(request, answer, PATIENCE), perf_counter() - start)
        except EngineError as error:
            raise CrownheadError(f"{self.name} {error}") from None

    def configure(self, **options: object) -> None:
        settings = "".join(f"setoption name {n} value {v}\n" for n, v in options.items())
        self.ask(settings + "isready", "readyok")

    def new_game(self) -> None:
        self.ask(f"{self._client.protocol}newgame\nisready", "readyok")

    def close(self) -> None:
        self._client.close()
