"""Puts the bridge into CheckerBoard's folder."""

import os
import re
import shutil
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from crownhead import CrownheadError
from crownhead.errors import quote
from crownhead.files.text import read_lines
from crownhead.files.writing import check_writable, replacing
from crownhead.protocol.clients.executables import X86, machine_of

DEFAULT_NAME = "crownhead64"
_DATA = Path(__file__).parent / "data"
_HELP_FILE = "crownhead.htm"
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,39}", re.ASCII)
# Only our own DLL has the name of its registry key in it.
_MARK = rb"Software\Crownhead\CheckerBoard"
_SETUP_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\CheckerBoard64_is1"

_HEADING = "# The engine that {}.dll starts."
_NATIVE_NOTE = "Under Wine, a path that begins with / is a native program."
_PROGRAM_LINE = re.compile(r"(?i)\s*program\s*=")


class InstallError(CrownheadError):
    """The bridge cannot be put where it was asked for."""


class AccessDeniedError(InstallError):
    """CheckerBoard's folder needs an administrator, or the DLL there is in use."""


def install(folder: Path, *, name: str = DEFAULT_NAME, program: Path | None = None) -> Path:
    """Copy the DLL, its settings and its help page, and return the DLL's new path.

    `folder` is CheckerBoard's, or the `engines` in it. The DLL will start `program`, by default
    the `crownhead` of this installation. Raises InstallError or OSError.
    """
    name = re.sub(r"(?i)\.dll$", "", name)
    if not _NAME.fullmatch(name):
        raise InstallError(
            f"a name is up to 40 letters, digits, dots, hyphens and underscores, not {quote(name)}"
        )
    program = (program or find_launcher()).absolute()
    if not program.is_file():
        raise InstallError(f"there is no program {program}")
    engines = _engines_folder(folder)
    # Windows and Wine take names that differ only in case for one file.
    dll = _child(engines, f"{name}.dll")
    if dll.exists() and _MARK not in dll.read_bytes():
        raise InstallError(f"{dll} is another engine; choose another name")
    ini = _child(engines, f"{dll.stem}.ini")
    contents = {
        dll: (_DATA / f"{DEFAULT_NAME}.dll").read_bytes(),
        ini: _settings(ini, dll, program).encode(errors="surrogateescape"),
    }
    if not (page := _child(engines, _HELP_FILE)).exists():
        contents[page] = (_DATA / _HELP_FILE).read_bytes()
    try:
        engines.mkdir(exist_ok=True)
        _write_all(contents)
    except PermissionError:
        raise AccessDeniedError(
            f"cannot write in {engines}: close CheckerBoard, and if it is under Program Files, "
            f"run this from an administrator's prompt"
        ) from None
    return dll


def find_checkerboard() -> Path:
    """The folder where CheckerBoard's setup program has put it. Raises InstallError."""
    folders = []
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _SETUP_KEY) as key:
            folders.append(Path(winreg.QueryValueEx(key, "InstallLocation")[0]))
        drive = Path(os.environ.get("SYSTEMDRIVE", "C:") + "/")
    else:
        drive = Path(os.environ.get("WINEPREFIX") or Path.home() / ".wine", "drive_c")
    folders += [drive / name / "CheckerBoard" for name in ("Program Files (x86)", "Program Files")]
    for folder in folders:
        if _guis_in(folder):
            return folder
    raise InstallError("CheckerBoard is not in its usual place; name its folder")


def find_launcher() -> Path:
    """The `crownhead` command that belongs to this Python. Raises InstallError."""
    file_name = "crownhead.exe" if sys.platform == "win32" else "crownhead"
    for distribution in metadata.distributions(name="crownhead"):
        for file in distribution.files or ():
            if file.name == file_name and (path := Path(file.locate())).is_file():
                return path.resolve()
    if found := shutil.which("crownhead"):
        return Path(found)
    raise InstallError("the crownhead command cannot be found; name it with --program")


def _settings(ini: Path, dll: Path, program: Path) -> str:
    """The text for `ini`. Of one that is there already, only the program changes."""
    heading, named = _HEADING.format(dll.stem), f"program = {program}"
    lines = [f"{heading} {_NATIVE_NOTE}", named, "arguments ="]
    if ini.exists():
        lines = [named if _PROGRAM_LINE.match(line) else line for line in read_lines(ini)]
        if not (dll.exists() or heading.lower() in "".join(lines).lower()):
            raise InstallError(f"{ini} is another program's; choose another name")
    return "".join(f"{line}\r\n" for line in (lines if named in lines else [*lines, named]))


def _engines_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise InstallError(f"there is no folder {folder}")
    folder = folder.resolve()
    is_engines = folder.name.lower() == "engines"
    home = folder.parent if is_engines else folder
    engines = folder if is_engines else _child(folder, "engines")
    guis = _guis_in(home)
    if not guis and not engines.is_dir():
        raise InstallError(
            f"{folder} is not CheckerBoard's folder: it has neither the program nor `engines`"
        )
    if guis and all(machine_of(gui) == X86 for gui in guis):
        raise InstallError(f"{guis[0]} is a 32-bit program, and the bridge needs CheckerBoard64")
    return engines


def _guis_in(folder: Path) -> list[Path]:
    return [
        path for path in folder.glob("*") if re.fullmatch(r"(?i)checkerboard.*\.exe", path.name)
    ]


def _child(folder: Path, name: str) -> Path:
    entries = folder.iterdir() if folder.is_dir() else ()
    return next((path for path in entries if path.name.lower() == name.lower()), folder / name)


def _write_all(contents: dict[Path, bytes]) -> None:
    # A DLL in use cannot be replaced, and need not be if it is the same.
    stale = [path for path in contents if not path.is_file() or path.read_bytes() != contents[path]]
    for path in stale:
        check_writable(path, overwrite=True)
    for path in stale:
        with replacing(path) as file:
            file.write(contents[path])
