"""The classic endings, proofs, and building databases."""

import json

import pytest
from playwright.sync_api import expect

from crownhead import Board, Engine, SearchControl
from crownhead.apps.play.web.api import Settings
from crownhead.apps.play.web.tasks import Coach
from crownhead.endgames import Endgames
from crownhead.games import get_game
from crownhead.proofs import Proof
from support.play_page import send, serving
from support.process import PATIENCE
from support.proofs import DRAW, SHORT_WIN, proving_engine

pytestmark = pytest.mark.system

ENDINGS = {
    key: start for key, start in get_game("checkers").presentation.starts.items() if start.goal
}


OTHER_GOALS = {"win": "draw", "draw": "win"}


def play_out(server, board, goal):
    """As the page asks for a hint, and for a reply in a classic ending."""
    while not board.is_game_over():
        question = {"fen": board.starting_fen, "moves": board.move_stack, "goal": goal}
        with send(server.address, "/api/move", question) as answer:
            board.push(json.loads(answer.readline())["move"])
        goal = OTHER_GOALS[goal]
    return board


@pytest.mark.parametrize("name", ENDINGS)
def test_hints_do_every_task_against_the_engine(server, name):
    board, goal = Board(ENDINGS[name].fen), ENDINGS[name].goal
    winner, known = board.turn if goal == "win" else None, Endgames().probe(board)
    assert play_out(server, board, goal).outcome().winner is winner
    if known and known.plies:
        assert board.ply() == known.plies


@pytest.mark.parametrize("name", [name for name in ENDINGS if name != "fifth-position"])
def test_a_task_is_proved_to_be_in_hand(name):
    coach = Coach(Engine(), SearchControl(), PATIENCE / 6)
    assert coach.can_reach(Board(ENDINGS[name].fen), ENDINGS[name].goal)


def test_a_task_that_is_too_hard_to_prove_is_judged_by_a_search(open_page):
    with serving(Settings(analysis_seconds=0.5)) as server:
        page = open_page(server)
        page.start("Two people", start="fifth-position")
        page.says("The draw seems in hand.")
        page.play("6-9")
        page.says("Draw probably thrown away")
        page.press("Take it back")
        page.says("The draw seems in hand.")


def test_beyond_the_databases_a_move_that_spoils_a_task_is_known_and_replaced():
    board, coach = Board(SHORT_WIN), Coach(proving_engine(), SearchControl(), PATIENCE)
    results = Endgames().probe_moves(board)
    slip = next(move for move, probe in results.items() if probe.result != "win")
    assert results[coach.sure_move(board, "win", slip)].result == "win"
    board.push(slip)
    assert coach.can_reach(board, "draw")


def test_a_side_that_is_to_win_is_not_held_to_a_proved_draw():
    board, coach = Board(DRAW), Coach(proving_engine(), SearchControl(), PATIENCE)
    assert coach.can_reach(board, "win") is False
    assert [coach.sure_move(board, "win", move) for move in board.legal_moves] == board.legal_moves


def test_a_classic_ending_is_defended_at_full_strength_and_a_slip_is_told(page):
    page.start(start="third-position")
    expect(page["#far-player"]).to_contain_text("Full strength")
    page.says("The win is in hand.")
    results = Endgames().probe_moves(Board(ENDINGS["third-position"].fen))
    slip = next(move for move, probe in results.items() if probe.result == "draw")
    with page.page.expect_request("**/api/move") as asked:
        page.type_move(slip)
    assert asked.value.post_data_json["level"] == "max"
    page.says(f"the win is gone after {slip}")
    page.press("Take it back")
    page.says("The win is in hand.")


def test_after_a_reload_a_slip_is_taken_back_to_the_last_position_that_held(page):
    board = Board(ENDINGS["first-position"].fen)
    page.start("Two people", start="first-position")
    for move in ("23-27", "28-32"):
        page.says("The win is in hand.")
        page.play(move)
        board.push(move)
    page.says("The win is in hand.")
    results = Endgames().probe_moves(board)
    page.play(next(move for move, probe in results.items() if probe.result != "win"))
    page.page.reload()
    page.press("Take it back")
    page.shows(board.fen())


@pytest.mark.parametrize(
    ("name", "headline"), [("paynes-draw", "Task done"), ("first-position", "Task failed")]
)
def test_the_end_of_a_task_is_told(page, name, headline):
    page.start("Two people", start=name)
    page.press("Analysis")
    moves = {
        "paynes-draw": ["26-23", "14-10", "23-26", "10-14"],
        "first-position": ["23-18", "28-32", "18-23", "32-28"],
    }
    page.play(*moves[name] * 2)
    page.says(headline)


def test_a_position_is_proved_and_its_proof_walked_and_saved(open_page):
    with serving(Settings(analysis_seconds=0.1, options={"EgdbPieces": 4})) as server:
        page = open_page(server)
        page.load(DRAW)
        page.tab("Proof")
        page.press("Prove")
        expect(page["#proof-effort"]).to_contain_text("a proof of")
        expect(page["#proved"]).to_have_text("Draw")
        page.page.reload()
        page["#proof-moves .chip"].first.click()
        page.moves(1)
        expect(page["#proved"]).to_have_text("Draw")
        with page.page.expect_download() as download:
            page.press("Save proof")
        Proof.open(download.value.path()).check(Endgames())


def test_a_shipped_proof_is_walked_without_proving(page):
    page.load(ENDINGS["fourth-position"].fen)
    page.tab("Proof")
    expect(page["#proved"]).to_have_text("Black wins")
    page.press("Add its line")
    expect(page["#moves [aria-current]"]).to_be_visible()
    page.keys("ArrowRight")
    expect(page["#proof-moves .chip.win"].first).to_be_visible()


def test_databases_are_built_with_progress(open_page, tmp_path):
    with serving(Settings(options={"EgdbPath": str(tmp_path)})) as server:
        page = open_page(server)
        page.press("Databases")
        expect(page["#pieces"]).to_have_value(str(Endgames().pieces + 1))
        # Long enough to be stopped, and little work until then.
        page["#pieces"].select_option("6")
        expect(page["#build-cost"]).to_contain_text("of memory")
        page.press("Build")
        expect(page["#build-note"]).to_contain_text("Building")
        page.page.reload()
        page.press("Stop")
        expect(page["#build-note"]).to_contain_text("Stopped")
        page["#pieces"].select_option("3")
        page.press("Build")
        expect(page["#build-note"]).to_contain_text("up to 3 pieces is built")
        expect(page["#build-progress"]).to_have_attribute("value", "1")
    assert any(file.parent == tmp_path for file in Endgames(tmp_path).files)
