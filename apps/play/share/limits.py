"""What the friend's port, which strangers can reach too, will put up with."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from time import monotonic

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Scope
from uvicorn.protocols.http.h11_impl import H11Protocol

from crownhead.apps.play.web.guard import Guard

MAX_HEAD_BYTES = 16 << 10
MAX_BODY_BYTES = 1 << 10
REQUESTS_A_SECOND = 10
# The page is some twenty files.
BURST = 100
MAX_CONNECTIONS = 128
MAX_CONNECTIONS_AN_ADDRESS = 16
#: For a request to arrive and be answered.
REQUEST_SECONDS = 15

_REMEMBERED_ADDRESSES = 4096


class TokenBucket:
    def __init__(self) -> None:
        self._tokens, self._filled = float(BURST), monotonic()

    def take(self) -> bool:
        now = monotonic()
        self._tokens = min(self._tokens + REQUESTS_A_SECOND * (now - self._filled), BURST)
        self._filled = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class GuestGuard(Guard):
    """It takes any Host and Origin: the secret goes in a header, which no other site can add."""

    def __init__(self, app: ASGIApp, has_secret: Callable[[Headers], bool]) -> None:
        super().__init__(app)
        self._has_secret = has_secret
        # The seat has its own, since through a tunnel strangers have the friend's address.
        self._seats_bucket = TokenBucket()
        self._bucket_of = lru_cache(_REMEMBERED_ADDRESSES)(lambda address: TokenBucket())

    def body_limit(self, scope: Scope) -> int:
        return MAX_BODY_BYTES

    def check(self, scope: Scope, headers: Headers) -> None:
        address, _ = scope["client"] or ("", 0)
        bucket = self._seats_bucket if self._has_secret(headers) else self._bucket_of(address)
        if not bucket.take():
            raise HTTPException(429, f"the limit is {REQUESTS_A_SECOND} requests a second")
        parts = [scope["raw_path"], scope["query_string"], *map(b"".join, headers.raw)]
        if sum(map(len, parts)) > MAX_HEAD_BYTES:
            raise HTTPException(431, f"the headers pass the limit of {MAX_HEAD_BYTES >> 10} KiB")


class GuestConnection(H11Protocol):
    """Uvicorn alone accepts any number of connections, and waits for ever for a request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._cut_off = self.loop.call_later(REQUEST_SECONDS, transport.abort)
        peers = (each.client for each in self.connections if isinstance(each, GuestConnection))
        addresses = [peer and peer[0] for peer in peers]
        own = addresses.count(self.client and self.client[0])
        if len(addresses) > MAX_CONNECTIONS or own > MAX_CONNECTIONS_AN_ADDRESS:
            self.connections.discard(self)
            transport.abort()

    def on_response_complete(self) -> None:
        self._cut_off.cancel()
        self._cut_off = self.loop.call_later(REQUEST_SECONDS, self.transport.abort)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cut_off.cancel()
        super().connection_lost(exc)
