import pytest
from hypothesis import given
from hypothesis import strategies as st

from crownhead import pdn
from crownhead.pdn import MAX_NESTING, MAX_RECORD_LENGTH, Line, Node

SINGLE_CORNER = ["11-15", "22-18", "15x22", "25x18"]
GOOD = '[Event "good"]\n1. 11-15 22-18 2. 15x22 25x18 1-0\n\n'
FORK = '[FEN "B:W14,15,22,23,32:B10"]'


def only(text):
    [record] = pdn.parse(text)
    return record


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 22-18 2. 15x22 25x18",
        "11-15 22-18 15x22 25x18",
        "11-15, 22-18; 15x22,\n25x18.",
        "1) 11--15 22-18\n2) 15x22 25x18",
        "1\t11-15\t22-18\n2\t15x22\t25x18",
        "[White to move second]\n1: 11-15 22-18 2: 15x22 25x18",
        "1.11x15 22x18 2.15-22 25-18 *",
        "1. 11-15 22-18 2. 15X22 25\u00d718",
        "1. 11\u201315 22 \u2014 18 2. 15:22 25 x 18",
        "1. 11-15 1... 22-18 2. 15x22 2\u2026 25x18",
        "1. 11-15 1. ... 22-18 2. 15x22 25x18",
        "01.\xa011-15\t22-18 % 23-19 is also played\n02. 15x22 25x18",
        "1. c3-d4 f6-e5 2. d4xf6 g7xe5",
        "1. c3d4 F6-E5 2. d4:f6 g7xe5",
        "My games, 1946-1994\n=========\n\n1. 11-15 22-18 2. 15x22 25x18 *\n\nThe end",
        '11-15 openings (2024-01-05)\n[Event "x"]\n1. 11-15 22-18 2. 15x22 25x18',
        '1. Introduction\n\n[Event "x"] 1. 11-15 22-18 2. 15x22 25x18',
        "Game 7: 11-15 22-18 15x22 25x18",
        "1. 11-15 22-18 2. 15x22 25x18Redoversteppedthetime. 0-1",
        '[setup "1"]\n[fen "b:w21-32:b1\u201312."]\n1. 11-15 22-18 2. 15x22 25x18',
        '[FEN ""]\n[GameType "21,B,8,8,N1,0"]\n1. 11-15 22-18 2. 15x22 25x18',
        '[FEN "?:W21-32:B1-12"]\n1. 11-15 22-18 2. 15x22 25x18',
    ],
)
def test_every_spelling_gives_the_same_moves(text):
    record = only(text)
    assert (record.moves, record.error) == (SINGLE_CORNER, None)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("11-15 1-0", "1-0"),
        ("11-15 2-0", "1-0"),
        ("11-15 0\u20132", "0-1"),
        ("11-15 1-1", "1/2-1/2"),
        ("11-15 \u00bd-\u00bd", "1/2-1/2"),
        ("11-15 0.5-0.5", "1/2-1/2"),
        ('[Result "Drawn"] 11-15 *', "1/2-1/2"),
        ("11-15 0-0", "0-0"),
        ("11-15", "*"),
        ('[result "0-1"] 11-15 *', "0-1"),
        ('[Result "*"] 11-15 0-1', "0-1"),
    ],
)
def test_results_get_their_usual_spelling(text, result):
    record = only(text)
    assert (record.moves, record.result) == (["11-15"], result)


def test_tags_keep_their_text():
    record = only(
        '[Event "a \\"b\\" \\\\ ]"] [Site "C:\\games\\"]\n[Black \u201cA\u201d]\n'
        '[White "the "Kid""]\n[Date ""]\n[Event "again"]\n*'
    )
    assert record.tags == {
        "Event": 'a "b" \\ ]',
        "Site": "C:\\games\\",
        "Black": "A",
        "White": 'the "Kid"',
        "Date": "",
        "Event_2": "again",
    }


def test_comments_marks_and_variations_hang_on_their_moves():
    record = only(
        "{Old\n Fourteenth} 1. 11-15! $14 {best} ({or} 9-13?! 22-18 (21-17 1-0)) (10-14)"
        " 23-19(?) (forced) 2. 8-11* 1-0 {on time}"
    )
    inner = Line([Node("21-17", "1-0")])
    first = Line([Node("9-13", nags=(6,)), Node("22-18", variations=(inner,))], "or")
    assert record.comment == "Old Fourteenth"
    assert record.nodes == [
        Node("11-15", "best", (1, 14), (first, Line([Node("10-14")]))),
        Node("23-19", "forced", (2,)),
        Node("8-11", "on time", (7,)),
    ]


def test_a_position_may_be_set_up_in_mid_game_and_in_a_variation():
    record = only('11-15 (/FEN "B:W32:BK1"/ 1-5) /FEN "B:W18:B14"/ 14x23 *')
    assert record.nodes[0].variations == (Line([Node("1-5")], setup="B:W32:BK1"),)
    assert record.board().fen() == "W:W:B23"


