"""A shared game's servers in this process, on loopback, and its seats as a script or a person."""

import json
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from crownhead.apps.play.share.server import Sharing, SharingServer
from crownhead.apps.play.web.api import Settings
from support.play_page import Visitor, send


@contextmanager
def sharing(port=0, new_link=False, **choices):
    settings = Settings(move_seconds=0.05, analysis_seconds=0.1, seed=1, is_shared=True)
    server = SharingServer(port, settings, Sharing(choices, "127.0.0.1", 0, new_link=new_link))
    server.link = server.host.links()[0]
    thread = threading.Thread(target=server.serve_until_stopped, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


class Client:
    """The seat that an address leads to."""

    def __init__(self, address):
        self.address = address
        self.headers = {"Authorization": f"Bearer {urlsplit(address).fragment}"}

    def post(self, name, body, status=200):
        with send(self.address, f"/share/api/{name}", body, self.headers) as response:
            answer = json.load(response)
            assert response.status == status, answer
            return answer

    def view(self):
        return self.post("watch", {})

    def act(self, action, status=200, **details):
        view = self.view()
        usual = {"action": action, "id": view["id"], "ply": len(view["positions"]) - 1}
        return self.post("act", usual | details, status).get("error")

    def moves(self):
        return [position["lastMove"] for position in self.view()["positions"][1:]]


class Person(Visitor):
    """At the page of a seat."""

    def play(self, *squares):
        expect(self["#board .marks > *"].first).to_be_attached()
        self.click(*squares)
        expect(self["#headline"]).not_to_have_text("Your move")

    def reads(self, text):
        expect(self["#news"]).to_contain_text(text)

    def lists(self, *moves):
        expect(self["#sheet button"]).to_have_text(list(moves))

    def rename(self, name):
        self["#name"].fill(name)
        self["#name"].press("Enter")
