"""The conversation: a board, a prompt, and the engine's replies."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from rich.console import Console

from crownhead import BLACK, WHITE, Board, Color, CrownheadError, Limit, OptionError, pdn
from crownhead.apps.play import starts, wording
from crownhead.apps.play.opponent import make_engine
from crownhead.errors import InvalidMoveError, quote
from crownhead.games import DEFAULT_GAME, GAME_NAMES
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.games.presentation import PASS, either, player_name
from crownhead.options import FULL_STRENGTH, LEVEL_NAMES

COMMANDS = """\
undo, redo    take back your last move, or play it again
hint          the move that Crownhead would play
moves         the legal moves
board, flip   show the board again; turn a draughts board round
fen, pdn      the position, or the game so far, as text
new [START]   start again, from: {starts}
game NAME     start another game: {games}
level NAME    {levels}
side NAME     the side that you play, or both for two people
rules, help, quit"""
_SIDES = {
    **dict.fromkeys(("black", "red", "first"), (BLACK,)),
    **dict.fromkeys(("white", "yellow", "second"), (WHITE,)),
    "both": (BLACK, WHITE),
}


@dataclass(frozen=True)
class Choices:
    """With no `side` the person starts, or in a classic ending has the side with the task."""

    game: str = DEFAULT_GAME
    level: str = "medium"
    side: str | None = None
    start: str = "normal"
    fen: str | None = None
    width: int = USUAL_WIDTH
    height: int = USUAL_HEIGHT


def _read_side(name: str) -> tuple[Color, ...]:
    if name not in _SIDES:
        raise OptionError(f"the side is {either(list(_SIDES))}, not {quote(name)}")
    return _SIDES[name]


class Session:
    """Raises CrownheadError for choices that make no game."""

    def __init__(
        self,
        choices: Choices,
        move_seconds: float,
        seed: int | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._engine = make_engine(seed, options)
        self._engine.configure(level=choices.level)
        self._limit = Limit(time=move_seconds)
        self._random = Random(seed)
        self._commands: dict[str, Callable[[], None]] = {
            "undo": self._undo,
            "redo": self._redo,
            "hint": self._hint,
            "moves": self._list_moves,
            "board": self._show,
            "flip": self._flip,
            "fen": lambda: print(self._board.fen(count=self._board.starts_with_count)),
            "pdn": self._print_pdn,
            "rules": self._tell_rules,
            "help": self._help,
        }
        self._settings: dict[str, Callable[[str], None]] = {
            "new": self._new,
            "game": self._change_game,
            "level": self._change_level,
            "side": self._change_side,
        }
        self._set_up(choices)

    def run(self) -> None:
        """Until `quit` or the end of input."""
        if sys.stdin.isatty():
            # Importing it is what gives `input` line editing and history.
            with suppress(ImportError):
                import readline  # noqa: F401
        self._begin()
        while (line := self._read_line()).lower() not in ("quit", "exit"):
            try:
                self._obey(line)
            except CrownheadError as error:
                self._say(str(error), "red")

    def _read_line(self) -> str:
        board = self._board
        prompt = "Game over" if board.is_game_over() else player_name(board, board.turn)
        try:
            return " ".join(input(f"{prompt}> ").replace("\ufeff", "").split())
        except EOFError:
            print()
            return "quit"

    def _obey(self, line: str) -> None:
        word, _, rest = line.lower().partition(" ")
        if word in self._settings:
            self._settings[word](rest)
        elif word in self._commands and not rest:
            self._commands[word]()
        elif line:
            self._move(line)

    def _say(self, text: str, style: str = "") -> None:
        # What a person typed may be quoted here, and the terminal may not be able to show it.
        encoding = self._console.encoding
        self._console.print(text.encode(encoding, "replace").decode(encoding), style=style)

    def _set_up(self, choices: Choices) -> None:
        if choices.fen is None:
            size = {"width": choices.width, "height": choices.height}
            board, title = starts.set_up(choices.game, choices.start, self._random, **size)
        else:
            board, title = Board(choices.game, choices.fen), ""
        self._people = _read_side(choices.side) if choices.side else (board.root().turn,)
        self._choices, self._board, self._title = choices, board, title
        self._presentation = board.game.presentation
        self._given_plies = board.ply()
        self._undone: list[str] = []
        self._flipped = BLACK in self._people

    def _begin(self) -> None:
        players = " against ".join(self._player(color) for color in Color)
        self._say(f"{wording.title(self._board.game)}: {players}", "bold")
        if self._title:
            self._say(self._title)
        self._say(f"{self._presentation.how_to_type} Also: undo, hint, help, quit.")
        self._carry_on()

    def _player(self, color: Color) -> str:
        side = player_name(self._board, color)
        if color not in self._people:
            return f"Crownhead ({side}, {self._engine.options['Level']})"
        return f"you ({side})" if len(self._people) == 1 else side

    def _carry_on(self) -> None:
        """Let the engine move until it is a person's turn, and show where that leaves the game."""
        board = self._board
        while not board.is_game_over() and board.turn not in self._people:
            move = self._engine.play(board, self._limit).pv[0]
            board.push(move)
            self._undone.clear()
            self._say("Crownhead passes." if move == PASS else f"Crownhead plays {move}.")
        self._show()

    def _show(self) -> None:
        board, console = self._board, self._console
        console.print()
        if console.color_system and not console.no_color:
            console.print(self._presentation.draw(board, self._flipped))
        else:
            print(board)
        console.print()
        if outcome := board.outcome():
            result = wording.headline(board, outcome)
            self._say(f"{result}. {wording.reason(board, outcome)}", "bold")
            self._say("Type new to play again, undo, or quit.")
        elif compulsion := self._presentation.compulsion(board):
            self._say(compulsion, "yellow")

    def _check_not_over(self) -> None:
        if self._board.is_game_over():
            raise CrownheadError("The game is over. Type new to play again, undo, or quit.")

    def _move(self, text: str) -> None:
        self._check_not_over()
        board = self._board
        if (moves := self._presentation.moves_from(board, text)) is not None:
            refusal = self._presentation.compulsion(board) or f"There is no move from {text}."
            self._say(f"From {text}: {either(moves)}." if moves else refusal)
            return
        try:
            board.push(self._presentation.tidy(text))
        except InvalidMoveError as error:
            raise InvalidMoveError(f"{error}. Type help for the commands.") from None
        self._undone.clear()
        self._carry_on()

    def _list_moves(self) -> None:
        self._check_not_over()
        self._say(" ".join(self._board.legal_moves))

    def _tell_rules(self) -> None:
        for rule in self._presentation.rules:
            self._say(f"{rule.title}. {rule.text}")

    def _undo(self) -> None:
        board, taken = self._board.copy(), []
        while board.ply() > self._given_plies:
            taken.append(board.pop())
            if board.turn in self._people:
                self._board = board
                self._undone += taken
                self._say(f"Took back {' and '.join(reversed(taken))}.")
                self._show()
                return
        raise CrownheadError("There is no move to undo.")

    def _redo(self) -> None:
        if not self._undone:
            raise CrownheadError("There is no move to redo.")
        self._board.push(self._undone.pop())
        while self._undone and self._board.turn not in self._people:
            self._board.push(self._undone.pop())
        self._carry_on()

    def _hint(self) -> None:
        self._check_not_over()
        level = self._engine.options["Level"]
        self._engine.configure(level=FULL_STRENGTH)
        move = self._engine.play(self._board, self._limit).move
        self._engine.configure(level=level)
        self._say(f"Hint: {move}", "green")

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show()

    def _print_pdn(self) -> None:
        engine = f"Crownhead ({self._engine.options['Level']})"
        tags = {c.name.title(): "?" if c in self._people else engine for c in Color}
        print(pdn.dumps(pdn.Record.from_board(self._board, tags)), end="")

    def _help(self) -> None:
        self._say(self._presentation.how_to_type)
        start_names = ["normal", *self._presentation.starts]
        lists = {"starts": start_names, "games": GAME_NAMES, "levels": LEVEL_NAMES}
        self._say(COMMANDS.format_map({key: ", ".join(names) for key, names in lists.items()}))

    def _new(self, start: str) -> None:
        self._set_up(replace(self._choices, start=start, fen=None) if start else self._choices)
        self._begin()

    def _change_game(self, name: str) -> None:
        self._set_up(replace(self._choices, game=name, start="normal", fen=None))
        self._begin()

    def _change_level(self, name: str) -> None:
        self._engine.configure(level=name)
        self._say(f"Crownhead now plays at level {name}.")

    def _change_side(self, name: str) -> None:
        self._people = _read_side(name)
        self._choices = replace(self._choices, side=name)
        self._flipped = BLACK in self._people
        self._carry_on()
