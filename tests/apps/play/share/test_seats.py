"""The two servers, asked as a page asks them. All of it is on loopback."""

import json
import re
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from crownhead import CrownheadError, DataFileError, pdn
from crownhead.apps.cli import build_app
from crownhead.apps.play.share import limits, links, storage
from crownhead.apps.play.share.server import Sharing, SharingServer
from crownhead.apps.play.web.api import Settings
from crownhead.apps.play.web.library import Library
from support.matches import wait_until
from support.play_page import send
from support.process import COMMAND, PATIENCE
from support.sharing import Client, sharing

SHARE = ["play", "--share", "--no-browser", "--port", "0", "--listen", "127.0.0.1"]


@pytest.fixture
def server():
    with sharing() as running:
        yield running


def seats(server):
    return Client(server.table_address), Client(server.link)


def status_of(address, path, body=None, headers=None):
    with send(address, path, body, headers) as response:
        return response.status


def connect(server):
    return socket.create_connection(server.guest_listener.getsockname(), PATIENCE)


def is_closed(connection):
    try:
        return connection.recv(1) == b""
    except ConnectionError:
        return True


def test_each_seat_moves_its_own_side_and_hears_of_the_other(server):
    host, guest = seats(server)
    assert "not your move" in guest.act("move", 400, move="11-15")
    host.view()
    seen = guest.view()
    with ThreadPoolExecutor() as pool:
        known = {"version": seen["version"], "id": seen["id"], "known": 1}
        waiting = pool.submit(guest.post, "watch", known)
        host.act("move", move="11-15")
        assert [each["lastMove"] for each in waiting.result()["positions"]] == ["11-15"]
    assert "not your move" in host.act("move", 400, move="23-19")
    assert "another game" in guest.act("resign", 400, id=seen["id"] + 1)


def test_the_link_leads_to_a_seat_and_nothing_else(server):
    _, guest = seats(server)
    owners = {route.path for route in server.app.routes if "/api/" in route.path}
    owners -= {"/share/api/watch", "/share/api/act"}
    assert {"/api/quit", "/share/api/menu"} <= owners
    for path in owners:
        assert status_of(server.link, path, {}, guest.headers) == 404
    for path in ("/static/main.js", "/share/../api.py", "/share/api.py", "/sharing/sitting"):
        assert status_of(server.link, path, None, guest.headers) == 404
    for action in ("set-up", "change-link"):
        assert "this seat cannot" in guest.act(action, 400)
    assert "host" not in guest.view()
    assert server.listener.getsockname()[0] == "127.0.0.1"
    assert status_of(server.address, "/share/api/watch", {}, {"Host": "other.example"}) == 403


def test_without_the_secret_there_is_only_the_empty_page(server):
    origin, secret = server.link.split("#")
    assert status_of(origin, "/") == 200
    for wrong in ("", secret[:-1], "0" * len(secret), "é"):
        for name in ("watch", "act"):
            assert "link" in Client(f"{origin}#{wrong}").post(name, {}, 403)["error"]


def test_a_new_link_ends_the_old_one_even_as_it_waits(server):
    host, guest = seats(server)
    guest.act("rename", name="Ann")
    host.act("move", move="11-15")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(guest.post, "watch", {"version": guest.view()["version"]}, 403)
        host.act("change-link")
        waiting.result()
    assert "Ann" not in json.dumps(Client(host.view()["host"]["links"][0]).view())
    [kept] = Library().summaries()
    assert (kept["names"], kept["moves"]) == (("Host", "Ann"), ["11-15"])


@pytest.mark.parametrize(
    "body",
    [
        b"\xff{",
        b"[]",
        {"action": 1},
        {"action": "move", "move": "\ud800", "ply": 0},
        {"action": "rename", "name": "x" * 31},
        {"action": "set-up", "game": "cards"},
        {"action": "set-up", "clock": "soon"},
    ],
    ids=ascii,
)
def test_a_bad_request_is_refused_with_its_cause(server, body):
    host, _ = seats(server)
    body = body if isinstance(body, bytes) else body | {"id": host.view()["id"]}
    assert host.post("act", body, 400)["error"]


def test_a_name_stays_one_line_of_text(server):
    host, guest = seats(server)
    guest.act("rename", name=' A"]\n\x1b\u202e\ud800{b ')
    guest.act("resign")
    [record] = pdn.parse(host.view()["record"])
    assert (record.error, record.result, record.players[1]) == (None, "1-0", 'A") {b')


def test_sizes_are_limited(server):
    _, guest = seats(server)
    assert "1 KiB" in guest.post("act", b" " * (limits.MAX_BODY_BYTES + 1), 413)["error"]
    chunk = b"401\r\n" + b" " * 0x401
    assert status_of(server.link, "/share/api/act", chunk, {"Transfer-Encoding": "chunked"}) == 413
    assert status_of(server.link, "/", None, {"Cookie": "x" * limits.MAX_HEAD_BYTES}) in (400, 431)


