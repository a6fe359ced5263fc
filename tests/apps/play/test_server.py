import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from crownhead import Board, Score
from crownhead.apps.play.web import guard, questions, scores, searches
from support.matches import wait_until
from support.play_page import send
from support.process import COMMAND, PATIENCE, run

ANNOTATED = '[Event "Club"]\n[Result "1-0"]\n{Start} 1. 11-15 {best} (9-13) 23-19 {solid} 1-0\n'


def ask(server, name, body, status=200, **headers):
    """The answer; for a search, its reports merged, the later over the earlier."""
    with send(server.address, f"/api/{name}", body, headers) as response:
        assert response.status == status
        return {key: value for line in response for key, value in json.loads(line).items()}


@contextmanager
def command(*arguments, **options):
    arguments = [*COMMAND, "play", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, text=True, **pipes, **options) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def test_the_command_prints_its_address_and_ends_at_quit(tmp_path):
    with command("--no-browser", cwd=tmp_path) as (process, address):
        assert urlsplit(address).hostname == "127.0.0.1"
        with send(address, "/") as response:
            assert b"<title>Crownhead</title>" in response.read()
        with send(address, "/api/analyse", {}) as analysis:
            analysis.readline()
            send(address, "/api/quit", {}).close()
            assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script and signals")
