"""Games as people type them in mails, forums and books."""

import io

import pytest

from crownhead import Board, pdn

FOUR = ["10-14", "24-19", "9-13", "22-18"]
PROBLEM = "B:W21,22,23,24,26,27,28,30,31,32:B1,2,3,5,6,7,9,10,11,12"
# Black has to pass before the last move.
OTHELLO = "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"


def only(text, game=None):
    [record] = pdn.parse(text, game)
    return record


def said(record):
    return " ".join([record.comment, *(node.comment for node in record.nodes)])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("10-14 (Denny) 24-19 (solid)\n9-13 22-18 *", "Denny solid"),
        ("10-14 Denny 24-19\n9-13 22-18 *", "Denny"),
        ("Denny: 10-14\n24-19 9-13 22-18", "Denny"),
        ("10-14 24-19 [diagram] 9-13 22-18", "diagram"),
        ("10-14 24-19 [Diagram 3] 9-13 22-18", "Diagram 3"),
        ('10-14 24-19 [see "Lees\' Guide"] 9-13 22-18', "Lees' Guide"),
        ("10-14 24-19 (first tried in 1923) 9-13 22-18", "in 1923"),
        ("10-14 24-19 (1923) 9-13 (2) 22-18", "1923 2"),
        (
            "10-14 24-19 9-13 22-18. Drawn. P. Example, Game No. 418, Vol. 7, May 1931.",
            "7, May 1931",
        ),
        ("10-14 24-19 9-13 22-18\nFrom the 2nd edition, pp. 12-16", "pp. 12-16"),
        ("10-14 24-19 wins 75% of 3-move games 9-13 22-18", "75% of 3-move"),
        ("10-14 24-19 wins 60 % of games 9-13 22-18", "60 % of games"),
        ("10-14 24-19 9-13 as in many games. 22-18", "many games."),
        ("10-14 24-19 9-13 22-18\nAnn won the match 3-0. ISBN 0-486-20385-9", "3-0. ISBN"),
        ("10-14 24-19 *best* 9-13 nice :) 22-18", "nice :)"),
        ("10-14 24-19 9-13 22-18 1-0 (on time, 2 flags)", "2 flags"),
        ("10-14 24-19 9-13 22-18 1-0 *\n\nThanks, Ann", "Thanks, Ann"),
        ("Tinsley - Long 1-0, 1981\n10-14 24-19 9-13 22-18", "Long 1-0"),
        ("Match score 5-3, on an 8x8 board\n10-14 24-19 9-13 22-18", "5-3"),
        ("Sent: 12.05.1998 at 10:30\nRe: 1946-47\n\n> 10-14 24-19\n> 9-13 22-18 *", "10:30"),
        ("3-5 June 1998 (Blackpool\n10-14 24-19 9-13 22-18", "Blackpool"),
        ("https://example.org/11-15\n10-14 24-19 9-13 22-18", "org/11-15"),
        ("The Denny (10-14)\n\n1. 10-14 24-19 2. 9-13 22-18", "Denny"),
        ("Chapter 2.6, games 1-10, 01/05/24\n10-14 24-19 9-13 22-18", "games 1-10"),
        ("_10-14_/24-19 9-13 - 22-18", ""),
        ('[Event "x"]\n{not f5 d6}\n10-14 24-19 9-13 22-18', "f5 d6"),
        ("a) 10-14 24-19 9-13 22-18", "a"),
        ("* 10-14 24-19 9-13 22-18", ""),
        ("- 10-14 24-19 9-13 22-18\n-- \nAnn", "Ann"),
        ("* * *\n**10-14** 24-19 `9-13` 22-18", ""),
        ("| 1. | 10-14 | 24-19 |\n| 2. | 9-13 | 22-18 |", ""),
        ("10 to 14, 24 to 19, 9->13, 22\u219218", ""),
        ('"10-14 24-19 9-13 22-18"', ""),
        ("Black: 10-14\nWhite: 24-19\nBlack: 9-13\nWhite: 22-18", "White"),
        ('[Event "x"] {first}\n[Black "Ann"]\nGame 2, 1954\n10-14 24-19 9-13 22-18', "1954"),
        ("10-14 24-19\n9-13 22-18*", ""),
    ],
)
def test_prose_becomes_a_comment(text, words):
    record = only(text)
    assert (record.moves, record.error) == (FOUR, None)
    assert words in " ".join(said(record).split())
    assert not any(node.nags for node in record.nodes)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("10-17 (Denny)", "10-17 is illegal"),
        ("Black opened 10-17", "10-17 is illegal"),
        ("then 22-17 was played", "22-17 is illegal"),
        ("then 22-17 was played", "needs {braces}"),
        ("1O-14 (Denny) 24-19", "'1O-14' is not a move"),
        ("Denny: l0-14", "'l0-14' is not a move"),
        ("Denny 10-144", "'10-144' is not a move"),
        ("Denny 10_14", "'10_14' is not a move"),
        ("Denny10-14", "'Denny10-14' is not a move"),
        ("10 14 24 19", "write 10-14"),
        ("10.14 24.19", "write 10-14"),
        ("10*14 24+19", "write 10-14"),
        ("1014 2419", "write 10-14"),
        ("[10-14 24-19]", "must follow the move that it replaces"),
        ("Black: 1, 2, K3. White: 30, 31", "looks like a position"),
        ("W;WK19,K23;B12,K28", "looks like a position"),
        ("\uff11\uff10\uff0d\uff11\uff14", "is not a move"),
        ("W:19,23:12,28", "23:12 is illegal"),
        ("Black men on 5 and 12", "looks like a position"),
        (". b . b . b . b", "looks like a position"),
        ("Problem 4: B:W21,40:B1", "there is no square 40"),
        ("Black:W21,22:B1", "a FEN starts with B: or W:"),
    ],
)
@pytest.mark.parametrize(
    "before", ["", "11-15 *\n\n", "11-15 1-0 "], ids=["first", "between", "after"]
)
def test_what_looks_like_play_is_never_taken_for_a_title(before, line, cause):
    *earlier, bad = pdn.parse(f"{before}{line}\n9-13 *")
    assert cause in bad.error
    assert [(record.moves, record.error) for record in earlier] == [(["11-15"], None)] * bool(
        before
    )