def test_white_may_move_first_under_number_one():
    assert only('[FEN "W:W32:B1"] 1. 32-28 1-5 2. 28-24').moves == ["32-28", "1-5", "28-24"]


@pytest.mark.parametrize("jump", ["10x17x26", "10x17 17x26", "10x17 {hop} 2. 17-26"])
def test_a_jump_may_be_written_hop_by_hop(jump):
    assert only(f"{FORK} 1. {jump} 32-27").moves == ["10x17x26", "32-27"]


@pytest.mark.parametrize(("reply", "jump"), [("23-18", "10x17x26"), ("22-18", "10x19x26")])
def test_the_rest_of_the_game_settles_an_ambiguous_jump(reply, jump):
    assert only(f"{FORK} 1. 10x26 32-28 2. 26-31 {reply}").moves[0] == jump


def test_a_jump_that_stays_ambiguous_is_refused_with_both_readings():
    error = only(f"{FORK} 1. 10x26 32-28").error
    assert "10x17x26 or 10x19x26" in error


@pytest.mark.parametrize(
    "text",
    [
        "11-15 22-18 1-0 9-13 21-17 0-1",
        "1. 11-15 22-18\n1. 9-13 21-17",
        "1) 11-15 22-18\n1) 9-13 21-17",
        '[Event "a"] 11-15 22-18 [Event "b"] 9-13 21-17',
        '[Event "a"]\n11-15 22-18 *\nGame 2\n[Event "b"]\n9-13 21-17',
    ],
)
def test_games_are_told_apart(text):
    assert [record.moves for record in pdn.parse(text)] == [["11-15", "22-18"], ["9-13", "21-17"]]


def test_problems_need_no_terminator():
    records = pdn.parse('[FEN "B:W32:B1"]\n\n[FEN "W:W31:B2"]\n')
    assert [record.fen for record in records] == ["B:W32:B1", "W:W31:B2"]


def test_a_comment_may_quote_a_tag():
    assert only('11-15 {see\n[Event "x"]\n} 22-18').moves == ["11-15", "22-18"]


BAD_RECORDS = {
    "1. 11-15\n11-15 2. 9-13": "line 6, move 1 (ply 2): 11-15 is illegal",
    "1. 11-15 22-18 2. 9x13": "move 2 (ply 3): 9x13 is illegal: 15x22 is compulsory",
    "1. 11-15 22-38": "there is no square 38",
    "1. 11-15 22-l8": "'22-l8' is not a move",
    "1. 11-15 22-": "'22-' is not a move",
    "1. 11-15 {never closed": "line 5: a comment opens here",
    "1. 11-15 {a {b} c}": "'}' is not a move",
    "1. 11-15 (9-13 22-18": "a variation opens here",
    "1. 11-15 ) 22-18": "closes no variation",
    "(9-13) 1. 11-15": "must follow the move that it replaces",
    "1. 11-15 (9-18) 22-18": "in a variation, 9-18 is illegal",
    '[Black "unclosed]\n[White "w"]\n1. 11-15': "line 5: the tag",
    '[FEN "W:W18,K15,1:BK30,K26,2."]': "line 5: the FEN cannot be used: White's man on 1",
    '[FEN "B:W32:B1"]\n[FEN "B:W32:B2"]': "two FEN tags",
    '1. 11-15 /FEN "B:W40:B1"/': "the set-up cannot be used",
    "11-15 " + "(11-15 " * (MAX_NESTING + 1): f"more than {MAX_NESTING} deep",
    "11-15 " + "(" * 4 * MAX_RECORD_LENGTH: f"more than {MAX_NESTING} deep",
    "11-15 " + "(9-13)" * (pdn.MAX_VARIATIONS + 1): "more than 1,000 variations",
    f'[Site "{"x" * 90}"]\n' * 12_000 + "11-15": "longer than",
    "11-15 {" + "x" * 2 * MAX_RECORD_LENGTH + "}": "longer than",
    "11-15 " + "x" * 2 * MAX_RECORD_LENGTH: "longer than",
    '[Site "' + "x" * 2 * MAX_RECORD_LENGTH + '"]\n[Date ""]\n11-15': "longer than",
    '[GameType "25"] 1. c3-d4': "not look like English checkers: GameType 25 is Russian",
    '[Variant "Frisian"] 1. 11-15': "not look like English checkers",
    '[White "w"] 1. c3-d4 f6-e5': "not look like English checkers: its squares have letters",
    "1. 32-28 19-23 2. 37-32 14-19 3. 41-37": "not look like English checkers: it has squares",
    "1. 21-17 12-15": "not look like English checkers: White moves first",
}


