"""Stands in for Wine and the DLL's host. It plays the first legal move, and logs what it is asked.

The "DLL" is a header and then JSON: its `name`, and the `statuses` that each search shows.
"""

import json
import os
import struct
import sys
import time
from pathlib import Path

HEADER_BYTES = 70
PIECES = {"5": "W", "9": "WK", "6": "B", "a": "BK"}


def write_dll(path, machine=0x8664, **behaviour):
    header = struct.pack("<2s58xI4sH", b"MZ", 64, b"PE\0\0", machine)
    path.write_bytes(header + json.dumps(behaviour).encode())
    return path


def install_as_wine(folder, monkeypatch):
    wine = folder / "wine"
    wine.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{__file__}" "$2"\n')
    wine.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def place(square):
    row, index = divmod(square - 1, 4)
    return 8 * (6 - 2 * index + row % 2) + row


def play(cells, color):
    from crownhead import Board

    pieces = [PIECES[cells[place(n)]] + str(n) for n in range(1, 33) if cells[place(n)] != "0"]
    white, black = (",".join(p[1:] for p in pieces if p[0] == side) for side in "WB")
    board = Board(f"{'WB'[color - 1]}:W{white}:B{black}")
    board.push(move := board.legal_moves[0])
    after = ["0"] * 64
    for square, piece in board.piece_map().items():
        after[place(square)] = {"w": "5", "W": "9", "b": "6", "B": "a"}[piece]
    return move, "".join(after)


def main(dll):
    behaviour = json.loads(dll.read_bytes()[HEADER_BYTES:])
    values = {"name": behaviour.get("name", "Fake"), "book": "3", "hashsize": "32"}
    values["gametype"] = behaviour.get("gametype", "21")
    searches = 0
    print("ready", flush=True)
    for line in sys.stdin:
        with dll.with_suffix(".log").open("a") as log:
            log.write(line)
        words = line.split()
        if words[0] == "command":
            name = words[min(2, len(words) - 1)]
            if words[1] == "set" and name in values:
                values[name] = words[3]
            print(f"reply 1 {values[name]}" if name in values else "reply 0 ?", flush=True)
        elif words[0] == "getmove":
            searches += 1
            if searches == 1 and "loads_for" in behaviour:
                print("status loading book\nstatus loading databases", flush=True)
                time.sleep(behaviour["loads_for"])
            move, cells = play(words[1], int(words[2]))
            if searches == behaviour.get("stalls_at"):
                sys.stdin.readline()
                print(
                    "stopped interrupt: best 0-0 value 0", f"moved {words[1]}", sep="\n", flush=True
                )
                continue
            for status in behaviour.get("statuses", ()):
                print(status.replace("MOVE", move))
            print("moved", cells, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
