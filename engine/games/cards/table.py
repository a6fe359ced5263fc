"""The cards, and a position as Python objects and as text."""

from __future__ import annotations

import re
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.errors import InvalidFenError, quote
from crownhead.games.base import Fields

if TYPE_CHECKING:
    from crownhead.ext.cards import kernel as kernel
else:
    kernel = ext.load("cards.kernel")

LANES, LAST_TURN, POINTS_PER_TURN, MAX_POINTS = kernel.constants()
START_LIFE = 30
START_HAND = 3
MAX_NUMBER = 99
_NONE = "-"
_NAMES = {
    "W": "Willowisp",
    "S": "Succubus",
    "C": "Cockatrice",
    "N": "Windspirit",
    "D": "Dragon",
    "F": "Firespirit",
}


class Fighter(NamedTuple):
    """A card in a lane."""

    health: int
    attack: int

    def __str__(self) -> str:
        return f"{self.health}/{self.attack}"


class Card(NamedTuple):
    name: str
    fighter: Fighter
    cost: int


CARDS = {
    letter: Card(_NAMES[letter], Fighter(health, attack), cost)
    for letter, health, attack, cost in kernel.cards()
}
# The kernel numbers the kinds from 1.
_LETTERS = ("", *CARDS)


class Player(NamedTuple):
    life: int
    points: int
    deck: str
    lanes: tuple[Fighter | None, ...] = (None,) * LANES

    @property
    def hand(self) -> str:
        return "".join(letter for letter in CARDS if letter not in self.deck)


class Table(NamedTuple):
    first: Player
    second: Player
    turn: int

    @property
    def mover(self) -> Player:
        return self.first if self.turn % 2 else self.second

    @property
    def enemy(self) -> Player:
        return self.second if self.turn % 2 else self.first


def deal(seed: int) -> Table:
    random = Random(seed)
    # Python promises the same `random()` in every version, but not the same `shuffle`.
    first, second = ("".join(sorted(CARDS, key=lambda _: random.random())) for _ in range(2))
    return Table(
        Player(START_LIFE, POINTS_PER_TURN, first[START_HAND:]),
        Player(START_LIFE, POINTS_PER_TURN, second[START_HAND:]),
        turn=1,
    )


def pack(table: Table) -> Fields:
    fields: list[int] = []
    for player in (table.first, table.second):
        kinds = [_LETTERS.index(letter) for letter in player.deck] + [0] * len(player.hand)
        healths, attacks = zip(*(lane or (0, 0) for lane in player.lanes), strict=True)
        fields += [player.life, player.points, *kinds, *healths, *attacks]
    return (*fields, table.turn - 1)


def unpack(fields: Fields) -> Table:
    def player(numbers: Fields) -> Player:
        life, points, *kinds = numbers[: -2 * LANES]
        fighters = map(Fighter, numbers[-2 * LANES : -LANES], numbers[-LANES:])
        deck = "".join(_LETTERS[kind] for kind in kinds)
        return Player(life, points, deck, tuple(each if each.health else None for each in fighters))

    half = len(fields) // 2
    return Table(player(fields[:half]), player(fields[half:-1]), fields[-1] + 1)


def _read_number(text: str, what: str, least: int, most: int = MAX_NUMBER) -> int:
    if not (re.fullmatch("[0-9]{1,3}", text) and least <= int(text) <= most):
        raise InvalidFenError(f"{what} must be from {least} to {most}, not {quote(text)}")
    return int(text)


def _read_lane(text: str) -> Fighter | None:
    if text == _NONE:
        return None
    health, _, attack = text.partition("/")
    return Fighter(
        _read_number(health, "a card's health", 1), _read_number(attack, "a card's attack", 0)
    )


def _read_player(text: str) -> Player:
    if text.count(":") != 4:
        raise InvalidFenError(f"a player is life:points:hand:deck:lanes, not {quote(text)}")
    life, points, hand, deck, lanes = text.upper().split(":")
    hand, deck = hand.strip(_NONE), deck.strip(_NONE)
    if sorted(hand + deck) != sorted(CARDS):
        raise InvalidFenError(
            f"a hand and its deck hold each of {''.join(CARDS)} once, not {quote(hand + deck)}"
        )
    if lanes.count(",") != LANES - 1:
        raise InvalidFenError(f"a player has {LANES} lanes, with commas between: {quote(lanes)}")
    return Player(
        _read_number(life, "life", 0),
        _read_number(points, "summon points", 0, MAX_POINTS),
        deck,
        tuple(map(_read_lane, lanes.split(","))),
    )


def parse_fen(fen: str) -> Fields:
    words = fen.split()
    if len(words) != 3:
        raise InvalidFenError(f"a card position is two players and the turn, not {quote(fen)}")
    turn = _read_number(words[2], "the turn", 1, LAST_TURN + 1)
    return pack(Table(_read_player(words[0]), _read_player(words[1]), turn))


def format_fen(fields: Fields) -> str:
    def write(player: Player) -> str:
        lanes = ",".join(str(lane or _NONE) for lane in player.lanes)
        cards = f"{player.hand or _NONE}:{player.deck or _NONE}"
        return f"{player.life}:{player.points}:{cards}:{lanes}"

    table = unpack(fields)
    return f"{write(table.first)} {write(table.second)} {table.turn}"