@pytest.mark.parametrize("body", BAD_RECORDS, ids=lambda body: body[:30])
@pytest.mark.parametrize("after", [GOOD, GOOD.replace("1-0", "{a comment} 1-0")], ids=["", "{}"])
def test_a_bad_record_is_named_and_costs_no_other(body, after):
    first, bad, last = pdn.parse(f'{GOOD}[Event "bad"]\n{body} *\n\n{after}')
    assert bad.error.startswith("record 2, line ")
    assert BAD_RECORDS[body] in bad.error
    assert (first.moves, first.error) == (last.moves, last.error) == (SINGLE_CORNER, None)
    assert last.tags == {"Event": "good"}


@pytest.mark.parametrize("tag", ["[FEN B:W32:B11]", "[FEN 'B:W32:B11']", "[Black 'Ann']"])
def test_a_tag_without_its_quotes_is_not_passed_over_as_a_title(tag):
    assert 'write [Name "value"]' in only(f"{tag}\n1. 11-15 *").error


def test_a_mistyped_first_move_is_not_blamed_on_another_variant():
    assert "English" not in only("1. 11-l5 22-18").error


def test_a_bad_record_keeps_its_legal_moves():
    assert only("11-15 22-18 9-13 18x11").moves == ["11-15", "22-18"]
    assert only("11-15 (9-18) 22-18").moves == ["11-15", "22-18"]


def test_variations_may_nest_up_to_the_limit():
    record = only("11-15 " + "(11-15 " * MAX_NESTING + ")" * MAX_NESTING)
    assert record.error is None
    assert only(pdn.dumps(record)) == record


def test_text_without_a_game_is_an_error_but_an_empty_file_is_not():
    assert "this is not PDN" in only("Dear Marion,\nthank you for the 2 books.").error
    assert list(pdn.parse(" \n\n")) == []


def test_endless_prose_is_refused_without_costing_the_game_after_it():
    prose, game = pdn.parse(f"{'x' * 999}\n" * 2000 + GOOD)
    assert "longer than" in prose.error
    assert (game.moves, game.error) == (SINGLE_CORNER, None)


def test_english_games_that_pydraughts_tags_as_international_are_read():
    record = only('[GameType "20"]\n[Result "2-0"]\n\n1... 10-15 2. 22-18 15x22 2-0')
    assert (record.moves, record.result) == (["10-15", "22-18", "15x22"], "0-1")


FRAGMENTS = [
    *SINGLE_CORNER, *"{}()[]*%/\n\n\n\"!", "1.", "1...", "1-0", "$3", "word", "a1",
    "c3-d4", "10x26", '[Event "x"]', FORK, '[FEN "?:W32:B1"]', '/FEN "B:W18:B14"/', "14x23",
    '[Game "checkers"]', "2", "2)", "[FEN ", "B:W32:B1", "#", "1904", "f5",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25), st.sampled_from(["", " "]))
def test_any_text_is_read_and_its_sound_records_write_back(fragments, gap):
    text = gap.join(fragments)
    records = list(pdn.parse(text))
    for record in records:
        if record.error is None:
            twin = only(pdn.dumps(record))
            assert (twin.fen, twin.nodes, twin.result) == (record.fen, record.nodes, record.result)


def test_a_list_of_fen_tags_is_a_record_each():
    records = pdn.parse('[FEN "B:W32:B1"]\n[FEN "W:W31:B2"]\n')
    assert [record.fen for record in records] == ["B:W32:B1", "W:W31:B2"]


@pytest.mark.parametrize("slip", ["(2. 8-11", "{oops"])
def test_without_tags_an_unclosed_bracket_costs_one_game(slip):
    good = "1. 11-15 22-18 {a note} 2. 15x22 25x18 1-0\n\n"
    first, *others = pdn.parse(f"1. 11-15 22-18 2. 15x22 {slip} 1-0\n\n{good}{good}")
    assert first.error
    assert [(record.error, record.moves) for record in others] == [(None, SINGLE_CORNER)] * 2


@pytest.mark.parametrize("tag", ['Game "connect4"', 'game "Connect4"'])
def test_the_last_column_before_a_result_is_a_move(tag):
    record = only(f"[{tag}]\n1. 4 3 2. 4 3 3. 4 3 4. 4 1-0")
    assert (record.board().result(), record.board().reason()) == ("1-0", "four in a line")


def test_a_set_up_may_hold_slashes():
    record = only('[Game "connect4"]\n1. 4 /FEN "----/----/XO--"/ 2. 1 *')
    assert record.board().fen() == only(pdn.dumps(record)).board().fen() == "----/X---/XO-- O"


def test_the_plies_without_progress_of_a_fen_are_kept():
    record = only(pdn.dumps(only('[FEN "B:WK32:BK1:H79"] 1. 1-5 *')))
    assert record.board().reason() == "no progress"


def test_with_tags_a_numbered_line_in_a_comment_begins_no_game():
    note = "Compare:\n\n1. 9-13 {the Edinburgh"
    (record,) = pdn.parse(f'[Event "E"]\n1. 11-15 {{{note}}} 22-18 2. 15x22 25x18 1-0\n')
    assert (record.error, record.moves) == (None, SINGLE_CORNER)
