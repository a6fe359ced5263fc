"""What the page can ask. Each request carries its whole game, so the server holds none."""

import json
from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from crownhead import Board, CrownheadError, Engine, Limit, SearchControl, __version__
from crownhead.apps.play import starts, wording
from crownhead.apps.play.web import positions, records
from crownhead.apps.play.web.analysis import Analyst
from crownhead.apps.play.web.files import file_routes
from crownhead.apps.play.web.guard import Guard
from crownhead.apps.play.web.questions import PAGE_GAMES, Json, Question, check_game
from crownhead.apps.play.web.searches import EnginePool, Report, SearchResponse
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.options import FULL_STRENGTH, LEVEL_NAMES, OPTIONS
from crownhead.search.levels import LEVELS


class Settings(NamedTuple):
    """Only whoever starts the server says how long a search may take; the page cannot."""

    move_seconds: float = 1.0
    analysis_seconds: float = 30.0
    seed: int | None = None
    options: Mapping[str, object] = MappingProxyType({})
    #: Whether a game with a friend is served too.
    is_shared: bool = False


def _answer(content: Json, status: int = 200) -> Response:
    # In ASCII, as half a surrogate pair from a request could not be written in UTF-8.
    return Response(json.dumps(content), status, media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _answer({"error": error.detail}, error.status_code)
    return _answer({"error": str(error)}, 400)


def _question_route(name: str, handle: Callable[[Question], Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        return await run_in_threadpool(lambda: handle(Question(body)))

    return _post(name, endpoint)


def _post(name: str, endpoint: Callable[[Request], Awaitable[Response]]) -> Route:
    return Route(f"/api/{name}", endpoint, methods=["POST"])


def _describe_game(name: str) -> Json:
    game = get_game(name)
    offered = {}
    for key, start in game.presentation.starts.items():
        board = Board(game, start.fen or None)
        task, side = starts.task(board, start), board.turn.value
        offered[key] = {"name": start.name, "task": task, "side": side}
    return {
        "title": wording.title(game),
        "sides": game.player_names,
        "board": game.presentation.board,
        "isSized": game.is_sized,
        "rules": [rule._asdict() for rule in game.presentation.rules],
        "starts": offered,
    }


class Api:
    """`app` is the ASGI application. `on_quit` is called when the page's Quit is chosen."""

    def __init__(self, settings: Settings, pool: EnginePool, on_quit: Callable[[], None]) -> None:
        self._settings = settings
        self._pool = pool
        self._on_quit = on_quit
        self._random = Random(settings.seed)
        questions = {
            "menu": self._menu,
            "start": self._start,
            "positions": self._positions,
            "move": self._move,
            "analyse": self._analyse,
            "export": self._export,
            "quit": self._quit,
        }
        self.app = Starlette(
            routes=[
                *(_question_route(name, handle) for name, handle in questions.items()),
                _post("import", self._import),
                *file_routes(),
            ],
            middleware=[Middleware(Guard)],
            exception_handlers=dict.fromkeys(
                (CrownheadError, HTTPException, ClientDisconnect), _refuse
            ),
        )

    def _menu(self, question: Question) -> Response:
        games = {name: _describe_game(name) for name in PAGE_GAMES}
        levels = [
            {"name": name, "depth": LEVELS[name].depth if name in LEVELS else None}
            for name in LEVEL_NAMES
        ]
        sides = OPTIONS["Width"], OPTIONS["Height"]
        widths, heights = (list(range(side.min, side.max + 1)) for side in sides)
        menu = {"version": __version__, "games": games, "usualGame": DEFAULT_GAME, "levels": levels}
        return _answer({**menu, "widths": widths, "heights": heights})

    def _start(self, question: Question) -> Response:
        game = question.game()
        usual = {"width": USUAL_WIDTH, "height": USUAL_HEIGHT}
        size = {name: question.get(name, default) for name, default in usual.items()}
        board, title = starts.set_up(game, question.get("start", "normal"), self._random, **size)
        return _answer(
            {"game": game, "fen": board.root().fen(), "moves": board.move_stack, "title": title}
        )

    def _positions(self, question: Question) -> Response:
        described = positions.describe_game(question.board(), question.get("firstPly", 0))
        return _answer({"positions": described})

    def _move(self, question: Question) -> Response:
        board = question.board()
        level = OPTIONS["Level"].parse(question.get("level", FULL_STRENGTH))
        if not board.legal_moves:
            raise CrownheadError("the game is over")

        def job(engine: Engine, control: SearchControl, report: Report) -> None:
            engine.configure(level=level)
            result = engine.play(board, Limit(time=self._settings.move_seconds), control=control)
            report({"move": result.move})

        return SearchResponse(self._pool, job)

    def _analyse(self, question: Question) -> Response:
        game = question.board()
        ply, unscored = question.get("ply", game.ply()), set(question.get_list("unscored", int))
        if not 0 <= ply <= game.ply():
            raise CrownheadError(f"ply must be from 0 to {game.ply()}")

        def job(engine: Engine, control: SearchControl, report: Report) -> None:
            analyst = Analyst(engine, control, report)
            analyst.analyse(game, ply, unscored, self._settings.analysis_seconds)

        return SearchResponse(self._pool, job)

    async def _import(self, request: Request) -> Response:
        game = check_game(request.query_params.get("game", DEFAULT_GAME))
        return _answer(await run_in_threadpool(records.read, await request.body(), game))

    def _export(self, question: Question) -> Response:
        tags = {"Event": question.get("title", "") or "Casual game"}
        tags["Date"] = date.today().strftime("%Y.%m.%d")
        names = zip(("Black", "White"), question.get_list("names", str), strict=False)
        tags |= {tag: name or "?" for tag, name in names}
        return _answer({"pdn": records.write(question.board(), tags, question.get("source", ""))})

    def _quit(self, question: Question) -> Response:
        response = _answer({})
        response.background = BackgroundTask(self._on_quit)
        return response
