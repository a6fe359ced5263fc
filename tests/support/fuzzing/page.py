"""The page's saved games, and a game with a friend."""

import json
from contextlib import suppress
from random import Random
from unittest import mock

from crownhead import CrownheadError, DataFileError, pdn
from crownhead.apps.play.share import storage
from crownhead.apps.play.share.api import GuestSeat, HostSeat
from crownhead.apps.play.share.referee import NOBODY, Referee, choose_terms
from crownhead.apps.play.share.sitting import Sitting
from crownhead.apps.play.share.table import Table
from crownhead.apps.play.web import library, questions, records, trees
from crownhead.apps.play.web.positions import describe_tree
from support.fuzzing.target import (
    Target,
    payload_of,
    scratch_file,
)


def saved_game(data):
    with suppress(CrownheadError):
        saved = questions.Question(data)
        library.summary(saved)
        describe_tree(saved.board(), trees.read_steps(saved))
        records.write(saved)


def _saved_games():
    [record] = pdn.parse('[Event "E"] {a} 11-15! ({b} 9-13 (9-14)) 23-19 /FEN "B:W21:B1"/ 1-5 1-0')
    return [json.dumps(trees.entry_of(record)).encode()]


_SEATS_MESSAGES = [
    b'H{"action": "move", "move": "11-15", "ply": 0}\nG{"action": "rename", "name": "Ann"}\n'
    b'G{"action": "move", "move": "22-18", "ply": 1}\nH{"action": "offer-draw"}',
    b'G{"action": "resign"}\nG{"action": "offer-rematch"}\nH{"action": "offer-rematch"}\n'
    b'H{"action": "offer-draw"}\nG{"action": "accept-draw"}',
    b'H{"action": "set-up", "game": "connect4", "width": 4, "height": 1, "clock": "1.5+2"}\n'
    b'H{"action": "move", "move": "4", "ply": 0}\nH{"action": "change-link"}',
    b'H{"action": "set-up", "start": "ballot", "side": "random"}\nG{"action": "decline-draw"}',
]


def _new_sitting():
    return Sitting(Referee(choose_terms(Random(1), clock="5+3")))


def _play_on(sitting, messages):
    """A line is H or G, for the seat, and its request. Returns the file that is saved."""
    table = Table(scratch_file("sharing/x", b"").parent, sitting, now=lambda: 0)
    host, guest = HostSeat(table, [], Random(1)), GuestSeat(table)
    with mock.patch("os.fsync"), mock.patch.object(library.Library, "attach"):
        for line in messages.splitlines():
            before = host.view(NOBODY, 0)
            try:
                asked = questions.Question(line[1:])
                asked.fields.setdefault("id", before["id"])
                (host if line[:1] == b"H" else guest).act(asked)
            except CrownheadError:
                assert host.view(NOBODY, 0) == before
        table.commit()
    assert "host" not in json.loads(json.dumps(guest.view(NOBODY, 0)))
    assert vars(storage.load(table.folder).game) == vars(table.sitting.game)
    return table.folder / storage.SITTING_FILE


def seats_messages(data):
    _play_on(_new_sitting(), data)


def shared_game(data):
    path = scratch_file(f"sharing/{storage.SITTING_FILE}", storage.FORMAT.pack(data))
    try:
        sitting = storage.load(path.parent)
    except DataFileError:
        return
    _play_on(sitting, _SEATS_MESSAGES[1])


def _shared_games():
    return [payload_of(_play_on(_new_sitting(), messages)) for messages in _SEATS_MESSAGES]


TARGETS = {
    "saved-game": Target(saved_game, _saved_games),
    "shared-game": Target(shared_game, _shared_games),
    "seat": Target(seats_messages, lambda: _SEATS_MESSAGES),
}
