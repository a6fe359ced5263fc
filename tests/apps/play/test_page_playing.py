import re

import pytest
from playwright.sync_api import expect

from crownhead import Board, openings
from crownhead.apps.play.web.api import Settings
from crownhead.options import LEVEL_NAMES
from support.matches import wait_until
from support.play_page import serving

pytestmark = pytest.mark.system

START = Board().fen()
TWO_ROUTES = "B:W14,15,22,23:B1,10,11"


def after(*moves, game="checkers", fen=None):
    board = Board(game, fen)
    for move in moves:
        board.push(move)
    return board


def test_how_to_play_has_a_legal_picture_for_each_rule(page):
    for game, count in [("Checkers", 6), ("Othello", 3)]:
        page.choose(game)
        page.press("How to play")
        expect(page["#rules figure"]).to_have_count(count)
        for picture in page["#rules figure .board"].all():
            fen = picture.get_attribute("aria-label").partition(" position ")[2]
            assert Board(game.lower(), fen).fen()
        page.press("Close")
    page.choose("Connect-4")
    page.press("How to play")
    expect(page["#rules .winning"]).to_have_count(4)


def test_quit_asks_and_then_stops_the_server(open_page):
    with serving(Settings()) as server:
        page = open_page(server)
        page.press("Quit")
        page.press("Cancel")
        assert not server.should_exit
        page.press("Quit")
        page["#confirm-yes"].click()
        expect(page["#stopped"]).to_contain_text("Crownhead has stopped")
        wait_until(lambda: not server.thread.is_alive())


def test_the_engine_plays_the_other_side_at_the_chosen_level(page):
    levels = page["#level option"]
    assert [option.get_attribute("value") for option in levels.all()] == list(LEVEL_NAMES)
    expect(levels).to_contain_text(["Easy", "Medium", "Hard"])
    with page.page.expect_request("**/api/move") as asked:
        page.start("White", level="hard")
    assert asked.value.post_data_json["level"] == "hard"
    page.shows(after(*page.moves(1)).fen())
    page.says("Your move")
    assert page.centre(32)[1] > page.centre(1)[1]


def test_a_ballot_is_drawn_and_cannot_be_undone(page):
    page.start("White", start="ballot")
    assert tuple(page.moves(3)) in {ballot.moves for ballot in openings.three_move()}
    expect(page["#game-title"]).to_contain_text("Ballot")
    expect(page["#undo"]).to_be_disabled()


def test_eight_men_and_a_classic_ending(page):
    page.start(start="eight-men")
    page.shows(Board("B:W25-32:B1-8").fen())
    page.press("Home")
    page.start(start="first-position")
    page.shows("W:WK19,K23:B12,K28")
    expect(page["#game-title"]).to_have_text("First Position: White to play and win")
    page.says("Your move")


def test_a_position_is_set_up_by_hand(page):
    page.choose("Two people")
    page["#start"].select_option("by-hand")
    page.press("Play")
    page.press("Clear the board")
    expect(page["#editor-problem"]).to_have_text("Each side needs a piece.")
    page.click(30, 9, 10, board="#editor-board")
    expect(page["#editor-problem"]).to_contain_text("crowning row")
    expect(page["#editor-start"]).to_be_disabled()
    page.choose("White king")
    page.click(30, board="#editor-board")
    page.choose("Remove")
    page.click(10, board="#editor-board")
    page.choose("White")
    page.press("Start from here")
    page.shows("W:WK30:B9")
    page.press("Edit position")
    page.press("Normal position")
    page.press("Back")
    page.shows("W:WK30:B9")


def test_two_people_move_by_click_and_by_drag(page):
    page.start("Two people")
    page.click(11)
    assert (page.marked(".selected"), page.marked(".target")) == ({11}, {15, 16})
    page.click(12)
    assert page.marked(".target") == {16}
    page.click(16)
    page.lists("12-16")
    page.says("White to move")
    page.drag(24, 20)
    page.lists("12-16", "24-20")
    page.shows(after("12-16", "24-20").fen())


def test_an_empty_square_or_an_illegal_target_changes_nothing(page):
    page.start()
    page.click(15, 22)
    assert page.marked(".selected") == set()
    page.click(11, 18, 13, 22)
    assert page.marked(".selected") == {11}
    piece = page['#board .piece[data-square="11"]']
    place = piece.bounding_box()
    page.drag(11, 19)
    assert piece.bounding_box() == place
    page.click(1)
    page.says("The piece on 1 cannot move.")
    page.type_move("11-19")
    page.says("can play only")
    page.shows(START)
    page.lists()


