"""The page of `crownhead play`, used as a person would, and its server in this process."""

import http.client
import json
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from crownhead.apps.play.web.server import BoardServer
from support.process import PATIENCE


@contextmanager
def serving(settings):
    server = BoardServer(0, settings)
    server.thread = threading.Thread(target=server.serve_until_stopped, daemon=True)
    server.thread.start()
    try:
        yield server
    finally:
        server.stop()
        server.thread.join()


def send(address, path, body=None, headers=None):
    """The response to a GET, or to a POST of `body`. Closing it closes the connection."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE)
    if isinstance(body, dict):
        body = json.dumps(body)
    headers = {"Content-Type": "application/json", "Connection": "close", **(headers or {})}
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


class PlayPage:
    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def choose(self, label):
        self.page.get_by_role("radio", name=label, exact=True).check()

    def start(self, *radios, fen=None, **selects):
        """From the home screen to the first position at rest."""
        for label in radios:
            self.choose(label)
        for name, value in (selects | ({"start": "by-hand"} if fen else {})).items():
            self[f"#{name}"].select_option(str(value))
        self.press("Play")
        if fen:
            self["#editor-fen"].fill(fen)
            self.shows(fen, "#editor-board")
            self.press("Start from here")
        expect(self["#game"]).to_be_visible()
        self.rests()

    def load(self, text):
        if self["#game"].is_hidden():
            self.press("Analyse")
        self.press("Load PDN or FEN")
        self["#import-text"].fill(text)
        self.press("Load")
        expect(self["#import"]).to_be_hidden()
        self.rests()

    def rests(self):
        expect(self["#game"]).to_have_attribute("data-phase", "waiting")

    def centre(self, square, board="#board"):
        cell = f'[data-square="{square}"]'
        target = self[board].locator(f".square{cell}, {cell} > .square")
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *squares, board="#board"):
        for square in squares:
            self.page.mouse.click(*self.centre(square, board))

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*self.centre(start))
        mouse.down()
        mouse.move(*self.centre(end), steps=3)
        mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_move(self, move):
        self.rests()
        self["#typed"].fill(move)
        self["#typed"].press("Enter")

    def marked(self, kind, board="#board"):
        """The squares that have a mark of this kind."""
        script = "marks => marks.map(mark => mark.closest('[data-square]').dataset.square)"
        squares = self[f"{board} {kind}"].evaluate_all(script)
        return {int(square) if square.isdigit() else square for square in squares}

    def fen(self):
        return self["#board .board"].get_attribute("aria-label").partition(" position ")[2]

    def shows(self, fen, board="#board"):
        expect(self[f'{board} .board[aria-label$=" position {fen}"]']).to_be_visible()

    def lists(self, *moves):
        expect(self["#moves button"]).to_have_text(list(moves))
        self.rests()

    def moves(self, count):
        """The move list, once it is so long."""
        expect(self["#moves button"]).to_have_count(count)
        self.rests()
        return self["#moves button"].all_inner_texts()

    def says(self, text):
        expect(self["#status"].get_by_role("status")).to_contain_text(text)
