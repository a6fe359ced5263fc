"""A move is a whole turn: each summoned card's letter and lane, as in `W1F3`, or `pass`."""

import re
from collections.abc import Sequence

from crownhead.errors import IllegalMoveError, InvalidMoveError, quote
from crownhead.games.base import Fields
from crownhead.games.cards.table import CARDS, LANES, Player, unpack

PASS = "pass"
_SUMMONS = re.compile(f"([{''.join(CARDS)}])([1-{LANES}])")


def read_summons(move: str) -> list[tuple[str, int]]:
    """The letter and the lane, from 1, of each card."""
    return [(letter, int(lane)) for letter, lane in _SUMMONS.findall(move)]


def _objection(summons: list[tuple[str, int]], player: Player) -> str:
    hand = set(player.hand)
    taken = {lane for lane, fighter in enumerate(player.lanes, 1) if fighter}
    for letter, lane in summons:
        if letter not in hand:
            return f"no {CARDS[letter].name} is left in the hand"
        if lane in taken:
            return f"lane {lane} is taken"
        hand.remove(letter)
        taken.add(lane)
    cost = sum(CARDS[letter].cost for letter, _ in summons)
    return f"it costs {cost} summon points, and there are {player.points}"


def match_move(text: str, legal: Sequence[str], fields: Fields) -> str:
    """Either letter case will do, and the cards may come in any order."""
    written = "".join(text.upper().split())
    if written != PASS.upper() and (not written or _SUMMONS.sub("", written)):
        raise InvalidMoveError(
            f"{quote(text)} is not a move: give each card's letter and lane, as in W1F3, or pass"
        )
    summons = sorted(read_summons(written), key=lambda summon: summon[1])
    move = "".join(f"{letter}{lane}" for letter, lane in summons) or PASS
    if move in legal:
        return move
    reason = _objection(summons, unpack(fields).mover) if legal else "the game is over"
    raise IllegalMoveError(f"{quote(text)} cannot be played: {reason}")
