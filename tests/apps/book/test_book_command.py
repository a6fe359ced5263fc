import json
import signal
import subprocess
import sys
from functools import partial

import pytest

from crownhead import Board, Engine, Limit
from crownhead.apps.book.keeping import Keeper
from crownhead.book import Book
from crownhead.book.format import BookFile
from crownhead.files.locking import locked
from support import process
from support.books import board_after, book_of, entry, graph_of
from support.matches import wait_until

SMALL = ("--nodes", 500, "--jobs", 1)
GAMES = (
    '[Black "M\u00fcller"]\n1. 11-15 22-18 2. 15-22 25-18 1-0\n\n'
    '[Event "bad"]\n1. 11-15 11-15 *\n\n'
    '[Event "last"]\n1. 11-15 23-18 1/2-1/2\n'
)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "games.pdn").write_text(GAMES, encoding="utf-16", newline="\r\n")
    return partial(process.run, "book", cwd=tmp_path)


def test_a_book_resumes_from_its_file_alone_with_the_same_nodes(run, tmp_path):
    run("build", "a.book", "--positions", 30, *SMALL)
    done = run("build", "a.book", "--add", 5, "--jobs", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert "35 searched positions, 5 new" in done.stdout
    assert {each.nodes for each in BookFile(tmp_path / "a.book")} == {500}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.book", "games.pdn"]


@pytest.mark.system
def test_the_book_is_the_same_on_one_core_and_on_two(run, tmp_path):
    for jobs in (1, 2):
        run("build", f"{jobs}.book", "--positions", 300, "--nodes", 500, "--jobs", jobs)
    assert (tmp_path / "1.book").read_bytes() == (tmp_path / "2.book").read_bytes()


@pytest.mark.system
def test_the_book_is_the_same_on_a_cluster(run, tmp_path, cluster):
    run("build", "here.book", "--positions", 300, *SMALL)
    run("build", "there.book", "--positions", 300, "--nodes", 500, "--cluster", cluster.address)
    assert (tmp_path / "here.book").read_bytes() == (tmp_path / "there.book").read_bytes()


def test_a_line_is_deepened_in_a_copy_of_another_book(run, tmp_path):
    book_of(tmp_path / "old.book", entry("", {"9-14": 1}))
    line = "1. 11-15 23-19 2. 8-11"
    done = run("build", "new.book", "--from", "old.book", "--line", line, "--add", 9, *SMALL)
    assert "another evaluation" in done.stderr
    assert (len(Book(tmp_path / "old.book")), len(Book(tmp_path / "new.book"))) == (1, 10)
    assert len(Book(tmp_path / "new.book").line(board_after("11-15 23-19 8-11"))) > 1


def test_a_time_limit_ends_the_growth(run, tmp_path):
    assert run("build", "a.book", "--minutes", 0, *SMALL).returncode == 0
    assert Engine(book_file=tmp_path / "a.book").play(Board(), Limit(time=0.05)).from_book


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="no signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_build_keeps_its_work(tmp_path, stop):
    code = (
        "import sys; from crownhead.apps import cli; from crownhead.apps.book import keeping;"
        "keeping.SECONDS_BETWEEN_SAVES = 0; keeping.SAVING_SHARE = 1e-9; cli.run(sys.argv[1:])"
    )
    path = tmp_path / "a.book"
    command = [sys.executable, "-c", code, "book", "build", path, "--nodes", "500", "--jobs", "1"]
    with subprocess.Popen(command) as child:
        try:
            wait_until(path.exists)
            first = path.stat().st_ino
            child.send_signal(stop)
            assert child.wait(process.PATIENCE) == 130
        finally:
            child.kill()
    assert path.stat().st_ino != first
    assert Board() in Book(path)


@pytest.mark.system
def test_games_are_imported_shown_and_played(run, tmp_path):
    done = run("import", "games.pdn", "-o", "a.book", "--jobs", 1)
    assert done.returncode == 0
    assert "4 positions from 2 games" in done.stdout
    assert "left out: games.pdn: record 2" in done.stderr
    shown = json.loads(run("show", "11-15", "--book", "a.book", "--format", "json").stdout)
    assert shown["opening"] == "Old Faithful"
    assert [(m["move"], m["draws"], m["losses"], m["opening"]) for m in shown["moves"]] == [
        ("23-18", 1, 0, "Cross"),
        ("22-18", 0, 1, "Single Corner"),
    ]
    text = run("show", "11-15", "--book", "a.book").stdout
    assert all(word in text for word in ("Old Faithful", "Games", "(Cross)"))
    lines = process.script(f"setoption name BookFile value {tmp_path / 'a.book'}", "book")
    assert lines[0].endswith("games 2 wins 1 draws 1 losses 0")
    assert Engine(book_file=tmp_path / "a.book").play(Board(), Limit(time=99)).move == "11-15"


def test_an_imported_book_can_be_grown_and_keeps_its_games(run, tmp_path):
    run("import", "games.pdn", "-o", "a.book", "--jobs", 1)
    run("build", "a.book", "--line", "11-15", "--positions", 20, *SMALL)
    moves = {move.move: move for move in Book(tmp_path / "a.book").moves(Board())}
    assert moves["11-15"].games.total == 2
    assert moves["11-15"].nodes


@pytest.mark.system
def test_an_export_imports_again_however_it_is_saved(run, tmp_path):
    run("build", "a.book", "--positions", 300, *SMALL)
    text = run("export", "--book", "a.book").stdout
    run("import", "-", "-o", "b.book", stdin=text.replace("\n", " \r\n").encode("utf-16"))
    run("import", "a.book", "-o", "c.book")
    assert len({(tmp_path / f"{name}.book").read_bytes() for name in "abc"}) == 1


@pytest.mark.system
def test_coverage_and_stats(run, tmp_path):
    book_of(tmp_path / "a.book", *(entry(line, {}) for line in ("", "11-15", "11-15 22-18 15x22")))
    assert "Median: ply 2." in run("coverage", "games.pdn", "--book", "a.book").stdout
    stats = json.loads(run("stats", "--book", "a.book", "--format", "json").stdout)
    assert (stats["searched"], stats["least_nodes"], stats["ballots"]) == (3, 500_000, 1)
    assert "174 of 174" in run("stats").stdout


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "games.pdn"], "games.pdn is not a Crownhead book"),
        (["build", "."], "not a plain file"),
        (["build", "no/a.book"], "there is no folder no"),
        (["build", "a.book", "--from", "none.book"], "none.book is missing"),
        (["build", "a.book", "--line", "11-15 11-15"], "move 2 of the line: 11-15 is illegal"),
        (["build", "a.book", "--fen", "B:W22:B"], "the game is over"),
        (["build", "a.book", "--option", "Level=easy"], "not Level"),
        (["build", "a.book", "--minutes", "nan"], "--minutes"),
        (["import", "games.pdn", "-o", "games.pdn", "--overwrite"], "also an input"),
        (["import", "-", "-o", "games.pdn"], "--overwrite"),
        (["import", "-", "-o", "games.pdn", "--overwrite"], "not a Crownhead book"),
        (["import", "games.pdn", "-o", "-"], "not a plain file"),
        (["import", "-", "-o", "a.book"], "nothing to put in a book"),
        (["show", "--book", "games.pdn"], "not a Crownhead book"),
        (["coverage", "-"], "no game"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, tmp_path, arguments, cause):
    done = run(*arguments)
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["games.pdn"]
    assert (tmp_path / "games.pdn").read_text(encoding="utf-16") == GAMES


