from random import Random

import pytest

from crownhead import CrownheadError, pdn
from crownhead.apps.play.share import referee
from crownhead.apps.play.share.referee import NOBODY, Referee, choose_terms, parse_clock

BLACK, WHITE = 0, 1


def game_after(moves="", **choices):
    game = Referee(choose_terms(Random(1), **choices))
    play(game, moves)
    return game


def play(game, moves):
    for move in moves.split():
        game.move(game.turn, game.board.ply(), move)


@pytest.mark.parametrize(
    ("side", "ply", "move", "cause"),
    [
        (WHITE, 2, "15x22", "not your move"),
        (BLACK, 0, "15x22", "not your move"),
        (BLACK, 2, "9-13", "15x22 is compulsory"),
        (BLACK, 2, "hello", "not a move"),
    ],
)
def test_a_move_out_of_turn_stale_or_illegal_changes_nothing(side, ply, move, cause):
    game = game_after("11-15 22-18", clock="1+5")
    with pytest.raises(CrownheadError, match=cause):
        game.move(side, ply, move)
    assert (game.board.ply(), len(game.positions), game.ms_left) == (2, 3, [60_000, 60_000])


@pytest.mark.parametrize(
    ("fen", "moves", "result"),
    [("B:W18:B14", "14x23", "1-0"), ("B:WK32:BK1", "1-5 32-28 5-1 28-32 " * 2, "1/2-1/2")],
)
def test_the_rules_end_the_game(fen, moves, result):
    game = game_after(moves, fen=fen)
    assert game.outcome()["result"] == result
    for late in (game.resign, game.offer_draw, lambda side: game.move(side, 8, "1-5")):
        with pytest.raises(CrownheadError, match="the game is over"):
            late(BLACK)


def test_the_longest_game_is_drawn(monkeypatch):
    monkeypatch.setattr(referee, "MAX_PLIES", 2)
    assert game_after("11-15 23-19").outcome()["result"] == "1/2-1/2"


def test_a_forced_pass_is_made_for_the_player():
    game = game_after("c1", game="othello", fen=f"XO{'-' * 54}XO{'-' * 6} X")
    assert (game.board.move_stack, game.turn) == (["c1", "pass"], BLACK)


@pytest.mark.parametrize("start", ["normal", "ballot"])
def test_clocks_start_once_both_have_moved_and_gain_the_increment(start):
    game = game_after(clock="1+2", start=start)
    for _ in range(2):
        game.charge(5000)
        play(game, game.board.legal_moves[0])
    mover = game.turn
    game.charge(5000)
    play(game, game.board.legal_moves[0])
    assert (game.ms_left[mover], game.ms_left[1 - mover]) == (57_000, 60_000)


def test_whoever_runs_out_of_time_loses_and_the_record_says_so():
    game = game_after("11-15 23-19", clock="1+2")
    game.charge(59_999)
    assert not game.is_over
    game.charge(1)
    [record] = pdn.parse(pdn.dumps(game.record("Ann", "Bo")))
    assert (record.players, record.result) == (("Ann", "Bo"), "0-1")
    assert (record.tags["TimeControl"], record.tags["Termination"]) == ("60+2", "time forfeit")
    assert record.nodes[-1].comment == "Black ran out of time."


def test_without_clocks_nobody_runs_out_of_time():
    game = game_after("11-15 23-19")
    game.charge(10**9)
    assert not game.is_over


def test_a_draw_offer_outlasts_ones_own_move_but_not_the_reply():
    game = game_after()
    game.offer_draw(BLACK)
    play(game, "11-15")
    assert game.draw_offered_by == BLACK
    play(game, "23-19")
    assert game.draw_offered_by == NOBODY
    with pytest.raises(CrownheadError, match="no draw is on offer"):
        game.answer_draw(WHITE, accept=True)


def test_nobody_can_accept_their_own_offer_or_repeat_it_without_moving():
    game = game_after()
    game.offer_draw(BLACK)
    with pytest.raises(CrownheadError, match="no draw is on offer"):
        game.answer_draw(BLACK, accept=True)
    game.answer_draw(WHITE, accept=False)
    with pytest.raises(CrownheadError, match="make a move"):
        game.offer_draw(BLACK)
    play(game, "11-15 23-19")
    game.offer_draw(BLACK)
    game.offer_draw(WHITE)
    assert game.outcome()["result"] == "1/2-1/2"


@pytest.mark.parametrize(
    ("text", "clock"), [("", (0, 0)), ("5", (300, 0)), ("0.5+1", (30, 1)), ("10 + 5", (600, 5))]
)
def test_a_clock_is_minutes_and_seconds(text, clock):
    assert parse_clock(text) == clock


@pytest.mark.parametrize("text", ["0+3", "181", "5+181", "-1", "nan", "5:00", "5+"])
def test_a_bad_clock_is_refused(text):
    with pytest.raises(CrownheadError, match="as in 5"):
        parse_clock(text)
