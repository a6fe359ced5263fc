"""The host's server, and beside it a second one that has only the friend's seat."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import uvicorn

from crownhead import DataFileError
from crownhead.apps.play.share import links, storage
from crownhead.apps.play.share.api import HOSTS_PAGE, GuestSeat, HostSeat
from crownhead.apps.play.share.limits import MAX_HEAD_BYTES, GuestConnection
from crownhead.apps.play.share.referee import Referee, choose_terms
from crownhead.apps.play.share.sitting import GUEST, Sitting
from crownhead.apps.play.share.table import Table
from crownhead.apps.play.web.api import Settings
from crownhead.apps.play.web.server import BoardServer, configure, listen
from crownhead.files.locking import locked

USUAL_PORT = 8433


class Sharing(NamedTuple):
    #: For `choose_terms`. A game in which a move has been made keeps its own.
    choices: dict[str, Any]
    listen: str = links.EVERY_NETWORK
    #: Unless it names one, the last link's port is tried first.
    share_port: int | None = None
    share_url: str | None = None
    new_link: bool = False


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are for the host's server, which stops this one."""
        yield


class SharingServer(BoardServer):
    """Takes up the game that was left unfinished, or sets one up with a new link.

    Raises CrownheadError or OSError.
    """

    def __init__(self, port: int | None, settings: Settings, sharing: Sharing) -> None:
        random = Random(settings.seed)
        address = links.parse_address(sharing.listen)
        origin = sharing.share_url and links.parse_origin(sharing.share_url)
        with ExitStack() as resources:
            self._open_table(resources, sharing, random)
            super().__init__(port, settings)
            resources.enter_context(self.listener)
            sitting = self.table.sitting
            usual = sitting.port or (0 if sharing.share_port == 0 else USUAL_PORT)
            self.guest_listener = resources.enter_context(
                listen(str(address), sharing.share_port or None, usual)
            )
            sitting.port = self.guest_listener.getsockname()[1]
            self._resources = resources.pop_all()
        self._has_moved = self._is_resumed and sitting.port != usual and not origin
        self.table.commit()
        origins = [origin] if origin else links.origins(address, sitting.port)
        self.host = HostSeat(self.table, origins, random)
        self.app.routes.extend(self.host.routes())
        self.table_address = self.address.rstrip("/") + HOSTS_PAGE
        app = GuestSeat(self.table).application()
        limits = {"http": GuestConnection, "h11_max_incomplete_event_size": MAX_HEAD_BYTES}
        self._guest_server = _GuestServer(configure(app, **limits))

    def _open_table(self, resources: ExitStack, sharing: Sharing, random: Random) -> None:
        terms = choose_terms(random, **sharing.choices)
        folder = storage.make_folder()
        busy = "another `crownhead play --share` is running; use its link, or stop it first"
        resources.enter_context(locked(folder / "lock", busy))
        try:
            saved = storage.load(folder)
        except DataFileError as error:
            raise type(error)(f"{error}; move it away to share a new game") from None
        self.table = Table(folder, saved or Sitting(Referee(terms)))
        self._is_resumed = bool(saved and not saved.game.is_over and not sharing.new_link)
        if saved and not self._is_resumed:
            self.table.change_link(terms)
        elif sharing.choices and not self.table.sitting.has_play:
            self.table.set_up(terms)

    def introduction(self) -> Iterator[str]:
        """What the host is told at the start."""
        link, *others = self.host.links()
        yield f"Crownhead is at {self.address}"
        yield f"Your seat is at {self.table_address}"
        yield f"Your friend's link is {link}"
        yield from (f"  or, on another of your networks, {other}" for other in others)
        if urlsplit(link).hostname in links.LOOPBACK.values():
            yield "That address is this computer's alone: a friend needs a tunnel to it."
        if self._has_moved:
            yield "Its port has changed, so send it again."
        if self._is_resumed:
            friend = self.table.sitting.names[GUEST] or "whoever has the link"
            game = "Your unfinished game" if self.table.sitting.has_play else "The seat"
            yield f"{game} is kept for {friend}. For another friend, add --new-link."

    def serve_until_stopped(self) -> None:
        with self._resources:
            super().serve_until_stopped()

    async def main_loop(self) -> None:
        guest = asyncio.create_task(self._guest_server.serve([self.guest_listener]))
        try:
            await super().main_loop()
        finally:
            self._guest_server.should_exit = True
            self.table.close()
            await guest

    async def on_tick(self, counter: int) -> bool:
        """Uvicorn calls this ten times a second."""
        self.table.tick()
        return await super().on_tick(counter)
