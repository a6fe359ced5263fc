"""What a GUI says to the engine."""

import io
import os
import time
from contextlib import contextmanager, redirect_stderr
from functools import partial
from unittest import mock

from crownhead.options import OPTIONS
from crownhead.protocol.dialects import DIALECTS
from crownhead.protocol.server import serving
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.streams import read_lines
from support.fuzzing.target import (
    Target,
    scratch_file,
)

SEARCH_SECONDS = 0.001


class _Listener:
    def __init__(self):
        self.lines = []

    def send(self, *lines):
        self.lines += lines


@contextmanager
def _modest_options():
    small = {name: OPTIONS[name]._replace(default=1, max=2) for name in ("Hash", "Threads")}
    small["EgdbPieces"] = OPTIONS["EgdbPieces"]._replace(default=2, max=3)
    by_lower_name = {name.lower(): option for name, option in small.items()}
    with (
        mock.patch.dict(OPTIONS, small),
        mock.patch.dict("crownhead.options._BY_LOWER_NAME", by_lower_name),
    ):
        yield


def dialect(name, data):
    descriptor = os.open(scratch_file("input", data), os.O_RDONLY)
    lines = list(read_lines(descriptor))
    os.close(descriptor)
    output = _Listener()
    with _modest_options(), redirect_stderr(io.StringIO()) as complaints:
        controller = Controller()
        speaker = serving.create(name, controller, output)
        for line in lines:
            speaker.receive(line)
        time.sleep(SEARCH_SECONDS)
        controller.scheduler.stop()
        controller.scheduler.finish()
    said = "\n".join([*output.lines, complaints.getvalue()])
    assert said.count("internal error") <= data.count(b"internal error"), said


_SCRIPTS = {
    "uci": [
        "uci\nisready\nposition startpos moves 11-15 22-18\ngo depth 3\nd\neval\nbook\nmoves\nfen",
        "position fen W:WK19,K23:B12\nprobe\nsolve\ngo perft 3\nquery result\ngo searchmoves 19-15",
        "setoption name MultiPV value 3\ngo ponder btime 9 wtime 9 binc 1 movestogo 2\nponderhit",
        "ugi\nsetoption name Game value connect4\nsetoption name Width value 9\ngo nodes 99\nsolve",
        "setoption name Game value othello\nsetoption name Algorithm value mtdf\ngo movetime 1",
        "setoption name Game value cards\nsetoption name Level value easy\nucinewgame\ngo infinite",
        "setoption name BookFile value ~\nsetoption name DrawPlies value 1\nstop\nhelp\nquit",
    ],
    "hub": [
        'hub\nset-param name=orientation value=literal\ninit\nnew-game\npos moves="11-15 22-18"\n'
        "level depth=3 move-time=0.5\ngo think\nping\nstop",
        f"pos pos=W{'b' * 12}{'e' * 8}{'w' * 12}\n"
        "level time=3 inc=1 moves=9\ngo ponder\nponder-hit",
        "set-param name=egdb-path value=a b\nlevel infinite\ngo analyze\nlevel nodes=5\nquit",
    ],
    "checkers-player": [
        "INIT\nNEWGAME 11-15\nMOVE 22-18\nGO maxdepth 3 dontplaymove\nGO maxtime 1\nSTOP",
        "GETNAME\nGETPARAMETERS\nGETPARAMETER Level\nSETPARAMETER Variety 9",
        "NEWGAME W:WK19:B12\nGO\nQUIT",
    ],
    "gtp": [
        "1 boardsize 8\nclear_board\nkomi 0.5\nplay b f5\ngenmove w\nundo\nshowboard\nfinal_score",
        "time_settings 5 1 2\ntime_left b 1 1\nreg_genmove b\ncrownhead-set Level easy # x\nquit",
    ],
    "nboard": [
        "nboard 2\nset depth 2\n"
        f"set game (;GM[Othello]TI[5:00]BO[8 {'-' * 27}O*------*O{'-' * 27} *]"
        "B[F5//1.2]W[D6];)\nmove C3/0.5/1\nhint 2\ngo\nanalyze\nlearn\nping 1\nquit",
    ],
}


TARGETS = {
    **{
        name: Target(partial(dialect, name), lambda name=name: [s.encode() for s in _SCRIPTS[name]])
        for name in DIALECTS
    },
}
