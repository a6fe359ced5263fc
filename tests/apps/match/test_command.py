import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from crownhead import Board
from crownhead.games import GAME_NAMES
from support.fake_engine import command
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


@pytest.mark.system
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


@pytest.mark.system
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
    assert re.match(r"./b. forfeits", first.nodes[-1].comment)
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


@pytest.mark.system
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


@pytest.mark.system
def test_one_opening_played_again_shows_nothing(tmp_path):
    engines = ["crownhead nodes=200", "crownhead nodes=300"]
    options = ["--option", "OwnBook=false", "--option", "EgdbPieces=0"]
    match = [engines, *options, "--openings", "start", "--sprt", "0,20"]
    output, errors = run_match(tmp_path, *match)
    summary = saved_summary(tmp_path)
    assert (summary["games"], summary["finished"], summary["sprt"]["verdict"]) == (2, True, None)
    for row in summary["engines"] + summary["pairings"]:
        assert [row[name] for name in ("elo", "elo_low", "elo_high", "los")] == [None] * 4
    assert "too few for an Elo" in output
    assert "fewer than 50 openings, and the deck has 1" in errors
    assert "nothing new to play" in errors


@pytest.mark.system
@pytest.mark.parametrize("deck", [["start"], ["random", "--opening-plies", 0]])
def test_a_match_of_repeats_stops_and_stays_stopped(tmp_path, deck):
    match = [[fake()] * 2, "--max-plies", 4, "--games", 1000, "--openings", *deck]
    for _ in range(2):
        output, errors = run_match(tmp_path, *match)
        games = 8 if deck == ["start"] else 52
        assert f"Repeated games: {games - 2}" in output
        assert "nothing new to play" in errors
        assert len(saved_games(tmp_path)) == games


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "games"),
    [
        (["--openings", "start", "--games", 20], 20),
        (["--openings", "random", "--opening-plies", 0, "--sprt", "0,5"], 100),
    ],
)
def test_engines_that_vary_play_on_while_it_can_help(tmp_path, arguments, games):
    run_match(tmp_path, [fake("--vary")] * 2, "--max-plies", 10, *arguments)
    summary = saved_summary(tmp_path)
    assert (summary["games"], summary["engines"][0]["openings"]) == (games, 1)


def test_an_opening_s_count_goes_wherever_its_position_does(tmp_path):
    fen, log = "W:WK14,K15:BK1:H74", tmp_path / "log"
    (tmp_path / "openings.txt").write_text(f"{fen}\n")
    engines = [fake("--log", log), "crownhead"]
    run_match(tmp_path, engines, "--openings", "openings.txt", "--games", 2, "--depth", 9)
    assert f"position fen {fen}" in log.read_text()
    assert (tmp_path / "games.pdn.journal").read_text().count(fen) == 2
    for game in saved_games(tmp_path):
        assert (game.tags["FEN"], game.result) == (fen, game.board().result())
        assert len(game.moves) <= 6


@pytest.mark.system
@pytest.mark.parametrize("given", ["openings", "script", "option", "folder"])
def test_an_input_is_never_an_output(tmp_path, given):
    victim = tmp_path / "games.pdn"
    victim.write_text("1. 11-15 *")
    (tmp_path / "engines").mkdir()
    engine, *arguments = {
        "openings": [fake(), "--openings", victim],
        "script": [fake("--script", "./games.pdn")],
        "option": [fake(), "--option", "Network=games.pdn"],
        "folder": [fake() + " dir=engines option.BookFile=../games.pdn"],
    }[given]
    _, errors = run_match(tmp_path, [engine, fake()], *arguments, "--overwrite", code=1)
    assert "games.pdn is also an input" in errors
    assert victim.read_text() == "1. 11-15 *"


@pytest.mark.system
def test_of_a_folder_that_an_option_names_only_the_databases_are_inputs(tmp_path):
    match = [[fake() + " option.EgdbPath=.", fake()], "--max-plies", 4]
    run_match(tmp_path, *match, "--games", 1)
    assert "resuming after 1" in run_match(tmp_path, *match, "--games", 2)[1]
    (tmp_path / "mine.wdl").write_text("results")
    _, errors = run_match(tmp_path, *match, "--pdn", "mine.wdl", "--overwrite", code=1)
    assert "mine.wdl is also an input" in errors


@pytest.mark.system
def test_a_match_resumes_however_its_settings_are_spelt(tmp_path):
    weights = tmp_path / "my.weights"
    weights.write_text("old")
    first = [
        [fake() + " option.A=true option.WeightsFile=my.weights", fake()],
        *("--option", "B=16", "--option", "C=x", "--tc", "60+1", "--adjudicate"),
    ]
    second = [
        [fake() + f' "option.weightsfile={weights}" option.a=True', fake() + " dir=."],
        *("--option", "C=x", "--option", "b=016", "--option", "skill level=1", "--gauntlet"),
        *("--tc", "1:00+1.0", "--win", "300,4,0", "--draw", "10,10,40", "--openings", "three-move"),
    ]
    run_match(tmp_path, *first, "--max-plies", 6, "--games", 1)
    second += ["--max-plies", 6, "--games", 2]
    assert "resuming after 1" in run_match(tmp_path, *second)[1]
    assert "options was" in run_match(tmp_path, *second, "--option", "B=17", code=1)[1]
    weights.write_text("new")
    assert "checksum of engine 1's files" in run_match(tmp_path, *second, code=1)[1]


def test_a_match_that_the_first_release_began_resumes(tmp_path):
    released = Path(__file__).parents[2] / "released" / "match"
    shutil.copytree(released, tmp_path, dirs_exist_ok=True)
    before = outline(tmp_path)
    engines = ["crownhead name=Deep nodes=300", "crownhead name=Quick nodes=100 option.hash=2"]
    options = ["--option", "EgdbPieces=0", "--option", "OwnBook=False"]
    match = [engines, *options, "--max-plies", 16, "--adjudicate", "--games", 6]
    assert "resuming after 3" in run_match(tmp_path, *match)[1]
    after = outline(tmp_path)
    assert (after[:3], [number for number, *_ in after]) == (before, list("123456"))
    assert saved_summary(tmp_path)["engines"][0]["openings"] == 3


def test_pydraughts_reads_the_games_whatever_the_engines_say(tmp_path):
    from draughts.PDN import PDNReader

    name = 'A ["B" 1-0 *] {C} \x1b[2J'
    faulty = fake("garbage", "--once", tmp_path / "done", "--name", "[%clk] 0-1 x")
    engines = [shlex.join(command("--name", name, "--score", 5)), faulty]
    output, errors = run_match(tmp_path, engines, "--games", 4)
    text = (tmp_path / "games.pdn").read_text(encoding="utf-8")
    assert "\x1b" not in output + errors + text
    assert not re.search(r"[][]", re.sub(r"(?m)^\[\w+ .*", "", text))
    theirs = PDNReader(filename=str(tmp_path / "games.pdn")).games
    assert [game.moves for game in theirs] == [game.moves for game in saved_games(tmp_path)]


@pytest.mark.system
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


@pytest.mark.system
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
