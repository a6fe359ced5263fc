"""The HTML report in a real browser."""

import pytest

from crownhead import Board
from support.analyses import FORMULA, MARKUP, analyse, game_with_awkward_text
from support.play_page import WINDOWS, boxes, is_in_view

pytestmark = pytest.mark.system


@pytest.fixture
def open_report(browser, tmp_path):
    """Any error on the page, and any request for another file, fails the test."""
    page = browser.new_page(reduced_motion="reduce")
    path = tmp_path / "report.html"
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*arguments, **options):
        analyse(*arguments, "--depth", 6, "-o", path, **options)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []
    assert all(url.startswith((path.as_uri(), "data:")) for url in requests)


@pytest.fixture
def page(open_report):
    games = f'{game_with_awkward_text()}11-15 11-15 *\n[FEN "W:W18,K32:B14,1"] *'
    return open_report("-", stdin=games, code=1)


def pieces_on(page):
    drawn = page.eval_on_selector_all(
        ".piece", "pieces => pieces.map(piece => [piece.dataset.square, [...piece.classList]])"
    )
    return {
        int(square): classes[1][0].upper() if "king" in classes else classes[1][0]
        for square, classes in drawn
    }


def test_the_board_follows_the_keys(page):
    board = Board()
    for move in ("11-15", "24-20", "8-11", "23-19", "15x24"):
        page.keyboard.press("ArrowRight")
        board.push(move)
        assert pieces_on(page) == board.piece_map()
    page.keyboard.press("Home")
    assert pieces_on(page) == Board().piece_map()


def test_a_turning_point_shows_the_choice_on_the_position_before_it(page):
    page.click(".turning-point:has-text('4... 19-16')")
    page.reload()
    assert page.inner_text("#verdict .badge") == "Blunder"
    assert page.inner_text(".move[aria-current]").startswith("19-16??")
    board = Board(page.inner_text("#fen"))
    assert page.locator(".arrow").count() == 2
    assert pieces_on(page) == board.piece_map()
    assert set(page.locator(".candidates b").all_inner_texts()) <= set(board.legal_moves)
    page.keyboard.press("ArrowRight")
    board.push("19-16")
    assert (pieces_on(page), page.locator(".arrow").count()) == (board.piece_map(), 0)


def test_a_better_line_can_be_followed_and_left(page):
    page.click(".turning-point:has-text('4... 19-16')")
    board = Board(page.inner_text("#fen"))
    page.keyboard.press("ArrowRight")
    game_position = page.inner_text("#fen")
    page.click(".candidates b .step >> nth=0")
    for _ in range(4):
        board.push(page.inner_text(".step[aria-current]"))
        assert (page.inner_text("#fen"), pieces_on(page)) == (board.fen(), board.piece_map())
        page.click("#forward")
    page.click("#resume")
    assert page.inner_text("#fen") == game_position


def test_a_problem_is_played_out_to_its_end(open_report):
    board = Board("W:WK19,K23:B12,K28")
    page = open_report("--fen", board.fen())
    while page.is_enabled("#forward"):
        page.keyboard.press("ArrowRight")
        board.push(page.inner_text(".step[aria-current]"))
        assert page.inner_text("#fen") == board.fen()
    assert (board.ply(), board.result()) == (61, "0-1")


def test_a_count_is_shown_and_is_not_taken_for_a_piece(open_report):
    board = Board("W:WK19,K23:B12,K28:H30")
    page = open_report("--fen", board.starting_fen)
    assert (page.inner_text("#fen"), pieces_on(page)) == (board.starting_fen, board.piece_map())


def test_a_click_on_the_graph_goes_to_that_move(page):
    width = page.locator(".graph").bounding_box()["width"]
    page.click(".graph", position={"x": width - 8, "y": 40})
    assert page.inner_text("#verdict .headline").startswith("5. 12x19")


def test_names_and_comments_are_shown_as_text(page):
    page.click("#forward")
    assert page.inner_text("h1") == f"{MARKUP} \u2013 {FORMULA}"
    assert page.inner_text(".comment") == f"@{MARKUP}"
    assert page.locator("img[src=x]").count() == 0


def test_other_records_can_be_chosen_and_bad_ones_are_listed(page):
    page.select_option("#games", index=1)
    assert pieces_on(page) == {1: "b", 14: "b", 18: "w", 32: "W"}
    assert "18x9" in page.inner_text("#verdict")
    assert "record 2" in page.inner_text("#errors")


def test_controls_stay_where_they_are_in_any_window(page):
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        page.select_option("#games", index=0)
        page.evaluate("scrollTo(0, 0)")
        controls = "#board, #chooser > *, #controls > *"
        places = boxes(page, controls)
        assert is_in_view(page, controls)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator("#players").evaluate("table => table.scrollWidth == table.clientWidth")
        for action in ["#last", "#back", ".turning-point", ".candidates .step", "#next-game"]:
            page.locator(action).first.dispatch_event("click")
            assert boxes(page, controls) == places


def test_another_game_is_shown_as_a_picture(open_report):
    page = open_report("--game", "othello", "--fen", "startpos")
    page.wait_for_selector("#picture")
    assert page.locator("#picture").evaluate("picture => picture.decode().then(() => true)")
    assert page.locator(".board").is_hidden()
