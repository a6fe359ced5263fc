"""Runs a build: finds what a folder lacks, and sees each task done within the memory allowed."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import count
from math import inf
from pathlib import Path
from typing import NamedTuple

from crownhead.endgames import files
from crownhead.endgames.building import distances
from crownhead.endgames.building.costs import Cost, Estimate, cost_of, play_through, shared_memory
from crownhead.endgames.building.plan import Agenda, Step, campaigns, plan_steps, spent_by
from crownhead.endgames.building.tasks import Errand, Join, forget_king_tables, run_errand
from crownhead.endgames.building.workshop import Workshop, blocks_name
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import MAX_PIECES, Material, with_successors
from crownhead.errors import CrownheadError, DataFileError, NewerFileError

#: Hears of the ending in hand, and of the share of the whole build that is done.
Listener = Callable[[Material, float], None]
#: As `map`, in any order. It asks for more whenever it has room, even after there was none.
Runner = Callable[[Callable[[Errand], int], Iterator[Errand]], Iterable[int]]


class Crew(NamedTuple):
    """Who does the tasks: `workers` at once, by way of `run`."""

    #: The most bytes for this process, or for each worker of a cluster.
    memory: int
    workers: int = 1
    run: Runner = map
    is_cluster: bool = False
    #: For the distances, which are built on this machine.
    threads: int = 1


class Campaign(NamedTuple):
    steps: list[Step]
    costs: list[Cost]
    #: The memory that its tasks may take together.
    room: float
    estimate: Estimate


class Build:
    """Builds `endings`, and all that they can turn into, in `folder`.

    Sound files that are there already are kept, so running it again resumes or repairs a build.
    `on_problem` hears of each file that is not sound, and so is written anew, and of any left out.
    """

    def __init__(
        self,
        endings: Iterable[Material],
        folder: Path,
        crew: Crew,
        max_distance_pieces: int = MAX_PIECES,
        on_problem: Callable[[str], None] = lambda problem: None,
    ) -> None:
        self.folder, self.crew = folder, crew
        self._on_problem = on_problem
        self._workshop = Workshop(folder.absolute())
        self._paths = {
            folder / f"{ending}{kind}": ending
            for ending in with_successors(endings)
            for kind in files.kinds_of(ending)
            if kind != files.DISTANCES or self._gets_distances(ending, max_distance_pieces)
        }
        self._lacking: list[Path] = []

    @property
    def unbuilt(self) -> set[Material]:
        """As of the last estimate."""
        return {self._paths[path] for path in self._lacking}

    def estimate(self) -> Estimate:
        self._lacking = [path for path in self._paths if not self._is_sound(path)]
        return self._estimate(self._plan())

    def run(
        self,
        on_estimate: Callable[[Estimate], None] = lambda estimate: None,
        on_progress: Listener = lambda ending, share: None,
    ) -> None:
        """Raises OSError, or CrownheadError for too little room, or another's build or file."""
        with self._workshop.exclusively():
            self._lacking = [path for path in self._paths if not self._is_sound(path)]
            planned = self._plan()
            cost, done = self._estimate(planned), 0.0
            on_estimate(cost)
            self._check_room(cost)
            self._make_way()

            def advance(ending: Material, seconds: float) -> None:
                nonlocal done
                done += seconds
                on_progress(ending, min(done / cost.seconds, 1))

            for campaign in planned:
                self._conduct(campaign, advance)
                forget_king_tables()
            self._build_distances(advance)
            files.record_built(self.folder, (path.name for path in self._paths))
            self._workshop.clear(self._paths.values())

    def _gets_distances(self, ending: Material, max_pieces: int) -> bool:
        """They only shorten the wins, so they are no reason to refuse a build."""
        needed = max(map(distances.least_memory, with_successors([ending])))
        is_there = (self.folder / f"{ending}{files.DISTANCES}").exists()
        if ending.pieces <= max_pieces and needed > self.crew.memory and not is_there:
            self._on_problem(
                f"{ending} gets no distances: they need {needed / 1e6:,.0f} MB of memory"
            )
        return ending.pieces <= max_pieces and (is_there or needed <= self.crew.memory)

    def _is_sound(self, path: Path) -> bool:
        if not path.exists():
            return False
        try:
            Catalogue((), 0, checked_pieces=MAX_PIECES).open_file(path, self._paths[path])
        except NewerFileError as error:
            raise CrownheadError(f"{error}; build in another folder") from None
        except DataFileError as error:
            if not (files.looks_built(path) or path.name in files.built_in(self.folder)):
                raise CrownheadError(f"{error}; move it away, or build in another folder") from None
            self._on_problem(str(error))
            return False
        return True

    def _plan(self) -> list[Campaign]:
        wanted: dict[Material, tuple[str, ...]] = {}
        for path in self._lacking:
            if path.suffix != files.DISTANCES:
                wanted[self._paths[path]] = (*wanted.get(self._paths[path], ()), path.suffix)
        planned, at_hand = [], self._workshop.names()
        for share in campaigns(wanted):
            steps = plan_steps(share, at_hand)
            at_hand -= {blocks_name(piece) for step in steps for piece in step.pieces}
            costs, shared = [cost_of(step.task) for step in steps], shared_memory(steps)
            room = inf if self.crew.is_cluster else self.crew.memory - shared
            estimate = play_through(steps, costs, self.crew.workers, room)
            memory = max(cost.memory for cost in costs) if self.crew.is_cluster else estimate.memory
            planned.append(Campaign(steps, costs, room, estimate._replace(memory=shared + memory)))
        return planned

    def _estimate(self, planned: list[Campaign]) -> Estimate:
        last = distances.estimate_distances(self._distances(), self.crew.threads, self.crew.memory)
        return reduce(Estimate.then, [*(campaign.estimate for campaign in planned), last])

    def _distances(self) -> set[Material]:
        return {self._paths[path] for path in self._lacking if path.suffix == files.DISTANCES}

    def _check_room(self, cost: Estimate) -> None:
        if cost.memory > self.crew.memory:
            raise CrownheadError(
                f"the build needs {cost.memory / 1e6:,.0f} MB of memory, "
                f"and may use {self.crew.memory / 1e6:,.0f} MB"
            )
        if cost.peak_disk > (free := shutil.disk_usage(self.folder).free):
            raise CrownheadError(
                f"the build needs {cost.peak_disk / 1e6:,.0f} MB of disk space, "
                f"and {self.folder} has {free / 1e6:,.0f} MB free"
            )

    def _make_way(self) -> None:
        """Bring sound files of an earlier format up to date, and set aside what may not be ours."""
        # Distances first: in the first format their summary stands among the results.
        for path in sorted(filter(Path.exists, self._paths), key=lambda path: path.suffix):
            if path not in self._lacking:
                files.bring_up_to_date(path, self._paths[path])
            # One of ours whose very start is damaged cannot be told from a file put in its place.
            elif not files.looks_built(path):
                names = (Path(f"{path}.kept{number or ''}") for number in count())
                kept = path.rename(next(name for name in names if not name.exists()))
                self._on_problem(f"what was in {path} is kept as {kept.name}")

    def _conduct(self, campaign: Campaign, advance: Callable[[Material, float], None]) -> None:
        steps, costs, room, estimate = campaign
        agenda, running, stop = Agenda(steps), set[int](), bytearray(1)
        tasks = {number: step.task for number, step in enumerate(steps) if step.task}
        scale = estimate.seconds / sum(cost.seconds for cost in costs)

        def next_errand() -> Errand:
            number, in_use = agenda.peek(), sum(costs[other].memory for other in running)
            if number is None or (running and in_use + costs[number].memory > room):
                raise StopIteration
            running.add(agenda.take())
            return Errand(number, tasks[number], self._workshop.databases, stop)

        try:
            for number in self.crew.run(run_errand, _Resumable(next_errand)):
                running.remove(number)
                self._workshop.discard(map(blocks_name, agenda.finish(number)))
                if isinstance(task := tasks[number], Join):
                    files.record_built(self.folder, (f"{task.ending}{kind}" for kind in task.kinds))
                    self._workshop.discard(spent_by(task))
                advance(task.ending, scale * costs[number].seconds)
        finally:
            stop[0] = True

    def _build_distances(self, advance: Callable[[Material, float], None]) -> None:
        wanted, limits = self._distances(), (self.crew.threads, self.crew.memory)
        seconds = distances.estimate_distances(wanted, *limits).seconds
        entries = sum(ending.entries for ending in wanted)
        built = distances.build_distances(wanted, self._workshop.folder, *limits)
        for ending, summary, sections in built:
            path = self.folder / f"{ending}{files.DISTANCES}"
            files.write_database(path, ending, summary, sections)
            files.record_built(self.folder, [path.name])
            advance(ending, seconds * ending.entries / entries)


class _Resumable(Iterator[Errand]):
    """An iterator that can have more after it has ended."""

    def __init__(self, next_errand: Callable[[], Errand]) -> None:
        self._next_errand = next_errand

    def __next__(self) -> Errand:
        return self._next_errand()