def test_the_command_opens_the_browser_and_ends_at_ctrl_c(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    with command(env=os.environ | {"BROWSER": str(browser)}) as (process, address):
        wait_until(lambda: opened.exists() and opened.read_text().strip() == address)
        send(address, "/").close()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == ""


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("play", "--no-browser", "--port", port)
    assert done.returncode == 1
    assert f"port {port} is in use" in done.stderr


def test_it_listens_on_loopback_alone(server):
    wait_until(lambda: server.started)
    sockets = [each for listener in server.servers for each in listener.sockets]
    assert [each.getsockname()[0] for each in sockets] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_its_own_page_is_answered(server, headers, status):
    assert ("games" in ask(server, "menu", {}, status, **headers)) == (status == 200)


def test_the_page_itself_is_guarded(server):
    with send(server.address, "/", headers={"Host": "other.example"}) as response:
        assert response.status == 403
    with send(server.address, "/") as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(("name", "mebibytes"), [("menu", 2), ("import", 32)])
def test_a_large_body_is_refused_before_it_is_sent(server, name, mebibytes):
    length = {"Content-Length": str((mebibytes << 20) + 1)}
    assert f"of {mebibytes} MiB" in ask(server, name, b"", 413, **length)["error"]


def test_a_large_body_of_unstated_length_is_refused(server):
    size = guard.MAX_BODY_BYTES + 1
    chunk = f"{size:x}\r\n".encode() + b" " * size
    assert "2 MiB" in ask(server, "menu", chunk, 413, **{"Transfer-Encoding": "chunked"})["error"]


@pytest.mark.parametrize("path", ["/static/../api.py", "/static/%2e%2e/api.py", "/static/boards"])
def test_only_the_pages_own_files_are_served(server, path):
    with send(server.address, path) as response:
        assert response.status == 404


def test_a_path_is_never_opened(server, tmp_path):
    path = tmp_path / "game.pdn"
    path.write_text(ANNOTATED)
    with send(server.address, "/api/import", str(path)) as response:
        assert b"11-15" not in response.read()
    for name in ("open", "delete", "find", "proof/file"):
        assert "not the name" in ask(server, name, {"id": str(path.with_suffix(""))}, 400)["error"]


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("positions", b"\xff{", "not JSON"),
        ("positions", b"[" * 100_000, "not JSON"),
        ("positions", b"[]", "not a JSON object"),
        ("positions", {"moves": "11-15"}, "moves must be a list"),
        ("positions", {"moves": [11]}, "moves must be a list"),
        ("positions", {"moves": ["11-15", "22-18", "9-13"]}, "15x22 is compulsory"),
        ("positions", {"moves": ["\ud800"]}, "not a move"),
        ("positions", {"moves": ["1-5"] * (questions.MAX_PLIES + 1)}, "2,000 plies"),
        ("positions", {"fen": "W:W21,33:B1"}, "no square 33"),
        ("positions", {"fen": "B" * 1001}, "1,000 characters"),
        ("positions", {"game": "cards"}, "--terminal"),
        ("start", {"game": "connect4", "width": 17}, "17 wide"),
        ("start", {"width": True}, "width must be a whole number"),
        ("start", {"start": "sixth"}, "no start is called 'sixth'"),
        ("move", {"level": "god"}, "Level must be"),
        ("standing", {"goal": "loss"}, "win or draw"),
        ("move", {"fen": "B:W22:B"}, "the game is over"),
        ("positions", {"steps": [{}, {"parent": 1, "move": "11-15"}]}, "do not make a tree"),
        ("positions", {"steps": [{}, {"parent": 0, "move": "11-19"}]}, "11-19 is illegal"),
        ("write", {"steps": [7]}, "not a JSON object"),
        ("write", {"tags": {"Event": 1}}, "Event must be text"),
        ("keep", {"id": "0" * 20, "entry": {"kind": "x"}}, "kind must be"),
        ("pick", {"id": "0" * 20}, "has been deleted"),
        ("build/start", {"pieces": 99}, "99"),
        ("import", b"hello world", "not PDN"),
        ("import", b" \n", "no game or position"),
        ("import", b"%PDF-1.7", "PDF"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_a_bad_request_is_refused_with_its_cause(server, name, body, cause):
    assert cause in ask(server, name, body, 400)["error"]


def test_a_search_ends_in_the_servers_own_time(server):
    assert ask(server, "move", {"seconds": 1e9, "level": "max"})["move"] in Board().legal_moves
    assert len(ask(server, "analyse", {"seconds": 1e9})["lines"]) == 3


def test_engines_are_few_and_come_free_when_their_pages_go(patient_server, monkeypatch):
    monkeypatch.setattr(searches, "WAIT_SECONDS", 0.01)
    with ExitStack() as tabs:
        for _ in range(searches.MAX_ENGINES):
            tabs.enter_context(send(patient_server.address, "/api/analyse", {})).readline()
        assert "engines are busy" in ask(patient_server, "move", {}, 503)["error"]
    wait_until(lambda: not patient_server.pool.running)
    assert ask(patient_server, "move", {"level": "easy"})["move"]


def test_the_level_is_obeyed(patient_server):
    # At full strength this server would think for longer than the test may run.
    question = {"game": "othello", "level": "hard"}
    assert ask(patient_server, "move", question)["move"] in Board("othello").legal_moves


def test_scores_are_the_first_players(server):
    game = {"fen": "W:W21,22,23,24,25,26,27,28:B1,2,3,4,5", "moves": ["22-18"]}
    assert ask(server, "analyse", game)["score"]["lead"] < -100
    for ply in (0, 1):
        assert ask(server, "graph", game | {"plies": [ply]})["lead"] < -100


def test_a_drawn_ending_is_shown_as_one(server):
    answer = ask(server, "analyse", {"fen": "W:WK22,K26:B13,K14,K15"})
    assert answer["score"] == {"lead": 0, "text": "Draw"}
    assert {row["result"] for row in answer["results"]} == {"draw", "loss"}


@pytest.mark.parametrize(
    ("game", "fen", "texts"),
    [
        ("checkers", "B:W18:B14", {"14x23": "Win in 1"}),
        ("othello", f"{'X' * 62}O- X", {"h8": "Win by 64"}),
        ("connect4", "OOO-/XXX-", {"4": "Win in 1"}),
    ],
)
def test_every_move_near_the_end_has_its_result(server, monkeypatch, game, fen, texts):
    monkeypatch.setattr("crownhead.apps.play.web.knowledge.SOLVING_SECONDS", PATIENCE)
    rows = ask(server, "analyse", {"game": game, "fen": fen})["results"]
    assert {row["move"]: row["text"] for row in rows} == texts


def test_a_win_that_a_rule_may_draw_is_not_shown_as_one_nor_as_a_lead_of_many_men():
    texts = [scores.show_score(Board(), Score(score))["text"] for score in (-9450, -10_000, 9000)]
    assert texts == ["White wins or draws", "White wins", "+90.00"]
