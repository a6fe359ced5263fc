"""Builds endgame databases for the page, in a process of their own that outlasts its tab."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from crownhead import CrownheadError
from crownhead.apps.jobs.crew import hire_crew
from crownhead.apps.play.web.questions import Json
from crownhead.endgames.building import Build
from crownhead.endgames.catalogue import folders_for
from crownhead.endgames.material import MAX_PIECES, endings_up_to


class Databases:
    """Those in `path`, as EgdbPath gives it. `on_change` hears of the end of each build."""

    def __init__(self, path: str, on_change: Callable[[], None]) -> None:
        self._folder = folders_for(path or None)[0]
        self._on_change = on_change
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._latest: Json = {}

    def progress(self) -> Json:
        """Of the build in hand or the last: its `pieces`, `share`, `ending` and any `problem`."""
        state = {"isBuilding": self._process is not None, "folder": str(self._folder)}
        return {**self._latest, **state, "maxPieces": MAX_PIECES}

    def estimate(self, pieces: int) -> Json:
        with hire_crew() as crew:
            job = Build(endings_up_to(pieces), self._folder, crew)
            return job.estimate()._asdict() | {"endings": len(job.unbuilt)}

    def start(self, pieces: int) -> None:
        endings_up_to(pieces)
        with self._lock:
            if self._process:
                raise CrownheadError("a build is under way")
            # With -P, no module in the folder that Crownhead was started in is imported.
            command = [sys.executable, "-P", "-m", __name__, str(pieces), str(self._folder)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            self._latest = {"pieces": pieces, "share": 0}
            threading.Thread(target=self._follow, args=(self._process,), daemon=True).start()

    def stop(self) -> None:
        """What is built is kept, and the next build goes on from there."""
        if (process := self._process) and process.stdin:
            process.stdin.close()

    def _follow(self, process: subprocess.Popen[str]) -> None:
        with process:
            for line in process.stdout or ():
                self._latest = self._latest | json.loads(line)
            if status := process.wait():
                self._latest = {"problem": f"the build ended with status {status}"} | self._latest
        self._on_change()
        self._process = None


def _build(pieces: int, folder: Path) -> None:
    def tell(**fields: object) -> None:
        print(json.dumps(fields), flush=True)

    def leave_with_the_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=leave_with_the_server, daemon=True).start()
    try:
        with hire_crew() as crew:
            Build(endings_up_to(pieces), folder, crew).run(
                on_progress=lambda ending, share: tell(ending=str(ending), share=share)
            )
        tell(isDone=True, share=1)
    except (CrownheadError, OSError) as error:
        tell(problem=str(error))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    _build(int(sys.argv[1]), Path(sys.argv[2]))
