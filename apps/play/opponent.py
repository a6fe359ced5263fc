"""The engine as a person's opponent."""

from collections.abc import Mapping

from crownhead import Engine
from crownhead.apps.jobs.output import tell

# What a book move may give up, so that games at full strength do not all open alike.
BOOK_VARIETY = 8


def make_engine(seed: int | None, options: Mapping[str, object] | None = None) -> Engine:
    usual = {"Seed": -1 if seed is None else seed, "BookVariety": BOOK_VARIETY}
    return Engine(usual | dict(options or {}), on_problem=_warn)


def _warn(problem: str) -> None:
    tell(f"warning: {problem}")