@pytest.mark.parametrize("slip", ["22", "2218", "22 18", "22-", "(22-l8)", "good 22 18", "- -"])
def test_a_mistyped_last_move_is_not_taken_for_prose(slip):
    assert "is not a move" in only(f"11-15 {slip}").error


@pytest.mark.parametrize("head", ["[FEN W:W21,22:B1]", "W:W21,22:B1,1"])
def test_a_faulty_position_does_not_make_a_game_look_foreign(head):
    assert "English" not in only(f"{head}\n22-18 1-5").error


def test_moves_in_square_brackets_are_a_variation():
    [variation] = only("11-15 [or 9-13 22-18] 23-19").nodes[0].variations
    assert (variation.comment, [node.move for node in variation.nodes]) == ("or", ["9-13", "22-18"])


@pytest.mark.parametrize(
    "head",
    [
        "Black to play\n{}.\n\n",
        "{} ",
        "FEN: {} Black to play\n",
        'FEN "{}"\n',
        "({})\n",
        "[{}]\n",
        '[Event "x"]\n{}\n',
        '{}\n[Event "x"]\n',
        '[SetUp "{}"]\n',
    ],
)
@pytest.mark.parametrize("before", ["", "1. 9-14 22-18 *\n"])
def test_a_game_starts_from_the_position_above_it(before, head):
    *earlier, record = pdn.parse(f"{before}{head.format(PROBLEM)}11-15 23-19 9-13 *")
    assert (record.fen, len(record.moves), record.error) == (PROBLEM, 3, None)
    assert len(earlier) == bool(before)


def test_a_position_is_not_lost_to_the_one_after_it():
    records = pdn.parse('B:W32:B1\n[Event "x"]\n[FEN "B:W31:B1"]\nB:W30:B1 1-5')
    assert [record.fen for record in records] == ["B:W32:B1", "B:W31:B1", "B:W30:B1"]


