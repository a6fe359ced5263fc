"""The rules for outputs and journals, apart from any command."""

import os
import stat
import sys

import pytest

from crownhead import CrownheadError
from crownhead.apps.jobs.journal import JournalFormat, open_journal
from crownhead.apps.jobs.output import check_files, open_output
from crownhead.book import SHIPPED_BOOK

posix = pytest.mark.skipif(sys.platform == "win32", reason="links, modes and devices differ")
CACHE = JournalFormat("sum", b"crownhead-sum", 2)
RECORD = CACHE._replace(is_record=True)


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old").write_text("old")
    return path


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(old, link):
    link(old, other := old.with_name("other"))
    with pytest.raises(CrownheadError, match="also an input"):
        check_files([old], other, overwrite=True)
    with pytest.raises(CrownheadError, match="two outputs"):
        check_files([], old, other, overwrite=True)


def test_an_engine_s_files_are_inputs(old, tmp_path):
    (database := tmp_path / "0m1k-0m1k.wdl").write_text("old")
    for path, options in [
        (old, {"weightsfile": old}),
        (old, {"BookFile": old}),
        (database, {"EgdbPath": tmp_path}),
        (SHIPPED_BOOK, {}),
    ]:
        with pytest.raises(CrownheadError, match="also an input"):
            check_files([], path, overwrite=True, options=[options])
    check_files([], old, overwrite=True, options=[{"EgdbPath": tmp_path}])


@pytest.mark.parametrize("text", ["", "a heading"])
def test_a_run_without_results_keeps_the_old_file(old, text):
    def run():
        with open_output(old, overwrite=True) as output:
            output.write(text)
            output.has_results = not text

    with pytest.raises(CrownheadError, match="left as it was"):
        run()
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


@posix
def test_a_pipe_and_an_open_descriptor_need_no_overwrite(old, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader, old.open("a") as log:
        (link := tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        for path in (pipe, link):
            check_files([], path, overwrite=False)
            with open_output(path, overwrite=False) as output:
                output.write("new")
        assert (reader.read(), old.read_text()) == ("new", "oldnew")


def journal_of(path, *entries):
    with open_journal(path, RECORD) as journal:
        journal.begin({"base": 10}, entries)
    return path.read_bytes()


def entries_in(journal):
    return [entry for _, entry in journal.entries()]


def test_a_journal_that_is_cut_anywhere_goes_on_from_its_whole_entries(tmp_path):
    whole = journal_of(path := tmp_path / "journal", 1, 2)
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        with open_journal(path, RECORD) as journal:
            if not journal.version:
                journal.begin({"base": 10})
            saved = entries_in(journal)
            assert saved == [1, 2][: max(whole[:length].count(b"\n") - 2, 0)]
            journal.add(3)
        with open_journal(path, RECORD) as journal:
            assert entries_in(journal) == [*saved, 3]


def test_damage_stops_a_record_and_costs_a_cache_one_entry(tmp_path):
    whole = journal_of(path := tmp_path / "journal", "one", "two", "three")
    path.write_bytes(whole.replace(b"two", b"twa"))
    with open_journal(path, RECORD) as journal, pytest.raises(CrownheadError, match="line 4"):
        entries_in(journal)
    with open_journal(path, CACHE) as journal:
        assert entries_in(journal) == ["one", "three"]
    assert not path.exists()


def test_entries_are_found_again_while_more_are_added(tmp_path):
    journal_of(path := tmp_path / "journal", *(f"{n}" * 50 for n in range(300)))
    with open_journal(path, CACHE) as journal:
        for offset, entry in list(journal.entries()):
            assert journal.entry_at(offset) == entry
            journal.add("more")


def test_other_settings_and_newer_versions_are_named(tmp_path):
    journal_of(path := tmp_path / "journal")
    with open_journal(path, RECORD) as journal, pytest.raises(CrownheadError, match="base was 10"):
        journal.check({"base": 2}, "start afresh")
    with pytest.raises(CrownheadError, match="newer"):
        open_journal(path, RECORD._replace(version=1)).__enter__()


@pytest.mark.parametrize("kind", [CACHE, RECORD])
def test_a_user_s_file_is_not_taken_for_a_journal(old, kind):
    with pytest.raises(CrownheadError, match="not a Crownhead sum journal"):
        open_journal(old, kind).__enter__()
    assert old.read_text() == "old"


@posix
@pytest.mark.parametrize("is_older", [False, True])
def test_a_journal_is_as_private_as_its_output(old, is_older):
    if is_older:
        journal_of(old.with_name("journal"), 1)
    old.chmod(0o600)
    with open_journal(old.with_name("journal"), CACHE, like=old) as journal:
        assert stat.S_IMODE(journal.path.stat().st_mode) == 0o600


def test_a_job_goes_on_without_a_cache_that_is_in_use(tmp_path, capsys):
    with open_journal(path := tmp_path / "journal", RECORD) as first:
        first.begin({}, [1])
        with open_journal(path, CACHE) as second:
            second.begin({}, [2])
        assert entries_in(first) == [1]
    assert "cannot be resumed" in capsys.readouterr().err
