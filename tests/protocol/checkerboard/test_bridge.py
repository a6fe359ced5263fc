"""The DLL under Wine, with the real engine behind it."""

import re

import pytest

from crownhead import Board, __version__
from support.checkerboard import (
    DRAW,
    INFINITE,
    LOSS,
    UNKNOWN,
    WIN,
    cell_of,
    eventually,
    windows_path,
)

pytestmark = pytest.mark.system

MIDDLE_GAME = Board("W:W21,23,26,27,30,K32:BK1,3,6,7,10,12")


@pytest.fixture
def host(bridge):
    bridge.install()
    return bridge.load()


def test_what_the_gui_asks_at_the_start_and_from_its_menus(bridge, host):
    assert host.command("name") == f"Crownhead {__version__} {bridge.name}"[:30]
    assert host.command("get movelist B:W1:B") is None
    assert host.command("get gametype") == "21"
    assert host.command("get dbmbytes") is None
    assert host.command("set Game othello") is None
    assert host.command("sing") is None
    assert int(host.command("get cpus")) >= 1
    assert (bridge.engines / host.command("help")).is_file()
    assert "|Level = max|" in host.command("about")
    assert host.command("about").endswith("set NAME VALUE")
    assert "Static score for White" in host.command("staticevaluation W:W21,22:B1")
    assert "33" in host.command("staticevaluation W:W33:B1")


def test_a_whole_game(host):
    board = Board(draw_plies=79)
    history = [board.fen()]
    while not board.is_game_over():
        host.command(f"set gamehist {' '.join(history)}")
        answer = host.getmove(board, 0.01)
        assert answer.move, answer.status
        board.push(answer.move)
        history = [*history, answer.move] if board.state.reversible_plies() else [board.fen()]
    assert board.ply() > 10


def test_results_are_claimed_only_when_proved(host):
    assert host.getmove(Board()).result == UNKNOWN
    assert host.getmove(Board("W:WK18,K19,K22:BK4"), 0.2).result == WIN
    assert host.getmove(Board("B:WK18,K19,K22:BK4"), 0.2).result == LOSS
    answer = host.getmove(Board("B:WK32:BK1"))
    assert answer.result == DRAW
    assert answer.status.startswith("database draw")
    host.command("set enable_wld 0")
    assert host.getmove(Board("B:WK32:BK1")).result == UNKNOWN


def test_a_move_is_described(host):
    answer = host.getmove(Board("B:W14,K23,K32:B9"))
    assert answer.move == "9x18x27"
    numbers = answer.description
    assert numbers[:7] == [2, 6, 6, *cell_of(9), *cell_of(27)]
    assert numbers[9:13] == [*cell_of(18), *cell_of(27)]
    assert numbers[31:35] == [*cell_of(14), *cell_of(23)]
    assert numbers[55:57] == [5, 9]
    assert host.getmove(Board("B:W26,27:B22")).description[:3] == [1, 10, 6]
    assert host.getmove(Board("B:W14,15,22,23,32:BK10")).description[0] == 4


def test_the_history_lets_a_lost_game_be_drawn_by_repetition(host):
    start, moves = "W:WK29,K30,K32:BK1", "32-28 1-5 28-32 5-1 32-28 1-5 28-32"
    board = Board(start)
    for move in moves.split():
        board.push(move)
    host.command("set enable_wld 0")
    host.command(f"set gamehist {start} {moves}")
    answer = host.getmove(board, 0.1)
    assert re.match(r"5-1 [+-]\d;", answer.status)
    # A history that leads elsewhere, or nowhere, gives way to the board.
    for history in (f"{start} 32-28", f"{start} 1-2", "rubbish " * 1000):
        host.command(f"set gamehist {history}")
        assert host.getmove(Board()).move


def test_a_count_in_the_history_is_kept(host):
    start, board = "W:WK18,K19,K22:BK4", Board("B:WK15,K18,K22:BK4")
    for count, result in (("", LOSS), (":H76", UNKNOWN)):
        host.command(f"set gamehist {start}{count} 19-15")
        assert host.getmove(board, 0.2).result == result


