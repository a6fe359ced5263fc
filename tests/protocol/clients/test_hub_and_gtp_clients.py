import shlex
import shutil
import sys
from contextlib import closing

import pytest

from crownhead import Board, Limit, LimitError
from crownhead.protocol.clients import EngineError, EngineSetupError, ExternalEngine
from crownhead.protocol.clients.client import Question
from crownhead.protocol.clients.command import start
from support.matches import CROWNHEAD, run_match, saved_summary

RHINO = shutil.which("gtp-rhino", path="/usr/games") or shutil.which("gtp-rhino")
# Black has no move after these.
BEFORE_A_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]


def said(client):
    lines = (line.split(" > ", 1) for line in client.channel.transcript())
    return [line[1] for line in lines if len(line) == 2]


@pytest.mark.parametrize(
    ("orientation", "position"),
    [
        ("flipped", "BeebeeBeeeeeeeebeeWeeeeeeeeweeeew"),
        ("literal", "WbeeeebeeeeeeeeBeeweeeeeeeeWeewee"),
    ],
)
def test_a_hub_engine_gets_the_position_as_it_reads_one(orientation, position):
    clocks = Limit(black_clock=1, white_clock=0.3, white_inc=0.1, remaining_moves=9)
    with closing(start(CROWNHEAD, "hub")) as client:
        client.set_option("orientation", orientation)
        client.get_ready()
        client.new_game()
        assert client.go(Question(Board("W:W18,K27,30:B1,6,K15"), clocks, 60)).move == "18x11"
        assert said(client)[-3:-1] == [f"pos pos={position}", "level moves=9 time=0.200 inc=0.100"]
        client.set_option("Hash", "much")
        with pytest.raises(EngineSetupError, match="Hash"):
            client.get_ready()


def test_a_hub_engine_for_other_rules_is_refused():
    script = "input(); print('param name=variant value=normal values=\"normal killer\"\\nwait')"
    with pytest.raises(EngineSetupError, match="no variant english"):
        start([sys.executable, "-c", script], "hub")


def test_gtp_leaves_passes_unsaid_and_sends_only_new_moves():
    board = Board("othello")
    for move in BEFORE_A_PASS:
        board.push(move)
    with closing(start(CROWNHEAD, "gtp")) as client:
        for _ in range(2):
            board.push(client.go(Question(board, Limit(black_clock=1, white_clock=0.5), 60)).move)
        assert board.move_stack[-2] == "pass"
        assert said(client)[-4:] == [
            "play white c1",
            "time_settings 0.5 0 0",
            "time_left white 0.5 0",
            "genmove white",
        ]
        board.push(board.legal_moves[0])
        client.go(Question(board, Limit(time=0.01), 60))
        assert sum(line.startswith("play") for line in said(client)) == len(BEFORE_A_PASS) + 1


def test_gtp_refuses_what_it_cannot_say():
    board = Board("othello")
    board.push("d3")
    with ExternalEngine(CROWNHEAD, "gtp") as engine:
        with pytest.raises(LimitError, match="no scores"):
            engine.search(board, Limit(time=1))
        with pytest.raises(EngineError, match="cannot be given a position"):
            engine.play(board.fen(), Limit(time=1))
        with pytest.raises(EngineError, match="cannot play checkers"):
            engine.play(Board(), Limit(time=1))


def test_a_match_over_hub_is_the_match_over_uci(tmp_path):
    ours = shlex.join(CROWNHEAD)
    limits = "--nodes", 200, "--games", 2, "--max-plies", 40, "--option", "OwnBook=false"
    run_match(tmp_path, [ours, f"{ours} protocol=hub"], *limits)
    uci, hub = saved_summary(tmp_path)["engines"]
    assert (uci["mean_nodes"], uci["mean_depth"]) == (hub["mean_nodes"], hub["mean_depth"])
    assert saved_summary(tmp_path)["forfeited_games"] == []


@pytest.mark.system
@pytest.mark.skipif(not RHINO, reason="needs Debian's grhino")
def test_rhino_plays_whole_games(tmp_path):
    engines = [shlex.join(CROWNHEAD), f"{RHINO} --level=1 protocol=gtp"]
    _, errors = run_match(tmp_path, engines, "--game", "othello", "--games", 4, "--movetime", 2)
    assert saved_summary(tmp_path)["endings"] == {"normal": 4}
    assert "whole seconds" in errors
