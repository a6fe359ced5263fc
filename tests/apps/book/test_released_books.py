"""Files that release 1af8437 wrote.

`whole.book` is `games.pdn` imported and then grown, and `whole.txt` its export. `stopped.book` and
`games.book.resume` are what Ctrl-C left of a `book build` and of an import of `games.pdn`.
"""

import shutil
from functools import partial
from pathlib import Path

import pytest

from crownhead import Board
from crownhead.book import Book
from crownhead.book.format import BookFile
from support import process

RELEASED = Path(__file__).parents[2] / "released" / "book"


@pytest.fixture
def run(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    return partial(process.run, "book", cwd=tmp_path)


def test_a_book_opens_whole(run):
    assert run("export", "--book", "whole.book").stdout == (RELEASED / "whole.txt").read_text()
    assert sum(move.games.total for move in Book(RELEASED / "whole.book").moves(Board())) == 2


def test_book_text_gives_the_book_again(run, tmp_path):
    run("import", "whole.txt", "-o", "again.book")
    assert list(BookFile(tmp_path / "again.book")) == list(BookFile(RELEASED / "whole.book"))


def test_a_stopped_build_goes_on(run, tmp_path):
    assert "30 searched positions, 18 new" in run("build", "stopped.book", "--positions", 30).stdout
    grown = BookFile(tmp_path / "stopped.book")
    for entry in BookFile(RELEASED / "stopped.book"):
        assert grown.get(entry.key).scores == entry.scores


def test_a_stopped_import_goes_on(run, tmp_path):
    done = run("import", "games.pdn", "-o", "games.book", "--jobs", 1)
    assert "resuming: 5 positions" in done.stderr
    assert "11 positions from 2 games" in done.stdout
    book = BookFile(tmp_path / "games.book")
    for entry in BookFile(RELEASED / "games.book.resume"):
        assert book.get(entry.key).scores == entry.scores
    assert not (tmp_path / "games.book.resume").exists()
