"""A card battle with open hands; docs/cards.md has the rules."""

from crownhead.games.base import Fields, Game, GameSettings
from crownhead.games.cards import agent, moves, table
from crownhead.move import Termination

_LANE_WIDTH = 7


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
    swing = 2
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


def create(settings: GameSettings) -> Game:
    return Cards(settings.seed)
