"""Where files live: those that ship, those that the user builds, and those that are named."""

import os
import sys
from pathlib import Path

#: The data that ships in the package.
SHIPPED_DATA = Path(__file__).parent.parent / "data"


def named_path(text: str | os.PathLike[str]) -> Path:
    """A path as people give it: from `~`, or in the quotes that Windows puts round a copied one."""
    # Path.expanduser would raise for an unknown user, and where there is no home.
    return Path(os.path.expanduser(os.fspath(text).strip('"')))  # noqa: PTH111


def data_folder() -> Path:
    """The folder for what the user builds: CROWNHEAD_DATA, or the system's usual place."""
    # Not by platformdirs, since the protocol starts without any third-party import.
    if folder := os.environ.get("CROWNHEAD_DATA"):
        return Path(folder)
    home = named_path("~")
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "crownhead"
    if sys.platform == "darwin":
        return home / "Library/Application Support/crownhead"
    return Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "crownhead"
