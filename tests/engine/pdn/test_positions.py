import io

import pytest

from crownhead import Board, pdn
from crownhead.games import GAME_NAMES
from crownhead.pdn.positions import game_of


def records_of(text, game=None):
    return list(pdn.read_games(io.StringIO(text), game))


def test_a_list_of_positions_gives_a_record_a_line():
    records = records_of('Endings\n---\n\nB:W32:BK1.\n# none\n"W:W31,32:B1"\nB:W33:B1\nand so on')
    assert [record.fen for record in records] == ["B:W32:BK1", "W:W31,32:B1", None]
    assert records[2].error.startswith("record 3, line 7: there is no square 33")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("w:w31\u201332:b1.", None),
        ("12. W:W31,32:B1", None),
        ("W:W31,32:B1  # Payne's draw", "Payne's draw"),
        ("Payne, 31-27 draws: W:W31,32:B1", "Payne, 31-27 draws"),
        ("Glasgow (11-15 23-19)\tW:W31,32:B1", "Glasgow (11-15 23-19)"),
        ("# after 11-15 23-19\nW:W31,32:B1\n# 31-27 draws", None),
        ('# [FEN "B:W32:B1"]\n# {\nW:W31,32:B1', None),
        ("W:W31,32:B1 ; bm 31-27", "bm 31-27"),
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
    assert not record.moves


@pytest.mark.parametrize(
    "line", ["B:W21:B1;2", "B:W21:B1 2", "X:W21:B1", "B:W21,22 B1", "W21:B1", "B:W21:B1,x"]
)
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


def test_startpos_is_a_position():
    assert [record.fen for record in records_of("startpos\nB:W32:B1")] == [
        Board().fen(),
        "B:W32:B1",
    ]


@pytest.mark.parametrize("rest", ["2,3", "K2", ":B2"])
def test_the_rest_of_a_wrapped_position_is_not_taken_for_a_title(rest):
    assert any(record.error for record in records_of(f"B:W32:B1,\n{rest}\nB:W31:B2"))


def test_a_cell_may_hold_line_ends():
    text = 'name,fen,note\n"Payne\nposition","W:WK19,K23:B12,K28","two\nlines"\nBad,B:W40:B1,\n'
    good, bad = records_of(text)
    assert (good.fen, good.tags) == ("W:WK19,K23:B12,K28", {"Event": "Payne position"})
    assert bad.error.startswith("record 2, line 5: there is no square 40")


def test_an_open_quote_does_not_hide_the_rows_below_it():
    [record] = records_of('fen;note\nB:W32:B1;"one\nB:W31:B1;two\n')
    assert "a quote is not closed" in record.error


@pytest.mark.parametrize(
    "text",
    [
        "B:W32:B1\n\nHarder ones, from 1931\nB:W31:B2\nThat is all.",
        "B:W32:B1 B:W31:B2",
        "B:W32:B1,first\nB:W31:B2, second",
        "- B:W32:B1\n- B:W31:B2",
        "#1 B:W32:B1\n#2 B:W31:B2\n# B:W30:B3",
        "(B:W32:B1)\n[B:W31:B2]",
        "1\tB:W32:B1\t5\n2\tB:W31:B2\t0.25",
        "B:W32:B1 # 1-5 draws\nB:W31:B2 % 2-7",
        "B: W 32 : B 1\nFEN:B:W31:B2",
        "B:Wb8:Bg1\nB:Wd8:Be1",
        'fen,name\n"B:W32:B1",12\n"B:W31:B2",13',
        "fen\nB:W32:B1\nB:W31:B2",
        "sep=;\nfen;name\nB:W32:B1;a\nfen;name\n;\nB:W31:B2;b\nFrom Gould's book",
        "#,fen\n#1,B:W32:B1\n2,B:W31:B2",
    ],
)
def test_every_position_of_a_list_is_read(text):
    records = [(record.fen, record.error) for record in records_of(text)]
    assert records == [("B:W32:B1", None), ("B:W31:B2", None)]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("B:W32:B1 1-5 32-28", ["1-5", "32-28"]),
        ("B:W32:B1, 1-5, 32-28", ["1-5", "32-28"]),
        ("fen,moves\nB:W32:B1,1-5 32-28", ["1-5", "32-28"]),
        ("fen,moves\nB:W32:B1,12", []),
        ('name,moves\nGlasgow,"11-15, 23-19"', ["11-15", "23-19"]),
        ("moves;fen\n11-15;W:W21-32:B1-10,12,15", []),
    ],
)
def test_the_moves_beside_a_position_are_played_from_it(text, moves):
    [record] = records_of(text)
    assert (record.moves, record.error) == (moves, None)


def test_positions_of_several_games_may_share_a_list():
    fens = [Board(game).fen() for game in GAME_NAMES]
    records = records_of("\n".join(f"({fen})" for fen in fens))
    assert [(record.game, record.fen) for record in records] == list(
        zip(GAME_NAMES, fens, strict=True)
    )
    assert [game_of(fen) for fen in (*fens, "startpos")] == [*GAME_NAMES, None]


@pytest.mark.parametrize(
    "text", ["{}", "fen;name\n{};x", '[FEN "{}"] *', '/FEN "{}"/ *', "Draw: {} 1-5"]
)
def test_the_plies_without_progress_are_kept(text):
    fen = "B:WK32:BK1:H74"
    [record] = records_of(text.format(fen))
    [again] = pdn.parse(pdn.dumps(pdn.Record.from_board(record.board())))
    assert record.fen == again.fen == again.tags["FEN"] == fen
