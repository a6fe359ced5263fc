import os
import struct
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from crownhead import CrownheadError
from crownhead.protocol.checkerboard import installer
from support.process import COMMAND, run

SHIPPED = (files("crownhead.protocol.checkerboard") / "data/crownhead64.dll").read_bytes()


def program_for(machine):
    return b"MZ".ljust(0x3C, b"\0") + struct.pack("<I4sH", 0x40, b"PE\0\0", machine)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Checker Board"
    folder.mkdir()
    (folder / "CheckerBoard64.exe").write_bytes(program_for(0x8664))
    return folder


def program_in(settings):
    lines = settings.read_text(encoding="utf-8").splitlines()
    return Path(next(line for line in lines if line.startswith("program")).split(" = ")[1])


def test_the_command_puts_the_dll_its_settings_and_its_help_in_place(folder):
    done = run("checkerboard", "install", folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert "choose crownhead64.dll" in done.stdout
    engines = folder / "engines"
    names = sorted(path.name for path in engines.iterdir())
    assert names == ["crownhead.htm", "crownhead64.dll", "crownhead64.ini"]
    assert (engines / "crownhead64.dll").read_bytes() == SHIPPED
    assert program_in(engines / "crownhead64.ini").samefile(COMMAND[0])


@pytest.mark.skipif(sys.platform == "win32", reason="the zip's tests try Windows' own places")
def test_the_usual_folder_under_wine_need_not_be_named(folder, tmp_path):
    environment = os.environ | {"WINEPREFIX": str(tmp_path)}
    assert "name its folder" in run("checkerboard", "install", env=environment).stderr
    usual = tmp_path / "drive_c/Program Files (x86)/CheckerBoard"
    usual.parent.mkdir(parents=True)
    folder.rename(usual)
    assert run("checkerboard", "install", env=environment).returncode == 0
    assert (usual / "engines/crownhead64.dll").exists()


def test_a_second_copy_has_its_own_name_and_program(folder):
    program = folder / "échecs"
    program.touch(0o755)
    installer.install(folder)
    dll = installer.install(folder / "engines", name="Easy.DLL", program=program)
    assert dll.name == "Easy.dll"
    assert program_in(dll.with_name("Easy.ini")) == program
    assert program_in(dll.with_name("crownhead64.ini")) != program


def test_installing_again_replaces_an_older_dll_whatever_its_letter_case(folder):
    old = folder / "Engines" / "Crownhead64.dll"
    old.parent.mkdir()
    old.write_bytes(SHIPPED + b"older")
    assert installer.install(folder).samefile(old)
    assert old.read_bytes() == SHIPPED


def test_another_engine_is_not_overwritten(folder):
    other = folder / "engines" / "cake64.dll"
    other.parent.mkdir()
    other.write_bytes(b"another")
    with pytest.raises(installer.InstallError, match="is another engine"):
        installer.install(folder, name="cake64")
    assert other.read_bytes() == b"another"


def test_another_program_s_settings_and_the_user_s_help_page_are_kept(folder):
    engines = folder / "engines"
    engines.mkdir()
    mine = {engines / "Cake64.ini": "program = mine", engines / "crownhead.htm": "my notes"}
    for path, text in mine.items():
        path.write_text(text)
    with pytest.raises(installer.InstallError, match="is another program's"):
        installer.install(folder, name="cake64")
    assert set(engines.iterdir()) == set(mine)
    installer.install(folder)
    assert {path: path.read_text() for path in mine} == mine


def test_a_refused_installation_replaces_nothing(folder):
    dll = installer.install(folder)
    dll.write_bytes(SHIPPED + b"older")
    dll.with_suffix(".ini").chmod(0o400)
    with pytest.raises(CrownheadError, match="read-only"):
        installer.install(folder, program=folder / "CheckerBoard64.exe")
    assert dll.read_bytes().endswith(b"older")


def test_a_32_bit_checkerboard_is_refused(folder):
    (folder / "CheckerBoard64.exe").unlink()
    (folder / "checkerboard.exe").write_bytes(program_for(0x14C))
    with pytest.raises(installer.InstallError, match="32-bit"):
        installer.install(folder)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "there is no folder"),
        (["."], "is not CheckerBoard's folder"),
        (["Checker Board", "--name", "../up"], "a name is up to"),
        (["Checker Board", "--program", "nothing"], "there is no program"),
    ],
)
def test_bad_arguments_get_one_line_and_leave_nothing(folder, arguments, cause):
    done = run("checkerboard", "install", *arguments, cwd=folder.parent)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert len(list(folder.parent.rglob("*"))) == 2


def test_installing_again_changes_only_the_program_in_the_settings(folder):
    settings = installer.install(folder).with_suffix(".ini")
    edited = settings.read_bytes().replace(
        b"arguments =", b"; mine\r\narguments = uci --option A=9"
    )
    settings.write_bytes(edited.replace(b"program = ", b"Program=moved"))
    settings.chmod(0o600)
    settings.with_suffix(".dll").unlink()
    installer.install(folder)
    assert settings.read_bytes() == edited
    assert sys.platform == "win32" or settings.stat().st_mode & 0o777 == 0o600
