import json
import sys
from contextlib import closing

import pytest

from crownhead import CrownheadError
from crownhead.apps.match.archive import Archive
from crownhead.apps.match.identity import Setting
from crownhead.apps.match.records import Ending, Fixture, PlayedGame, Ply
from crownhead.openings import Opening

SETTINGS = {"seed": Setting("1")}
GAMES = [
    PlayedGame(
        Fixture(number, 1, 0, 1, Opening("B:W21:B1", ("1-5",), "Test")),
        "2026.01.01",
        [Ply("21-17", 1, True, 0.5, -3, 2, 10)],
        0,
        Ending.CRASH,
        "exited",
    )
    for number in (1, 2)
]


def as_text(game):
    return f"game {game.fixture.number}\n"


@pytest.fixture
def path(tmp_path):
    """A PDN file that holds GAMES, with its journal."""
    path = tmp_path / "games.pdn"
    reopen(path, add=GAMES)
    return path


@pytest.fixture
def journal(path):
    return path.with_name("games.pdn.journal")


def reopen(path, settings=SETTINGS, add=(), overwrite=False, summary=None):
    with closing(Archive(path, summary, overwrite=overwrite)) as archive:
        games = list(archive.open(settings, as_text))
        for game in add:
            archive.add(game)
    return games


def test_a_journal_of_the_first_format_opens(path, journal):
    journal.write_bytes(
        b"crownhead-match 1\n"
        b'1be44e73 {"seed":"1"}\n'
        b'2f0ef97c {"fixture":[1,1,0,1,["B:W21:B1",["1-5"],"Test",null,null]],"date":"2026'
        b'.01.01","plies":[["21-17",1,true,0.5,-3,2,10]],"winner":0,"ending":"crash","reas'
        b'on":"exited","least_clock":[null,null],"log":[]}\n'
    )
    assert reopen(path) == GAMES[:1]


def test_a_game_cut_short_in_the_journal_is_played_again(path, journal):
    journal.write_bytes(journal.read_bytes()[:-5])
    assert reopen(path, add=GAMES[1:]) == GAMES[:1]
    assert reopen(path) == GAMES
    assert path.read_text() == "game 1\ngame 2\n"


def test_a_game_cut_short_in_the_pdn_is_written_again(path):
    path.write_bytes(b"game 1\nga")
    reopen(path)
    assert path.read_text() == "game 1\ngame 2\n"
    assert not list(path.parent.glob("*.bak"))


def test_a_pdn_that_the_user_has_edited_is_kept(path):
    path.write_text("my notes")
    reopen(path)
    assert path.with_name("games.pdn.1.bak").read_text() == "my notes"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"21-17", b"21-18", "damaged at line 3"),
        (b"match 1", b"match 2", "newer Crownhead"),
        (b"crownhead", b"something", "not a Crownhead match journal"),
    ],
)
def test_a_damaged_journal_is_refused_by_name(path, journal, old, new, message):
    journal.write_bytes(journal.read_bytes().replace(old, new))
    with pytest.raises(CrownheadError, match=f"games.pdn.journal .*{message}"):
        reopen(path)


def test_another_match_s_files_are_replaced_only_on_request(path):
    with pytest.raises(CrownheadError, match="seed was 1, not 2"):
        reopen(path, {"seed": Setting("2")})
    assert reopen(path) == GAMES
    assert reopen(path, {"seed": Setting("2")}, overwrite=True, add=GAMES[1:]) == []
    assert path.read_text() == "game 2\n"


def test_a_run_that_ends_no_game_replaces_nothing(path, journal):
    summary = path.with_name("result.json")
    summary.write_text("mine")
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with closing(Archive(path, summary, overwrite=True)) as archive:
        archive.open({"seed": Setting("2")}, as_text)
        archive.save_summary({"finished": False})
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_backup_takes_a_name_that_is_free(path):
    for text in ("first", "second"):
        path.write_text(text)
        reopen(path)
    assert [file.read_text() for file in sorted(path.parent.glob("*.bak"))] == ["first", "second"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_a_private_file_stays_private_and_so_do_its_copies(tmp_path):
    path = tmp_path / "games.pdn"
    path.touch(0o600)
    reopen(path, add=GAMES, overwrite=True)
    path.write_text("my notes")
    reopen(path)
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 3


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_user_s_file_with_the_journal_s_name_is_kept(tmp_path, overwrite):
    diary = tmp_path / "games.pdn.journal"
    diary.write_text("Dear diary")
    with pytest.raises(CrownheadError, match="not a Crownhead match journal"):
        reopen(tmp_path / "games.pdn", add=GAMES, overwrite=overwrite)
    assert diary.read_text() == "Dear diary"


def test_a_file_that_no_match_wrote_is_left_alone(path, journal):
    journal.unlink()
    with pytest.raises(CrownheadError, match=r"exists.*--overwrite"):
        reopen(path)
    assert path.read_text() == "game 1\ngame 2\n"


def timed_summary(games, milliseconds):
    return json.dumps({"games": games, "engines": [{"total_time_ms": milliseconds}]})


@pytest.mark.parametrize("text", ['{"mine": 1}', "[]", "notes", timed_summary(2, 999)])
def test_resuming_does_not_replace_a_json_file_of_anything_else(path, text):
    other = path.with_name("other.json")
    other.write_text(text)
    with pytest.raises(CrownheadError, match=r"other\.json exists"):
        reopen(path, summary=other)


def test_a_summary_that_lags_behind_the_journal_is_still_the_match_s_own(path):
    summary = path.with_name("result.json")
    summary.write_text(timed_summary(1, 500))
    assert reopen(path, summary=summary) == GAMES


def test_a_pdn_may_be_added_on_resuming_but_not_in_place_of_another(path, journal):
    summary = path.with_name("result.json")
    summary.write_text(timed_summary(2, 1000))
    journal.rename(path.with_name("result.json.journal"))
    path.write_text("my games")
    with pytest.raises(CrownheadError, match=r"games\.pdn exists"):
        reopen(path, summary=summary)
    assert path.read_text() == "my games"
    path.unlink()
    reopen(path, summary=summary)
    assert path.read_text() == "game 1\ngame 2\n"


def test_deleting_the_results_starts_a_new_match(path):
    path.unlink()
    assert reopen(path) == []


def test_a_match_cannot_run_twice_at_once(path):
    with closing(Archive(path, None, overwrite=False)) as first:
        list(first.open(SETTINGS, as_text))
        with pytest.raises(CrownheadError, match="another run"):
            reopen(path, overwrite=True)
    assert reopen(path) == GAMES
