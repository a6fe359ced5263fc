import pytest

from crownhead.analysis import Candidate, thresholds_for
from crownhead.score import Score

CHECKERS = thresholds_for("checkers")


def doubt(score):
    return move(score)._replace(is_in_doubt=True)


def move(score, result=None):
    return Candidate("11-15", Score(score), result, ("11-15",))


@pytest.mark.parametrize(
    ("best", "played", "loss", "verdict"),
    [
        (move(10), move(-9), 19, "ok"),
        (move(10), move(-10), 20, "inaccuracy"),
        (move(10), move(-30), 40, "mistake"),
        (move(10), move(-49), 59, "mistake"),
        (move(10), move(-50), 60, "blunder"),
        (move(900), move(450), 0, "ok"),
        (move(-450), move(Score.loss_in(4), "loss"), 0, "ok"),
        (move(0), move(Score.loss_in(4), "loss"), 400, "blunder"),
        (move(Score.win_in(1), "win"), move(Score.win_in(41), "win"), 0, "ok"),
        (move(Score.win_in(9), "win"), move(50), 350, "blunder"),
        (move(30, "draw"), move(-30, "draw"), 0, "ok"),
        (move(15_000, "win"), move(390, "draw"), 400, "blunder"),
        (doubt(5000), move(0, "draw"), 0, "ok"),
        (move(0, "draw"), doubt(-5000), 0, "ok"),
        (move(15_000, "win"), doubt(5000), 0, "ok"),
        (move(15_000, "win"), doubt(-5000), 400, "blunder"),
        (doubt(5000), move(-15_000, "loss"), 400, "blunder"),
    ],
)
def test_the_documented_thresholds_hold(best, played, loss, verdict):
    assert (CHECKERS.loss(best, played), CHECKERS.verdict(best, played)) == (loss, verdict)


@pytest.mark.parametrize(
    ("best", "played", "turns"),
    [
        (move(0), move(-40), True),
        (move(0), move(-39), False),
        (move(150), move(99), True),
        (move(250), move(100), False),
        (move(-100), move(-15_000, "loss"), False),
        (move(15_000, "win"), move(0, "draw"), True),
    ],
)
def test_an_error_turns_the_game_only_while_that_is_open(best, played, turns):
    assert CHECKERS.turns_game(best, played) == turns


def test_changing_a_proved_result_is_a_blunder_under_any_thresholds():
    lenient = CHECKERS._replace(blunder=10_000)
    assert lenient.verdict(move(0, "draw"), move(-15_000, "loss")) == "blunder"
