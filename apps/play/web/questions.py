"""Reads what the page sends, and trusts none of it."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from crownhead import Board, CrownheadError, MoveError
from crownhead.errors import quote
from crownhead.games import DEFAULT_GAME, GAME_NAMES, get_game

PAGE_GAMES = tuple(name for name in GAME_NAMES if get_game(name).presentation.board)
MAX_PLIES = 2000
MAX_FEN_LENGTH = 1000

Json = dict[str, Any]
T = TypeVar("T", str, int, bool)

_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false"}


def check_game(name: str) -> str:
    """Raises CrownheadError unless the page can show this game."""
    if name not in GAME_NAMES:
        raise CrownheadError(f"the page plays {', '.join(PAGE_GAMES)}, not {quote(name)}")
    if name not in PAGE_GAMES:
        raise CrownheadError(f"{name} is played with `crownhead play --terminal`")
    return name


class Question:
    """A request's JSON object. Every method raises CrownheadError for a field that is wrong."""

    def __init__(self, body: bytes | Json, name: str = "the request") -> None:
        try:
            fields = json.loads(body) if isinstance(body, bytes) else body
        except (ValueError, RecursionError):
            raise CrownheadError(f"{name} is not JSON") from None
        if not isinstance(fields, dict):
            raise CrownheadError(f"{name} is not a JSON object")
        self.fields: Json = fields

    def get(self, name: str, default: T) -> T:
        """A field of the same type as its default."""
        value = self.fields.get(name, default)
        if type(value) is not type(default):
            raise CrownheadError(f"{name} must be {_TYPE_NAMES[type(default)]}")
        return value

    def get_list(self, name: str, kind: type[T]) -> list[T]:
        values = self.fields.get(name, [])
        if not isinstance(values, list) or any(type(value) is not kind for value in values):
            raise CrownheadError(f"{name} must be a list, each item {_TYPE_NAMES[kind]}")
        return values

    def part(self, name: str) -> Question:
        return Question(self.fields.get(name, {}), name)

    def parts(self, name: str) -> list[Question]:
        if not isinstance(values := self.fields.get(name, []), list):
            raise CrownheadError(f"{name} must be a list")
        return [Question(value, f"one of the {name}") for value in values]

    def texts(self, name: str) -> dict[str, str]:
        part = self.part(name)
        return {key: part.get(key, "") for key in part.fields}

    def game(self) -> str:
        return check_game(self.get("game", DEFAULT_GAME))

    def board(self) -> Board:
        """The `game` after its `moves` from `fen`."""
        fen, moves = self.get("fen", ""), self.get_list("moves", str)
        if len(fen) > MAX_FEN_LENGTH:
            raise CrownheadError(f"a FEN has at most {MAX_FEN_LENGTH:,} characters")
        if len(moves) > MAX_PLIES:
            raise MoveError(f"a game on the page has at most {MAX_PLIES:,} plies")
        board = Board(self.game(), fen or None)
        for move in moves:
            board.push(move)
        return board
