"""The zip, as its user meets it. release/build runs these, in a new Wine prefix."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from crownhead import Board
from support.checkerboard import Host, build_host, eventually, windows_path
from support.process import PATIENCE, run

pytestmark = pytest.mark.system

INSTALL = "Install into CheckerBoard.cmd"
# What Windows 10 brings.
SYSTEM = r"api-ms-win-.*|(kernel|advapi|user|shell|ole|oleaut|crypt|ws2_)32|bcrypt|iphlpapi|msvcrt"
SYSTEM += "|bcryptprimitives|ntdll|pdh|powrprof|psapi|rpcrt4|shlwapi|version|winmm"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    if "CROWNHEAD_TEST_ZIP" not in os.environ:
        pytest.skip("release/build runs these tests")
    downloads = tmp_path_factory.mktemp("zip") / "Téléchargements (1)"
    with zipfile.ZipFile(os.environ["CROWNHEAD_TEST_ZIP"]) as archive:
        archive.extractall(downloads)
    (folder,) = downloads.iterdir()
    return folder


@pytest.fixture
def drive(unpacked):
    return Path(os.environ["WINEPREFIX"], "drive_c")


@pytest.fixture
def checkerboard(drive):
    """Makes a folder on C: look like CheckerBoard's."""
    folders = []

    def make(name):
        folders.append(drive / name)
        (drive / name / "engines").mkdir(parents=True)
        (drive / name / "CheckerBoard64.exe").touch()
        return drive / name

    yield make
    for folder in folders:
        shutil.rmtree(folder)


def wine(*words, typed="", **options):
    pipes = {"input": typed.encode(), "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["wine", *words], timeout=2 * PATIENCE, **pipes, **options)
    return done.stdout.decode(errors="replace")


def double_click(path, typed="\n"):
    return wine("cmd", "/c", "call", path.name, typed=typed, cwd=path.parent)


def test_it_counts_as_linux_does_whatever_other_python_there_is(unpacked):
    other = os.environ | {"PYTHONHOME": "C:\\Python27"}
    on_windows = wine(unpacked / "crownhead.exe", "bench", "--depth", "19", env=other)
    on_linux = run("bench", "--depth", "19").stdout
    counts = [re.findall(r"(?:: |^nodes )(\d+)", text, re.M) for text in (on_windows, on_linux)]
    assert counts[0] == counts[1] != []


def test_every_library_that_it_needs_is_beside_its_user_or_is_windows_own(unpacked):
    everywhere = {path.name.lower() for path in (unpacked / "python").glob("*.dll")}
    missing = set()
    for path in (path for path in unpacked.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")):
        beside = {other.name.lower() for other in path.parent.iterdir()}
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", path], text=True)
        missing |= set(re.findall(r"dll name: (\S+)", headers.lower())) - everywhere - beside
    assert {name for name in missing if not re.fullmatch(rf"({SYSTEM})\.dll", name)} == set()


def test_a_job_finds_its_workers_and_engines(unpacked, tmp_path):
    engine = f'"{windows_path(unpacked / "crownhead.exe")}" depth=3'
    engines = ["--engine", engine, "--engine", f"{engine} option.Evaluation=classic"]
    games = ["--games", "2", "--jobs", "2", "--pdn", "games.pdn"]
    printed = wine(unpacked / "crownhead.exe", "match", *engines, *games, cwd=tmp_path)
    records = run("pdn", tmp_path / "games.pdn").stdout.splitlines()
    assert [len(json.loads(record)["moves"]) > 10 for record in records] == [True, True], printed


def test_a_double_click_opens_the_board(unpacked, drive):
    # In place of a browser, something that notes the address.
    (drive / "browser.cmd").write_text("@echo %1> C:\\address.txt\r\n")
    handler = r"cmd /c C:\browser.cmd %1"
    wine("reg", "add", r"HKCR\http\shell\open\command", "/ve", "/d", handler, "/f")
    wine("reg", "delete", r"HKCR\http\shell\open\ddeexec", "/f")
    noted = drive / "address.txt"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    words = ["wine", "cmd", "/c", "Play.cmd", "--port", "0"]
    with subprocess.Popen(words, cwd=unpacked, **pipes):
        try:
            eventually(lambda: noted.exists() and noted.read_text().endswith("\n"))
            with urlopen(noted.read_text().strip()) as page:
                assert b"<title>Crownhead" in page.read()
        finally:
            wine("taskkill", "/f", "/im", "python.exe")


def test_a_double_click_installs_an_engine_that_moves(unpacked, checkerboard, drive, tmp_path):
    dll = checkerboard("Program Files (x86)/CheckerBoard") / "engines/crownhead64.dll"
    assert "choose crownhead64.dll" in double_click(unpacked / INSTALL)
    host = Host(build_host(tmp_path), dll, drive.parent)
    try:
        assert host.getmove(Board("W:W32,27,24,22:B20,15,10,7"), seconds=1).move == "27-23"
    finally:
        host.close()


def test_checkerboard_is_found_where_its_setup_put_it(unpacked, checkerboard):
    folder = checkerboard("Games")
    key = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\CheckerBoard64_is1"
    wine("reg", "add", key, "/v", "InstallLocation", "/d", "C:\\Games\\", "/f")
    double_click(unpacked / INSTALL)
    assert (folder / "engines/crownhead64.dll").exists()


def test_elsewhere_it_is_asked_for(unpacked, checkerboard):
    folder = checkerboard("My games")
    assert "Not installed: there is no folder" in double_click(unpacked / INSTALL, "C:\\none\n\n")
    double_click(unpacked / INSTALL, '"C:\\My games\\CheckerBoard64.exe"\n\n')
    assert (folder / "engines/crownhead64.dll").exists()


def test_a_double_click_inside_the_zip_says_to_unpack_it(unpacked, tmp_path):
    alone = Path(shutil.copy(unpacked / "Play.cmd", tmp_path))
    assert "First unpack the whole zip" in double_click(alone)
