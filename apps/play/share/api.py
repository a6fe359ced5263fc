"""What a seat can ask. The host and the friend get the same page, each from a port of their own."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from importlib.resources import files
from random import Random

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from crownhead import CrownheadError, pdn
from crownhead.apps.play import wording
from crownhead.apps.play.share.limits import GuestGuard
from crownhead.apps.play.share.referee import NOBODY, Terms, choose_terms
from crownhead.apps.play.share.sitting import GUEST, HOST
from crownhead.apps.play.share.table import POLL_SECONDS, Table
from crownhead.apps.play.web.files import folder_routes
from crownhead.apps.play.web.guard import answer, refuse
from crownhead.apps.play.web.questions import PAGE_GAMES, Json, Question
from crownhead.errors import quote
from crownhead.games import get_game
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.options import OPTIONS

HOSTS_PAGE = "/share/"

# All that the page borrows from the host's board, and so all of it that the friend can fetch.
_BORROWED = (
    "/static/boards/",
    "/static/styles/base.css",
    "/static/styles/boards.css",
    "/static/confirm.js",
    "/static/icon.svg",
    "/static/words.js",
    "/shared/theme.css",
    "/shared/dom.js",
    "/shared/checkers-board.js",
)


class Seat:
    """What either player can see and do."""

    number: int
    page: str

    def __init__(self, table: Table) -> None:
        self.table = table

    def routes(self) -> Iterator[Route]:
        for route in folder_routes("/share", files("crownhead.apps.play.share") / "static"):
            is_page = route.path.endswith(".html")
            yield Route(self.page, route.endpoint) if is_page else route
        yield self._post("watch", self._watch)
        yield self._post("act", self._act)

    def admit(self, headers: Headers) -> None:
        """Raises HTTPException unless the request is this seat's."""

    def _post(self, name: str, handle: Callable[[Question, Headers], Awaitable[Json]]) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await request.body()
            self.admit(request.headers)
            if self.table.is_closed:
                raise HTTPException(503, "the server is stopping")
            self.table.hear(self.number)
            return answer(await handle(Question(body), request.headers))

        return Route(f"/share/api/{name}", endpoint, methods=["POST"])

    async def _watch(self, question: Question, headers: Headers) -> Json:
        """The view, as soon as it is not the `version` that the page has, or else in a while."""
        if question.get("version", "") == self.table.version:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.table.changed.wait(), POLL_SECONDS)
            # The link may have been changed meanwhile.
            self.admit(headers)
            self.table.tick()
        return self.view(question.get("id", NOBODY), question.get("known", 0))

    async def _act(self, question: Question, headers: Headers) -> Json:
        self.act(question)
        return {}

    def act(self, question: Question) -> None:
        """Raises CrownheadError, and changes nothing, unless this seat may do it now."""
        if question.get("id", NOBODY) != self.table.sitting.game.id:
            raise CrownheadError("another game has begun")
        action, actions = question.get("action", ""), self.actions(question)
        if action not in actions:
            raise CrownheadError(f"this seat cannot {quote(action)}")
        actions[action]()
        self.table.commit()

    def actions(self, question: Question) -> dict[str, Callable[[], None]]:
        table, sitting, seat = self.table, self.table.sitting, self.number
        game, side = sitting.game, sitting.side_of(seat)
        return {
            "move": lambda: game.move(side, question.get("ply", -1), question.get("move", "")),
            "resign": lambda: game.resign(side),
            "offer-draw": lambda: game.offer_draw(side),
            "accept-draw": lambda: game.answer_draw(side, accept=True),
            "decline-draw": lambda: game.answer_draw(side, accept=False),
            "offer-rematch": lambda: table.offer_rematch(seat),
            "decline-rematch": table.decline_rematch,
            "rename": lambda: sitting.rename(seat, question.get("name", "")),
        }

    def view(self, known_id: int, known_positions: int) -> Json:
        """Without what the page has already of the game `known_id`. Players are listed by side."""
        table, sitting = self.table, self.table.sitting
        game, side = sitting.game, sitting.side_of(self.number)
        rules, is_known = game.board.game, known_id == game.id
        first = min(max(known_positions, 0), len(game.positions)) if is_known else 0
        return {
            "version": table.version,
            "id": game.id,
            "terms": game.terms._asdict(),
            "title": game.terms.title or wording.title(rules),
            "board": rules.presentation.board,
            "side": side,
            "players": [self._describe_player(each) for each in (0, 1)],
            "firstPly": first,
            "positions": game.positions[first:],
            "outcome": game.outcome(),
            "isUnderWay": game.is_under_way,
            "isClockHeld": game.is_clock_running and table.is_clock_held,
            "mayOfferDraw": game.may_offer_draw(side),
            "isSaved": table.is_saved,
            "record": pdn.dumps(sitting.record()) if sitting.has_play else "",
            **({} if is_known else {"earlier": sitting.earlier}),
        }

    def _describe_player(self, side: int) -> Json:
        sitting = self.table.sitting
        game, seat = sitting.game, sitting.side_of(side)
        return {
            "colour": game.board.game.player_names[side],
            "name": sitting.names[seat],
            "isPresent": self.table.present[seat],
            "msLeft": game.ms_left[side],
            "points": sitting.score()[seat] / 2,
            "offersDraw": game.draw_offered_by == side and not game.is_over,
            "offersRematch": sitting.rematch_offered_by == seat,
        }


