import csv
import io
import json
import re
import shlex
import sys

import pytest

from crownhead import Board, Engine, Limit, pdn
from crownhead.analysis import analyse_position
from crownhead.apps.analysis.builds import Databases
from crownhead.endgames.material import parse_material
from crownhead.games import GAME_NAMES
from support.analyses import (
    CARELESS,
    CLASSIC,
    FORMULA,
    MARKUP,
    RELEASED,
    analyse,
    game_with_awkward_text,
    random_games,
    rows_of,
)
from support.process import COMMAND

FIXED_FIELDS = ["game", "ply", "fen", "played", "best", "score", "loss", "verdict", "pv"]


def test_each_move_gets_an_object_and_a_bad_record_costs_only_itself():
    games = f"11-15 9-13 *\n{CARELESS}"
    done = analyse("-", "--depth", 6, "--format", "jsonl", stdin=games, code=1)
    rows, board = rows_of(done.stdout), Board()
    assert "standard input: record 1, line 1, move 1 (ply 2)" in done.stderr
    assert [(row["game"], row["ply"]) for row in rows] == [(2, ply) for ply in range(1, 10)]
    assert (rows[7]["verdict"], rows[8]["verdict"]) == ("blunder", "only")
    for row in rows:
        assert list(row)[:9] == FIXED_FIELDS
        assert (row["fen"], row["best"]) == (board.fen(), row["pv"][0])
        board.push(row["played"])


def test_moves_on_the_command_line_are_a_game():
    arguments = ["--depth", 6, "--format", "jsonl"]
    typed = rows_of(analyse("--moves", CARELESS, *arguments).stdout)
    assert typed == rows_of(analyse("-", *arguments, stdin=CARELESS).stdout)
    assert [(row["ply"], row["proved"]) for row in typed if row["decisive"]] == [(8, False)]
    assert [row["balloted"] for row in typed[:4]] == [True, True, True, False]


@pytest.mark.system
def test_another_engine_gives_the_scores_and_is_named_once():
    rival = f"{shlex.join(COMMAND)} name=Other option.Evaluation=classic option.Hash=1"
    arguments = ["-", "--depth", 6, "--format", "pdn", "--engine", rival]
    once = analyse(*arguments, stdin=CARELESS).stdout
    assert (once.count("depth 6, with Other"), "19-16??" in once) == (1, True)
    # Our own evaluation has no say.
    assert analyse(*arguments, "--option", "Evaluation=learned", stdin=once).stdout == once


def test_a_proved_result_does_not_spoil_the_columns_for_tables():
    arguments = ["--fen", "W:W30,K31,K32:BK23,K28", "--moves", "30-26 23x30", "--depth", 2]
    blunder, _ = csv.DictReader(io.StringIO(analyse(*arguments, "--format", "csv").stdout))
    assert int(blunder["score"]) > 29_000
    names = ("cp", "played_cp", "chances", "played_chances", "cost", "decisive", "proved", "build")
    assert [blunder[name] for name in names] == [
        "400",
        "0",
        "1.0",
        "0.5",
        "0.5",
        "true",
        "true",
        "",
    ]


@pytest.mark.parametrize(
    ("fen", "options", "words"),
    [
        ("W:W21,22,K23,K24:B1,2,3,K4", {}, "2m2k-3m1k"),
        ("B:W21,22,23,24:B1,2,3", {"EgdbPath": "my dbs"}, "4m0k-3m0k --path 'my dbs'"),
        ("B:W14,29,30,31,32:B1,2,3,10", {}, "4m0k-4m0k"),
        ("B:W21,22,23,24:B1,2,3", {"EgdbPieces": 6}, None),
        ("B:W21,22,23,24,25,26:B1,2", {}, "6m0k-2m0k"),
        ("B:W21,22,23,24,25:B1,2,3,4", {}, None),
        ("W:WK19,K23:B12,K28", {}, None),
        (None, {}, None),
    ],
    ids=[
        "quiet",
        "own folder",
        "after a capture",
        "held back",
        "lopsided",
        "far",
        "known",
        "start",
    ],
)
def test_the_build_that_would_settle_a_position_is_named(fen, options, words):
    position = analyse_position(Engine(hash=1), Board(fen=fen), Limit(depth=1))
    command = Databases(6, options).build_after("checkers", position)
    assert command == (words and f"crownhead egdb build --material {words}")
    assert not words or parse_material(words.split()[0])


