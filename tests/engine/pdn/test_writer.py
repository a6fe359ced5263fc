import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crownhead import Board, pdn
from crownhead.games import GAME_NAMES

# The tokens of the PDN 3.0 grammar, which allows only * at the end of a game.
PDN_3 = re.compile(
    r'(?>\[[A-Z]\w* "(?:[^"\\\n]|\\.)*"\]\s+)*(?:%.*\s+)?'
    r"(?>(?:[0-9]+\.(?:\.\.)? )?[1-9][0-9]?(?:-[1-9][0-9]?|(?:x[1-9][0-9]?)+)[!?]*"
    r"|\{[^}]*\}|\$[0-9]+|/[^/]*/|[()]|\s)*\*\n\n"
)


def random_game(game, seed):
    board, choose = Board(game, seed=seed), random.Random(seed).choice
    while not board.is_game_over():
        board.push(choose(board.legal_moves))
    return board


def test_a_loosely_written_record_comes_out_clean():
    [record] = pdn.parse(
        '[event "a \\"b\\""][fen "W:W32,18:B14,1."]\n'
        "{first} 1. 18-9 $1 $14 01- 5 (1-6? {bad} 9:2) 2. 9x6 {done} 0-2"
    )
    assert pdn.dumps(record) == (
        '[Event "a \\"b\\""]\n[FEN "W:W18,32:B1,14"]\n[Result "0-1"]\n\n'
        "{first} 1... 18x9! $14 2. 1-5 (2. 1-6? {bad} 9x2) 9-6 {done} *\n\n"
    )


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("seed", range(5))
def test_played_games_read_back(game, seed):
    board = random_game(game, seed)
    record = pdn.Record.from_board(board, {"Event": "Test"}, comments=["+0.25/12", "", "book"])
    text = pdn.dumps(record)
    assert list(pdn.parse(text * 2)) == [record, record]
    assert (record.board(), record.result) == (board, board.result())
    assert game != "checkers" or PDN_3.fullmatch(text)


@given(st.text(st.sampled_from('ab "\\{}[]%\n*()\u00e9\u2013'), max_size=200))
def test_no_text_in_a_tag_or_a_comment_can_break_out(text):
    board = Board()
    board.push("11-15")
    board.push("22-18")
    written = pdn.dumps(pdn.Record.from_board(board, {"Black": text}, "0-1", [text]))
    [record] = pdn.parse(written)
    assert PDN_3.fullmatch(written)
    assert (record.moves, record.result, record.error) == (["11-15", "22-18"], "0-1", None)
    assert unbracketed(record.tags["Black"]) == unbracketed(text.replace("\n", " "))
    assert unbracketed(record.nodes[0].comment) == unbracketed(" ".join(text.split()))


def unbracketed(text):
    return re.sub(r"[][{}()<>]", "|", text)


def body_of(text):
    return pdn.dumps(next(pdn.parse(text))).strip()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ('11-15 {[a] "b" [c]}', '1. 11-15 {(a) "b" (c)} *'),
        ("11-15 {[%clk 0:05:00] [a]}", "1. 11-15 {[%clk 0:05:00] (a)} *"),
        ('11-15 {[%clk 0:05:00] "a"}', '1. 11-15 {(%clk 0:05:00) "a"} *'),
        ("11-15 (9-13 {(a) [b]} 22-18)", "1. 11-15 (1. 9-13 {<a> <b>} 22-18) *"),
        (
            '[Site "a \u2013 [b]"] *',
            '[Site "a \u2013 (b)"]\n% "] closes a quote for CheckerBoard\n\n*',
        ),
    ],
)
def test_nothing_is_written_that_checkerboard_takes_for_a_tag_or_a_variations_end(given, written):
    assert body_of(given) == written


def test_no_control_character_is_written():
    text = body_of('[Black "a\x1b[2J\x9b\u202e"] 11-15 {\x1b]0;x\x07} and\x08 (9-13 {\x7f})')
    assert all(line.isprintable() for line in text.split("\n"))
