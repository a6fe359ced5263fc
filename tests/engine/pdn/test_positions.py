import io

import pytest

from crownhead import Board, pdn
from crownhead.games import GAME_NAMES


def records_of(text, game=None):
    return list(pdn.read_games(io.StringIO(text), game))


def test_a_list_of_positions_gives_a_record_a_line():
    records = records_of('Endings\n---\n\nB:W32:BK1.\n# none\n"W:W31,32:B1"\nB:W33:B1\nand so on')
    assert [record.fen for record in records] == ["B:W32:BK1", "W:W31,32:B1", None, None]
    assert records[2].error.startswith("record 3, line 7: there is no square 33")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("w:w31\u201332:b1.", None),
        ("12. W:W31,32:B1", None),
        ("W:W31,32:B1  # Payne's draw", "Payne's draw"),
        ("Payne's draw: W:W31,32:B1", "Payne's draw"),
        ("name\tfen\twinner\nGould's #1\tW:W31,32:B1\twhite", "Gould's #1"),
        ('name,fen,year\n,,\n"Draw, by Payne","W:W31,32:B1",1756', "Draw, by Payne"),
        ("id,name,fen,year\n1,Payne,W:W31,32:B1,5", "Payne"),
        ("FEN;Rank\nW:W31,32:B1;5", None),
        ("| Name | FEN |\n|:--|--|\n| Payne | W:W31,32:B1 |", "Payne"),
        ("fen;name\nW:W31,32:B1;Payne", "Payne"),
    ],
)
def test_a_position_may_stand_among_other_columns(line, name):
    [record] = records_of(line)
    assert (record.fen, record.tags.get("Event"), record.error) == ("W:W31,32:B1", name, None)


@pytest.mark.parametrize("line", ["B:W21:B1;2", "B:W21:B1 2", "X:W21:B1", "B:W21,22", "B:W21:B1,x"])
def test_a_faulty_position_is_neither_cut_short_nor_taken_for_a_title(line):
    bad, good = records_of(f"{line}\nB:W32:B1")
    assert bad.error.startswith("record 1, line 1: ")
    assert good.fen == "B:W32:B1"


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("is_told", [True, False])
def test_the_first_position_tells_the_game(game, is_told):
    fen = Board(game).fen()
    text = f"Some positions\n-------\n{fen}\n{fen}\tagain\n{fen[1:-3]}?\n"
    first, second, bad = records_of(text, game if is_told else None)
    assert (first.game, first.fen, second.fen, bad.fen) == (game, fen, fen, None)


@pytest.mark.parametrize(
    "head",
    ['[Event "x"]\n', "Title\n--------\n", "{as in\nW:W31,32:B1}\n", '/FEN "B:W21-32:B1-12"/ '],
)
def test_games_are_not_taken_for_a_list_of_positions(head):
    assert [record.moves for record in records_of(f"{head}11-15 22-18")] == [["11-15", "22-18"]]


@pytest.mark.parametrize("last", ["K28", "28"])
def test_a_piece_is_not_taken_for_the_name_that_a_row_lacks(last):
    (record,) = records_of(f"fen,name\nW:WK19,K23:B12,{last}")
    assert "put the FEN in quotes" in record.error
