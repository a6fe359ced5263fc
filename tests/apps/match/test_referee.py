from dataclasses import replace

import pytest

from crownhead import CrownheadError
from crownhead.apps.match.records import Ending, Fixture
from crownhead.apps.match.referee import Clock, OutOfTimeError, play_game
from crownhead.apps.match.settings import Pace, Player, Rules, Streak, TimeControl
from crownhead.openings import Opening
from crownhead.protocol.clients.uci import UciClient, UgiClient
from support.fake_engine import command


def fake(*arguments, **settings):
    return replace(Player(tuple(command(*arguments)), Pace(depth=1)), **settings)


def play(black, white, opening=None, **rules):
    fixture = Fixture(1, 1, 0, 1, opening or Opening())
    return play_game(fixture, players=[black, white], rules=Rules(**rules), keep_engines=False)


def sent(log, word):
    return [line for line in log.read_text().splitlines() if line.startswith(word)]


def test_a_game_ends_as_the_board_says():
    game = play(fake(), fake())
    board = Opening(moves=tuple(ply.move for ply in game.plies)).board()
    assert (game.ending, game.result) == (Ending.NORMAL, board.result())


def test_the_referee_counts_the_plies_without_progress():
    game = play(fake(), fake(), Opening("B:WK32:BK1"), draw_plies=4)
    assert (len(game.plies), game.winner, game.reason) == (4, None, "no progress")


@pytest.mark.parametrize(
    ("fault", "ending", "reason"),
    [
        ("crash", Ending.CRASH, "out of cheese"),
        ("flood", Ending.FLOOD, "lines without `bestmove`"),
        ("illegal", Ending.ILLEGAL_MOVE, "played '1-32'"),
        ("no-move", Ending.ILLEGAL_MOVE, "no clocks here"),
    ],
)
def test_the_engine_at_fault_loses(fault, ending, reason):
    game = play(fake(), fake(fault))
    assert (game.result, game.ending, len(game.plies)) == ("1-0", ending, 1)
    assert reason in game.reason
    assert game.log


def test_silence_is_a_hang_without_a_clock_and_a_loss_on_time_with_one():
    assert play(fake("hang"), fake(), timeout=0.1).ending == Ending.HANG
    game = play(fake("--delay", 5, pace=Pace(TimeControl(0.05))), fake())
    assert (game.result, game.ending) == ("0-1", Ending.TIME)


def test_a_clock_gains_its_increments_and_periods():
    clock = Clock(Pace(TimeControl(10, 1, moves=2)), Rules())
    other = Clock(Pace(TimeControl(5)), Rules())
    clock.charge(3)
    told = UciClient.limits(clock.limit(1, other))
    assert told == "btime 5000 binc 0 wtime 8000 winc 1000 movestogo 1"
    clock.charge(2)
    told = UgiClient.limits(clock.limit(0, other))
    assert told == "p1time 17000 p1inc 1000 p2time 5000 p2inc 0 movestogo 2"
    assert clock.least == 6


def test_a_clock_may_be_overstepped_by_the_margin_and_no_more():
    clock = Clock(Pace(TimeControl(1)), Rules(margin=0.05))
    clock.charge(1.04)
    with pytest.raises(OutOfTimeError):
        clock.charge(0.06)


def test_a_move_time_may_be_overrun_by_as_much_as_the_rules_say():
    Clock(Pace(movetime=100), Rules()).charge(3)
    Clock(Pace(nodes=100), Rules(overrun=0)).charge(3)
    clock = Clock(Pace(movetime=100), Rules(overrun=20))
    assert clock.patience() == 20.1
    clock.charge(20)
    with pytest.raises(OutOfTimeError, match=r"took 20\.200 s with 20\.100 s allowed"):
        clock.charge(20.2)
    game = play(fake("--delay", 5, pace=Pace(movetime=10)), fake(), overrun=0.01)
    assert (game.result, game.ending) == ("0-1", Ending.TIME)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"command": ("no-such-engine",)}, "cannot be"), ({"options": (("A", "bad"),)}, "refused")],
)
def test_a_machine_that_cannot_set_an_engine_up_gives_no_result(settings, cause):
    with pytest.raises(CrownheadError, match=rf"on .*, engine 2 \(Lost\) {cause}"):
        play(fake(), fake(name="Lost", **settings))


def test_forced_moves_can_be_left_to_the_referee(tmp_path):
    log = tmp_path / "log"
    opening = Opening(moves=("11-15", "22-18"))
    game = play(fake("--log", log), fake(), opening, play_forced=True, max_plies=5)
    assert (game.plies[0].move, game.plies[0].seconds) == ("15x22", None)
    assert sent(log, "position") == [
        f"position startpos moves 11-15 22-18 15x22 {game.plies[1].move}"
    ]


@pytest.mark.parametrize(
    ("scores", "result", "reason"),
    [
        ((-400, -300), "0-1", "lead of 300"),
        ((5, -10), "1/2-1/2", "within 10"),
        ((400, 0), "1/2-1/2", "12 plies"),
        ((400, -400), "1/2-1/2", "12 plies"),
        ((400, None), "1/2-1/2", "12 plies"),
    ],
)
def test_adjudication_needs_both_engines_to_agree(scores, result, reason):
    players = [fake() if score is None else fake("--score", score) for score in scores]
    game = play(*players, win=Streak(300, 2), draw=Streak(10, 2, after_move=4), max_plies=12)
    assert (game.ending, game.result) == (Ending.ADJUDICATION, result)
    assert reason in game.reason
    assert len(game.plies) >= (8 if game.winner is None else 4)


def test_a_bound_is_neither_recorded_nor_adjudicated_on():
    answer = "info depth 5 score cp 5\ninfo depth 6 score mate 9 lowerbound\nbestmove MOVE"
    game = play(fake("--say", answer), fake("--score", 900), win=Streak(300, 1), max_plies=6)
    assert game.reason == "6 plies were played"
    assert {(ply.score, ply.depth) for ply in game.plies[::2]} == {(5, 5)}


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        ("W:WK14,K15,K19:BK1", Ending.ADJUDICATION),
        ("W:WK28,K31,K32:BK1:H76", Ending.NORMAL),
        ("W:WK25,K26,K27,K28,K29,K30,K31,K32:BK1,K2,K3,K4", Ending.ADJUDICATION),
        ("W:WK25,K26,K27,K28,K29,K30,K31,K32:BK1,K2,K3,K4:H77", Ending.NORMAL),
    ],
)
def test_no_game_is_adjudged_won_that_the_rule_is_about_to_draw(fen, ending):
    engine = fake("--score", -900)
    game = play(engine, engine, Opening(fen), win=Streak(300, 1))
    assert (game.ending, game.winner) == (ending, None if ending is Ending.NORMAL else 1)


def test_a_ugi_engine_is_spoken_to_in_ugi(tmp_path):
    log = tmp_path / "log"
    play(fake("--log", log, protocol="ugi", pace=Pace(TimeControl(60))), fake(), max_plies=1)
    assert sent(log, "ugi") == ["ugi", "uginewgame"]
    assert sent(log, "go") == ["go p1time 60000 p1inc 0 p2time 60000 p2inc 0"]
