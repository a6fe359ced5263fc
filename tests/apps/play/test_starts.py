from random import Random

import pytest

from crownhead import Board, OptionError, openings
from crownhead.apps.play import starts, wording
from crownhead.endgames import Endgames

STARTS = Board().game.presentation.starts.values()
SHIPPED_ENDINGS = [e for e in STARTS if e.goal and len(Board(e.fen).piece_map()) <= 5]


@pytest.mark.parametrize("ending", SHIPPED_ENDINGS, ids=lambda ending: ending.name)
def test_the_databases_agree_with_an_endings_task(ending):
    assert Endgames().probe(Board(ending.fen)).result == ending.goal


@pytest.mark.parametrize("name", starts.start_names())
def test_every_start_can_be_played(name):
    assert not starts.set_up("checkers", name, Random(0))[0].is_game_over()


def test_ballots_are_drawn_from_the_deck():
    random = Random(0)
    drawn = {tuple(starts.set_up("checkers", "ballot", random)[0].move_stack) for _ in range(20)}
    assert len(drawn) > 10
    assert drawn <= {ballot.moves for ballot in openings.three_move()}


def test_the_other_games_have_only_the_normal_start():
    with pytest.raises(OptionError, match="in othello, which has: normal"):
        starts.set_up("othello", "ballot", Random(0))


@pytest.mark.parametrize(
    ("game", "fen", "moves", "words"),
    [
        ("checkers", "B:W22:B", "", "White wins. Black has no pieces left."),
        ("checkers", "W:W29:B22,25", "", "Black wins. White has no move left."),
        ("checkers", "B:WK32:BK1", "1-5 32-28 5-1 28-32 " * 2, "Draw. The same position has"),
        ("checkers", "B:WK32:BK1:H79", "1-5", "Draw. 40 moves each"),
        ("othello", f"XO{'-' * 62} X", "c1", "Black wins. Neither side can move, with 3 discs to"),
        ("connect4", "----", "1 2 3 4", "Draw. The board is full."),
    ],
)
def test_an_end_is_explained(game, fen, moves, words):
    board = Board(game, fen)
    for move in moves.split():
        board.push(move)
    outcome = board.outcome()
    assert f"{wording.headline(board, outcome)}. {wording.reason(board, outcome)}".startswith(words)
