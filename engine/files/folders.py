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
    if folder := os.environ.get("CROWNHEAD_DATA"):
        return Path(folder)
    # In these two cases platformdirs would look elsewhere, and miss what the user has built.
    if sys.platform == "win32" and (folder := os.environ.get("LOCALAPPDATA")):
        return Path(folder, "crownhead")
    if sys.platform == "darwin" and "XDG_DATA_HOME" in os.environ:
        return named_path("~/Library/Application Support/crownhead")
    from platformdirs import user_data_path

    try:
        return user_data_path("crownhead", appauthor=False)
    except RuntimeError:
        # A container's user may have no home, and can still play.
        return Path("~/.local/share/crownhead")
