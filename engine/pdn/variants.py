"""Tells English checkers from the other games that are kept in PDN."""

import re
from collections.abc import Mapping, Sequence

from crownhead.errors import quote
from crownhead.pdn.record import ENGLISH_GAME_TYPE
from crownhead.pdn.scanner import Token

NOT_ENGLISH = "this does not look like English checkers"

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
    "50": "Othello",
}
_ENGLISH = re.compile("english|(?<!pool )checkers|american(?! pool)", re.IGNORECASE)
_OTHER_VARIANT = re.compile(
    "international|italian|pool|spanish|russian|brazil|canadian|portuguese|czech|turkish|thai"
    "|frisian|frysk|anti|giveaway|suicide|losing|breakthrough|dameo",
    re.IGNORECASE,
)
_LETTERED = "its squares have letters, as in Russian or Brazilian draughts"
_NUMBER = re.compile("[0-9]+")
_SQUARES_OF_LARGER_BOARD = range(33, 51)
_WHITES_HOME = range(21, 33)


def other_variant(tags: Mapping[str, str], tokens: Sequence[Token]) -> str | None:
    """Why a record is of another game, even if its moves happen to be legal in ours."""
    game_type = _game_type(tags)
    if game_type not in ("", "?", ENGLISH_GAME_TYPE) and not _ENGLISH.search(game_type):
        if game_type in _GAME_TYPES:
            return f"GameType {game_type} is {_GAME_TYPES[game_type]}"
        return f"its GameType is {quote(game_type)}"
    for name in ("GameType", "Variant"):
        if _OTHER_VARIANT.search(tags.get(name, "")):
            return f"its {name} is {quote(tags[name])}"
    first_move = next((text for kind, text, _ in tokens if kind == "move"), "")
    if first_move[:1].isalpha() and "White" in tags and not _says_english(tags):
        # There White starts from rank 1, so reading on would also swap the players.
        return f'{_LETTERED}; if it is English, add [GameType "{ENGLISH_GAME_TYPE}"]'
    return None


def is_mislabelled(tags: Mapping[str, str], tokens: Sequence[Token]) -> bool:
    """pydraughts tags its English games as international, where Black cannot open."""
    opening = [text.replace(" ", "") for kind, text, _ in tokens[:2] if kind in ("first", "move")]
    return (
        _game_type(tags) == "20"
        and not tags.get("FEN")
        and len(opening) == 2
        and opening[0] == "1..."
        and opening[1].startswith(("9-", "10-", "11-", "12-"))
    )


def suspected_variant(tags: Mapping[str, str], tokens: Sequence[Token]) -> str | None:
    """What suggests another game, in a record that has no tag to say which it is."""
    if _says_english(tags):
        return None
    moves = [text for kind, text, _ in tokens if kind == "move"]
    fen = tags.get("FEN", "")
    if any(move[0].isalpha() for move in moves):
        return _LETTERED
    squares = list(map(int, _NUMBER.findall(" ".join(moves))))
    numbers = squares + [int(number) for number in _NUMBER.findall(fen) if len(number) == 2]
    # One such number is more likely a slip of the pen.
    if sum(number in _SQUARES_OF_LARGER_BOARD for number in numbers) > 1 or "-50" in fen:
        return "it has squares above 32, as in international draughts (10x10)"
    first_kind = next((kind for kind, _, _ in tokens if kind in ("move", "word")), "")
    if not fen and first_kind == "move" and squares[0] in _WHITES_HOME:
        return "White moves first, as in international or Italian draughts"
    return None


def _game_type(tags: Mapping[str, str]) -> str:
    return tags.get("GameType", "").partition(",")[0].strip()


def _says_english(tags: Mapping[str, str]) -> bool:
    names = f"{_game_type(tags)} {tags.get('Variant', '')}"
    return _game_type(tags) == ENGLISH_GAME_TYPE or _ENGLISH.search(names) is not None
