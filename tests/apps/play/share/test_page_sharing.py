"""Two browsers that share nothing, on loopback."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from crownhead import pdn
from support.sharing import Client, Person, sharing

pytestmark = pytest.mark.system

SIZES = [(320, 568), (568, 320), (390, 750), (844, 390), (768, 1024), (1366, 650)]
CONTROLS = (
    "#top button:visible, #board, .seat, .clock, #news, #deeds button:visible, #stepping button"
)
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@pytest.fixture
def sit(visit):
    return lambda address, **options: Person(visit(address, **options))


def test_a_game_a_rematch_and_the_analysis(sit):
    with sharing() as server:
        host = sit(server.table_address)
        host.press("Invite")
        guest = sit(host["#links input"].input_value(), reduced_motion="no-preference")
        host.press("Close")
        guest.rename("<b>Ann</b>")
        expect(host["#far-name"]).to_have_text("<b>Ann</b>")
        expect(guest["#analyse"]).to_be_hidden()
        host.play(11, 15)
        guest.play(22, 18)
        host.reads("must")
        host.press("Offer a draw")
        guest.press("Decline")
        host.reads("The draw was declined.")
        host.play(15, 22)
        guest.press("Resign")
        guest.press("Resign")
        host.reads("You win")
        guest.reads("White resigned.")

        guest.press("Rematch")
        host.press("Accept")
        guest.play(9, 13)
        guest.press("Offer a draw")
        host.press("Accept")
        guest.reads("agreed to a draw")
        expect(host["#near"]).to_contain_text("1½ points")
        with host.page.expect_popup() as popup:
            host.press("Analyse")
        expect(popup.value.get_by_role("button", name="9-13").first).to_be_visible()
        expect(popup.value.get_by_text("<b>Ann</b>").first).to_be_attached()
    guest.reads("does not answer")
    with guest.page.expect_download() as download:
        guest.press("Save")
    assert [
        (game.players[0], game.moves, game.result) for game in pdn.read_games(download.value.path())
    ] == [
        ("Host", ["11-15", "22-18", "15x22"], "1-0"),
        ("<b>Ann</b>", ["9-13"], "1/2-1/2"),
    ]


def test_the_game_survives_a_lost_connection_a_reload_and_a_restart(sit):
    with sharing(clock="10+0") as server:
        host, guest = sit(server.table_address), sit(server.link)
        host.play(11, 15)
        guest.play(23, 19)
        guest.page.context.set_offline(True)
        guest.reads("No connection")
        host.play(8, 11)
        guest.page.context.set_offline(False)
        guest.play(22, 17)
        guest.page.reload()
        guest.lists("11-15", "23-19", "8-11", "22-17")
    host.reads("No connection")
    expect(host["#board .movable"]).to_have_count(0)
    with sharing(urlsplit(server.address).port):
        host.play(4, 8)
        guest.play(17, 13)
        host.lists("11-15", "23-19", "8-11", "22-17", "4-8", "17-13")
        expect(host["#near .clock.running"]).to_contain_text("9:")


def test_a_move_that_did_not_arrive_can_be_made_again(sit):
    with sharing(side="white") as server:
        guest = sit(server.link)
        guest.page.route("**/act", lambda route: route.abort(), times=1)
        guest.reads("Your move")
        guest.click(11, 15)
        guest.reads("Try that again")
        guest.play(11, 15)
        guest.lists("11-15")


def test_the_host_sets_up_another_game_and_changes_the_link(sit):
    with sharing() as server:
        host, guest = sit(server.table_address), sit(server.link)
        host.press("Set up")
        for field, value in {"game": "othello", "side": "white", "clock": "3+2"}.items():
            host[f"#{field}"].select_option(value)
        host.press("Begin")
        guest.play("f5")
        expect(guest["#far .clock"]).to_have_text("3:00")
        host.press("Previous move")
        host.reads("earlier position")
        host.press("Invite")
        host.press("New link")
        host.press("Change the link")
        guest.reads("The link has ended")
        guest.page.reload()
        expect(guest["#door"]).to_contain_text("no longer in use")
        guest.page.goto(host["#links input"].input_value())
        guest.reads("Your move")


def test_a_flag_falls_on_both_screens(sit):
    with sharing(clock="0.02+0") as server:
        host, guest = sit(server.table_address), sit(server.link)
        host.play(11, 15)
        guest.play(23, 19)
        for person in (host, guest):
            person.reads("Black ran out of time.")
        expect(host["#near .clock"]).to_have_text("0:00.0")


def test_controls_stay_put_and_in_view_at_every_size(sit):
    def measure():
        for width, height in SIZES:
            host.page.set_viewport_size({"width": width, "height": height})
            boxes = host[CONTROLS].evaluate_all(BOXES)
            assert boxes == first.setdefault((width, height), boxes)
            for box in boxes + host["#board .board, #answers button:visible"].evaluate_all(BOXES):
                assert 0 <= box["left"] < box["right"] <= width
                assert 0 <= box["top"] < box["bottom"] <= height

    with sharing(clock="90+30") as server:
        host, guest, first = sit(server.table_address), Client(server.link), {}
        host.reads("Choose Invite")
        measure()
        guest.act("rename", name="W" * 30)
        host.play(11, 15)
        guest.act("offer-draw")
        host.reads("Draw offered")
        measure()
        guest.act("resign")
        guest.act("offer-rematch")
        host.reads("Rematch?")
        measure()
        for width, height in [(4, 10), (16, 1)]:
            terms = {"game": "connect4", "width": width, "height": height, "clock": "1"}
            host.page.evaluate("document.querySelector('.board').remove()")
            Client(server.table_address).act("set-up", **terms)
            expect(host[".board.connect4"]).to_be_visible()
            measure()
