"""The card battle for people: its rules, and its table in a terminal."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from crownhead.board import Board
from crownhead.games.cards import table as cards
from crownhead.games.presentation import Presentation, Rule, player_name
from crownhead.move import Color

_PLAYER_STYLES = ("cyan", "magenta")


class CardsPresentation(Presentation):
    title = "Card battle"
    how_to_type = "Type each card's letter and lane, such as W1 F3, or pass."
    rules = (
        Rule("Summoning", "Summon any cards that your points pay for, each into a free lane."),
        Rule("Striking", "Each card strikes the one opposite, or else the enemy's life."),
        Rule("The next turn", "You draw a card and gain 3 points, up to 7."),
        Rule("The end", "Whoever has no life loses; after 40 turns, more life wins."),
    )

    def ending(self, board: Board, winner: Color | None) -> str:
        if winner is None:
            return "The last turn is over, and both have the same life."
        return f"{player_name(board, winner)} has more life left."

    def draw(self, board: Board, flipped: bool) -> Group:
        first, second, turn = cards.unpack(board.state.fields())
        title = f"Turn {min(turn, cards.LAST_TURN)} of {cards.LAST_TURN}; a card is health/attack"
        grid = Table("", "Life", "Points", title=title, title_justify="left", show_lines=True)
        for lane in range(1, cards.LANES + 1):
            grid.add_column(f"Lane {lane}", justify="center")
        hands = []
        players = zip(board.game.player_names, (first, second), _PLAYER_STYLES, strict=True)
        for name, player, style in players:
            lanes = (Text(str(each), "bold") if each else "" for each in player.lanes)
            grid.add_row(name, str(player.life), str(player.points), *lanes, style=style)
            hands.append(Text(f"{name} holds (deck: {' '.join(player.deck) or 'empty'})", style))
            for letter in player.hand:
                card = cards.CARDS[letter]
                line = f"  {letter} {card.name:<10} {card.fighter!s:>4}, costs {card.cost}"
                hands.append(Text(line, style if card.cost <= player.points else "dim"))
        return Group(grid, *hands)


presentation = CardsPresentation()
