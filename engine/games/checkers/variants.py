"""Tells English checkers from the other games in PDN, and how a record has laid out its board."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crownhead.errors import CrownheadError, InvalidFenError, quote
from crownhead.games.checkers.fen import SQUARES, START_FEN, parse_fen

ENGLISH = "21"

_NOT_ENGLISH = "this does not look like English checkers"
_GAME_TYPES = {
    "0": "chess",
    "20": "international draughts (10x10)",
    "22": "Italian draughts",
    "23": "pool checkers",
    "24": "Spanish draughts",
    "25": "Russian draughts",
    "26": "Brazilian draughts",
    "27": "Canadian draughts (12x12)",
    "28": "Portuguese draughts",
    "29": "Czech draughts",
    "30": "Turkish draughts",
    "31": "Thai draughts",
    "40": "Frisian draughts",
    "41": "Spantsiretti draughts",
}
_ENGLISH = re.compile("english|(?<!pool )checkers|american(?! pool)", re.IGNORECASE)
_OTHER_VARIANT = re.compile(
    "international|italian|pool|spanish|russian|brazil|canadian|portuguese|czech|turkish|thai"
    "|frisian|frysk|anti|giveaway|suicide|losing|breakthrough|dameo",
    re.IGNORECASE,
)
_LETTERED = "its squares have letters, as in Russian or Brazilian draughts"
# Who starts, the board's size, how squares are named and from which corner, and a mirrored board.
_ATTRIBUTES = re.compile("([WB]),8,8,([ANS])([0-3])(?:,([01]))?")
_LETTERED_FEN = re.compile(":[BW]K?[a-h][1-8]", re.IGNORECASE)
_NUMBER = re.compile("[0-9]+")
_SQUARES_OF_LARGER_BOARD = range(33, 51)
_WHITES_HOME = range(21, 33)
_OTHER_COLOR = {"Black": "White", "White": "Black", "B": "W", "W": "B"}
# Of the corners as PDN numbers them, seen by the player who starts.
_RIGHT, _TOP = 1, 2


class Layout(NamedTuple):
    """How a record names squares and sides, where that is not the standard way."""

    #: What turns its numbers, and its letters, into the standard ones: _RIGHT, _TOP or both.
    number_flips: int = 0
    letter_flips: int = 0
    white_starts: bool = False
    scores_white_first: bool = False

    def standard(self, square: str) -> str:
        """The standard name of a square, such as `11` or `c3`."""
        if square[0].isalpha():
            file, rank = "abcdefgh".index(square[0]), int(square[1])
            file = 7 - file if self.letter_flips & _RIGHT else file
            return "abcdefgh"[file] + str(9 - rank if self.letter_flips & _TOP else rank)
        if int(square) not in SQUARES:
            return square
        row, place = divmod(int(square) - 1, 4)
        row = 7 - row if self.number_flips & _TOP else row
        return str(4 * row + (3 - place if self.number_flips & _RIGHT else place) + 1)

    def standard_fen(self, fen: str) -> str:
        if not (self.number_flips or self.letter_flips or self.white_starts):
            return fen

        def rename(piece: re.Match[str]) -> str:
            king, first, last = piece.groups()
            names = map(str, range(int(first), int(last) + 1)) if last else [first.lower()]
            return ",".join(king + self.standard(name) for name in names) or piece[0]

        def section(match: re.Match[str]) -> str:
            color = _OTHER_COLOR[match[1]] if self.white_starts else match[1]
            piece = r"(K?)([A-H][1-8](?!-)|[0-9]{1,2})(?:-([0-9]{1,2}))?\b"
            return color + re.sub(piece, rename, match[2])

        return re.sub(r"(?<![^:\s])([BW])([^:]*)", section, fen.upper())


def take_layout(tags: dict[str, str], first_move: str) -> Layout:
    """The layout that the tags give, which become those of the standard one.

    Raises CrownheadError for another game, even if its moves happen to be legal in ours.
    """
    if _is_from_pydraughts(tags, first_move):
        tags["GameType"] = ENGLISH
        return Layout(scores_white_first=True)
    if reason := _other_variant(tags, first_move):
        raise CrownheadError(f"{_NOT_ENGLISH}: {reason}")
    attributes = tags.get("GameType", "").replace(" ", "").upper().partition(",")[2]
    if not attributes or _game_type(tags) != ENGLISH:
        return Layout()
    if not (given := _ATTRIBUTES.fullmatch(attributes)):
        raise CrownheadError(f"GameType {quote(tags['GameType'])} is not as in 21,B,8,8,N1,0")
    starter, naming, corner, mirrored = given.groups("0")
    flips = int(corner) ^ int(mirrored)
    numbers, letters = (flips ^ _RIGHT, 0) if naming == "N" else (0, flips)
    layout = Layout(numbers, letters, starter == "W")
    if layout.white_starts:
        for name, value in [(name, tags.pop(name)) for name in list(tags)]:
            tags[re.sub("Black|White", lambda color: _OTHER_COLOR[color[0]], name)] = value
    if layout != Layout() or naming != "N":
        tags["GameType"] = ENGLISH
    return layout


def suspicion(tags: Mapping[str, str], moves: Sequence[str]) -> str | None:
    """What suggests another game, in a record that has no tag to say which it is."""
    if _says_english(tags):
        return None
    if any(move[0].isalpha() for move in moves):
        return f"{_NOT_ENGLISH}: {_LETTERED}"
    fen = tags.get("FEN", "")
    squares = list(map(int, _NUMBER.findall(" ".join(moves))))
    numbers = squares + [int(number) for number in _NUMBER.findall(fen) if len(number) == 2]
    # One such number is more likely a slip of the pen.
    if sum(number in _SQUARES_OF_LARGER_BOARD for number in numbers) > 1 or "-50" in fen:
        return f"{_NOT_ENGLISH}: it has squares above 32, as in international draughts (10x10)"
    if not fen and squares and squares[0] in _WHITES_HOME:
        return f"{_NOT_ENGLISH}: White moves first, as in international or Italian draughts"
    return None


def _other_variant(tags: Mapping[str, str], first_move: str) -> str | None:
    game_type = _game_type(tags)
    if game_type not in ("", "?", ENGLISH) and not _ENGLISH.search(game_type):
        if game_type in _GAME_TYPES:
            return f"GameType {game_type} is {_GAME_TYPES[game_type]}"
        return f"its GameType is {quote(game_type)}"
    for name in ("GameType", "Variant"):
        if _OTHER_VARIANT.search(tags.get(name, "")):
            return f"its {name} is {quote(tags[name])}"
    is_lettered = first_move[:1].isalpha() or _LETTERED_FEN.search(tags.get("FEN", ""))
    if is_lettered and "White" in tags and not _says_english(tags):
        # There White starts from rank 1, so reading on would also swap the players.
        return f'{_LETTERED}; if it is English, add [GameType "{ENGLISH}"]'
    return None


def _is_from_pydraughts(tags: Mapping[str, str], first_move: str) -> bool:
    """Its tournaments tag every game as international, and give White's points first."""
    if _game_type(tags) != "20":
        return False
    if not (fen := tags.get("FEN")):
        return first_move.startswith(("9-", "10-", "11-", "12-"))
    try:
        position = parse_fen(fen)
    except InvalidFenError:
        return False
    if position == parse_fen(START_FEN):
        return True
    # Its Russian and Brazilian squares have letters, and in its Italian games White starts.
    is_italian = position == parse_fen(f"W{START_FEN[1:]}")
    return tags.get("Site") == "pydraughts" and not (is_italian or _LETTERED_FEN.search(fen))


def _game_type(tags: Mapping[str, str]) -> str:
    return tags.get("GameType", "").partition(",")[0].strip()


def _says_english(tags: Mapping[str, str]) -> bool:
    names = f"{_game_type(tags)} {tags.get('Variant', '')}"
    return _game_type(tags) == ENGLISH or _ENGLISH.search(names) is not None