def test_a_title_goes_with_the_game_below_it():
    first, second = pdn.parse("1. 11-15 23-19\nDrawn.\n\nGame 2 (1954)\n1. 9-13 22-18")
    assert (first.nodes[-1].comment, second.comment) == ("Drawn.", "Game 2 (1954)")


def lines_of(records):
    return [record.error or " ".join(record.moves) for record in records]


def openings(text, game="checkers"):
    told = []
    return lines_of(pdn.read_openings(io.StringIO(text), game, told.append)), told


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("11-15 23-19\n11-15 22-18", ["11-15 23-19", "11-15 22-18"]),
        ("11-15\n9-13\n10-14\n", ["11-15", "9-13", "10-14"]),
        ("Glasgow: 11-15 23-19\nCross: 11-15 23-18", ["11-15 23-19", "11-15 23-18"]),
        ("11-15 23-19\n8-11\n\n11-15\n22-18", ["11-15 23-19 8-11", "11-15 22-18"]),
        ("11-15\n23-19 Drawn.\n11-15\n22-18", ["11-15 23-19", "11-15 22-18"]),
        ("11-15 23-19*\n9-13 22-17*", ["11-15 23-19", "9-13 22-17"]),
        ("11-15 23-19\n8-11 22-17", ["11-15 23-19 8-11 22-17"]),
        ("11-15 23-19\n9-13 22-17 *", ["11-15 23-19 9-13 22-17"]),
        ("1. 11-15 23-19\n2. 9-13 22-17", ["11-15 23-19 9-13 22-17"]),
    ],
)
def test_lines_that_can_be_read_in_only_one_way_are_read_so(text, lines):
    assert lines_of(pdn.parse(text)) == lines
    assert openings(text) == (lines, [])


@pytest.mark.parametrize(
    ("game", "text", "lines"),
    [
        ("checkers", "11-15 23-19\n9-13 22-17\n", ["11-15 23-19", "9-13 22-17"]),
        ("connect4", "4433\n45\n", ["4 4 3 3", "4 5"]),
    ],
)
def test_lines_that_may_be_one_game_or_several_are_pointed_out(game, text, lines):
    doubt = "lines 1 to 2 could be one game or 2"
    assert doubt in only(text, game).error
    read, [told] = openings(text, game)
    assert read == lines
    assert doubt in told


def test_a_bad_line_among_openings_is_named():
    read, _ = openings("11-15 23-19\n# 9-13 21-17\n11-15 22-18\n9-15 22-18\n10-14 22-18")
    assert read[2].startswith("record 3, line 4, move 1 (ply 1): 9-15 is illegal")
    assert len(read) == 4


@pytest.mark.parametrize(
    "text",
    [
        OTHELLO,
        OTHELLO.replace(" pass", ""),
        OTHELLO.replace(" pass", "").replace(" ", ""),
        OTHELLO.replace("pass", "PA").replace(" ", "").upper(),
        OTHELLO.replace("pass", "(Black must pass)"),
        "Club night, game 2\n1. D3 C3 2. B3 B2 3. F5 A3 4. A1 C1 5. E3",
        '[Event "Club night"]\n1. D3 C3\n2. B3 B2\n3. F5 A3\n4. A1 C1\n5. E3',
        '[GameType "50"] d3-c3-b3-b2 f5a3a1c1 e3',
    ],
)
@pytest.mark.parametrize("game", ["othello", None])
def test_othello_is_read_as_its_players_write_it(text, game):
    record = only(text, game)
    assert (record.game, record.moves, record.error) == ("othello", OTHELLO.split(), None)


@pytest.mark.parametrize(
    ("count", "result"), [("35-29", "1-0"), ("0-64", "0-1"), ("32-32", "1/2-1/2")]
)
@pytest.mark.parametrize("text", ['[Result "{}"] f5 d6', "f5 d6 {}"])
def test_a_count_of_discs_gives_the_result(text, count, result):
    record = only(text.format(count), "othello")
    assert (record.result, record.tags["Score"], len(record.moves)) == (result, count, 2)