def test_the_rate_is_limited_and_strangers_do_not_use_up_the_friends(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    monkeypatch.setattr(limits, "BURST", 3)
    with sharing() as server:
        host, guest = seats(server)
        assert [status_of(server.link, "/") for _ in range(4)] == [200, 200, 200, 429]
        for status in (200, 200, 200, 429):
            guest.post("watch", {}, status)
        host.view()
        now[0] += 1.5 / limits.REQUESTS_A_SECOND
        for status in (200, 429):
            guest.post("watch", {}, status)


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_AN_ADDRESS"])
def test_connections_are_limited(server, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 10 * PATIENCE)
    with ExitStack() as stack:
        first, second, third = (stack.enter_context(connect(server)) for _ in range(3))
        assert is_closed(third)
        for connection in (first, second):
            connection.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
            assert connection.recv(12) == b"HTTP/1.1 200"
        assert status_of(server.address, "/") == 200


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HT", b"POST /share/api/act HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"],
)
def test_a_request_that_never_ends_is_cut_off(server, monkeypatch, sent):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.1)
    with connect(server) as connection:
        connection.sendall(sent)
        assert is_closed(connection)


def test_a_link_lasts_as_long_as_its_game():
    with sharing(clock="5+3") as first:
        seats(first)[0].act("move", move="11-15")
    with sharing(game="othello") as second:
        assert second.link == first.link
        assert seats(second)[1].moves() == ["11-15"]
        seats(second)[1].act("resign")
    with sharing() as third:
        Client(first.link).post("watch", {}, 403)
        [kept] = Library().summaries()
        assert seats(third)[0].view()["host"]["analysis"] == f"/#game/{kept['id']}"
        assert kept["result"] == "1-0"
    with sharing(new_link=True):
        Client(third.link).post("watch", {}, 403)


def test_a_port_that_was_taken_meanwhile_is_reported():
    with sharing() as first:
        port = urlsplit(first.link).port
    with socket.create_server(("127.0.0.1", port)), sharing() as second:
        assert "Its port has changed, so send it again." in second.introduction()


def test_one_server_has_the_saved_game_and_only_its_owner_can_read_it(server, data):
    with pytest.raises(CrownheadError, match="is running"), sharing():
        pass
    assert sys.platform == "win32" or stat.S_IMODE((data / "sharing").stat().st_mode) == 0o700


def test_a_damaged_file_is_named_and_kept():
    path = storage.make_folder() / storage.SITTING_FILE
    path.write_bytes(damaged := storage.FORMAT.pack(b"{}")[:-1])
    with pytest.raises(DataFileError, match="sitting is truncated; move it"), sharing():
        pass
    assert path.read_bytes() == damaged


@contextmanager
def command(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *SHARE, *arguments], text=True, **pipes) as process:
        try:
            lines = [process.stdout.readline() for _ in range(3)]
            yield process, *(Client(re.search(r"http://\S+", line)[0]) for line in lines[1:])
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_command_prints_a_link_that_outlasts_a_kill():
    with command("--share-port", "0", "--side", "white", "--clock", "5+3") as (_, _, guest):
        guest.act("move", move="11-15")
    with command() as (process, host, again):
        assert again.address == guest.address
        assert (host.moves(), host.view()["terms"]["seconds"]) == (["11-15"], 300)
        wait_until(lambda: guest.view()["players"][1]["isPresent"])
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--listen", "127.0.0.1"], "--listen needs --share"),
        (["play", "--clock", "5"], "--clock needs --share"),
        ([*SHARE, "--terminal"], "not both"),
        ([*SHARE, "--level", "easy"], "--level needs --terminal"),
        ([*SHARE, "--side", "both"], "black, white or random"),
        ([*SHARE, "--fen", "B:W22:B"], "the game is over"),
        ([*SHARE, "--listen", "here"], "such as 127.0.0.1"),
        ([*SHARE, "--share-url", "https://example.org/game"], "--share-url is like"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_option_is_named(arguments, cause):
    with pytest.raises(CrownheadError, match=cause):
        build_app("play")(arguments, standalone_mode=False)


def test_by_default_the_friends_port_alone_is_on_every_network(monkeypatch):
    asked, create_server = [], socket.create_server

    def on_loopback(address, **options):
        asked.append(address)
        return create_server(("127.0.0.1", 0), **options)

    monkeypatch.setattr("socket.create_server", on_loopback)
    server = SharingServer(None, Settings(), Sharing({}, share_url="https://example.org"))
    server.stop()
    with ThreadPoolExecutor() as pool:
        pool.submit(server.serve_until_stopped).result()
    assert asked == [("127.0.0.1", 8432), ("0.0.0.0", 8433)]
    assert re.fullmatch("https://example.org/#[0-9a-f]{32}", *server.host.links())


def test_the_link_names_the_networks_that_a_friend_can_be_on(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.2", "eth0": "169.254.1.1"}
    cards |= {"eth1": "192.168.5.5", "wlan0": "192.168.1.20"}
    entry = lambda name: [SimpleNamespace(family=socket.AF_INET, address=cards[name])]  # noqa: E731
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {name: entry(name) for name in cards})
    monkeypatch.setattr("psutil.net_if_stats", lambda: {"eth1": SimpleNamespace(isup=False)})
    every = ip_address(links.EVERY_NETWORK)
    assert links.origins(every, 9) == ["http://192.168.1.20:9", "http://10.8.0.2:9"]
    cards.clear()
    assert links.origins(every, 9) == ["http://127.0.0.1:9"]
    assert links.origins(ip_address("::1"), 9) == ["http://[::1]:9"]
    assert links.parse_origin("https://example.org:9/") == "https://example.org:9"
