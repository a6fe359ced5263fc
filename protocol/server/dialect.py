"""What a dialect is: a thin translation between lines and the controller."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from crownhead import CrownheadError, OptionError
from crownhead.errors import quote
from crownhead.games.base import Game
from crownhead.limit import MAX_COUNT
from crownhead.options import find_option, parse_integer
from crownhead.protocol.server.controller import Controller, ProtocolError
from crownhead.protocol.server.streams import MAX_LINE_BYTES, Line, Output

# Longer than any game, and short enough for sums of clocks to stay within a Limit.
MAX_SECONDS = 1e12


def split_word(text: str) -> tuple[str, str]:
    """The first word, and the rest. Either may be empty."""
    word, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return word, rest


def read_count(name: str, text: str, least: int = 1) -> int:
    """A whole number, brought into a limit's range: a client that asks for depth 0 wants a move."""
    if (number := parse_integer(text)) is None:
        raise ProtocolError(f"{name} needs a whole number, not {quote(text)}")
    return min(max(number, least), MAX_COUNT)


def read_seconds(name: str, text: str, least: float = 0.0) -> float:
    """As `read_count`. A client that does not enforce its clocks lets them go below zero."""
    with suppress(ValueError):
        if not math.isnan(seconds := float(text)):
            return min(max(seconds, least), MAX_SECONDS)
    raise ProtocolError(f"{name} needs a number, not {quote(text)}")


class Dialect:
    #: The one game that it can speak of, if it knows no other.
    game: type[Game] | None = None
    cr_ends_line = True
    #: What the engine says before it is spoken to.
    greeting: tuple[str, ...] = ()
    #: The commands that leave no position if they fail.
    position_commands: tuple[str, ...] = ()
    #: By command: the line that its sender is still waiting for after an error.
    empty_answers: ClassVar[dict[str, str]] = {}

    def __init__(self, controller: Controller, output: Output) -> None:
        self.controller = controller
        self.send = output.send
        #: What is done in its turn, with the rest of the line.
        self.commands: dict[str, Callable[[str], None]] = {}
        #: What is done as soon as its line arrives, even during a search.
        self.interruptions: dict[str, Callable[[], None]] = {}
        controller.on_problem = lambda problem: self.complain(f"{problem}; left out")
        if self.game:
            controller.set_option("Game", self.game.name)

    def complain(self, cause: str) -> None:
        """Tell the user of an error. Without a word for one, that takes standard error."""
        with suppress(OSError):
            print(f"crownhead: error: {cause}", file=sys.stderr, flush=True)

    def set_option(self, name: str, value: str) -> None:
        """By its name in any letter case, with or without hyphens. Raises OptionError."""
        option = find_option(name.replace("-", ""))
        if self.game and option.name == "Game" and option.parse(value) != self.game.name:
            raise OptionError(f"Game cannot be set: this protocol is for {self.game.name} alone")
        self.controller.set_option(option.name, value)

    def split(self, line: str) -> tuple[str, str]:
        """The command, and the rest of the line."""
        return split_word(line)

    def interrupt(self, line: str) -> bool:
        """Act on a line as it arrives, even during a search. True if that has dealt with it."""
        action = self.interruptions.get(self.split(line)[0])
        if action:
            action()
        return action is not None

    def execute(self, line: str) -> None:
        """Obey a line in its turn. Raises a CrownheadError for `refuse` to report."""
        command, rest = self.split(line)
        if command in self.commands:
            self.commands[command](rest)
        else:
            self.unknown(split_word(line)[0])

    def unknown(self, word: str) -> None:
        """Most protocols grow by having engines ignore a command that they do not know."""

    def refuse(self, line: str, cause: str) -> None:
        """Report a line that failed, and send whatever else its sender is waiting for."""
        command = self.split(line)[0]
        self.complain(cause)
        if command in self.position_commands:
            self.controller.refuse_position()
        if command in self.empty_answers:
            self.send(self.empty_answers[command])

    def receive(self, line: Line) -> None:
        """Take a line from the reading thread."""
        if line.too_long:
            cause = f"the line is over the limit of {MAX_LINE_BYTES >> 20} MiB"
            self.in_turn(line.text, lambda: self.refuse(line.text, cause))
        elif not self.interrupt(line.text):
            self.in_turn(line.text, lambda: self.execute(line.text))

    def in_turn(self, line: str, task: Callable[[], None]) -> None:
        """Run `task` after what was asked for before, and refuse `line` if it fails."""
        self.controller.scheduler.submit(lambda: self._attempt(line, task))

    def _attempt(self, line: str, task: Callable[[], None]) -> None:
        try:
            task()
        except CrownheadError as error:
            self.refuse(line, str(error))
        except MemoryError:
            self.refuse(line, "out of memory")
        except Exception as error:
            # A fault of ours should cost one command, and not hang the client's whole game.
            self.refuse(line, f"internal error: {error!r}")
