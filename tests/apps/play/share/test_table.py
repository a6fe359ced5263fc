import json
from random import Random

import pytest

from crownhead import CrownheadError, DataFileError
from crownhead.apps.play.share import storage
from crownhead.apps.play.share.referee import Referee, choose_terms
from crownhead.apps.play.share.sitting import GUEST, HOST, Sitting
from crownhead.apps.play.share.table import AWAY_SECONDS, MAX_TICK_SECONDS, Table


class Room:
    """A table whose time passes only when it is told to. Black's clock is running."""

    def __init__(self):
        self.now = 0.0
        terms = choose_terms(Random(1), clock="1+0")
        self.table = Table(storage.make_folder(), Sitting(Referee(terms)), lambda: self.now)
        self.game.move(0, 0, "11-15")
        self.game.move(1, 1, "23-19")
        self.table.commit()

    @property
    def game(self):
        return self.table.sitting.game

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.table.tick()

    def restart(self):
        self.table = Table(self.table.folder, storage.load(self.table.folder), lambda: self.now)


@pytest.fixture
def room():
    return Room()


def test_the_flag_falls_with_nobody_there(room):
    changed = room.table.changed
    room.wait(60)
    assert changed.is_set()
    room.restart()
    assert room.game.outcome()["reason"] == "Black ran out of time."


def test_after_a_stop_the_clock_waits_for_the_player_to_move(room):
    room.wait(3)
    room.table.close()
    room.restart()
    room.table.hear(GUEST)
    room.wait(100)
    assert room.game.ms_left == [57_000, 60_000]
    room.table.hear(HOST)
    room.wait(1)
    assert room.game.ms_left == [56_000, 60_000]


def test_a_crash_gives_back_only_the_last_few_seconds(room):
    room.wait(23)
    room.restart()
    assert room.game.ms_left == [40_000, 60_000]


def test_nobody_pays_for_the_hosts_computer_sleeping(room):
    room.now += 3600
    room.table.tick()
    assert room.game.ms_left[0] == 60_000 - 1000 * MAX_TICK_SECONDS


def test_a_silent_seat_is_away(room):
    room.table.hear(GUEST)
    assert room.table.present == [False, True]
    room.wait(AWAY_SECONDS)
    assert room.table.present == [False, False]


def test_a_rematch_needs_both_and_changes_the_sides(room):
    with pytest.raises(CrownheadError, match="finish this game"):
        room.table.offer_rematch(GUEST)
    room.game.resign(0)
    room.table.offer_rematch(GUEST)
    room.table.offer_rematch(GUEST)
    assert room.game.is_over
    room.table.offer_rematch(HOST)
    sitting = room.table.sitting
    assert (sitting.side_of(HOST), sitting.score(), len(sitting.earlier)) == (1, [0, 2], 1)
    assert (room.game.board.ply(), room.game.ms_left) == (0, [60_000, 60_000])


def test_all_of_a_sitting_is_saved(room):
    room.game.resign(1)
    room.table.set_up(choose_terms(Random(1), start="ballot", side="white", clock="2+1"))
    room.table.sitting.rename(GUEST, "José")
    room.game.offer_draw(0)
    room.game.resign(0)
    room.table.offer_rematch(HOST)
    room.table.commit()
    before = room.table.sitting
    room.restart()
    after = room.table.sitting
    assert vars(after) | {"game": None} == vars(before) | {"game": None}
    assert vars(after.game) == vars(before.game)


def test_a_full_disk_is_told_once_and_loses_no_game(room, monkeypatch, capsys):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fail)
        room.wait(60)
        assert not room.table.is_saved
        assert capsys.readouterr().err.count("No space left") == 1
        with pytest.raises(CrownheadError, match="not replaced"):
            room.table.set_up(room.game.terms)
    room.table.commit()
    assert room.table.is_saved
    room.restart()
    assert room.game.is_over


@pytest.mark.parametrize(
    "change",
    [{"secret": ""}, {"moves": ["1-5"]}, {"ms_left": [1]}, {"host_side": 2}, {"ending": "x"}],
    ids=str,
)
def test_a_wrong_field_under_a_good_checksum_is_refused_by_name(room, change):
    path = room.table.folder / storage.SITTING_FILE
    storage.FORMAT.write(path, json.dumps(json.loads(storage.FORMAT.read(path)) | change).encode())
    with pytest.raises(DataFileError, match="sitting is damaged"):
        room.restart()
