"""Controls stay where they are, in every window."""

import pytest
from playwright.sync_api import expect

from support.play_page import WINDOWS, boxes, is_in_view

pytestmark = pytest.mark.system

CONTROLS = "#board, .steps button, #tabs button, .bar button, #more button, #record > :not(#moves)"
LONG = "A remark that goes on and on. " * 30
GAME = f"""[Event "{LONG}"] [Black "{LONG}"] [FEN "B:W22,32:B9,K1"]
1. 9-14 {{{LONG}}} (9-13 32-28) 22-18 2. 14x23 32-27 3. 23x32 1-0"""


def each_window(page):
    for width, height in WINDOWS:
        page.page.set_viewport_size({"width": width, "height": height})
        expect(page["#tabs [aria-selected=true]"]).to_be_visible()
        assert page.page.evaluate("document.documentElement.scrollWidth") == width
        yield


def test_nothing_moves_as_a_game_is_stepped_through(page):
    page.load(GAME)
    for _ in each_window(page):
        places = boxes(page.page, CONTROLS)
        assert is_in_view(page.page, "#board .board, .steps button, #status")
        for key in [*["ArrowRight"] * 6, "Home", "ArrowRight", "ArrowDown", "h", "Home"]:
            page.keys(key)
            page.rests()
            assert boxes(page.page, CONTROLS) == places


def test_the_place_of_a_button_is_its_own_however_often_it_is_clicked(page):
    def click_often(button):
        x, y, width, height = boxes(page.page, button)[button[1:]]
        for _ in range(4):
            page.page.mouse.click(x + width / 2, y + height / 2)
            page.rests()

    page.start(fen="B:W18:B14")
    places = boxes(page.page, CONTROLS)
    page.click(14, 23)
    page.says("You win!")
    page.press("Undo")
    click_often("#redo")
    page.lists("14x23")
    page.press("Analysis")
    assert boxes(page.page, CONTROLS) == places

    page.load(f"XO{'-' * 54}XO{'-' * 6} X")
    page.play("c1", "pass", "c8")
    click_often("#undo")
    page.lists("c1", "pass", "c8")
    expect(page["#back"]).to_be_disabled()


def test_nothing_moves_at_home(page):
    places = boxes(page.page, "#choices .button")
    page["#start"].select_option("third-position")
    assert boxes(page.page, "#choices .button") == places
    for game in ("Othello", "Connect-4"):
        page.choose(game)
        assert boxes(page.page, "#choices .button") == places
    assert is_in_view(page.page, "#choices")


@pytest.mark.parametrize(
    ("game", "size"),
    [("Checkers", {}), ("Connect-4", {"width": 4, "height": 10}), ("Connect-4", {"width": 16})],
)
def test_any_board_is_in_view_with_its_result_and_its_numbers_can_be_read(page, game, size):
    page.start(game, "Two people", **size)
    for _ in each_window(page):
        assert is_in_view(page.page, "#board .board, .steps button, #status")
        pixels = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
        assert page["#board .number"].last.evaluate(pixels) >= 8.5