def test_a_compulsory_capture_is_explained(page):
    page.start("Two people", fen="B:W18,32:B9,15")
    page.says("Captures are compulsory: Black must play 15x22.")
    page.click(9, 13)
    assert (page.marked(".must"), page.marked(".selected")) == ({15}, set())
    page.says("Captures are compulsory")
    page.click(15, 22)
    page.lists("15x22")


def test_an_ambiguous_route_is_chosen_square_by_square(page):
    page.start("Two people", fen=TWO_ROUTES)
    page.click(10, 26)
    page.says("Choose the next square: 17 or 19.")
    page.click(19)
    page.lists("10x19x26")
    page.press("Undo")
    page.rests()
    page.drag(11, 18)
    assert (page.marked(".target"), page.marked(".taken")) == ({25, 27}, {15})
    page.shows(TWO_ROUTES)
    page.click(27)
    page.lists("11x18x27", "10x19x26")


def test_a_king_can_jump_in_a_circle(page):
    page.start("Two people", fen="B:W14,15,22,23,32:BK10")
    page.click(10, 10)
    assert page.marked(".selected") == set()
    page.click(10, 17)
    page.lists("10x17x26x19x10")


def test_a_multiple_jump_is_animated_hop_by_hop(open_page):
    page = open_page(reduced_motion="no-preference")
    page.start("Two people", fen="B:W7,15,23,32:B3")
    page.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (frames, timing) {
            if (frames[0]?.transform) window.stops = frames.map((frame) => frame.transform);
            return animate.call(this, frames, timing);
        };
    }""")
    page.click(3, 26)
    page.lists("3x10x19x26")
    squares = [page[f'#board .square[data-square="{square}"]'] for square in (3, 10, 19, 26)]
    centres = [[int(square.get_attribute(axis)) + 50 for axis in "xy"] for square in squares]
    assert page.page.evaluate("stops") == [f"translate({x}px, {y}px)" for x, y in centres]
    assert page.marked(".piece") == {26, 32}


def test_undo_and_redo_go_from_turn_to_turn(page):
    page.start()
    page.click(11, 15)
    moves = page.moves(2)
    page.press("Undo")
    page.shows(START)
    expect(page["#undo"]).to_be_disabled()
    page.press("Redo")
    page.shows(after(*moves).fen())
    page.press("Previous move")
    page.says("An earlier position")
    page.press("Let it move")
    page.says("Your move")
    page.press("Undo")
    page.rests()
    page.click(9, 13)
    assert page.moves(2)[0] == "9-13"
    expect(page["#redo"]).to_be_disabled()
    [record] = page.saved()
    assert [node.move for node in record.nodes[0].variations[0].nodes][:1] == moves[:1]


def test_undo_stops_the_engines_thinking(open_page, patient_server):
    page = open_page(patient_server)
    # The book, which would answer at once, does not have this start.
    page.start(start="eight-men", level="max")
    page.click(8, 11)
    page.says("Crownhead is thinking")
    wait_until(lambda: patient_server.pool.running)
    page.press("Undo")
    wait_until(lambda: not patient_server.pool.running)
    page.says("Your move")


def test_hint_flip_and_square_numbers(page):
    page.start()
    page.press("Hint")
    page.says("Hint:")
    assert re.search(r"[0-9-]+", page["#message"].inner_text())[0] in Board().legal_moves
    expect(page["#board .arrow"]).to_have_count(1)
    assert page.centre(1)[1] > page.centre(32)[1]
    page.press("Flip")
    assert page.centre(1)[1] < page.centre(32)[1]
    expect(page["#far-player"]).to_contain_text("You")
    expect(page["#board .number"].first).to_be_visible()
    page.press("Numbers")
    expect(page["#board .number"].first).to_be_hidden()
    page.click(11, 15)
    assert page.moves(2)[0] == "11-15"
    expect(page["#board .arrow"]).to_have_count(0)


def test_play_again_is_offered_at_the_end(page):
    page.start(fen="B:W18:B14")
    page.click(14, 23)
    page.says("You win!")
    page.says("White has no pieces left.")
    page.press("Play again")
    page.shows("B:W18:B14")
    page.lists()


def test_a_reload_keeps_the_game(page):
    page.start(level="hard")
    page.click(11, 15)
    moves = page.moves(2)
    page.press("Undo")
    page.press("Flip")
    page.page.reload()
    page.lists(*moves)
    page.shows(START)
    expect(page["#near-player"]).to_contain_text("Hard")


def test_a_game_keeps_its_level_whatever_is_chosen_at_home(page):
    page.start(level="easy")
    page.click(11, 15)
    page.moves(2)
    page.press("Home")
    page["#level"].select_option("hard")
    page.press("Continue your game")
    page.press("Play both sides")
    page.press("Play Crownhead")
    expect(page["#far-player"]).to_contain_text("Easy")
    assert page.saved()[0].players == ("", "Crownhead (easy)")


def test_a_lost_connection_is_explained_and_loses_nothing(page):
    page.start()
    page.page.route("**/api/move", lambda route: route.abort(), times=1)
    page.click(11, 15)
    page.says("does not answer")
    page.press("Try again")
    assert page.moves(2)[0] == "11-15"


def test_the_keyboard_alone_plays(page):
    page.keys("Tab", "Tab", "ArrowRight", "ArrowRight", "Tab", "Tab", "Enter")
    page.rests()
    page.keys("Tab", "Tab")
    expect(page["#board .board"]).to_be_focused()
    page.keys("ArrowDown", "ArrowLeft", "Enter")
    expect(page["#announcer"]).to_have_text("11, black man, selected; it can go to 15 or 16")
    page.keys("Escape")
    assert page.marked(".selected") == set()
    page.keys("Enter", "ArrowUp", "ArrowRight", " ")
    page.lists("11-15")
    page.keys("m", *"23 19", "Enter")
    page.lists("11-15", "23-19")
    page.keys("Escape", "Home")
    page.shows(START)
    page.keys("ArrowRight", "r")
    page.shows(after("11-15", "23-19").fen())
    page.keys("u")
    page.shows(after("11-15").fen())


def test_othello_is_played_on_the_same_page(open_page):
    page = open_page(reduced_motion="no-preference")
    page.start("Othello")
    assert page.marked(".target") == {"d3", "c4", "f5", "e6"}
    page.click("a1", "d4", "f5")
    board = after(*page.moves(2), game="othello")
    assert board.move_stack[0] == "f5"
    page.press("Flip")
    blacks = {square for square, disc in board.piece_map().items() if disc == "X"}
    assert page.marked(".piece.black") == blacks
    page.click(board.legal_moves[0])
    assert page.moves(4)[2] == board.legal_moves[0]


def test_an_othello_player_with_no_move_passes(page):
    page.load(f"XO{'-' * 62} O")
    page.says("White has no move and must pass.")
    page.press("Pass")
    page.lists("pass")
    page.click("c1")
    page.says("Black wins")


def test_connect4_is_played_on_a_board_of_the_chosen_size(open_page):
    page = open_page(reduced_motion="no-preference")
    page.start("Connect-4", "Two people", width=9, height=4)
    page.shows(Board("connect4", width=9, height=4).fen())
    for count, column in enumerate("9191919", 1):
        page[f'#board [data-column="{column}"]'].click()
        assert page.moves(count)[-1] == column
    page.says("Red wins")
    expect(page["#board .winning"]).to_have_count(4)


def test_a_full_column_says_so(page):
    page.start("Connect-4", "Two people", width=5, height=1)
    lane = page['#board [data-column="1"]'].bounding_box()
    page.play("1")
    page.page.mouse.click(lane["x"] + lane["width"] / 2, lane["y"] + lane["height"] / 2)
    page.says("Column 1 is full.")


@pytest.mark.parametrize(("scheme", "is_bright"), [("light", True), ("dark", False)])
def test_a_phone_fits_the_page_and_plays_by_touch(open_page, scheme, is_bright):
    page = open_page(viewport={"width": 360, "height": 700}, has_touch=True, color_scheme=scheme)

    def overflow():
        return page.page.evaluate("document.documentElement.scrollWidth - innerWidth")

    background = page.page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(re.search("[0-9]+", background)[0]) > 128) == is_bright
    assert overflow() <= 0
    page.start("Two people")
    for square in (11, 15):
        page.page.touchscreen.tap(*page.centre(square))
    page.lists("11-15")
    page.tab("Engine")
    page.press("Analysis")
    expect(page["#lines button"].first).to_be_visible()
    assert overflow() <= 0
