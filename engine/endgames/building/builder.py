"""Runs a build: solves each ending, packs it, and clears away what is no longer needed."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import count
from pathlib import Path

from crownhead.endgames import files
from crownhead.endgames.building.packing import pack_distances, pack_results
from crownhead.endgames.building.plan import Estimate, Step, Work, estimate, plan_steps
from crownhead.endgames.building.solving import solve
from crownhead.endgames.building.workshop import Workshop
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material, with_successors
from crownhead.errors import CrownheadError, DataFileError, NewerFileError
from crownhead.search.threads import available_cores, thread_pool

#: Hears of the ending in hand, and of the share of the whole build that is done.
Listener = Callable[[Material, float], None]

_SOLVING_SHARE = 0.55


class Build:
    """Builds `endings`, and all that they can turn into, in `folder`.

    Sound files that are there already are kept, so running it again resumes or repairs a build.
    `on_problem` hears of each file that is not sound, and so is written anew.
    """

    def __init__(
        self,
        endings: Iterable[Material],
        folder: Path,
        threads: int = 0,
        on_problem: Callable[[str], None] = lambda problem: None,
    ) -> None:
        self.folder = folder
        self._on_problem = on_problem
        self.threads = threads or available_cores()
        self._endings = with_successors(endings)
        self._workshop = Workshop(folder)

    def estimate(self) -> Estimate:
        return estimate(self._plan(), self.threads)

    def run(
        self,
        on_estimate: Callable[[Estimate], None] | None = None,
        on_progress: Listener | None = None,
    ) -> None:
        """Raises OSError, or CrownheadError for a small disk, or another's build or file."""
        with self._workshop.exclusively():
            steps = self._plan()
            # A half-solved table would count twice against the free space.
            for step in steps:
                if not step.is_solved:
                    self._workshop.discard(step.work)
            cost = estimate(steps, self.threads)
            if on_estimate:
                on_estimate(cost)
            if cost.peak_disk > (free := shutil.disk_usage(self.folder).free):
                raise CrownheadError(
                    f"the build needs {cost.peak_disk / 1e6:,.0f} MB of disk space, "
                    f"and {self.folder} has {free / 1e6:,.0f} MB free"
                )
            self._take_steps(steps, on_progress or (lambda ending, share: None))
            files.record_built(self.folder, self._endings)
            self._workshop.clear(self._endings)

    def _plan(self) -> list[Step]:
        unbuilt = [ending for ending in self._endings if not self._is_built(ending)]
        return plan_steps(unbuilt, self._workshop.is_solved)

    def _is_built(self, ending: Material) -> bool:
        paths = [self.folder / name for name in files.file_names(ending)]
        sound = 0
        for path in filter(Path.exists, paths):
            try:
                Catalogue((), 0).open_file(path, ending)
                sound += 1
            except NewerFileError as error:
                raise CrownheadError(f"{error}; build in another folder") from None
            except DataFileError as error:
                if not (files.looks_built(path) or path.name in files.built_in(self.folder)):
                    advice = "move it away, or build in another folder"
                    raise CrownheadError(f"{error}; {advice}") from None
                self._on_problem(str(error))
        return sound == len(paths)

    def _take_steps(self, steps: list[Step], on_progress: Listener) -> None:
        done, total = 0, sum(step.work.positions for step in steps)
        for work, is_solved, keep, spent in steps:

            def report(share: float, work: Work = work, done: int = done) -> None:
                on_progress(work.ending, (done + share * _SOLVING_SHARE * work.positions) / total)

            if not is_solved:
                with thread_pool(work.solving_threads(self.threads)) as pool:
                    self._solve(work, pool, report)
            if keep:
                with thread_pool(self.threads) as pool:
                    self._write_files(work, pool)
                files.record_built(self.folder, [work.ending])
            for used in spent:
                self._workshop.discard(used)
            done += work.positions
            on_progress(work.ending, done / total)

    def _solve(self, work: Work, pool: Executor, report: Callable[[float], None]) -> None:
        tables = self._workshop.create(work)
        for used in work.inputs():
            tables |= self._workshop.open(used)
        self._workshop.finish(work, solve(work, tables, pool, report))

    def _write_files(self, work: Work, pool: Executor) -> None:
        ending, tables = work.ending, self._workshop.open(work)
        if work.distances:
            self._write(ending, files.DISTANCES, pack_distances(ending, tables[ending], pool))
        sections = [
            section
            for material, tally in zip(ending.slices, self._workshop.tallies(work), strict=True)
            for section in pack_results(material, tables[material], work.distances, tally, pool)
        ]
        self._write(ending, files.RESULTS, sections)

    def _write(self, ending: Material, kind: str, sections: list[bytes]) -> None:
        path = self.folder / f"{ending}{kind}"
        # One of ours whose very start is damaged cannot be told from a file put in its place.
        if path.exists() and not files.looks_built(path):
            names = (Path(f"{path}.kept{number or ''}") for number in count())
            kept = path.rename(next(name for name in names if not name.exists()))
            self._on_problem(f"what was in {path} is kept as {kept.name}")
        files.write_sections(path, ending, sections)
