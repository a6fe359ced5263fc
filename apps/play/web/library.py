"""The user's games, set-ups and collections: a file each, in the data folder."""

import hashlib
import json
import re
import threading
from collections.abc import Iterator
from pathlib import Path

from crownhead import CrownheadError, pdn
from crownhead.apps.play.web import trees
from crownhead.apps.play.web.questions import Json, Question
from crownhead.errors import quote
from crownhead.files.folders import data_folder
from crownhead.files.header import FileFormat
from crownhead.files.writing import replacing

#: Its payload is JSON: the `entry`, which names its game, and the `version` of its last change.
ENTRY = FileFormat("saved game", b"CRHDGAME", 1)
SUFFIX = ".game"
KINDS = ("game", "position", "collection")

_ID = re.compile("[0-9a-f]{20}")
# A version is a page load's name and its count of changes. This is the one that nobody has changed.
_UNCHANGED = {"writer": "", "count": 0}
_WRITING = threading.Lock()


def summary(entry: Question) -> Json:
    """What the list shows. Raises CrownheadError if this is no entry."""
    if (kind := entry.get("kind", "")) not in KINDS:
        raise CrownheadError(f"kind must be one of {', '.join(KINDS)}")
    steps, tags = trees.read_steps(entry), entry.texts("tags")
    return {
        "kind": kind,
        "game": entry.game(),
        "title": tags.get("Event", "").strip("? "),
        "names": pdn.Record(tags).players,
        "fen": entry.get("fen", ""),
        "moves": [step.move for step in steps[1:5]],
        "count": entry.get("count", len(steps) - 1),
        "result": trees.result_of(steps),
    }


class Library:
    """Every method raises CrownheadError or OSError."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "games"

    def path(self, name: str, suffix: str = SUFFIX) -> Path:
        """Of an entry, or with another suffix of a file that belongs to it."""
        if not _ID.fullmatch(name):
            raise CrownheadError(f"{quote(name)} is not the name of a saved game")
        return self.folder / f"{name}{suffix}"

    def read(self, name: str) -> Json | None:
        """The `entry` and its `version`; None if there is none."""
        path = self.path(name)
        return Question(ENTRY.read(path), str(path)).fields if path.exists() else None

    def entry(self, name: str) -> Question:
        if (saved := self.read(name)) is None:
            raise CrownheadError("that has been deleted")
        return Question(saved).part("entry")

    def summaries(self) -> Iterator[Json]:
        """The latest first. One that cannot be read is listed with the reason."""
        paths = (path for path in self.folder.glob(f"*{SUFFIX}") if _ID.fullmatch(path.stem))
        for changed, name in sorted(((p.stat().st_mtime, p.stem) for p in paths), reverse=True):
            try:
                fields = summary(self.entry(name))
            except CrownheadError as error:
                fields = {"problem": str(error)}
            yield {"id": name, "changed": changed, **fields}

    def add(self, entry: Json, attachments: dict[str, bytes] | None = None) -> str:
        """Returns its name, which is that of an unchanged copy if there is one."""
        with _WRITING:
            return self._add(entry, attachments or {})

    def keep(self, name: str, entry: Question, version: Json, base: Json) -> bool:
        """Store a change that was made to the version `base`.

        If another tab has changed the entry since, its work is kept as a copy, and this is True.
        """
        summary(entry)
        with _WRITING:
            old, is_copied = self.read(name), False
            if old and old["version"]["writer"] == version["writer"]:
                if old["version"]["count"] >= version["count"]:
                    return False
            elif old and old["version"] != base and old["entry"] != entry.fields:
                self._add(old["entry"], {})
                is_copied = True
            self._write(name, entry.fields, version)
            return is_copied

    def attach(self, name: str, suffix: str, data: bytes) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(self.path(name, suffix)) as file:
            file.write(data)

    def attachments(self, name: str, suffix: str) -> list[Path]:
        return sorted(self.folder.glob(self.path(name, f".*{suffix}").name))

    def delete(self, name: str) -> None:
        with _WRITING:
            for path in self.attachments(name, ""):
                path.unlink(missing_ok=True)

    def _add(self, entry: Json, attachments: dict[str, bytes]) -> str:
        digest = hashlib.sha256(b"".join([json.dumps(entry).encode(), *attachments.values()]))
        while True:
            name = digest.hexdigest()[:20]
            digest.update(b"+")
            try:
                old = self.read(name)
            except CrownheadError:
                continue
            if old is None or old["version"] == _UNCHANGED:
                break
        for suffix, data in attachments.items():
            self.attach(name, suffix, data)
        self._write(name, entry, _UNCHANGED)
        return name

    def _write(self, name: str, entry: Json, version: Json) -> None:
        self.attach(
            name, SUFFIX, ENTRY.pack(json.dumps({"version": version, "entry": entry}).encode())
        )