def test_two_commands_do_not_write_one_book(run, tmp_path):
    with locked(tmp_path / "a.book.crownhead.lock", "busy"):
        assert "another command" in run("build", "a.book", "--positions", 1, *SMALL).stderr
        assert "another command" in run("import", "games.pdn", "-o", "a.book").stderr


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_text_never_replaces_a_book(run, tmp_path, flags):
    book_of(tmp_path / "other.book", entry("", {}))
    book_of(tmp_path / "mine.book", entry("11-15", {}))
    done = run("export", "--book", "other.book", "-o", "mine.book", *flags)
    assert (done.returncode, "is a book" in done.stderr) == (1, True)
    assert board_after("11-15") in Book(tmp_path / "mine.book")


def test_games_are_added_to_a_book_in_its_own_place(run, tmp_path):
    book_of(tmp_path / "a.book", entry("9-13", {}))
    assert run("import", "a.book", "games.pdn", "-o", "a.book", "--jobs", 1).returncode == 1
    run("import", "a.book", "games.pdn", "-o", "a.book", "--jobs", 1, "--overwrite")
    assert all(board_after(line) in Book(tmp_path / "a.book") for line in ("9-13", "11-15"))


@pytest.mark.parametrize("is_book", [False, True])
def test_a_user_s_file_with_the_journal_s_name_is_kept(run, tmp_path, is_book):
    path = tmp_path / "a.book.resume"
    content = graph_of(entry("", {})).pack() if is_book else b"My career so far"
    path.write_bytes(content)
    done = run("import", "games.pdn", "-o", "a.book", "--overwrite")
    assert "a.book.resume is not a Crownhead import journal" in done.stderr
    assert path.read_bytes() == content


@pytest.mark.parametrize("was_there", [False, True])
def test_a_growing_book_is_not_saved_over_a_file_that_took_its_place(tmp_path, was_there):
    path, graph = tmp_path / "a.book", graph_of(entry("", {}))
    if was_there:
        path.write_bytes(graph.pack())
    with Keeper(graph, path).saving():
        path.write_text("another's")
    assert path.read_text() == "another's"
    assert Board() in Book(tmp_path / "a.1.book")


def test_show_keeps_the_count_of_plies_without_progress(run):
    fen = "W:WK19,K23:B12,K28:H78"
    assert json.loads(run("show", "--fen", fen, "--format", "json").stdout)["fen"] == fen
    assert ":H79\n" in run("show", "19-15", "--fen", fen).stdout.replace("\r", "")


@pytest.mark.skipif(sys.platform == "win32", reason="no such names")
def test_a_file_s_name_cannot_steer_the_terminal(run):
    name = "\x1b[2J.book"
    printed = run("build", name, "--positions", 1, *SMALL).stdout
    printed += run("stats", "--book", name).stdout
    assert (printed.count("[2J.book"), printed.count("\x1b")) == (2, 0)
