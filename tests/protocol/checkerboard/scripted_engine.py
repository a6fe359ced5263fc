"""An engine that keeps what it hears in `heard.txt`, and answers `go` with `answer.txt`.

In an answer, `die` ends the process and `hang` leaves it deaf. Both files are where it runs.
"""

import os
import sys
from pathlib import Path

HANDSHAKE = """\
id name Scripted 1.0
option name Hash type spin default 32 min 1 max 4096
option name MultiPV type spin default 1 min 1 max 256
option name DrawPlies type spin default 80 min 0 max 1000
option name OwnBook type check default true
option name BookVariety type spin default 0 min 0 max 100
option name BookFile type string default <empty>
uciok"""

if os.name == "posix":
    os.set_blocking(0, True)
sys.stdin.reconfigure(encoding="utf-8")
is_deaf = False
with Path("heard.txt").open("a", encoding="utf-8", buffering=1) as heard:
    for line in map(str.strip, sys.stdin):
        print(line, file=heard)
        answer = {"uci": HANDSHAKE, "isready": "readyok"}.get(line, "")
        if line.startswith("go"):
            answer = Path("answer.txt").read_text()
        for said in answer.splitlines():
            if said == "die":
                sys.exit(1)
            is_deaf |= said == "hang"
            if not is_deaf:
                print(said, flush=True)
