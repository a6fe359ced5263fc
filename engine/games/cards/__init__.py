"""A card battle with open hands; docs/cards.md has the rules."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from crownhead.games.base import Fields, Game, GameSettings
from crownhead.games.cards import agent, moves, table
from crownhead.move import Termination

if TYPE_CHECKING:
    from crownhead.ext.search.interface import Evaluator

_LANE_WIDTH = 7
_CHARACTER_WIDTH, _LINE_HEIGHT = 9, 20


def _describe(name: str, player: table.Player) -> list[str]:
    hand = [
        f"  {letter} {card.name:<10} {card.fighter!s:>4}, costs {card.cost}"
        for letter, card in table.CARDS.items()
        if letter in player.hand
    ]
    deck = " ".join(player.deck) or "empty"
    return [f"{name}: life {player.life}, summon points {player.points}, deck {deck}", *hand]


class Cards(Game):
    name = "cards"
    player_names = ("First", "Second")
    terminations = (Termination.MORE_LIFE, Termination.EQUAL_LIFE)
    textbook_depth = 5
    kernel = table.kernel

    parse_fen = staticmethod(table.parse_fen)
    format_fen = staticmethod(table.format_fen)
    match_move = staticmethod(moves.match_move)
    easy_move = staticmethod(agent.easy_move)

    def __init__(self, seed: int) -> None:
        self.settings = GameSettings(seed=seed)
        self.start_fen = table.format_fen(table.pack(table.deal(seed)))

    def piece_map(self, fields: Fields) -> dict[tuple[int, int], str]:
        """`health/attack` by player and lane, both from 1."""
        return {
            (number, lane): str(fighter)
            for number, player in enumerate(table.unpack(fields)[:2], 1)
            for lane, fighter in enumerate(player.lanes, 1)
            if fighter
        }

    def draw_text(self, fields: Fields) -> str:
        first, second, turn = table.unpack(fields)
        rows = zip(
            ("Lane", *self.player_names),
            (range(1, table.LANES + 1), first.lanes, second.lanes),
            strict=True,
        )
        lanes = [
            "".join(f"{cell or '.'!s:<{_LANE_WIDTH}}" for cell in (label, *cells)).rstrip()
            for label, cells in rows
        ]
        return "\n".join(
            [
                f"Turn {min(turn, table.LAST_TURN)} of {table.LAST_TURN}",
                *lanes,
                *_describe(self.player_names[0], first),
                *_describe(self.player_names[1], second),
            ]
        )

    def draw_svg(self, fields: Fields, last_move: str | None) -> str:
        lines = self.draw_text(fields).splitlines()
        width = _CHARACTER_WIDTH * (max(map(len, lines)) + 2)
        height = _LINE_HEIGHT * (len(lines) + 1)
        texts = "".join(
            f'<text x="{_CHARACTER_WIDTH}" y="{number * _LINE_HEIGHT}" xml:space="preserve">'
            f"{escape(line)}</text>"
            for number, line in enumerate(lines, 1)
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" role="img" font-family="monospace" font-size="14">'
            f'<rect width="{width}" height="{height}" fill="#f4f1ea"/>{texts}</svg>'
        )

    def evaluator(self) -> Evaluator:
        return table.kernel.Evaluator()


def create(settings: GameSettings) -> Game:
    return Cards(settings.seed)
