"""The page's files. They are listed once, so no request ever names a path on the disk."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

# Not from `mimetypes`, which on Windows may say that a script is plain text.
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


def file_routes() -> Iterator[Route]:
    own = files("crownhead.apps.play.web") / "static"
    yield file_route("/", own / "index.html", "text/html")
    yield from folder_routes("/static", own)
    yield from folder_routes("/shared", files("crownhead.apps.web") / "static")


def folder_routes(address: str, folder: Traversable) -> Iterator[Route]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from folder_routes(f"{address}/{entry.name}", entry)
        elif media_type := _MEDIA_TYPES.get(entry.name.rpartition(".")[2]):
            yield file_route(f"{address}/{entry.name}", entry, media_type)


def file_route(address: str, file: Traversable, media_type: str) -> Route:
    async def serve(request: Request) -> Response:
        return Response(file.read_bytes(), media_type=media_type)

    return Route(address, serve)
