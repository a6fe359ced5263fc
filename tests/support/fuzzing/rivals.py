"""What other engines say, and how they are named."""

from contextlib import suppress

from crownhead import Board, CrownheadError
from crownhead.protocol.clients.client import Question
from crownhead.protocol.clients.command import CLIENTS, parse_command
from crownhead.protocol.clients.executables import machine_of
from crownhead.protocol.clients.inquiry import Inquiry
from crownhead.score import Score
from support.fuzzing.target import NODES, Target, as_text, scratch_file

_REPORTS = [
    b"info depth 3 multipv 1 score mate -2 nodes 9 pv 11-15 22-18 15x22",
    b'info depth=3 score=-99.95 nodes=9 pv="11-15 22-18 15x22x18"',
    b"status depth 3/7/4.2  value=-24  nodes 61  51kN/s  pv 11-15 22-18",
    b"status book: 11-15 win in 3; depth 2/3",
]


def engine_report(data):
    board = Board()
    for kind in CLIENTS.values():
        client = object.__new__(kind)
        client._white_sign = 1
        client.go = lambda _, client=client: client._reply("11-15", 1, board, [as_text(data)])
        line = Inquiry(client, 1, None).answer(Question(board, NODES, 1), ()).info
        assert line.pv[0] == "11-15"
        assert abs(line.score) <= Score.win_in(0)


def engine_command(data):
    machine_of(scratch_file("engine.dll", data))
    with suppress(CrownheadError):
        assert parse_command(as_text(data)).protocol in CLIENTS


TARGETS = {
    "engine-report": Target(engine_report, lambda: _REPORTS),
    "engine-command": Target(
        engine_command, lambda: [b'a.dll "name=A b" option.x=1 tc=1', b"MZ" + bytes(70)]
    ),
}
