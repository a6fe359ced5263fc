import json

import pytest

from crownhead import Board
from crownhead.games import GAME_NAMES
from support.fake_engine import command_line as fake
from support.matches import (
    count_saved,
    gated_match,
    is_running,
    logged_pids,
    outline,
    run_match,
    saved_games,
    saved_summary,
    start_match,
    wait_until,
)


def test_a_sequential_test_stops_when_the_stronger_engine_has_shown_itself(tmp_path):
    engines = ["crownhead name=Deep nodes=2000", fake()]
    output, _ = run_match(tmp_path, engines, "--sprt", "0,200", "--openings", "eleven-man")
    summary, games = saved_summary(tmp_path), saved_games(tmp_path)
    deep, other = summary["engines"]
    assert summary["sprt"]["verdict"] == "H1"
    assert "H1 accepted" in output
    assert (deep["name"], deep["wins"], other["losses"]) == ("Deep", len(games), len(games))
    assert deep["mean_depth"] > 1
    assert 0 < deep["mean_nodes"] < 4000
    assert other["mean_depth"] is None
    assert other["mean_time_ms"] > 0
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert (first.fen, first.players) == (second.fen, second.players[::-1])
        assert first.result == first.board().result()


def test_the_cross_table_agrees_with_the_games(tmp_path):
    output, _ = run_match(tmp_path, [fake()] * 3, "--games", 3, "--depth", 1)
    summary, games = saved_summary(tmp_path), saved_games(tmp_path)
    assert [engine["name"] for engine in summary["engines"]] == ["Fake (1)", "Fake (2)", "Fake (3)"]
    assert len(games) == 9
    for pairing in summary["pairings"]:
        seats = (pairing["engine"], pairing["opponent"])
        won = [(seats, "1-0"), (seats[::-1], "0-1")]
        assert pairing["wins"] == sum((game.players, game.result) in won for game in games)
        assert sum(pairing["pentanomial"]) == 1
        assert f"{pairing['points']:g}/3" in output


@pytest.mark.parametrize("game", GAME_NAMES[1:])
def test_the_other_games_need_nothing_new(tmp_path, game):
    run_match(tmp_path, ["crownhead"] * 2, "--game", game, "--games", 2, "--depth", 1)
    assert saved_summary(tmp_path)["endings"] == {"normal": 2}
    for record in saved_games(tmp_path):
        assert record.game == Board(game).game.name
        assert record.result == record.board().result()


def test_a_faulty_engine_forfeits_one_game_and_is_restarted(tmp_path):
    log = tmp_path / "log"
    faulty = fake("garbage", "--once", tmp_path / "done", "--log", log) + " name=[/b]"
    output, errors = run_match(tmp_path, [fake(), faulty], "--games", 4)
    first, *others = saved_games(tmp_path)
    assert (first.result, first.tags["Termination"]) == ("1-0", "illegal move")
    assert "[/b] forfeits" in first.nodes[-1].comment
    assert "game 1: [/b] forfeits" in errors
    assert "\x1b" not in output + errors
    assert {game.tags["Termination"] for game in others} == {"normal"}
    assert [engine["forfeits"] for engine in saved_summary(tmp_path)["engines"]] == [0, 1]
    assert len(logged_pids(log)) == 2
    assert not any(map(is_running, logged_pids(log)))


def test_the_user_is_told_of_options_that_an_engine_did_not_declare(tmp_path):
    log = tmp_path / "log"
    engines = [fake("--log", log) + " option.Secret=1", fake()]
    options = ["--option", "Hash=8", "--option", "Skill Level=2"]
    output, errors = run_match(tmp_path, engines, *options, "--games", 1, "--json", "-")
    assert json.loads(output)["games"] == 1
    assert "Fake (1) does not declare the option Hash, so it is not sent" in errors
    assert "Fake (1) does not declare the option Secret; it is sent" in errors
    assert [line for line in log.read_text().splitlines() if line.startswith("setoption")] == [
        "setoption name Skill Level value 2",
        "setoption name Secret value 1",
    ]


def test_a_killed_match_resumes_with_no_game_lost_or_doubled(tmp_path):
    match = gated_match(tmp_path)
    process = start_match(tmp_path, *match, "--jobs", 2)
    wait_until(lambda: count_saved(tmp_path) >= 2)
    process.kill()
    process.communicate()
    assert count_saved(tmp_path) < 10
    (tmp_path / "gate").touch()
    assert "resuming after" in run_match(tmp_path, *match)[1]

    whole = tmp_path / "whole"
    whole.mkdir()
    run_match(whole, *match)
    assert outline(tmp_path) == outline(whole)
    assert saved_summary(tmp_path)["pairings"] == saved_summary(whole)["pairings"]


def test_the_user_is_told_when_games_repeat(tmp_path):
    output, errors = run_match(tmp_path, [fake()] * 2, "--openings", "start", "--games", 4)
    assert errors.count("repeats an earlier one") == 1
    assert "Repeated games: 2" in output


@pytest.mark.parametrize(("jobs", "stop"), [(1, "kill"), (2, "kill"), (2, "terminate")])
def test_a_hung_engine_and_its_child_do_not_outlive_the_match(tmp_path, jobs, stop):
    log = tmp_path / "log"
    engines = [fake("hang", "--log", log), fake()]
    process = start_match(tmp_path, engines, "--games", 1, "--jobs", jobs, "--timeout", 600)
    wait_until(lambda: log.exists() and "movetime 100\npid" in log.read_text())
    getattr(process, stop)()
    assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not any(map(is_running, logged_pids(log))))
    assert count_saved(tmp_path) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs --engine at least twice"),
        (["--engine", "no-such-engine"], "engine 2 (no-such-engine) cannot be started"),
        (["--engine", "crownhead option.Hash=lots"], "refused the option Hash=lots"),
        (["--engine", "x", "--margin", "9" * 400], "--margin must be at most"),
        (["--engine", "x", "--openings", "four-move"], "neither a file nor one of three-move"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(tmp_path, arguments, message):
    _, errors = run_match(tmp_path, [fake()], *arguments, code=1)
    assert message in errors
    assert errors.count("\n") == 1
    assert not list(tmp_path.iterdir())
