"""Hub, driven by the real pydraughts, whose own rules judge every move."""

import logging
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from random import Random

import draughts
import pytest
from draughts.engine import HubEngine, Limit
from draughts.tournament import RoundRobin

from support.process import COMMAND, PATIENCE

HUB = [*COMMAND, "hub"]


@contextmanager
def hub_engine(**options):
    engine = HubEngine(HUB)
    try:
        engine.configure({"variant": "english", "Seed": 1, **options})
        engine.init()
        yield engine
    finally:
        engine.quit()
        engine.p.communicate(timeout=PATIENCE)


@pytest.fixture(autouse=True)
def _no_complaints(caplog):
    """pydraughts only logs the lines that it does not expect, errors among them."""
    yield
    records = caplog.get_records("call")
    assert [record.getMessage() for record in records if record.levelno >= logging.WARNING] == []


def play_against_random_moves(board, our_turn):
    random = Random(1)
    with hub_engine() as engine:
        while not board.is_over():
            if board.turn == our_turn:
                board.push(engine.play(board, Limit(nodes=5000), False).move)
            else:
                board.push(random.choice(board.legal_moves()))


@pytest.mark.parametrize("color", [draughts.BLACK, draughts.WHITE], ids=["black", "white"])
def test_a_whole_game_with_either_colour(color):
    board = draughts.Board("english")
    play_against_random_moves(board, color)
    assert board.winner() == color


@pytest.mark.parametrize(
    "fen", ["W:W18,K27,30,31:B1,6,K15", "B:W14,15,22,23,32:B1,2,3,K10"], ids=["white", "round-trip"]
)
def test_a_whole_game_from_a_fen(fen):
    board = draughts.Board("english", fen)
    color = board.turn
    play_against_random_moves(board, color)
    assert board.winner() == color


def test_a_win_is_read_with_its_length():
    with hub_engine() as engine:
        result = engine.play(draughts.Board("english", "W:W22:B10,18"), Limit(depth=5), False)
    assert result.move.steps_move == [22, 15, 6]
    assert result.info["score"] == {"win": 1}


@pytest.mark.parametrize("ending", ["ponderhit", "stop"])
def test_pondering(ending):
    board = draughts.Board("english")
    with hub_engine() as engine, ThreadPoolExecutor() as pool:
        first = engine.play(board, Limit(depth=6), False)
        board.push(first.move)
        board.push(first.ponder)
        pondering = pool.submit(engine.play, board, Limit(time=1, inc=0.01), True)
        while not wait([pondering], timeout=0.3).done and engine._last_sent != "go ponder":
            pass
        assert not pondering.done()
        getattr(engine, ending)()
        move = pondering.result(timeout=PATIENCE).move
    assert move.steps_move in [legal.steps_move for legal in board.legal_moves()]


@pytest.mark.skipif("sys.platform == 'win32'", reason="it ends engines by a console's Ctrl-Break")
def test_a_tournament_on_the_clock(tmp_path):
    players = [(HUB, "hub", {"Level": level, "Seed": 1}, None) for level in ("max", "easy")]
    games = tmp_path / "games.pdn"
    tournament = RoundRobin(str(games), players, 0.2, 0.01, variant="english", max_moves=30)
    assert sum(tournament.play()) == 4
    assert games.read_text().count('[PlyCount "') == 2
