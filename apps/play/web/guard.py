"""Keeps other sites, and requests of any size, away from the server."""

import json
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2 << 20
MAX_FILE_BYTES = 32 << 20

# Any port will do, so that a tunnel works. A name that another site points here will not.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
# A browser lets no other site send these types without asking first, and we never agree.
_BODY_TYPES = ("application/json", "application/octet-stream")
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def answer(content: object, status: int = 200) -> Response:
    # In ASCII, as half a surrogate pair from a request could not be written in UTF-8.
    return Response(json.dumps(content), status, media_type="application/json")


async def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return answer({"error": error.detail}, error.status_code)
    return answer({"error": str(error)}, 400)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        words = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise HTTPException(413, f"that is larger than the limit of {words}")


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    def body_limit(self, scope: Scope) -> int:
        return MAX_FILE_BYTES if scope["path"] == "/api/import" else MAX_BODY_BYTES

    def check(self, scope: Scope, headers: Headers) -> None:
        """Raises HTTPException for a request that is not to be answered."""
        host = headers.get("host", "")
        if not _LOOPBACK_HOST.fullmatch(host):
            raise HTTPException(403, "the Host must be 127.0.0.1 or localhost")
        if headers.get("origin") not in (None, f"http://{host}"):
            raise HTTPException(403, "the Origin must be this server's own page")
        body_type = headers.get("content-type", "").partition(";")[0]
        if scope["method"] == "POST" and body_type not in _BODY_TYPES:
            raise HTTPException(415, f"the Content-Type must be {' or '.join(_BODY_TYPES)}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, limit, received = Headers(scope=scope), self.body_limit(scope), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            # A body that comes in chunks does not state its length.
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        try:
            self.check(scope, headers)
            _check_size(int(headers.get("content-length", 0)), limit)
        except HTTPException as refusal:
            app = answer({"error": refusal.detail}, refusal.status_code)
        await app(scope, receive_within_limit, send_with_headers)
