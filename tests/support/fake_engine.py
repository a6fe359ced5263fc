"""A stand-in engine that plays at random, or misbehaves as its arguments ask.

Run it with --help for the arguments.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path

GAMES_BEFORE_GATE = 4


def command(*arguments):
    """The words that start this engine."""
    return [sys.executable, __file__, *map(str, arguments)]


def command_line(*arguments):
    return " ".join(f'"{word}"' for word in command(*arguments))


def say(text):
    print(text, flush=True)


def commit(fault, log):
    """Answer `go` wrongly."""
    if fault == "crash":
        sys.exit("out of cheese")
    if fault == "hang":
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        log(f"pid {helper.pid}")
        time.sleep(600)
    while fault == "flood":
        sys.stdout.write("info string chatter\n" * 1000)
    while fault == "endless-line":
        sys.stdout.write("x" * 65536)
    if fault == "no-move":
        say("info string error: no clocks here\nbestmove (none)")
    if fault == "illegal":
        say("bestmove 1-32")
    if fault == "garbage":
        os.write(1, b'bestmove \xff}"\x1b[2J\n')


def wait_at_gate(log, gate):
    """Hold a match after its first few games, so that a test can strike while it runs."""
    while not gate.exists() and log.read_text().count("newgame") > GAMES_BEFORE_GATE:
        time.sleep(0.02)


def read_position(words):
    from crownhead import Board

    end = words.index("moves") if "moves" in words else len(words)
    board = Board(fen=" ".join(words[2:end]) or None)
    for move in words[end + 1 :]:
        board.push(move)
    return board


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("fault", nargs="?")
    parser.add_argument("--log", type=Path, help="where to note the process id and each command")
    parser.add_argument("--once", type=Path, help="commit the fault only if this file is new")
    parser.add_argument("--gate", type=Path, help="after a few games, wait until this file exists")
    parser.add_argument("--score", type=int, help="the score to claim for Black")
    parser.add_argument("--say", help="the answer to `go`, in which MOVE is the move it would play")
    parser.add_argument("--script", type=Path, help="a file that holds that answer")
    parser.add_argument("--name", default="Fake")
    parser.add_argument("--vary", action="store_true", help="play differently in every game")
    parser.add_argument("--delay", type=float, default=0)
    options = parser.parse_args()

    def log(text):
        if options.log:
            with options.log.open("a", encoding="utf-8") as file:
                print(text, file=file)

    log(f"pid {os.getpid()}")
    for line in sys.stdin:
        log(line.strip())
        words = line.split()
        if words[0] in ("uci", "ugi"):
            say(f"id name {options.name}")
            say(f"option name Skill Level type spin default 1\n{words[0]}ok")
        elif words[0] == "isready":
            say("readyok")
        elif words[0] == "setoption" and words[-1] == "bad":
            say("info string error: not a number\x1b[2J")
        elif words[0] == "position":
            position = words
        elif words[0] == "go" and options.fault and not (options.once and options.once.exists()):
            if options.once:
                options.once.touch()
            commit(options.fault, log)
        elif words[0] == "go":
            if options.gate:
                wait_at_gate(options.log, options.gate)
            board = read_position(position)
            time.sleep(options.delay)
            if options.score is not None:
                score = -options.score if board.turn.value else options.score
                say(f"info depth 3 multipv 1 score cp {score} nodes 10")
                say("info depth 2 multipv 2 score cp -999 nodes 20\ninfo nodes 42")
            chance = random.Random(None if options.vary else str(position))
            answer = options.script.read_text() if options.script else options.say
            answer = answer or "bestmove MOVE ponder 1-5"
            say(answer.replace("MOVE", chance.choice(board.legal_moves)))
        elif words[0] == "quit":
            break


if __name__ == "__main__":
    main()
