"""A game on the page is a tree, and trying a move never alters the game."""

import pytest
from playwright.sync_api import expect

from crownhead import pdn

pytestmark = pytest.mark.system

GAME = """[Event "Club night"] [Black "Ann"] [White "Bob"] [Result "1-0"] [Site "Ayr"]
{Start} 1. 11-15! 23-19 ({Or} 22-18 {Single Corner} 15x22 25x18 (26x17?!))
2. 8-11 {solid} 22-17 *"""
[RECORD] = pdn.parse(GAME)
PROBLEM = '[Event "Problem 1"] [Result "0-1"] [FEN "W:WK27,K23:BK28,12."] 0-1'


def moves_of(line):
    return [node.move for node in line.nodes]


def test_variations_marks_and_comments_are_shown_and_saved_as_they_came(page):
    page.load(GAME)
    page.lists("11-15!", "23-19", "22-18", "15x22", "25x18", "26x17?!", "8-11", "22-17")
    expect(page["#moves .remark"]).to_have_text(["Start", "Or", "Single Corner", "solid"])
    page.visit("26x17?!")
    page.keys("ArrowUp")
    expect(page["#moves [aria-current]"]).to_have_text("25x18")
    assert page.saved() == [RECORD]


def test_moves_after_the_end_do_not_join_the_record(page):
    page.load(GAME)
    page.press("Last position")
    page.play("4-8", "17-13")
    [saved] = page.saved()
    assert (saved.moves, saved.result) == (RECORD.moves, "1-0")
    assert moves_of(saved.nodes[-1].variations[0]) == ["22-17", "4-8", "17-13"]
    page.load(pdn.dumps(saved))
    assert page.saved() == [saved]


def test_a_try_does_not_become_the_problem(page):
    page.load(PROBLEM)
    page.play("27-24")
    page.press("Undo")
    page.play("27-32")
    page.press("Back to the game")
    page.shows("W:WK23,K27:B12,K28")
    problem, tries = page.saved()
    assert [problem] == list(pdn.parse(PROBLEM))
    assert (tries.moves, moves_of(tries.nodes[0].variations[0])) == (["27-24"], ["27-32"])


def test_a_try_in_mid_game_leaves_the_rest_and_can_be_annotated_promoted_and_deleted(page):
    page.load(GAME)
    page.visit("23-19")
    page.play("9-14", "27-23")
    page["#comment"].fill("Defiance")
    page["#mark"].select_option(label="!? interesting")
    [saved] = page.saved()
    [line] = saved.nodes[2].variations
    assert line.nodes == [pdn.Node("9-14"), pdn.Node("27-23", "Defiance", (5,))]
    saved.nodes[2].variations = ()
    assert saved == RECORD

    page.press("Promote")
    [saved] = page.saved()
    assert (saved.moves[2:], saved.result) == (["9-14", "27-23"], "*")
    page.visit("26x17?!")
    page.press("Main line")
    assert page.moves(4) == ["11-15!", "22-18", "15x22", "26x17?!"]
    page.visit("9-14")
    page.press("Delete from here")
    page.press("Delete")
    page.visit("22-17")
    page.press("Main line")
    [saved] = page.saved()
    assert (saved.moves, saved.result, saved.nodes[2].variations) == (RECORD.moves, "1-0", ())


def test_the_engines_moves_are_its_own(page):
    page.load(GAME)
    page.visit("23-19")
    page.press("Play Crownhead")
    page.says("Your move")
    page.type_move("9-13")
    moves = page.moves(4)
    [saved] = page.saved()
    assert (saved.moves, saved.players) == (moves, ("", "Crownhead (medium)"))
    assert "Ann - Bob" in saved.nodes[1].comment
    page.press("Play both sides")
    page.press("Hint")
    page.says("Hint:")
    page.type_move(page["#message"].inner_text().split()[1].rstrip("."))
    expect(page["#moves .variation"]).to_have_count(1)
    assert page.saved()[0].moves == moves
    page.page.go_back()
    expect(page["#game-title"]).to_have_text("Club night")
    assert page.saved() == [RECORD]


def test_two_people_are_saved_by_name_with_their_result(page):
    page.start("Two people")
    page.play("11-15")
    page.press("Save")
    page["#tag-black"].fill("Ann")
    page["#tag-result"].select_option("0-1")
    page.press("Close")
    [saved] = page.saved()
    assert (saved.players, saved.result, saved.moves) == (("Ann", ""), "0-1", ["11-15"])


def test_a_set_up_within_a_record_is_followed(page):
    page.load('1. 11-15 /FEN "W:W21:B1"/ 21-17 *')
    page.press("Last position")
    page.shows("B:W17:B1")
    page.play("1-5")
    page.shows("W:W17:B5")
