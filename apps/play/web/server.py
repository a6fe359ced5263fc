"""Serves the page, to this machine only."""

import errno
import os
import socket
from typing import Any

import uvicorn
from starlette.applications import Starlette

from crownhead import CrownheadError
from crownhead.apps.play.opponent import make_engine
from crownhead.apps.play.web.api import Api, Settings
from crownhead.apps.play.web.searches import EnginePool

LOOPBACK = "127.0.0.1"
# A browser keeps the last game by address, so the same port is tried first every time.
USUAL_PORT = 8432
MAX_CONNECTIONS = 128
GRACE_SECONDS = 2


def listen(host: str, port: int | None, usual_port: int) -> socket.socket:
    """With no `port` it takes the usual one, or any that is free. Raises CrownheadError."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, usual_port if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(host, 0, 0)
        if error.errno == errno.EADDRINUSE:
            raise CrownheadError(f"port {port} is in use; choose another, or 0 for any") from None
        cause = os.strerror(error.errno or 0)
        place = f"{host}, port {port}" if port else host
        raise CrownheadError(f"cannot listen on {place}: {cause}") from None
    # Without this, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def configure(app: Starlette, **limits: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        **limits,
    )


class BoardServer(uvicorn.Server):
    """Listens from the moment it is made; `serve_until_stopped` answers. Raises CrownheadError."""

    def __init__(self, port: int | None, settings: Settings) -> None:
        self.pool = EnginePool(lambda: make_engine(settings.seed, settings.options))
        self.app = Api(settings, self.pool, self.stop).app
        super().__init__(configure(self.app, limit_concurrency=MAX_CONNECTIONS))
        self.listener = listen(LOOPBACK, port, USUAL_PORT)
        self.address = f"http://{LOOPBACK}:{self.listener.getsockname()[1]}/"

    def serve_until_stopped(self) -> None:
        """Until `stop`, the page's Quit, or Ctrl-C, which raises KeyboardInterrupt."""
        with self.listener:
            self.run([self.listener])

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open responses, and a search's stays open until the search ends.
        self.pool.stop_all()
        await super().shutdown(sockets)
