import pytest

from crownhead import Board, Engine, Limit
from crownhead.analysis import Candidate, thresholds_for
from crownhead.analysis.verdicts import cost_of, verdict_for, with_chances
from crownhead.games.base import Evaluation
from crownhead.score import Score

CHECKERS = thresholds_for("checkers")


def doubt(score):
    return move(score)._replace(is_in_doubt=True)


def move(score, result=None):
    """Of an evaluation with no WDL model."""
    return with_chances(Candidate("11-15", Score(score), result, ("11-15",)), Board(), Evaluation())


@pytest.mark.parametrize(
    ("best", "played", "loss", "verdict"),
    [
        (move(0), move(-19), 19, "ok"),
        (move(0), move(-20), 20, "inaccuracy"),
        (move(0), move(-40), 40, "mistake"),
        (move(0), move(-58), 58, "mistake"),
        (move(0), move(-60), 60, "blunder"),
        (move(-76), move(-145), 69, "ok"),
        (move(260), move(110), 150, "ok"),
        (move(900), move(450), 0, "ok"),
        (move(-297), move(Score.loss_in(4), "loss"), 103, "ok"),
        (move(0), move(Score.loss_in(4), "loss"), 400, "blunder"),
        (move(Score.win_in(1), "win"), move(Score.win_in(41), "win"), 0, "ok"),
        (move(Score.win_in(9), "win"), move(10), 390, "blunder"),
        (move(30, "draw"), move(-30, "draw"), 0, "ok"),
        (move(15_000, "win"), move(390, "draw"), 400, "blunder"),
        (move(0, "draw"), move(-15_000, "loss"), 400, "blunder"),
        (doubt(5000), move(0, "draw"), 0, "ok"),
        (move(0, "draw"), doubt(-5000), 0, "ok"),
        (move(15_000, "win"), doubt(5000), 0, "ok"),
        (move(15_000, "win"), doubt(-5000), 400, "blunder"),
        (doubt(5000), move(-15_000, "loss"), 400, "blunder"),
    ],
)
def test_the_documented_thresholds_hold(best, played, loss, verdict):
    assert (CHECKERS.loss(best, played), verdict_for(cost_of(best, played))) == (loss, verdict)


def test_chances_are_those_that_the_search_reports():
    engine, board = Engine(hash=1), Board("B:W18,19,21,23,24,26,29,30:B1,2,3,6,9,10,12,13")
    info = engine.search(board, Limit(depth=4)).info
    model = board.game.evaluation(engine.options, None)
    chances = with_chances(Candidate(info.pv[0], info.score, None, ()), board, model).chances
    assert chances == pytest.approx((info.wdl.wins + info.wdl.draws / 2) / 1000, abs=0.011)


def test_only_a_proof_is_certain():
    assert [move(-8000).chances, move(8000).chances, move(15_000, "win").chances] == [0.01, 0.99, 1]
