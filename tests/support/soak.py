"""Fast games through the protocol, with threads, pondering and stops.

`python -m support.soak GAMES [SEED]`, in tests/, fails at a crash, a hang, an error or an illegal
move, and prints the engine's memory as it goes.
"""

import sys
import time
from random import Random

import psutil

from crownhead import Board
from crownhead.openings import eleven_man
from support.process import Conversation

MOST_PLIES = 120
REPORTS = 10


class Soak:
    def __init__(self, engine, seed):
        self.engine, self.random = engine, Random(seed)
        self.openings = eleven_man(lost=True)
        self.searches = 0

    def play_game(self):
        random = self.random
        threads = random.choice((1, 1, 2))
        self.engine.send(f"setoption name Threads value {threads}", "ucinewgame")
        board = Board(random.choice(self.openings).fen, draw_plies=30)
        while not board.is_game_over() and board.ply() < MOST_PLIES:
            moves = board.legal_moves
            board.push(moves[0] if len(moves) == 1 and random.random() < 0.9 else self.ask(board))

    def ask(self, board):
        random, engine = self.random, self.engine
        position = f"position fen {board.starting_fen} moves {' '.join(board.move_stack)}"
        limit = random.choice((f"nodes {random.randint(1, 400)}", "depth 2", "btime 9 wtime 9"))
        if random.random() < 0.8:
            engine.send(position, f"go {limit}")
        else:
            start, end = random.choice(
                (
                    (f"go ponder {limit}", "ponderhit"),
                    (f"go ponder {limit}", "stop"),
                    ("go infinite", "stop"),
                    ("go movetime 5000", "isready\nstop"),
                    (f"go {limit}", "stop"),
                )
            )
            engine.send(position, start)
            time.sleep(random.choice((0, random.random() / 2000)))
            engine.send(end)
        *others, answer = engine.until("bestmove")
        assert not [line for line in others if "error" in line], (position, others)
        after = board.copy()
        for move in answer.split()[1::2]:
            assert move in after.legal_moves, (position, answer)
            after.push(move)
        self.searches += 1
        return answer.split()[1]


def soak(games, seed):
    """Yields the games and searches so far, and the engine's own memory in MiB."""
    with Conversation() as engine:
        engine.send("setoption name Hash value 1")
        player = Soak(engine, seed)
        for number in range(1, games + 1):
            player.play_game()
            if number % max(games // REPORTS, 1) == 0:
                memory = psutil.Process(engine.process.pid).memory_info()
                # Mapped files count as shared, and the system may drop their pages.
                yield number, player.searches, (memory.rss - getattr(memory, "shared", 0)) / 2**20
        engine.send("quit")
        assert engine.process.wait(60) == 0


if __name__ == "__main__":
    games, seed, *_ = *map(int, sys.argv[1:]), 1
    for report in soak(games, seed):
        print("{} games, {} searches, {:.1f} MiB".format(*report), flush=True)
