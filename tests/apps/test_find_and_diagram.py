import io
import json
import struct
import sys
from xml.etree import ElementTree

import pytest

from crownhead import Board, pdn
from crownhead.apps.cli import run

GAMES = (
    '[Black "M\u00fcller"]\n[White "\x1b[2JLong"]\n1. 11-15 23-19 2. 8-11 {usual} 22-17 1-0\n\n'
    '[Event "other"]\n1. 9-13 *\n\n'
    '[Event "transposed"]\n1. 11-15 22-17 2. 8-11 23-19 3. 4-8 1/2-1/2\n\n'
    '[FEN "W:WK19,K23:B12,K28"]\n23-27 *\n'
)
LINE = ["--moves", "1. 11-15 23-19 2. 8-11 22-17"]


@pytest.fixture
def crownhead(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.pdn").write_text(GAMES, "utf-16")

    def command(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            run(list(arguments))
        return ending.value.code, *capsys.readouterr()

    return command


def test_json_lines_are_those_of_pdn_through_several_files(crownhead):
    every = crownhead("pdn", "a.pdn", "-", stdin=GAMES)[1].splitlines()
    code, out, _ = crownhead("find", "a.pdn", "-", *LINE, "--format", "jsonl", stdin=GAMES)
    assert (code, out.splitlines()) == (0, every[::2])


def test_the_table(crownhead):
    assert crownhead("find", "a.pdn", *LINE)[1].splitlines() == [
        "Game  Black   White     Result   Event       Ply  Next",
        "   1  M\u00fcller   [2JLong  1-0                    4",
        "   3                    1/2-1/2  transposed    4  4-8",
        "",
        "Next  Games  Black won  Drawn  White won  Black's score",
        "4-8       1          0      1          0            50%",
        "",
        "2 of 4 games: Black won 1, White won 0, 1 drawn",
    ]


def test_json_has_the_statistics_and_where_each_game_got_there(crownhead):
    question = ["--fen", "-", "--reverse", "--format", "json"]
    found = json.loads(crownhead("find", "a.pdn", *question, stdin="B:WK5,21:BK10,K14\n")[1])
    assert (found["searched"], found["found"], found["next_moves"][0]["move"]) == (4, 1, "10-6")
    assert [(g["index"], g["ply"], g["reversed"]) for g in found["games"]] == [(4, 0, True)]


def test_a_pdn_file_gets_the_games_and_no_match_replaces_none(crownhead, tmp_path):
    assert crownhead("find", "a.pdn", "--player", "muller", "-o", "b.pdn")[0] == 0
    assert crownhead("find", "a.pdn", "--player", "nobody", "-o", "b.pdn", "--overwrite")[0] == 1
    [game] = pdn.read(tmp_path / "b.pdn")
    assert game.nodes[2].comment == "usual"


def test_the_name_of_the_output_chooses_a_format_or_is_refused(crownhead, tmp_path):
    for name, start in (("b.json", '{"searched"'), ("b.ndjson", '{"index"'), ("b.txt", "Game ")):
        assert crownhead("find", "a.pdn", "-o", name)[0] == 0
        assert (tmp_path / name).read_text("utf-8").startswith(start)
    for command, name in (("find", "c.csv"), ("find", "c.png"), ("pdn", "c.json.gz")):
        code, _, err = crownhead(command, "a.pdn", "-o", name)
        assert (code, "PDN" in err.upper(), (tmp_path / name).exists()) == (1, True, False)


def test_bad_records_are_named_but_not_without_end(crownhead):
    code, out, err = crownhead("find", "-", "--stats", stdin='[A "b"]\n11-15 11-15 *\n' * 8)
    assert (code, out[:12], len(err.splitlines())) == (1, "8 of 8 games", 6)
    assert "3 more records" in err


@pytest.mark.parametrize(
    ("choice", "fen"),
    [
        (["a.pdn", "--record", "2"], "W:W21-32:B1-8,10-13"),
        (["a.pdn", "--record", "1", "--ply", "0"], "B:W21-32:B1-12"),
        (["a.pdn", "--record", "4"], "W:WK19,K23:B12,K28"),
        (["--fen", "W:WK19,K23:B12,K28", "--moves", "23-27"], "B:WK19,K27:B12,K28"),
        (["--fen", "-"], "B:WK1:BK32"),
    ],
)
def test_a_diagrams_position_and_who_is_to_move(crownhead, choice, fen):
    out = crownhead("diagram", *choice, "--no-last-move", stdin="B:WK1:BK32")[1]
    assert out.strip() == Board(fen).svg(caption=f"{Board(fen).turn.name.title()} to move")


def test_a_diagrams_name_chooses_its_format(crownhead, tmp_path):
    marks = ["--arrow", "8-11=red", "--highlight", "15,19", "--caption", "a", "--caption", "b"]
    for name in ("a.svg", "a.PNG"):
        assert crownhead("diagram", *LINE, *marks, "--size", "200", "-o", name)[0] == 0
    drawing = ElementTree.parse(tmp_path / "a.svg").getroot()
    size = struct.unpack(">II", (tmp_path / "a.PNG").read_bytes()[16:24])
    assert size == (200, int(drawing.get("height")))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diagram"], "give a file"),
        (["diagram", "a.pdn"], "--record"),
        (["diagram", "a.pdn", "--record", "9"], "holds 4"),
        (["diagram", "a.pdn", "--record", "2", "--ply", "2"], "ends at ply 1"),
        (["diagram", *LINE, "-o", "a.jpg"], ".svg or .png"),
        (["diagram", "--moves", "11-15 11-15"], "illegal"),
        (["diagram", "--moves", "hello"], "not one line of moves"),
        (["find", "missing.pdn", "--material", "many"], "not a material"),
        (["find", "a.pdn", "--tag", "Event"], "NAME=WORDS"),
        (["find", "a.pdn", "--stats", "--format", "pdn"], "cannot be PDN"),
    ],
)
def test_bad_input_gets_one_line(crownhead, arguments, cause):
    code, out, err = crownhead(*arguments)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err
