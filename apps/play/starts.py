"""The positions that a game can start from."""

from random import Random
from typing import NamedTuple

from crownhead import BLACK, WHITE, Board, Color, OptionError, openings
from crownhead.errors import quote
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH

EIGHT_MEN_FEN = "B:W25-32:B1-8"


class Ending(NamedTuple):
    """A classic ending. Whoever studies it takes the side to move, and plays for `goal`."""

    name: str
    fen: str
    goal: str

    @property
    def side(self) -> Color:
        return BLACK if self.fen.startswith("B") else WHITE

    @property
    def task(self) -> str:
        return f"{self.side.name.title()} to play and {self.goal}"


ENDINGS = {
    "first-position": Ending("First Position", "W:WK19,K23:B12,K28", "win"),
    "second-position": Ending("Second Position", "B:WK8,12,13:BK1,3,6", "win"),
    "third-position": Ending("Third Position", "B:WK14,K22:B5,K13,K21", "win"),
    "fourth-position": Ending("Fourth Position", "B:W30,K31,K32:BK20,21,K22,K23", "win"),
    "fifth-position": Ending("Fifth Position", "B:W19,20,21,22,23:B6,11,12,13,14", "draw"),
    "three-against-two": Ending("Three kings against two", "W:WK5,K13,K17:BK1,K6", "win"),
    "paynes-draw": Ending("Payne's Draw", "W:WK22,K26:B13,K14,K15", "draw"),
    "barkers-triangle": Ending("Barker's Triangle", "W:W11,K15,K22:BK4,5,23,28", "draw"),
    "drinkwaters-draw": Ending("Drinkwater's Draw", "W:W14,16,28:B4,K18,21", "draw"),
}
START_NAMES = ("normal", "ballot", "eight-men", *ENDINGS)


class Start(NamedTuple):
    """A new board, on which a ballot's moves are already played, and what to call it."""

    board: Board
    title: str = ""


def set_up(
    game: str, start: str, random: Random, *, width: int = USUAL_WIDTH, height: int = USUAL_HEIGHT
) -> Start:
    """Raises OptionError for a game, a start or a size that does not exist."""
    if start not in START_NAMES:
        raise OptionError(f"no start is called {quote(start)}; there are {', '.join(START_NAMES)}")
    if start == "normal":
        return Start(Board(game, width=width, height=height, seed=random.getrandbits(32)))
    if game != "checkers":
        raise OptionError(f"the start {start} is for checkers, not {quote(game)}")
    if start == "ballot":
        ballot = random.choice(openings.three_move())
        return Start(ballot.board(), f"Ballot {ballot.number}: {' '.join(ballot.moves)}")
    if start == "eight-men":
        return Start(Board(EIGHT_MEN_FEN), "Eight men a side")
    ending = ENDINGS[start]
    return Start(Board(ending.fen), f"{ending.name}: {ending.task}")