class HostSeat(Seat):
    """Its routes join those of the host's own board, behind that server's guard."""

    number, page = HOST, HOSTS_PAGE

    def __init__(self, table: Table, origins: list[str], random: Random) -> None:
        super().__init__(table)
        self._origins, self._random = origins, random

    def routes(self) -> Iterator[Route]:
        yield from super().routes()
        yield self._post("menu", self._menu)

    def links(self) -> list[str]:
        """A browser sends no fragment, so the secret is in no log and no preview of the link."""
        return [f"{origin}/#{self.table.sitting.secret}" for origin in self._origins]

    def actions(self, question: Question) -> dict[str, Callable[[], None]]:
        return super().actions(question) | {
            "set-up": lambda: self.table.set_up(self._read_terms(question)),
            "change-link": lambda: self.table.change_link(self.table.sitting.game.terms),
        }

    def view(self, known_id: int, known_positions: int) -> Json:
        sitting = self.table.sitting
        filed = sitting.last_filed if sitting.is_filed or not sitting.game.is_over else ""
        host = {"links": self.links(), "analysis": filed and f"/#game/{filed}"}
        return super().view(known_id, known_positions) | {"host": host}

    async def _menu(self, question: Question, headers: Headers) -> Json:
        games = {
            game.name: {
                "title": wording.title(game),
                "sides": game.player_names,
                "starts": {key: start.name for key, start in game.presentation.starts.items()},
                "isSized": game.is_sized,
            }
            for game in map(get_game, PAGE_GAMES)
        }
        sizes = {
            option.name.lower(): {"least": option.min, "most": option.max, "usual": option.default}
            for option in (OPTIONS["Width"], OPTIONS["Height"])
        }
        return {"games": games, "sizes": sizes}

    def _read_terms(self, question: Question) -> Terms:
        return choose_terms(
            self._random,
            game=question.game(),
            side=question.get("side", "black"),
            start=question.get("start", "normal"),
            clock=question.get("clock", ""),
            width=question.get("width", USUAL_WIDTH),
            height=question.get("height", USUAL_HEIGHT),
        )


class GuestSeat(Seat):
    """It has an application to itself, so that no route leads to an engine, a file or Quit."""

    number, page = GUEST, "/"

    def application(self) -> Starlette:
        borrowed = [
            *folder_routes("/static", files("crownhead.apps.play.web") / "static"),
            *folder_routes("/shared", files("crownhead.apps.web") / "static"),
        ]
        return Starlette(
            routes=[
                *self.routes(),
                *(each for each in borrowed if each.path.startswith(_BORROWED)),
            ],
            middleware=[Middleware(GuestGuard, has_secret=self._has_secret)],
            exception_handlers=dict.fromkeys(
                (CrownheadError, HTTPException, ClientDisconnect), refuse
            ),
        )

    def admit(self, headers: Headers) -> None:
        if not self._has_secret(headers):
            raise HTTPException(403, "this link is incomplete, or no longer in use")

    def _has_secret(self, headers: Headers) -> bool:
        return self.table.sitting.admits(headers.get("authorization", "").removeprefix("Bearer "))