@pytest.mark.parametrize(
    "text", ["4433", "44 33", "4,4,3,3.", "1. 4 4 2. 3 3", "Game 7, May 2024\nMoves: 4433 1-0"]
)
def test_connect4_columns_may_be_run_together(text):
    record = only(text, "connect4")
    assert (record.moves, record.error) == (list("4433"), None)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("othello", "f5d6i9", "is not a move"),
        ("othello", "5f 6d\nf5", "is not a move"),
        ("othello", "f5d6d6", "d6 is illegal"),
        ("connect4", "--1-/----", "a Connect-4 cell is X, O or -"),
        ("connect4", "4483", "the columns are 1 to 7"),
        ("connect4", "44335 2", "put a remark or a score in {braces}"),
        ("connect4", "Table 7\n4433", "may hold moves"),
        (Board("connect4", width=12), "4123", "may hold column 12"),
    ],
)
def test_a_faulty_run_of_moves_is_refused(game, text, cause):
    assert cause in only(text, game).error


def test_a_board_gives_its_size_to_records_that_have_none():
    assert only("99", Board("connect4", width=9)).board().piece_map() == {(9, 1): "X", (9, 2): "O"}


@pytest.mark.parametrize(
    ("attributes", "moves"),
    [
        ("W,8,8,A0,0", "c3-d4 f6-e5"),
        ("B,8,8,A0", "c3-d4 f6-e5"),
        ("B,8,8,A3,0", "f6-e5 c3-d4"),
        ("B,8,8,A0,1", "f3-e4 c6-d5"),
        ("B,8,8,N1,0", "11-15 22-18"),
        ("W,8,8,N2,0", "22-18 11-15"),
        ("B,8,8,N0,0", "10-14 23-19"),
        ("B,8,8,N0,1", "11-15 22-18"),
    ],
)
def test_the_game_type_says_how_squares_are_named(attributes, moves):
    record = only(f'[GameType "21,{attributes}"][Black "b"][White "w"] {moves} 1-0')
    assert (record.moves, record.result) == (["11-15", "22-18"], "1-0")
    assert record.players == (("w", "b") if attributes[0] == "W" else ("b", "w"))
    assert only(pdn.dumps(record)).moves == record.moves


@pytest.mark.parametrize(
    ("tags", "fen"),
    [
        ('[FEN "B:We5,Kb8:Bc3"]', "B:W18,K32:B11"),
        ('[FEN "B:WK5"]', "B:WK5:B"),
        ('[GameType "21,W,8,8,A0,0"][FEN "W:Be5,Kb8:Wc3:H2"]', "B:W18,K32:B11:H2"),
        ('[GameType "21,W,8,8,N2,0"][FEN "W:W21-32:B1-12"]', Board().fen()),
    ],
)
def test_a_fen_is_read_as_pdn_3_has_it(tags, fen):
    assert only(f"{tags} *").fen == fen


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ('[GameType "21,W,10,10,N2,0"]', "is not as in 21,B,8,8,N1,0"),
        ('[FEN "B:We4:Bc3"]', "e4 is not a playing square"),
        ('[White "w"][FEN "W:Wc3:Be5"]', "its squares have letters"),
    ],
)
def test_a_board_that_is_not_ours_is_refused(tags, cause):
    assert cause in only(f"{tags} *").error


@pytest.mark.parametrize(
    ("end", "nags"),
    [("", ()), (" {end}", ()), ("\n\n1. 9-13", ()), (" 8-11", (7,)), (" 1-0", (7,))],
)
def test_a_star_on_the_last_move_ends_the_game(end, nags):
    assert next(pdn.parse(f"1. 11-15 23-19*{end}")).nodes[1].nags == nags


def test_each_step_of_a_walk_has_its_own_board():
    steps = list(only("11-15 22-18 15x22").walk())
    assert [board.ply() for board, _ in steps] == [0, 1, 2]
    assert all(node.move in board.legal_moves for board, node in steps)
