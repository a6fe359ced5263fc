"""What the name of an output file says of its format."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from crownhead import CrownheadError

# Of pictures, documents and archives, which no text may pass for.
_FOREIGN = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".svg", ".pdf", ".doc", ".docx"),
    *(".xls", ".xlsx", ".odt", ".ods", ".parquet", ".zip", ".gz", ".bz2", ".xz", ".zst"),
)
# The formats that each may stand for, the likeliest first.
_FORMATS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys((".text", ".txt", ".log", ".out", ".dat", ".tmp"), ("text", "table")),
    **dict.fromkeys((".jsonl", ".ndjson"), ("jsonl",)),
    ".json": ("json", "jsonl"),
    ".csv": ("csv",),
    **dict.fromkeys((".pdn", ".pgn"), ("pdn",)),
    **dict.fromkeys((".html", ".htm"), ("html",)),
}

Kind = TypeVar("Kind", bound=StrEnum)


def choose_format(kinds: type[Kind], output: Path | None, given: Kind | None) -> Kind:
    """By default the first. Raises CrownheadError if the name leaves it open, or suits none."""
    suffix, names = output.suffix.lower() if output else "", [kind.value for kind in kinds]
    meant = [given] if given else _FORMATS.get(suffix, ()) if suffix else names
    chosen = next((name for name in meant if name in names), None)
    if chosen is None or suffix in _FOREIGN:
        *others, last = (f"{name} (.txt)" if name in _FORMATS[".txt"] else name for name in names)
        listed = f"{', '.join(others)} and {last}"
        raise CrownheadError(f"{output} names no format; the formats are {listed}")
    return kinds(chosen)


def refuse_foreign(output: Path | None, instead: str) -> None:
    """Raises CrownheadError, which says what is saved `instead`, if the name is not for text."""
    if output and output.suffix.lower() in _FOREIGN:
        raise CrownheadError(f"cannot write {output}: {instead}")
