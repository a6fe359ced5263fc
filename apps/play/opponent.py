"""The engine as a person's opponent."""

from crownhead import Engine
from crownhead.apps.jobs.output import tell

# What a book move may give up, so that games at full strength do not all open alike.
BOOK_VARIETY = 8


def make_engine(seed: int | None) -> Engine:
    return Engine(seed=-1 if seed is None else seed, book_variety=BOOK_VARIETY, on_problem=_warn)


def _warn(problem: str) -> None:
    tell(f"warning: {problem}")
