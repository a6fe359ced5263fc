"""The engine's options, by the names that the protocol gives them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from crownhead.board import DEFAULT_DRAW_PLIES
from crownhead.errors import OptionError, quote
from crownhead.games import DEFAULT_GAME, GAME_NAMES
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH

OptionValue = bool | int | str
#: Every option's value, by its proper name.
Options = Mapping[str, Any]

FULL_STRENGTH = "max"
LEVEL_NAMES = (
    *("easy", "medium", "hard", "skilled", "strong", "expert"),
    *("master", "grandmaster", "champion", FULL_STRENGTH),
)

# In the order of ext/search/textbook.pxi.
ALGORITHMS = ("best", "minimax", "alphabeta", "negascout", "mtdf")


class Option(NamedTuple):
    """One option. Its type is that of its default."""

    name: str
    default: OptionValue
    help: str
    min: int = 0
    max: int = 0
    choices: tuple[str, ...] = ()

    @property
    def type(self) -> str:
        """As UCI has it: `check`, `spin`, `combo` or `string`."""
        if isinstance(self.default, str):
            return "combo" if self.choices else "string"
        return "check" if isinstance(self.default, bool) else "spin"

    def parse(self, value: object) -> OptionValue:
        """The value in this option's type; text will do for any. Raises OptionError."""
        text = str(value).strip()
        word = text.lower()
        if self.type == "string":
            return "" if word == "<empty>" else text
        if self.type == "check":
            if word in ("true", "false"):
                return word == "true"
            wanted = "true or false"
        elif self.type == "combo":
            if word in self.choices:
                return word
            wanted = f"one of {', '.join(self.choices)}"
        else:
            number = parse_integer(text)
            if number is not None and self.min <= number <= self.max:
                return number
            wanted = f"a whole number from {self.min} to {self.max}"
        raise OptionError(f"{self.name} must be {wanted}, not {quote(text)}")


def format_value(value: OptionValue) -> str:
    """As `Option.parse` reads it."""
    return str(value).lower() if isinstance(value, bool) else str(value) or "<empty>"


def parse_integer(text: str) -> int | None:
    """Plain decimal digits with an optional sign, unlike all that `int` takes; else None."""
    digits = text[1:] if text.startswith(("-", "+")) else text
    return int(text) if digits.isascii() and digits.isdigit() and len(digits) <= 30 else None


OPTIONS: Mapping[str, Option] = {
    option.name: option
    for option in (
        Option("Hash", 32, "MiB for the transposition table", 1, 1 << 20),
        Option("Threads", 1, "threads that search; no more run than there are cores", 1, 512),
        Option("MultiPV", 1, "best lines to search and report", 1, 256),
        Option("Ponder", False, "whether the GUI will let the engine think on the other's time"),
        Option("MoveOverhead", 10, "ms that each move loses on its way to the clock", 0, 10_000),
        Option(
            "DrawPlies",
            DEFAULT_DRAW_PLIES,
            "plies without a capture or a man's move that draw; 0 for no such rule",
            0,
            100_000,
        ),
        Option("OwnBook", True, "whether to play from the opening book"),
        Option("BookFile", "", "the opening book; by default the one that ships"),
        Option("BookVariety", 0, "the most score that a book move may give up for variety", 0, 100),
        Option(
            "BookTrust",
            "deep",
            "which book positions answer: those about as deep as the search asked for, or all",
            choices=("deep", "all"),
        ),
        Option("EgdbPath", "", "folder of built endgame databases; by default the user's own"),
        Option("EgdbPieces", 10, "the most pieces to look up in them; 0 for none", 0, 10),
        Option("ProofPath", "", "a proof, or a folder of them, to play from and to build on"),
        Option("KeepPieces", 20, "what a full board is worth to it in a game of checkers", 0, 50),
        Option("Level", FULL_STRENGTH, "how well to play", choices=LEVEL_NAMES),
        Option("Seed", -1, "fixes every random choice; -1 for fresh ones", -1, 2**63 - 1),
        Option("Game", DEFAULT_GAME, "the game to play", choices=GAME_NAMES),
        Option("Width", USUAL_WIDTH, "columns of a Connect-4 board", 4, 16),
        Option("Height", USUAL_HEIGHT, "rows of a Connect-4 board", 1, 10),
        Option(
            "Algorithm", "best", "the search: the strongest, or a textbook's", choices=ALGORITHMS
        ),
        Option("TextbookTable", True, "whether a textbook search uses the transposition table"),
        Option("Evaluation", "learned", "how checkers is judged", choices=("learned", "classic")),
        Option("WeightsFile", "", "a learned evaluation; by default the one that ships"),
    )
}
_BY_LOWER_NAME = {name.lower(): option for name, option in OPTIONS.items()}


def find_option(name: str) -> Option:
    """By its name in any letter case. Raises OptionError."""
    option = _BY_LOWER_NAME.get(name.replace(" ", "").replace("_", "").lower())
    if option is None:
        raise OptionError(f"no option is called {quote(name)}; there are {', '.join(OPTIONS)}")
    return option


def parse_options(options: Mapping[str, object]) -> dict[str, Any]:
    """The same options under their proper names and in their proper types."""
    named = ((find_option(name), value) for name, value in options.items())
    return {option.name: option.parse(value) for option, value in named}
