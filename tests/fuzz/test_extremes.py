"""What fills the kernels' fixed buffers. `.ci/fuzz` runs these under the sanitizers."""

import threading

import pytest

from crownhead import Board, Engine, Limit
from crownhead.limit import MAX_DEPTH
from crownhead.options import ALGORITHMS
from support.process import script

CROWDED = {
    "the most steps": ("checkers", "B:WK29:BK6-8,K14-16,K22-24,K5,K13,K21", 42),
    "the most and the longest jumps": ("checkers", "B:W6-8,14-16,22-24:BK1-4", 34),
    "othello": (
        "othello",
        "-X----X--OOOO-OX-OX--X-X--XO-O---OX---O--XXO-XO--OOX-XO------OX- X",
        34,
    ),
    "cards": ("cards", "30:7:WSCNDF:-:-,-,-,-,- 30:7:WSCNDF:-:-,-,-,-,- 1", 700),
    "connect4": ("connect4", "/".join(["-" * 16] * 10), 16),
}


def assert_replays(board, pv):
    board = board.copy()
    for move in pv:
        assert move in board.legal_moves
        board.push(move)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", CROWDED)
def test_every_move_of_a_crowded_position_is_searched(name, algorithm):
    game, fen, least_moves = CROWDED[name]
    board = Board(game, fen)
    assert len(board.legal_moves) >= least_moves
    engine = Engine(hash=1, threads=2, algorithm=algorithm)
    for line in engine.search(board, Limit(nodes=20_000), multipv=256).lines:
        assert_replays(board, line.pv)


@pytest.mark.parametrize("fen", ["B:WK32:BK1", "B:WK29,K32:BK1,K4", "B:W21,22,K30:B1,K12"])
def test_the_deepest_search_fits_a_small_stack(fen):
    board, results = Board(fen, draw_plies=0), []
    engine = Engine(hash=4, egdb_pieces=0, evaluation="classic")
    limit = Limit(depth=MAX_DEPTH, nodes=1_000_000)
    # As little as a thread gets on macOS.
    usual = threading.stack_size(512 << 10)
    thread = threading.Thread(target=lambda: results.append(engine.search(board, limit)))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert_replays(board, results[0].pv)
    assert results[0].info.depth == MAX_DEPTH or len(board.piece_map()) > 2


def test_a_game_of_ten_thousand_plies_is_searched():
    fen = "B:WK29,K30,K32:BK1,K3,K4"
    board = Board(fen, draw_plies=0)
    for move in ["1-5", "32-28", "5-1", "28-32"] * 2500:
        board.push(move)
    position = f"position fen {fen} moves {' '.join(board.move_stack)}"
    *_, answer = script("setoption name DrawPlies value 0", position, "go depth 9")
    assert answer.split()[1] in board.legal_moves
