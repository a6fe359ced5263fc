"""Makes the zip for Windows, beside the wheel: `assemble.py WINDOWS_PYTHON WHEEL`.

Run it with a Python of the same version as conda's WINDOWS_PYTHON, since it writes the bytecode.
"""

import compileall
import configparser
import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path
from py_compile import PycInvalidationMode

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
VERSION = "{}.{}".format(*sys.version_info)
PYTHON = "python" + VERSION.replace(".", "")

# Later releases bring pydantic, which slows every command's start and does not load in Wine 8.
TYPER = "typer==0.26.*"
UNWANTED_MODULES = ["site-packages", "test", "idlelib", "tkinter", "turtle*", "__pycache__"]
# Wine 8 crashes in _wmi, which `platform` can do without.
UNWANTED_EXTENSIONS = ["_test*", "*_test.pyd", "_tkinter.pyd", "_wmi.pyd", "instrumented"]

DOUBLE_CLICKS = {
    "Play": '"%~dp0crownhead.exe" play %*\nif errorlevel 1 pause',
    "Install into CheckerBoard": r'"%~dp0python\python.exe" "%~dp0python\into_checkerboard.py" %*',
}
# Explorer runs a file that is double-clicked inside a zip all by itself.
BATCH_FILE = """\
@echo off
title Crownhead
if exist "%~dp0crownhead.exe" goto unpacked
echo First unpack the whole zip: right-click it, and choose Extract All.
pause
exit /b 1
:unpacked
{}
"""


def compile_bytecode(folder: Path, *, legacy: bool = False) -> None:
    # Unpacking changes the times of files, by which bytecode is usually judged stale.
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        folder, quiet=1, legacy=legacy, stripdir=folder, invalidation_mode=mode
    ):
        sys.exit(f"{folder} does not compile")


def copy_interpreter(conda: Path, python: Path) -> None:
    ignore = shutil.ignore_patterns(*UNWANTED_EXTENSIONS)
    shutil.copytree(conda / "DLLs", python / "DLLs", ignore=ignore)
    for pattern in ("python.exe", "python3*.dll", "vcruntime140.dll", "vcruntime140_1.dll"):
        for path in conda.glob(pattern):
            shutil.copy(path, python)
    # This file also keeps the variables and packages of any other Python out.
    (python / f"{PYTHON}._pth").write_text(f"{PYTHON}.zip\nDLLs\nimport site\n")


def copy_libraries(conda: Path, python: Path) -> None:
    """Put each of conda's DLLs that a file names beside that file, where Windows looks first."""
    libraries = list((conda / "Library/bin").glob("*.dll"))
    waiting = [path for path in python.rglob("*") if path.suffix in (".dll", ".pyd")]
    while waiting:
        user = waiting.pop()
        image = user.read_bytes().lower()
        for library in libraries:
            is_named = b"\0%b\0" % library.name.lower().encode() in image
            # Windows 10 has the C runtime itself.
            is_runtime = library.name.startswith(("api-ms-", "ucrtbase", "vcruntime"))
            if is_named and not is_runtime and not user.with_name(library.name).exists():
                waiting.append(Path(shutil.copy(library, user.parent)))


def copy_licences(conda: Path, python: Path) -> None:
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        licences = Path(package["extracted_package_dir"], "info/licenses")
        if licences.is_dir():
            shutil.copytree(licences, python / "licenses" / package["name"])


def pack_standard_library(conda: Path, python: Path) -> None:
    """In one file, as Explorer takes minutes to unpack thousands."""
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "Lib")
        shutil.copytree(conda / "Lib", library, ignore=shutil.ignore_patterns(*UNWANTED_MODULES))
        compile_bytecode(library, legacy=True)
        with zipfile.ZipFile(python / f"{PYTHON}.zip", "w") as archive:
            for path in sorted(library.rglob("*")):
                if path.suffix != ".py":
                    archive.write(path, path.relative_to(library))


def install_packages(wheel: Path, site: Path) -> None:
    target = ["--python-platform", "windows", "--python-version", VERSION, "--only-binary", ":all:"]
    install = ["uv", "pip", "install", "-q", "--link-mode", "copy", "--target", site]
    subprocess.run([*install, *target, wheel, TYPER], check=True)
    # These are for, or tell of, the machine that builds.
    shutil.rmtree(site / "bin")
    for path in [*site.glob("*/direct_url.json"), *site.glob("*/uv_cache.json"), site / ".lock"]:
        path.unlink(missing_ok=True)
    compile_bytecode(site)


def write_launchers(folder: Path, site: Path) -> None:
    """The commands, as pip makes them, but with a path to Python that survives a move."""
    (metadata,) = site.glob("crownhead-*.dist-info")
    entry_points = configparser.ConfigParser()
    entry_points.read(metadata / "entry_points.txt")
    launcher = files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
    for name, entry_point in entry_points["console_scripts"].items():
        module, function = entry_point.split(":")
        script = io.BytesIO()
        with zipfile.ZipFile(script, "w") as archive:
            code = f"import {module}\nif __name__ == '__main__':\n    {module}.{function}()\n"
            archive.writestr("__main__.py", code)
        shebang = b"#!<launcher_dir>\\python\\python.exe\n"
        (folder / f"{name}.exe").write_bytes(launcher + shebang + script.getvalue())
        # `checkerboard install` looks here for the program that the DLL is to start.
        with (metadata / "RECORD").open("a") as record:
            print(f"../../../{name}.exe,,", file=record)


def write_front(folder: Path) -> None:
    for name, command in DOUBLE_CLICKS.items():
        (folder / f"{name}.cmd").write_text(BATCH_FILE.format(command), newline="\r\n")
    shutil.copy(HERE / "into_checkerboard.py", folder / "python")
    for path in (HERE / "README.txt", ROOT / "LICENSE", ROOT / "CHANGELOG.md"):
        shutil.copy(path, folder)
    shutil.copytree(ROOT / "docs", folder / "docs")


def assemble(conda: Path, wheel: Path) -> None:
    name = "-".join(wheel.name.split("-")[:2])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        python = folder / "python"
        site = python / "Lib/site-packages"
        for step in (copy_interpreter, copy_libraries, copy_licences, pack_standard_library):
            step(conda, python)
        install_packages(wheel, site)
        write_launchers(folder, site)
        write_front(folder)
        shutil.make_archive(str(wheel.with_name(f"{name}-windows")), "zip", scratch)


if __name__ == "__main__":
    assemble(*map(Path, sys.argv[1:]))
