import shlex
import sys

from crownhead import Board
from crownhead.apps.perft.descent import divide, find_difference
from crownhead.protocol.clients.client import Count
from support.commands import run_in
from support.matches import CROWNHEAD

# An engine whose white kings never capture from the row where they were crowned.
FAULTY_ENGINE = """
import sys
from crownhead import Board

def moves(board):
    return [m for m in board.legal_moves if not (m.is_capture and m.from_square in (1, 2, 3, 4)
            and board.piece_map()[m.from_square] == "W")]

def count(board, depth):
    total = 0
    for move in moves(board):
        total += below(board, move, depth)
    return total

def below(board, move, depth):
    board.push(move)
    leaves = count(board, depth - 1) if depth > 1 else 1
    board.pop()
    return leaves

for line in sys.stdin:
    head, _, played = line.strip().partition(" moves ")
    if head == "uci":
        print("id name Mine\\nuciok", flush=True)
    elif head.startswith("position"):
        board = Board(fen=head.partition("fen ")[2] or None)
        for move in played.split():
            board.push(move)
    elif head.startswith("go perft"):
        counts = {move: below(board, move, int(head.split()[2])) for move in moves(board)}
        print(*(f"{move}: {leaves}" for move, leaves in counts.items()), sep="\\n")
        print(f"\\nNodes searched: {sum(counts.values())}", flush=True)
"""
ROUND_TRIP = "B:W14,15,22,23:BK10"


def test_it_counts_by_itself(tmp_path):
    lines = run_in(tmp_path, ["perft"]).stdout.splitlines()
    assert (len(lines), lines[-1]) == (8, "nodes 179740")


def test_the_first_position_with_a_wrong_move_is_shown(tmp_path):
    engine = shlex.join([sys.executable, "-c", FAULTY_ENGINE])
    done = run_in(tmp_path, ["perft", "--engine", engine, "--fen", "W:W5:B2,12", "--depth", 6])
    assert done.returncode == 1
    assert "FEN    W:WK1:B6,12\nFrom   W:W5:B2,12\nAfter  5-1 2-6\n" in done.stdout
    assert done.stdout.endswith("Mine lacks 1x10\n")


def test_a_sound_engine_agrees_in_another_game(tmp_path):
    arguments = ["--game", "connect4", "--width", 5, "--depth", 4]
    done = run_in(tmp_path, ["perft", "--engine", shlex.join(CROWNHEAD), *arguments])
    assert done.returncode == 0
    assert done.stdout.endswith("agrees in this position, to depth 4\n")


def listing(*moves):
    return lambda board, depth: Count(len(moves), [(move, 1) for move in moves])


def test_moves_are_compared_by_meaning_and_each_fault_is_named():
    board = Board(ROUND_TRIP)
    assert find_difference(listing("10x10", "10x10"), board, 1) is None
    assert find_difference(listing("10x19x26x17x10"), board, 1).findings == ["lacks 10x17x26x19x10"]
    assert find_difference(listing("10x10", "10x10", "10x10", "10-6"), board, 1).findings == [
        "has '10x10' twice",
        "has '10-6' too, which is illegal",
    ]


def test_totals_alone_lead_to_the_position():
    def count(board, depth):
        """One move too many after 11-15 22-18."""
        route = board.move_stack == ["11-15", "22-18"][: board.ply()]
        return Count(board.perft(depth) + (route and board.ply() + depth == 3))

    difference = find_difference(count, Board(), 3)
    assert difference.board.move_stack == ["11-15", "22-18"]
    assert difference.findings == ["counts 2 at depth 1, not 1"]


def test_a_count_that_is_wrong_only_from_above_is_put_down_to_making_the_move():
    def count(board, depth):
        counts = divide(board, depth) | ({} if board.ply() else {"9-13": 8})
        return Count(sum(counts.values()), list(counts.items()))

    difference = find_difference(count, Board(), 2)
    assert difference.findings[0] == "counts 8 under 9-13, not 7"
    assert "making" in difference.findings[1]