def test_with_eight_pieces_the_advice_reaches_ten_but_only_what_can_be_built():
    level, lopsided = Board("B:W21-25:B1-5"), Board("B:W21-26:B1-3")
    assert Databases(8, {}).build_for(level).endswith("--material 5m0k-5m0k")
    assert Databases(8, {}).build_for(lopsided) is None


@pytest.mark.system
def test_the_prover_turns_scores_into_results():
    arguments = ["--fen", "W:WK4,K11,15:BK2,K8", "--option", "EgdbPieces=4", "--depth", 2]
    guessed, proved = (
        rows_of(analyse(*arguments, *more, "--all-moves", "--format", "jsonl").stdout)[0]
        for more in ([], ["--prove", 60])
    )
    truth = Engine().endgames.probe_moves(arguments[1])
    assert (guessed["result"], proved["result"], proved["proved"]) == (None, "win", True)
    assert {m["move"]: m["result"] for m in proved["moves"]} == {
        move: probe.result for move, probe in truth.items()
    }


@pytest.mark.system
@pytest.mark.parametrize("game", GAME_NAMES)
def test_positions_of_every_game_are_read_from_the_command_line_and_a_list(game, tmp_path):
    board = Board(game)
    board.push(board.legal_moves[0])
    (tmp_path / "list.txt").write_text(f"Positions\r\n\r\n{board.fen()}\r\n", encoding="utf-16")
    arguments = ["--fen", board.fen(), tmp_path / "list.txt", "--depth", 2]
    given, listed = rows_of(analyse(*arguments, "--all-moves", "--format", "jsonl").stdout)
    assert given == listed | {"game": 1, "comment": ""}
    assert (given["fen"], given["played"]) == (board.fen(), None)
    assert sorted(move["move"] for move in given["moves"]) == sorted(board.legal_moves)


def test_options_shape_the_start_of_a_game():
    arguments = ["--fen", "startpos", "--game", "connect4", "--option", "Width=9", "--depth", 1]
    [row] = rows_of(analyse(*arguments, "--format", "jsonl").stdout)
    assert row["fen"] == Board("connect4", width=9).fen()


@pytest.mark.parametrize(
    ("arguments", "text", "moves"),
    [
        (["--game", "othello"], '[Result "12-52"]\n1. E6 F6\n2. F5 F4', ["e6", "f6", "f5", "f4"]),
        (["--game", "connect4", "--option", "Width=9"], "5599", ["5", "5", "9", "9"]),
    ],
    ids=["othello", "connect4"],
)
def test_options_give_the_game_of_a_record_that_names_none(arguments, text, moves):
    rows = rows_of(analyse("-", *arguments, "--depth", 1, "--format", "jsonl", stdin=text).stdout)
    assert [row["played"] for row in rows] == moves


def test_a_damaged_database_is_named_once_and_analysis_goes_on(tmp_path):
    (tmp_path / "3m0k-3m0k.wdl").write_bytes(b"no database")
    arguments = ["-", "--option", f"EgdbPath={tmp_path}", "--depth", 2, "--format", "jsonl"]
    done = analyse(*arguments, jobs=2, stdin="W:WK19,K23:B12,K28")
    assert done.stderr.count("3m0k-3m0k.wdl") == 1
    assert [(row["result"], row["mate"]) for row in rows_of(done.stdout)] == [("win", 31)]


@pytest.mark.system
@pytest.mark.parametrize("limit", [["--depth", 5], ["--nodes", 2000]], ids=["depth", "nodes"])
def test_the_output_is_the_same_for_any_number_of_jobs(limit):
    arguments = ["-", *limit, "--format", "jsonl"]
    one, three = (analyse(*arguments, jobs=n, stdin=random_games(6, 30)).stdout for n in (1, 3))
    assert one == three
    assert len(rows_of(one)) == 180


def test_records_can_be_chosen_and_keep_their_numbers():
    arguments = ["-", "--records", "2,4-5", "--depth", 1, "--format", "jsonl"]
    rows = rows_of(analyse(*arguments, stdin=random_games(6, 1)).stdout)
    assert [row["game"] for row in rows] == [2, 4, 5]


