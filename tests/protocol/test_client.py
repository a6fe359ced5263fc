import sys
from contextlib import closing

import pytest

from crownhead import Board
from crownhead.protocol.clients import process
from crownhead.protocol.clients.uci import (
    MATE_SCORE,
    EngineClient,
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
)
from support.fake_engine import command


@pytest.fixture(params=["native", "threaded"])
def _both_kinds_of_pipe(request, monkeypatch):
    if request.param == "threaded":
        monkeypatch.setattr(process, "PolledPipes", process.ThreadedPipes)


pytestmark = pytest.mark.usefixtures("_both_kinds_of_pipe")


def test_the_handshake_gives_the_name_and_the_options():
    with closing(EngineClient(command())) as client:
        assert client.name == "Fake"
        assert client.declares("skill level")
        assert not client.declares("Hash")
        with pytest.raises(EngineError, match="Skill Level=bad: not a number"):
            client.set_option("Skill Level", "bad")
    assert not client.is_alive()


def test_a_reply_has_the_best_line_s_score_and_the_last_count_of_nodes():
    with closing(EngineClient(command("--score", 25))) as client:
        reply = client.go("startpos", "depth 3", 60)
    assert reply.move in Board().legal_moves
    assert (reply.score, reply.depth, reply.nodes) == (25, 3, 42)


def test_crownhead_s_own_mate_score_is_read():
    engine = [sys.executable, "-c", "from crownhead.apps.main import main; main()"]
    with closing(EngineClient(engine)) as client:
        reply = client.go("fen W:W18:B14", "depth 3", 60)
    assert (reply.move, reply.score) == ("18x9", MATE_SCORE - 1)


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
    with closing(EngineClient(command(fault))) as client:
        with pytest.raises(error, match=message):
            client.go("startpos", "depth 1", patience)
        client.kill()


def test_an_engine_that_has_stopped_reading_cannot_block_a_write():
    with closing(EngineClient(command("hang"))) as client:
        for position in ("startpos", "x" * 1_000_000):
            with pytest.raises(EngineTimeoutError):
                client.go(position, "depth 1", 0.1)
        client.kill()


def test_a_missing_program_is_named():
    with pytest.raises(EngineSetupError, match="no-such-engine"):
        EngineClient(["no-such-engine"])
