"""The main paths in Debian's Firefox, by Mozilla's Marionette: Playwright cannot drive it."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import (
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementException,
)
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from crownhead import pdn
from support.analyses import analyse
from support.process import PATIENCE
from support.sharing import Client, sharing

pytestmark = pytest.mark.system

GAME = '[Event "Club"] [Black "Ann"] 1. 11-15 {best} (9-13) 23-19 2. 8-11 22-17 1-0\n'
_NOT_YET = (ElementNotInteractableException, NoSuchElementException, StaleElementException)


class Firefox:
    def __init__(self, client):
        self.client = client

    def until(self, condition):
        return Wait(self.client, PATIENCE / 2, ignored_exceptions=_NOT_YET).until(
            lambda _: condition()
        )

    def __getitem__(self, selector):
        return self.until(lambda: self.client.find_element(By.CSS_SELECTOR, selector))

    def click(self, selector):
        self.until(lambda: self[f"body:not([inert]) {selector}:enabled"].click() or True)

    def texts(self, selector):
        return [each.text for each in self.client.find_elements(By.CSS_SELECTOR, selector)]

    def reads(self, selector, *texts):
        self.until(lambda: self.texts(selector) == list(texts))

    def drag(self, start, end):
        self[f'body:not([inert]) .screen:not([hidden]) #board .movable[data-square="{start}"]']
        origin, target = (self[f'#board .square[data-square="{each}"]'] for each in (start, end))
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=origin).pointer_down()
        mouse.pointer_move(0, 0, origin=target).pointer_up().perform()

    def fits(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])].every(each => {
            const { right, bottom, width } = each.getBoundingClientRect();
            return width && right <= innerWidth && bottom <= innerHeight;
        })"""
        return self.client.execute_script(script, [selector])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or pytest.fail("these tests need firefox-esr on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = str(tmp_path_factory.mktemp("firefox") / "log")
    client = Marionette("127.0.0.1", port, bin=path, headless=True, gecko_log=log)
    try:
        client.start_session({"strictFileInteractability": False})
        client.set_window_rect(width=1366, height=740)
        yield Firefox(client)
    finally:
        client.cleanup()


def test_a_game_is_played_and_outlasts_back_and_a_reload(firefox, server):
    firefox.client.navigate(server.address)
    firefox.click("#play")
    firefox.drag(11, 15)
    firefox.until(lambda: len(firefox.texts("#moves button")) == 2)
    moves = firefox.texts("#moves button")
    assert moves[0] == "11-15"
    assert firefox.fits("#board .board, .steps button, #comment")
    firefox.client.go_back()
    firefox.click("#continue")
    firefox.reads("#moves button", *moves)
    firefox.client.refresh()
    firefox.reads("#moves button", *moves)


def test_a_game_of_a_collection_is_studied_and_saved(firefox, server, tmp_path):
    path = tmp_path / "games.pdn"
    path.write_text(f"{GAME}\n1. 9-14 *\n")
    firefox.client.navigate(server.address)
    firefox.click("#home-import")
    firefox["#import-file"].send_keys(str(path))
    firefox.click("#found-games .about")
    firefox.reads("#moves button", "11-15", "9-13", "23-19", "8-11", "22-17")
    firefox.drag(10, 14)
    firefox.reads("#moves [aria-current]", "10-14")
    firefox["#comment"].send_keys("Denny")
    firefox.click("#tabs [value=analysis]")
    firefox["#lines button"]
    firefox.click("#open-export")
    [saved] = pdn.parse(firefox.until(lambda: firefox["#export-pdn"].get_property("value")))
    [expected] = pdn.parse(GAME.replace("(9-13)", "(9-13) (10-14 {Denny})"))
    assert pdn.dumps(saved) == pdn.dumps(expected)


def test_the_deciding_move_of_a_game_is_found(firefox, server):
    firefox.client.navigate(server.address)
    firefox.click("#home-import")
    firefox["#import-text"].send_keys('[FEN "W:W30,K31,K32:BK23,K28"] 1... 30-26 2. 23x30 *')
    firefox.click("#load")
    firefox.click("#tabs [value=review]")
    firefox.click("#start-review")
    firefox.click("#to-decision")
    firefox.reads("#moves [aria-current]", "30-26")


def test_a_friend_plays_by_the_link_to_a_draw_and_a_rematch(firefox):
    with sharing(side="white", clock="30+5") as server:
        host = Client(server.table_address)
        firefox.client.navigate(server.link)
        firefox.drag(11, 15)
        firefox.until(lambda: host.moves() == ["11-15"])
        host.act("move", move="23-19")
        firefox[".clock.running"]
        firefox.client.refresh()
        firefox.drag(8, 11)
        firefox.reads("#sheet button", "11-15", "23-19", "8-11")
        assert firefox.fits("#board .board, .clock, #stepping button, #resign")
        firefox["#name"].send_keys("Ann", Keys.ENTER)
        firefox.until(lambda: host.view()["players"][0]["name"] == "Ann")
        host.act("offer-draw")
        firefox.click("#accept")
        firefox.reads("#message", "The players agreed to a draw.")
        firefox.click("#rematch")
        firefox.until(lambda: host.view()["players"][0]["offersRematch"])
        host.act("offer-rematch")
        firefox.reads("#sheet button")
        host.act("move", move="9-13")
        firefox.drag(22, 18)
        firefox.click("#resign")
        firefox.click("#confirm-yes")
        firefox.reads("#message", "White resigned.")
        firefox.client.navigate("about:blank")


def test_the_report_opens_from_a_file(firefox, tmp_path):
    path = tmp_path / "report.html"
    analyse("-", "--depth", 4, "-o", path, stdin=GAME)
    firefox.client.navigate(path.as_uri())
    firefox.click("#forward")
    firefox["#forward"].send_keys(Keys.END)
    firefox.reads("#fen", next(pdn.parse(GAME)).board().fen())
    assert firefox.fits("#board .board, #controls button")