def test_names_and_comments_stay_text_in_csv(tmp_path):
    files = ["-o", "moves.csv", "--summary", "players.csv"]
    analyse("-", "--depth", 6, *files, stdin=game_with_awkward_text(), cwd=tmp_path)
    moves, players = (
        list(csv.DictReader(io.StringIO((tmp_path / name).read_text(encoding="utf-8"))))
        for name in ("moves.csv", "players.csv")
    )
    assert [row["player"] for row in moves[:2]] == [MARKUP, f"'{FORMULA}"]
    assert moves[0]["comment"] == f"'@{MARKUP}"
    assert int(moves[7]["played_score"]) < 0
    assert (players[1]["name"], players[1]["moves"]) == (f"'{FORMULA}", "4")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["moves.csv", "players.csv"]


@pytest.mark.system
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_under_any_separator(separator):
    texts = ["a;=1+1", 'a; "@b', "a\t=1", " =1", "a,=1", "a\x1b[2J\x9b;-1", "a\xa0;\xa0+1"]
    games = "".join(f'[Black "{text.replace(chr(34), "")}"] 11-15 {{{text}}} *\n' for text in texts)
    table = analyse("-", "--depth", 1, "--format", "csv", stdin=games).stdout
    rows = list(csv.reader(io.StringIO(table), delimiter=separator))
    assert (len(rows), table.replace("\n", "").isprintable()) == (1 + len(texts), True)
    for cell in (cell.lstrip(' "') for row in rows for cell in row):
        assert re.fullmatch(r"-\d+|(?![-=+@]).*", cell)
    assert re.search(r',-?\d+,\d+,"ok",', table)


def test_the_report_holds_no_markup_from_the_file_and_loads_nothing():
    page = analyse("-", "--depth", 2, "--format", "html", stdin=game_with_awkward_text()).stdout
    assert "<img src=x" not in page
    assert not re.search(r"<[^>]*\b(src|href)=|@import|url\(", page)
    [data] = re.findall('class="game">(.*?)</script>', page)
    assert json.loads(data)["names"] == [MARKUP, FORMULA]


def test_text_names_the_blunder_and_sums_up_without_steering_the_terminal():
    text = analyse("-", "--depth", 6, stdin=game_with_awkward_text() * 2).stdout
    assert "Deciding move: 4... 19-16?? turns a draw into a loss (an estimate); " in text
    assert re.search(r"Turning points: .*4\.\.\. 19-16\?\?", text)
    assert re.search(rf"All 2 games\n.*\n.*\n{re.escape(FORMULA)} +2 +8 ", text)
    assert re.search(r"bold. .2J \u9ad8", text)


def test_annotated_pdn_reads_back_with_the_same_games():
    source = f'{CARELESS}[FEN "B:W22:B"] *\n[FEN "W:W32,18:B1,14"] *'
    text = analyse("-", "--depth", 6, "--format", "pdn", stdin=source).stdout
    game, finished, problem = pdn.parse(text)
    assert (game.moves, game.error) == (next(pdn.parse(CARELESS)).moves, None)
    assert "19-16??" in text
    assert finished.comment == "Crownhead: The game is over."
    assert problem.comment.startswith("Crownhead: Best: 18x9")


@pytest.mark.system
def test_analysing_its_own_pdn_gives_the_same_file():
    arguments = ["-", "--depth", 6, "--format", "pdn"]
    once = analyse(*arguments, stdin=(RELEASED / "games.pdn").read_text()).stdout
    assert '[Annotator "Ann; Crownhead ' in once
    assert not re.search(r"\{[^}]*[][]", once)
    for annotated in (once, (RELEASED / "annotated.pdn").read_text()):
        assert analyse(*arguments, stdin=annotated).stdout == once
    rows = rows_of(analyse("-", "--depth", 1, "--format", "jsonl", stdin=once).stdout)
    assert [row["comment"] for row in rows[:2]] == ["usual", ""]


def test_pydraughts_reads_the_annotated_games():
    reader = pytest.importorskip("draughts.PDN").PDNReader
    source = f'[Black "A :-("]\n[GameType "21"]\n{CARELESS}'.replace("8-11", '8-11 {a "quote"}')
    text = analyse("-", "--depth", 6, "--all-moves", "--format", "pdn", stdin=source * 2).stdout
    moves = next(pdn.parse(CARELESS)).moves
    assert [game.moves for game in reader(pdn_text=text).games] == [moves, moves]


