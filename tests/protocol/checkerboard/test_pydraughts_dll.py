"""On Windows, pydraughts can load the DLL, as a host that somebody else wrote."""

import sys

import pytest

from crownhead.protocol.checkerboard import installer

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs a Windows Python")


@pytest.mark.parametrize("fen", ["startpos", "B:W14,15,22,23,32:B1,2,3,K10"])
def test_pydraughts_plays_through_the_dll(tmp_path, fen):
    from draughts import Board
    from draughts.engine import CheckerBoardEngine, Limit

    (tmp_path / "engines").mkdir()
    engine = CheckerBoardEngine(str(installer.install(tmp_path)))
    try:
        assert engine.id["name"].startswith("Crownhead")
        board = Board("english", fen)
        while not board.is_over() and len(board.move_stack) < 20:
            legal = [move.steps_move for move in board.legal_moves()]
            move = engine.play(board, Limit(movetime=0.02)).move
            assert move.steps_move in legal
            board.push(move)
    finally:
        engine.kill_process()
