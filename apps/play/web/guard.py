"""Keeps other sites, and requests of any size, away from the server."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2 << 20

# Any port will do, so that a tunnel works. A name that another site points here will not.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
# A browser lets no other site send these types without asking first, and we never agree.
_BODY_TYPES = ("application/json", "application/octet-stream")
_TOO_LARGE = f"that is larger than the limit of {MAX_BODY_BYTES >> 20} MiB"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _objection(method: str, headers: Headers) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return 403, "the Host must be 127.0.0.1 or localhost"
    if headers.get("origin") not in (None, f"http://{host}"):
        return 403, "the Origin must be this server's own page"
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return 413, _TOO_LARGE
    if method == "POST" and headers.get("content-type", "").partition(";")[0] not in _BODY_TYPES:
        return 415, f"the Content-Type must be {' or '.join(_BODY_TYPES)}"
    return None


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            # A body that comes in chunks does not state its length.
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if objection := _objection(scope["method"], Headers(scope=scope)):
            app = JSONResponse({"error": objection[1]}, objection[0])
        await app(scope, receive_within_limit, send_with_headers)