def test_a_relative_path_starts_from_the_current_folder(bridge, host):
    folder = bridge.engines.parent / "my db"
    folder.mkdir()
    (folder / "0m1k-0m1k.wdl").write_bytes(b"rubbish")
    (bridge.engines / "elsewhere").mkdir()
    assert "must name a folder" in host.command("set dbpath elsewhere")
    assert "0m1k-0m1k.wdl" in host.command("set check_wld_dir engines\\..\\my db")
    for text in ("my db", '"my db"'):
        host.command(f"set dbpath {text}")
        assert host.command("get dbpath") == windows_path(folder)
    assert "0m1k-0m1k.wdl" in host.getmove(MIDDLE_GAME).status
    assert host.command("set dbpath") == "EgdbPath = "


def test_an_infinite_search_shows_its_progress_takes_commands_and_plays_now(host):
    host.start(MIDDLE_GAME, INFINITE)
    shape = r"\d+-\d+ [+-]\d+; depth \d\d+/\d+, [\d.]+ s, \d+ kN/s; pv \d"
    eventually(lambda: re.match(shape, host.ask("status")))
    assert host.command("get gametype") == "21"
    assert host.command("set hashsize 16") == "Hash = 16 from the next move"
    assert host.command("staticevaluation B:W21:B1") == "The engine is searching."
    host.ask("playnow")
    assert host.finish().move
    assert host.command("get hashsize") == "16"


def test_all_scores_shows_every_move(host):
    host.command("set allscores 1")
    assert host.command("get allscores") == "1"
    scores = host.getmove(MIDDLE_GAME, 0.2).status.split(";")[0].split(", ")
    assert sorted(score.split()[0] for score in scores) == sorted(MIDDLE_GAME.legal_moves)


def test_options_are_checked_by_the_engine_and_outlast_the_gui(bridge, host):
    folder = bridge.engines / "bases de données"
    folder.mkdir()
    settings = {
        "hashsize": "8",
        "searchthreads": "2",
        "max_dbpieces": "4",
        "dbpath": windows_path(folder),
        "level": "easy",
    }
    for name, value in settings.items():
        assert " = " in host.command(f"set {name} {value}")
    assert "Hash must be" in host.command("set hashsize 0")
    assert "must name a folder" in host.command("set dbpath C:\\nowhere")
    assert "accepts" in host.command("set check_wld_dir C:\\windows")
    host.close()

    host = bridge.load()
    assert {name: host.command(f"get {name}") for name in settings} == settings
    assert re.match(r"[\d-]+ [+-]\d+; depth 1/", host.getmove(MIDDLE_GAME).status)
    host.close()

    folder.rmdir()
    answer = bridge.load().getmove(MIDDLE_GAME)
    assert answer.move
    assert answer.status.startswith("EgdbPath is not set")


def test_a_damaged_database_is_named_and_play_goes_on(bridge, host):
    (bridge.engines / "0m1k-0m1k.wdl").write_bytes(b"rubbish")
    assert "0m1k-0m1k.wdl" in host.command(f"set check_wld_dir {windows_path(bridge.engines)}")
    assert "0m1k-0m1k.wdl" not in host.getmove(MIDDLE_GAME).status
    host.command(f"set dbpath {windows_path(bridge.engines)}")
    answer = host.getmove(MIDDLE_GAME)
    assert answer.move
    assert "0m1k-0m1k.wdl" in answer.status


def test_a_board_that_cannot_be_is_left_alone(host):
    board = Board("B:W21:B1")
    host.start(board, 0.01)
    assert host.finish().move
    # Two white men on Black's back row, where they would be kings.
    host.ask("getmove 1 0.01 0 0 5" + " 0" * 15 + " 5" + " 0" * 47)
    assert int(host.ask("wait").split()[0]) == UNKNOWN
    assert "crowning row" in host.ask("status")
    assert host.getmove(board).move
