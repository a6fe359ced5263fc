"""What the page can ask. A question about a game carries the game."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from pathlib import Path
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

from crownhead import Board, CrownheadError, Engine, Limit, SearchControl, __version__, pdn
from crownhead.apps.play import starts, wording
from crownhead.apps.play.web import positions, proving, records, tasks, trees
from crownhead.apps.play.web.analysis import Analyst
from crownhead.apps.play.web.databases import Databases
from crownhead.apps.play.web.files import file_routes
from crownhead.apps.play.web.guard import MAX_FILE_BYTES, Guard, answer, refuse
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import MAX_PLIES, PAGE_GAMES, Json, Question, check_game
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
    proof_seconds: float = 600.0
    #: For each position of a whole game.
    review_nodes: int = 500_000


def _question_route(name: str, handle: Callable[[Question], Json | Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        reply = await run_in_threadpool(lambda: handle(Question(body)))
        return reply if isinstance(reply, Response) else answer(reply)

    return _post(name, endpoint)


def _post(name: str, endpoint: Callable[[Request], Awaitable[Response]]) -> Route:
    return Route(f"/api/{name}", endpoint, methods=["POST"])


def _describe_game(name: str) -> Json:
    game = get_game(name)
    offered = {}
    for key, start in game.presentation.starts.items():
        board = Board(game, start.fen or None)
        task, side = starts.task(board, start), board.turn.value
        offered[key] = {"name": start.name, "task": task, "side": side, "goal": start.goal}
    return {
        "title": wording.title(game),
        "sides": game.player_names,
        "board": game.presentation.board,
        "isSized": game.is_sized,
        "canProve": Engine().can_prove(Board(game)),
        "rules": [rule._asdict() for rule in game.presentation.rules],
        "starts": offered,
    }


def _version(version: Question) -> Json:
    return {"writer": version.get("writer", ""), "count": version.get("count", 0)}


class Api:
    """`app` is the ASGI application. `on_quit` is called when the page's Quit is chosen."""

    def __init__(self, settings: Settings, pool: EnginePool, on_quit: Callable[[], None]) -> None:
        self._settings = settings
        self._pool = pool
        self._on_quit = on_quit
        self._random = Random(settings.seed)
        self._library = Library()
        self._records = records.Records(self._library)
        self._databases = Databases(str(settings.options.get("EgdbPath", "")), pool.renew)
        questions: dict[str, Callable[[Question], Json | Response]] = {
            "menu": self._menu,
            "start": self._start,
            "positions": self._positions,
            "quit": self._quit,
            # The engine
            "move": self._move,
            "analyse": self._analyse,
            "graph": self._graph,
            "review": self._review,
            "standing": self._standing,
            "prove": self._prove,
            "proof": self._proof,
            "proof/file": self._proof_file,
            # The list of games
            "list": lambda _: {"entries": list(self._library.summaries())},
            "open": lambda question: self._library.read(question.get("id", "")) or {},
            "keep": self._keep,
            "delete": self._delete,
            "write": lambda question: {"pdn": records.write(question)},
            "export": self._export,
            "find": self._records.collections.find,
            "pick": self._pick,
            # Endgame databases
            "databases": self._known_endings,
            "build/estimate": lambda question: self._databases.estimate(question.get("pieces", 0)),
            "build/progress": lambda _: self._databases.progress(),
            "build/start": self._start_build,
            "build/stop": self._stop_build,
        }
        self.app = Starlette(
            routes=[
                *(_question_route(name, handle) for name, handle in questions.items()),
                _post("import", self._import),
                *file_routes(),
            ],
            middleware=[Middleware(Guard)],
            exception_handlers=dict.fromkeys(
                (CrownheadError, OSError, HTTPException, ClientDisconnect), refuse
            ),
        )

    def _menu(self, question: Question) -> Json:
        levels = [
            {"name": name, "depth": LEVELS[name].depth if name in LEVELS else None}
            for name in LEVEL_NAMES
        ]
        sides = OPTIONS["Width"], OPTIONS["Height"]
        widths, heights = (list(range(side.min, side.max + 1)) for side in sides)
        return {
            "version": __version__,
            "games": {name: _describe_game(name) for name in PAGE_GAMES},
            "usualGame": DEFAULT_GAME,
            "levels": levels,
            "fullStrength": FULL_STRENGTH,
            "widths": widths,
            "heights": heights,
            "isShared": self._settings.is_shared,
            "limits": {
                "plies": MAX_PLIES,
                "steps": trees.MAX_STEPS,
                "nesting": pdn.MAX_NESTING,
                "fileBytes": MAX_FILE_BYTES,
            },
        }

    def _start(self, question: Question) -> Json:
        """A new game: from a `fen` and `moves`, or else from a `start` of the menu."""
        if question.get("fen", ""):
            board, title = question.board(), ""
        else:
            usual = {"width": USUAL_WIDTH, "height": USUAL_HEIGHT}
            size = {name: question.get(name, default) for name, default in usual.items()}
            start = question.get("start", "normal")
            board, title = starts.set_up(question.game(), start, self._random, **size)
        tags = {"Event": title or "Casual game", "Date": date.today().strftime("%Y.%m.%d")}
        record = pdn.Record.from_board(board, tags | {"Black": "?", "White": "?"})
        return trees.entry_of(record, has_ended=False)

    def _positions(self, question: Question) -> Json:
        return {"positions": positions.describe_tree(question.board(), trees.read_steps(question))}

    def _quit(self, question: Question) -> Response:
        response = answer({})
        response.background = BackgroundTask(self._on_quit)
        return response

    def _move(self, question: Question) -> Response:
        board = question.board()
        level = OPTIONS["Level"].parse(question.get("level", FULL_STRENGTH))
        goal = tasks.check_goal(question.get("goal", "")) if "goal" in question.fields else None
        seconds = self._settings.move_seconds
        if not board.legal_moves:
            raise CrownheadError("the game is over")

        def job(engine: Engine, control: SearchControl, report: Report) -> None:
            engine.configure(level=level)
            move = engine.play(board, Limit(time=seconds), control=control).move
            if goal and move:
                move = tasks.Coach(engine, control, seconds).sure_move(board, goal, move)
            report({"move": move})

        return SearchResponse(self._pool, job)

    def _analyse(self, question: Question) -> Response:
        board, seconds = question.board(), self._settings.analysis_seconds
        return SearchResponse(self._pool, lambda *work: Analyst(*work).analyse(board, seconds))

    def _graph(self, question: Question) -> Response:
        board, plies = question.board(), set(question.get_list("plies", int))
        return SearchResponse(self._pool, lambda *work: Analyst(*work).graph(board, plies))

    def _review(self, question: Question) -> Response:
        record, nodes = trees.records_of(question)[0], self._settings.review_nodes
        return SearchResponse(self._pool, lambda *work: Analyst(*work).review(record, nodes))

    def _standing(self, question: Question) -> Response:
        board, goal = question.board(), tasks.check_goal(question.get("goal", ""))

        def job(engine: Engine, control: SearchControl, report: Report) -> None:
            coach = tasks.Coach(engine, control, self._settings.analysis_seconds)
            for can_reach, is_proved in coach.standings(board, goal):
                report({"canReach": can_reach, "isProved": is_proved})

        return SearchResponse(self._pool, job)

    def _prove(self, question: Question) -> Response:
        board, name = question.board(), question.get("id", "")
        self._library.entry(name)

        def job(engine: Engine, control: SearchControl, report: Report) -> None:
            if proof := proving.prove(engine, control, report, board, self._settings.proof_seconds):
                proving.keep(self._library, name, proof)

        return SearchResponse(self._pool, job)

    def _proofs(self, question: Question) -> list[Path]:
        return proving.proofs_for(self._library, question.get("id", ""))

    def _proof(self, question: Question) -> Response:
        board, paths = question.board(), self._proofs(question)
        return SearchResponse(
            self._pool, lambda engine, _, report: report(proving.walk(engine, board, paths))
        )

    def _proof_file(self, question: Question) -> Response:
        paths, index = self._proofs(question), question.get("file", 0)
        if not 0 <= index < len(paths):
            raise CrownheadError("there is no such proof")
        return Response(paths[index].read_bytes(), media_type="application/octet-stream")

    def _keep(self, question: Question) -> Json:
        version, base = _version(question.part("version")), _version(question.part("base"))
        entry = question.part("entry")
        return {"isCopied": self._library.keep(question.get("id", ""), entry, version, base)}

    def _delete(self, question: Question) -> Json:
        self._library.delete(question.get("id", ""))
        return {}

    async def _import(self, request: Request) -> Response:
        query, data = request.query_params, await request.body()
        name, game = query.get("name", ""), check_game(query.get("game", DEFAULT_GAME))
        load, is_partial = self._records.load, "partial" in query
        return answer(await run_in_threadpool(load, data, name, game, is_partial=is_partial))

    def _export(self, question: Question) -> Json:
        return {"pdn": self._records.export(question.get_list("ids", str))}

    def _pick(self, question: Question) -> Json:
        record = self._records.collections.record(question.get("id", ""), question.get("number", 0))
        return self._records.add(record, is_partial=question.get("isPartial", False))

    def _known_endings(self, question: Question) -> Response:
        return SearchResponse(
            self._pool, lambda engine, _, report: report({"pieces": engine.endgames.pieces})
        )

    def _start_build(self, question: Question) -> Json:
        self._databases.start(question.get("pieces", 0))
        return {}

    def _stop_build(self, question: Question) -> Json:
        self._databases.stop()
        return {}
