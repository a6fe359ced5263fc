"""The part of an analysis that runs in other processes, or on other machines."""

from typing import NamedTuple

from crownhead.analysis.findings import Findings, Question, examine
from crownhead.apps.jobs.executor import worker_cache
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.options import OptionValue


class Settings(NamedTuple):
    """All that the answer to a question depends on."""

    limit: Limit
    options: dict[str, OptionValue]
    all_moves: bool

    def describe(self) -> str:
        limit = self.limit
        parts = (
            limit.depth and f"depth {limit.depth}",
            limit.nodes and f"{limit.nodes:,} nodes",
            limit.time and f"{limit.time * 1000:,.0f} ms",
        )
        return ", ".join(part for part in parts if part)


@worker_cache
def _engine(options: dict[str, OptionValue]) -> Engine:
    return Engine(options)


def answer(settings: Settings, questions: list[Question]) -> list[Findings]:
    engine = _engine(settings.options)
    return [examine(engine, question, settings.limit, settings.all_moves) for question in questions]
