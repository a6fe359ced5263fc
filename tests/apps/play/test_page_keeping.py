"""Nothing is discarded: not by a click, a reload, another tab, or a server that stops."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from crownhead import pdn
from crownhead.apps.play.web.api import Settings
from crownhead.apps.play.web.library import Library
from support.matches import wait_until
from support.play_page import serving

pytestmark = pytest.mark.system

RELEASED = json.loads((Path(__file__).parents[2] / "released/page.json").read_text())


def test_every_game_study_and_set_up_stays_in_the_list_until_it_is_deleted(page, open_page):
    page.start("Two people")
    page.play("11-15")
    page.press("Home")
    page.press("Analyse")
    page.play("9-13", "22-18")
    page.press("First position")
    page["#known .chip"].filter(has_text="10-14").click()
    page.lists("9-13", "10-14", "22-18")
    page.press("First position")
    page.press("Edit position")
    page.press("Clear the board")
    page.click(9, board="#editor-board")
    page.page.reload()
    page.shows("B:W:B9", "#editor-board")
    page.press("Home")
    page.start("Two people")

    # Another browser, at another port.
    with serving(Settings()) as server:
        other = open_page(server)
        other.press("Your games")
        expect(other["#entries strong"]).to_have_text(["B:W:B9", "Analysis", "Casual game"])
        with other.page.expect_download() as download:
            other.press("Export all")
        position, study, game = pdn.read(download.value.path())
        assert position.fen == "B:W:B9"
        assert (study.moves, game.moves) == (["9-13", "22-18"], ["11-15"])
        other.press("Delete Analysis")
        other.press("Delete")
        expect(other["#entries strong"]).to_have_count(2)
        other["#entries .about"].last.click()
        other.lists("11-15")


def test_back_and_forward_go_from_screen_to_screen(page):
    page.start("Two people")
    page.play("11-15")
    page.press("Edit position")
    page.click(20, board="#editor-board")
    page.click(1, board="#editor-board")
    edited = page["#editor-fen"].input_value()
    page.press("Start from here")
    page.shows(edited)
    page.page.go_back()
    page.shows(edited, "#editor-board")
    page.page.go_back()
    page.lists("11-15")
    page.page.go_back()
    expect(page["#home"]).to_be_visible()
    page.page.go_forward()
    page.lists("11-15")


def test_two_tabs_on_one_game_follow_each_other_and_keep_both_sides_of_a_clash(page):
    page.start("Two people")
    page.play("11-15")
    other = page.another_tab()
    other.play("23-19")
    page.lists("11-15", "23-19")
    page.press("Save")
    other.play("8-11")
    wait_until(lambda: next(Library().summaries())["count"] == 3)
    page["#tag-event"].fill("Renamed")
    expect(page["#notice"]).to_contain_text("Both versions")
    kept = {(each["title"], each["count"]) for each in Library().summaries()}
    assert kept == {("Renamed", 2), ("Casual game", 3)}


def test_with_the_server_stopped_nothing_stale_or_empty_is_offered_and_nothing_is_lost(page):
    page.load("1. 11-15 23-19 *")
    expect(page["#lines button"].first).to_be_visible()
    page.page.route("**/api/**", lambda route: route.abort())
    page.press("Next move")
    expect(page["#depth"]).to_contain_text("does not answer")
    expect(page["#lines button, #known button, #board .arrow"]).to_have_count(0)
    page["#comment"].fill("Written meanwhile")
    expect(page["#notice"]).to_contain_text("held in this browser")
    page.press("Save")
    expect(page["#export-note"]).to_contain_text("does not answer")
    expect(page["#download"]).to_be_disabled()
    other = page.another_tab()
    page.page.close()
    expect(other["#moves .remark"]).to_have_text("Written meanwhile")


def test_the_game_that_the_release_saved_opens_whole(page):
    page.page.evaluate("items => Object.assign(localStorage, items)", RELEASED)
    page.page.reload()
    expect(page["#level"]).to_have_value("hard")
    expect(page["#start"]).to_have_value("eight-men")
    page.press("Continue your game")
    expect(page["#moves [aria-current]"]).to_have_text("9-13")
    [record] = page.saved()
    assert (record.players, record.result) == (("A", "B"), "1/2-1/2")
    assert record.moves == ["11-15", "23-19", "8-11", "22-17"]
    assert record.nodes[0].comment == 'The "Old Faithful"'
    assert [line.nodes[0].move for line in record.nodes[2].variations] == ["9-14", "9-13"]
    page.page.reload()
    page.press("Your games")
    expect(page["#entries .entry"]).to_have_count(1)


def test_a_game_that_was_being_played_with_the_release_goes_on(page):
    old = json.loads(RELEASED["crownhead.1.game"]) | {"engine": 1, "level": "easy", "source": ""}
    stored = {"game": json.dumps(old | {"mainLine": None}), "screen": '"game"'}
    page.page.evaluate(
        "items => Object.assign(sessionStorage, items)",
        {f"crownhead.1.{name}": value for name, value in stored.items()},
    )
    page.page.reload()
    assert page.moves(4)[:3] == old["moves"]
    assert page.saved()[0].players == ("", "Crownhead (easy)")


def test_what_cannot_be_opened_leads_home_and_is_left_alone(page):
    page.page.evaluate("""localStorage["crownhead.1.game"] = '{"moves": ["1-32"]}'""")
    page.page.goto(f"{page.page.url}?#game/{'0' * 20}")
    expect(page["#notice"]).to_contain_text("cannot be opened")
    expect(page["#start-note"]).to_contain_text("no longer in the list")
    assert "1-32" in page.page.evaluate("localStorage['crownhead.1.game']")
