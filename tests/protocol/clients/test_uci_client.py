import sys
from contextlib import closing

import pytest

from crownhead import Board, Limit
from crownhead.protocol.clients import (
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
    process,
)
from crownhead.protocol.clients.client import MATE_SCORE, Question
from crownhead.protocol.clients.command import start
from support.fake_engine import command


@pytest.fixture(params=["native", "threaded"])
def _both_kinds_of_pipe(request, monkeypatch):
    if request.param == "threaded":
        monkeypatch.setattr(process, "PolledPipes", process.ThreadedPipes)


pytestmark = pytest.mark.usefixtures("_both_kinds_of_pipe")


def go(client, patience=60, board=None):
    return client.go(Question(board or Board(), Limit(depth=3), patience))


def test_the_handshake_gives_the_name_and_the_options():
    with closing(start(command())) as client:
        assert client.name == "Fake"
        assert client.declares("skill level")
        assert not client.declares("Hash")
        with pytest.raises(EngineError, match=r"Skill Level=bad: not a number\[2J"):
            client.set_option("Skill Level", "bad")
    assert not client.channel.is_alive()


def test_a_reply_has_the_best_line_s_score_and_the_last_count_of_nodes():
    with closing(start(command("--score", 25))) as client:
        reply = go(client)
    assert reply.move in Board().legal_moves
    assert (reply.score, reply.depth, reply.nodes) == (25, 3, 42)


EXACT = "info depth 5 score cp 5 pv 11-15"
SCORES = {
    "info depth 6 score mate 9 lowerbound pv 11-15": (5, 5),
    "info depth 6 score upperbound cp 90": (5, 5),
    "info lowerbound depth 6 score cp 90": (5, 5),
    f"info depth 6 score cp 90 pv {'11-15 ' * 500}\tupperbound": (5, 5),
    "info depth 6 multipv 2 score cp 90": (5, 5),
    "info depth 6 score cp 90 pv 11-15 multipv 10": (5, 5),
    "info string depth 6 score cp 90": (5, 5),
    "info  string depth 6 score cp 90": (5, 5),
    "info time 3 string score cp 90": (5, 5),
    "debug depth 6 score cp 90": (5, 5),
    "info depth 6 score cp 90 pv 9-13": (5, 5),
    "info depth 6 score cp 90 pv nonsense": (5, 5),
    "info depth 6 currmove 9-13 score cp 90": (5, 5),
    "info score cp 90 refutation 9-13 22-18": (5, 5),
    "info depth 6 score mate 0": (5, 5),
    "info depth 6 score cp 0.9": (5, 5),
    "\n".join(["info depth 6 currmove 9-13"] * 400): (5, 5),
    "info depth 6 score cp 90 string no lowerbound": (90, 6),
    "info depth 6 multipv  1 score cp +90 pv 11x15": (90, 6),
    "info depth 6\ninfo score cp -90": (-90, 6),
    "info depth 6 score cp 999999": (MATE_SCORE // 2, 6),
    "info depth 6 score mate -4": (4 - MATE_SCORE, 6),
}


def test_only_an_exact_score_for_the_move_played_counts(tmp_path):
    script = tmp_path / "answer"
    with closing(start(command("--script", script))) as client:
        for lines, expected in SCORES.items():
            script.write_text(f"{EXACT}\n{lines}\nbestmove 11-15")
            reply = go(client)
            assert (reply.score, reply.depth) == expected, lines


def test_a_score_that_trails_one_move_is_not_given_to_the_next():
    with closing(start(command("--say", "bestmove MOVE\ninfo score cp 900"))) as client:
        assert [go(client).score for _ in range(2)] == [None, None]


@pytest.mark.parametrize(("protocol", "moves"), [("uci", 5), ("ugi", 3)])
def test_a_mate_is_counted_as_each_protocol_has_it(protocol, moves):
    engine = command("--say", "info score mate 5\nbestmove MOVE")
    with closing(start(engine, protocol=protocol)) as client:
        assert go(client).score == MATE_SCORE - moves


def test_crownhead_s_own_mate_is_the_same_in_both_protocols():
    engine = [sys.executable, "-c", "from crownhead.apps.main import main; main()"]
    for protocol in ("uci", "ugi"):
        with closing(start(engine, protocol=protocol)) as client:
            reply = go(client, board=Board("W:W18:B14"))
            assert (reply.move, reply.score) == ("18x9", MATE_SCORE - 1)
            # The databases have this as won in 61 plies.
            assert go(client, board=Board("W:WK19,K23:B12,K28")).score == MATE_SCORE - 31


@pytest.mark.parametrize(
    ("fault", "patience", "error", "message"),
    [
        ("crash", 60, EngineCrashError, "exited with code 1 before `bestmove`"),
        ("hang", 0.1, EngineTimeoutError, "no `bestmove` within 0.1 s"),
        ("flood", 60, EngineFloodError, "100,000 lines"),
        ("endless-line", 60, EngineFloodError, "line of over 1 MiB"),
        ("no-move", 60, EngineError, "gave no move: no clocks here"),
    ],
)
def test_each_failure_is_named(fault, patience, error, message):
    with closing(start(command(fault))) as client:
        with pytest.raises(error, match=message):
            go(client, patience)
        client.channel.kill()


def test_an_engine_that_has_stopped_reading_cannot_block_a_write():
    with closing(start(command("hang"))) as client:
        for request in ("go", "x" * 1_000_000):
            with pytest.raises(EngineTimeoutError):
                client.channel.ask(request, "bestmove", 0.1)
        client.channel.kill()


def test_a_missing_program_is_named():
    with pytest.raises(EngineSetupError, match="no-such-engine"):
        start(["no-such-engine"])
