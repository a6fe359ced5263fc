import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crownhead import Board, Engine, Limit, OptionError
from crownhead.games.checkers import evaluation, kernel
from crownhead.games.checkers.network import FORMAT, NO_GAUGES, SHIPPED_WEIGHTS, Network
from crownhead.score import Score
from support import RELEASED
from support import plain_checkers as plain
from support.process import script, starting

NETWORK = Network.read(SHIPPED_WEIGHTS)
PAYLOAD = FORMAT.read(SHIPPED_WEIGHTS)
MIDDLE_GAME = "B:W18,19,20,21,23,26,30,32:B1,3,7,9,11,12,13,14"


@given(st.lists(plain.positions(), min_size=2, max_size=6))
def test_a_score_does_not_depend_on_what_was_judged_before(positions):
    states = [Board(plain.fen(*position)).state for position in positions]
    evaluator = kernel.Evaluator(NETWORK.weights())
    alone = [kernel.Evaluator(NETWORK.weights()).score(state) for state in states]
    assert [evaluator.score(state) for state in states + states] == alone + alone


@pytest.mark.parametrize(
    ("fen", "score"),
    [
        ("B:W19,21,22,23,25,26,27,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12", 3),
        ("W:W17,19,21,22,23,26,27,28,31:B1,3,6,9,10,12,14,16,20", -3),
        ("W:W13,17,21,23,24,27,30:B2,6,10,12,14,15,20", -1),
        ("B:WK3,13,19,21,24,30:B5,6,12,14,18,K31", 1),
        ("W:WK2,K11,20,21,28:B5,12,14,K22,K27", 3),
        ("B:WK5,12,13,K28:BK1,3,K10,K23", -2),
        ("W:WK19,K23:B12,K28", 2),
    ],
)
def test_released_weights_score_as_in_the_release(fen, score):
    engine = Engine(weights_file=RELEASED / "training/stopped-in-match/fitted.weights")
    assert engine.evaluate(Board(fen)) == score


def test_released_weights_have_no_gauges_and_are_written_whole(tmp_path):
    released = Network.read(RELEASED / "training/start.weights")
    assert released.gauges == NO_GAUGES
    assert kernel.Evaluator(released.weights()).volatility(Board().state) == (0, 0)
    for network in (released, NETWORK):
        network.write(tmp_path / "copy")
        assert Network.read(tmp_path / "copy") == network


def test_other_weights_can_be_chosen(tmp_path):
    NETWORK._replace(parameters=bytes(len(NETWORK.parameters))).write(tmp_path / "zero.weights")
    engine = Engine(weights_file=tmp_path / "zero.weights")
    assert engine.evaluation_terms(Board("B:W21-30:B1-12")) == {"material": 200, "network": 0}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "truncated"),
        (b"text", "not a Crownhead weights file"),
        (FORMAT.pack(PAYLOAD)[:-1], "truncated"),
        (FORMAT._replace(version=99).pack(PAYLOAD), "newer Crownhead"),
        (FORMAT.pack(b"short"), "damaged"),
        (FORMAT.pack(PAYLOAD[:-2]), "does not fit"),
        (FORMAT._replace(version=1).pack(PAYLOAD), "format 1, which no release"),
        (FORMAT.pack(struct.pack("<I", 2**32 - 1) + PAYLOAD[4:]), "damaged"),
        (FORMAT.pack(PAYLOAD[:4] + bytes(16) + PAYLOAD[20:]), "chances"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_by_name(content, cause, tmp_path):
    (tmp_path / "bad.weights").write_bytes(content)
    engine = Engine()
    with pytest.raises(OptionError, match=f"bad.weights.*{cause}"):
        engine.configure(weights_file=tmp_path / "bad.weights")
    assert engine.options["WeightsFile"] == ""


def test_without_the_shipped_weights_the_classic_evaluation_stands_in(monkeypatch, tmp_path):
    monkeypatch.setattr(evaluation, "SHIPPED_WEIGHTS", tmp_path / "lost.weights")
    problems, board = [], Board(MIDDLE_GAME)
    engine = Engine(on_problem=problems.append)
    assert engine.evaluate(board) == Engine(evaluation="classic").evaluate(board)
    assert engine.play(board, Limit(depth=3)).move
    assert len(problems) == 1
    assert "lost.weights" in problems[0]


def test_an_unproved_score_is_never_certain():
    assert NETWORK.chances.wdl(Score(9500), 5) == (999, 1, 0)
    assert NETWORK.chances.wdl(Score(-9500), 5) == (0, 1, 999)


def test_chances_follow_the_score():
    def chances(fen):
        return Engine().search(Board(fen), Limit(depth=8)).info.wdl

    level, ahead, behind = map(chances, ("B:W21-32:B1-12", "B:W21-30:B1-12", "W:W21-30:B1-12"))
    assert sum(level) == sum(ahead) == sum(behind) == 1000
    assert level.draws == max(level)
    assert min(ahead.wins, behind.losses) > 800
    assert chances("B:W18:B14") == (1000, 0, 0)


@pytest.mark.parametrize(("name", "shown"), [("learned", True), ("classic", False)])
def test_only_the_learned_evaluation_reports_chances(name, shown):
    lines = script(f"setoption name Evaluation value {name}", "go depth 3")
    assert {" wdl " in line for line in starting("info depth", lines)} == {shown}
