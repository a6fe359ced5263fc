"""Helpers that several tests share."""

from pathlib import Path

#: Small files as earlier releases wrote them, which must go on opening.
RELEASED = Path(__file__).parent.parent / "released"
