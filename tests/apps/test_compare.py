import csv
import io

import pytest

from crownhead.apps import cli


@pytest.fixture
def compare(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            cli.run(["compare", "--hash", "1", *arguments.split()])
        return stop.value.code, *capsys.readouterr()

    return run


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_csv_has_a_row_for_each_size_method_and_depth(compare):
    code, output, _ = compare("--width 4,9 --height 5-6 --depth 1-2 --csv -")
    rows = rows_of(output)
    assert (code, len(rows)) == (0, 2 * 2 * 8 * 2)
    assert {
        (row["width"], row["nodes"])
        for row in rows
        if (row["algorithm"], row["depth"]) == ("minimax", "2")
    } == {("4", "20"), ("9", "90")}


def test_the_tables_show_nodes_and_time(compare, tmp_path):
    _, output, _ = compare("--depth 5 --algorithm minimax,best --csv out.csv")
    assert ["off", "5", "9,188"] in [line.split() for line in output.splitlines()]
    assert "Milliseconds" in output
    assert len(rows_of((tmp_path / "out.csv").read_text())) == 3


def test_a_position_tells_its_game_and_size(compare):
    _, output, _ = compare("--fen=-----/-O---/-X-X- --depth 1 --algorithm minimax --csv -")
    assert {(row["game"], row["width"], row["nodes"]) for row in rows_of(output)} == {
        ("connect4", "5", "5")
    }


def test_a_search_that_takes_too_long_is_left_blank(compare):
    _, output, _ = compare("--depth 1,60,61 --algorithm minimax --table off --timeout 0.05 --csv -")
    assert [row["nodes"] for row in rows_of(output)] == ["7", "", ""]


def test_the_plot_has_a_panel_for_each_thing_that_varies(compare, tmp_path):
    compare("--depth 1-2 --width 4-5 --algorithm mtdf --plot out.svg")
    drawing = (tmp_path / "out.svg").read_text()
    assert "width 5, height 6" in drawing
    assert "depth 2, height 6" in drawing
    assert "depth 2, width 5" not in drawing


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--depth 5-2", "--depth takes numbers or rising ranges from 1 to 128"),
        ("--width 3-5", "from 4 to 16"),
        ("--game cards --width 5", "for Connect-4"),
        ("--game go", "Game must be one of"),
        ("--algorithm sss", "Algorithm must be one of"),
        ("--fen B:W22:B", "game is over"),
        ("--timeout nan", "--timeout must be"),
        ("--plot out.doc", ".png, .svg or .pdf"),
        ("--csv out.svg --plot out.svg", "two outputs"),
        ("--csv missing/out.csv --depth 100", "out.csv"),
    ],
)
def test_bad_input_gets_one_line_with_its_cause(compare, arguments, cause):
    code, output, error = compare(arguments)
    assert (code, output, error.count("\n")) == (1, "", 1)
    assert cause in error
