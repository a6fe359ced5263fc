"""Serves the page, to this machine only."""

import errno
import os
import socket

import uvicorn

from crownhead import CrownheadError
from crownhead.apps.play.opponent import make_engine
from crownhead.apps.play.web.api import Api, Settings
from crownhead.apps.play.web.searches import EnginePool

LOOPBACK = "127.0.0.1"
# A browser keeps the last game by address, so the same port is tried first every time.
USUAL_PORT = 8432
MAX_CONNECTIONS = 128
GRACE_SECONDS = 2


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        if error.errno == errno.EADDRINUSE:
            raise CrownheadError(f"port {port} is in use; choose another, or 0 for any") from None
        cause = os.strerror(error.errno or 0)
        raise CrownheadError(f"cannot listen on port {port}: {cause}") from None
    # Without this, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class BoardServer(uvicorn.Server):
    """Listens from the moment it is made; `serve_until_stopped` answers.

    With no `port` it takes the usual one, or any that is free. Raises CrownheadError.
    """

    def __init__(self, port: int | None, settings: Settings) -> None:
        self.pool = EnginePool(lambda: make_engine(settings.seed))
        config = uvicorn.Config(
            Api(settings, self.pool, self.stop).app,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self._listener = _listen(port)
        self.address = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}/"

    def serve_until_stopped(self) -> None:
        """Until `stop`, the page's Quit, or Ctrl-C, which raises KeyboardInterrupt."""
        with self._listener:
            self.run([self._listener])

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open responses, and a search's stays open until the search ends.
        self.pool.stop_all()
        await super().shutdown(sockets)