@pytest.mark.system
def test_the_count_is_kept_from_a_fen_a_tag_and_a_list(tmp_path):
    fen = "W:WK19,K23:B12,K28:H78"
    (tmp_path / "tag.pdn").write_text(f'[FEN "{fen}"] *')
    arguments = ["--fen", fen, tmp_path / "tag.pdn", "-", "--depth", 2, "--format", "jsonl"]
    for options, result, mate in (([], "draw", None), (["--option", "DrawPlies=0"], "win", 31)):
        rows = rows_of(analyse(*arguments, *options, stdin=fen).stdout)
        assert [(r["fen"], r["result"], r["mate"]) for r in rows] == [(fen, result, mate)] * 3


@pytest.mark.system
def test_a_file_is_replaced_only_on_request_and_never_by_nothing(tmp_path):
    kept = [tmp_path / "keep.pdn", tmp_path / "keep.json"]
    for path in kept:
        path.write_text("mine")
    arguments = ["-", "--depth", 1, "-o", kept[0], "--summary", kept[1]]
    assert "--overwrite" in analyse(*arguments, stdin=CARELESS, code=1).stderr
    analyse(*arguments, "--overwrite", stdin="1. 11-15 23-19 2. 1-9 *", code=1)
    clash = ["--overwrite", "--option", f"WeightsFile={kept[0]}"]
    assert "also an input" in analyse(*arguments, *clash, stdin=CARELESS, code=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]
    analyse(*arguments, "--overwrite", stdin=CARELESS)
    assert all("blunders" in path.read_text() for path in kept)


@pytest.mark.system
@pytest.mark.parametrize("name", ["run.1", "rows.results", "rows.csv"])
def test_a_format_that_is_asked_for_overrules_the_name(name, tmp_path):
    arguments = ["--format", "jsonl", "-o", name, "--summary", "run.totals"]
    analyse("-", "--depth", 1, *arguments, stdin=CARELESS, cwd=tmp_path)
    assert len(rows_of((tmp_path / name).read_text())) == 9
    assert len(json.loads((tmp_path / "run.totals").read_text())["players"]) == 2


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to analyse"),
        (["-", "--format", "html"], "no game or position"),
        (["."], "is a folder"),
        (["--fen", "startpos", "-o", "a.csv", "--summary", "a.csv"], "two outputs"),
        (["--fen", "startpos", "--game", "chess"], "Game must be one of"),
        (["--moves", "11-15 11-15"], "11-15"),
        (["--moves", " "], "--moves takes"),
        (["--moves", "11-15", "--fen", "startpos", "--fen", "startpos"], "only one --fen"),
        (["--fen", "startpos", "--engine", "./absent-engine"], "absent-engine"),
        (["absent.pdn"], "absent.pdn"),
        (["--fen", "W:W21,33:B1"], "no square 33"),
        (["--fen", "startpos", "--option", "Hash=lots"], "Hash must be"),
        (["--fen", "startpos", "--records", "3-1"], "--records takes"),
        (["--fen", "startpos", "-o", "x.png"], "jsonl, csv, pdn and html"),
        (["--fen", "startpos", "-o", "x.png", "--format", "text"], "jsonl, csv, pdn and html"),
        (["--fen", "startpos", "-o", "x.tsv"], "jsonl, csv, pdn and html"),
        (["--fen", "startpos", "-o", "x.csv.GZ", "--format", "csv"], "names no format"),
        (["--fen", "startpos", "--summary", "x.png"], ".json or .csv"),
        (["--fen", "startpos", "-o", "absent/report.html"], "report.html"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing_behind(arguments, cause, tmp_path):
    done = analyse(*arguments, code=1, cwd=tmp_path)
    assert (done.stdout, done.stderr.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_beside_the_results(tmp_path, monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "game.pdn").write_text(CARELESS)
    arguments = [*COMMAND[1:], "analyse", "game.pdn", "--depth", "6", "--jobs", "1", *CLASSIC]
    screen = pexpect.spawn(COMMAND[0], arguments, cwd=tmp_path, encoding="utf-8").read()
    assert "Analysing" in screen
    assert "9/9" in screen
    assert "19-16??" in screen
