"""Runs searches on a few shared engines, each only for as long as its page is listening."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from crownhead import CrownheadError, Engine, SearchControl
from crownhead.apps.play.web.questions import Json

MAX_ENGINES = 6
# A page that starts a search has often just dropped another, whose engine is about to be free.
WAIT_SECONDS = 3.0

Report = Callable[[Json], None]
#: Runs in a thread of its own, reports as it goes, and returns soon after it is stopped.
Job = Callable[[Engine, SearchControl, Report], None]


class EnginePool:
    """At most MAX_ENGINES engines, each made when it is first needed."""

    def __init__(self, make_engine: Callable[[], Engine]) -> None:
        self._make_engine = make_engine
        self._idle: list[Engine] = []
        self._places = asyncio.Semaphore(MAX_ENGINES)
        self.running: set[SearchControl] = set()

    async def start(self, job: Job, control: SearchControl, report: Report) -> asyncio.Task[None]:
        """Raises HTTPException if no engine comes free."""
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            cause = f"all {MAX_ENGINES} engines are busy; close another tab"
            raise HTTPException(503, cause) from None
        self.running.add(control)
        return asyncio.create_task(self._run(job, control, report))

    def renew(self) -> None:
        """Later searches get new engines, which find the files that are there now."""
        self._idle = []

    def stop_all(self) -> None:
        for control in self.running:
            control.stop()

    async def _run(self, job: Job, control: SearchControl, report: Report) -> None:
        try:
            # The engine used last is the likeliest to have this game in its table.
            idle = self._idle
            engine = idle.pop() if idle else self._make_engine()
            try:
                await asyncio.to_thread(job, engine, control, report)
            finally:
                idle.append(engine)
        except (CrownheadError, OSError) as error:
            report({"error": str(error)})
        except Exception:
            report({"error": "the search failed; the terminal that runs Crownhead shows why"})
            raise
        finally:
            self.running.remove(control)
            self._places.release()


class SearchResponse(Response):
    """Streams a job's reports as lines of JSON, and stops it when the connection closes."""

    def __init__(self, pool: EnginePool, job: Job) -> None:
        self._pool = pool
        self._job = job

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()
        control = SearchControl()
        reports: asyncio.Queue[Json | None] = asyncio.Queue()

        def report(message: Json | None) -> None:
            loop.call_soon_threadsafe(reports.put_nowait, message)

        async def stop_at_disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            control.stop()

        search = await self._pool.start(self._job, control, report)
        search.add_done_callback(lambda _: report(None))
        watcher = asyncio.create_task(stop_at_disconnect())
        try:
            with suppress(OSError):
                await _stream(reports, send)
        finally:
            control.stop()
            watcher.cancel()
        await search


async def _stream(reports: asyncio.Queue[Json | None], send: Send) -> None:
    headers = [(b"content-type", b"application/x-ndjson")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    while (message := await reports.get()) is not None:
        line = f"{json.dumps(message)}\n".encode()
        await send({"type": "http.response.body", "body": line, "more_body": True})
    await send({"type": "http.response.body"})
