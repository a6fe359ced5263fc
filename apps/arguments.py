"""Forms that the arguments of several subcommands share."""

import re
from typing import Annotated

import typer

from crownhead import CrownheadError
from crownhead.errors import quote

Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace an output file that exists, if all goes well.")
]

_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?")


def split_option(text: str) -> tuple[str, str]:
    """The two sides of `NAME=VALUE`. Raises CrownheadError."""
    name, equals, value = text.partition("=")
    if not (equals and name.strip()) or "\n" in text or "\r" in text:
        raise CrownheadError(f"an option is NAME=VALUE on one line, as Hash=64, not {quote(text)}")
    return name.strip(), value.strip()


def read_ranges(text: str, flag: str, least: int, most: int | None = None) -> list[range]:
    """Numbers and rising ranges, such as `2,4,6-8`. Raises CrownheadError."""
    ranges = []
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        numbers = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not numbers or numbers[0] < least or (most is not None and numbers[-1] > most):
            bounds = f"from {least}" if most is None else f"from {least} to {most}"
            raise CrownheadError(
                f"{flag} takes numbers or rising ranges {bounds}, as 3,10-20, not {quote(part)}"
            )
        ranges.append(numbers)
    return ranges
