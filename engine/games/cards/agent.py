"""The `easy` level: the agent of S. D. H. Permana's "Implementation of Min Max Algorithm as
Intelligent Agent on Card Battle Game"."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from crownhead.games.base import Fields
from crownhead.games.cards.moves import PASS, read_summons
from crownhead.games.cards.table import CARDS, Table, unpack


class Merit(NamedTuple):
    """The paper's Damage and HP Left, as shares of 1."""

    damage: Fraction
    health_left: Fraction


def _merit(table: Table, move: str) -> Merit:
    own = list(table.mover.lanes)
    for letter, lane in read_summons(move):
        own[lane - 1] = CARDS[letter].fighter
    enemies = survivors = sum(enemy is not None for enemy in table.enemy.lanes)
    damage = health_left = Fraction()
    for card, enemy in zip(own, table.enemy.lanes, strict=True):
        if card and enemy:
            destroys = card.attack >= enemy.health
            survivors -= destroys
            damage += Fraction(min(card.attack, enemy.health), enemy.health)
            health_left += (
                1 if destroys else Fraction(max(0, card.health - enemy.attack), card.health)
            )
    whole = Fraction(1)
    return Merit(damage / enemies, min(whole, health_left / survivors) if survivors else whole)


def rate_options(table: Table, summoning: Sequence[str]) -> dict[str, Merit]:
    """The merit of each of these moves that summons only opposite enemy cards."""
    return {
        move: _merit(table, move)
        for move in summoning
        if all(table.enemy.lanes[lane - 1] for _, lane in read_summons(move))
    }


def easy_move(fields: Fields, legal: Sequence[str], random: Random) -> str:
    table = unpack(fields)
    options = [move for move in legal if move != PASS]
    if any(table.enemy.lanes):
        merits = rate_options(table, options)
        # Where no option is highest in both, damage decides.
        best = max(merits.values(), default=None)
        options = [move for move, merit in merits.items() if merit == best]
    # `legal` may have been narrowed to moves that the agent would not consider.
    return random.choice(options or ([PASS] if PASS in legal else legal))
