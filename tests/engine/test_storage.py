import os
import stat
import subprocess
import sys

import pytest

from crownhead import CrownheadError, DataFileError
from crownhead.files.header import FileFormat
from crownhead.files.locking import BusyError, locked
from crownhead.files.writing import PARTIAL, replacing

FORMAT = FileFormat("sample", b"SAMPLE", 2)
posix = pytest.mark.skipif(sys.platform == "win32", reason="modes, links and names differ")


def test_a_file_reads_back(tmp_path):
    FORMAT.write(tmp_path / "file", b"payload")
    assert FORMAT.read(tmp_path / "file") == b"payload"


def test_any_changed_or_missing_byte_is_refused_by_name(tmp_path):
    whole = FORMAT.pack(b"payload")
    cut = [whole[:length] for length in range(len(whole))]
    changed = [whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in [*cut, *changed, whole + b"\0"]:
        (tmp_path / "precious").write_bytes(damaged)
        with pytest.raises(DataFileError, match="precious"):
            FORMAT.read(tmp_path / "precious")


def test_a_newer_format_is_named_as_such(tmp_path):
    FORMAT._replace(version=3).write(tmp_path / "file", b"")
    with pytest.raises(DataFileError, match="newer"):
        FORMAT.read(tmp_path / "file")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_to_a_full_disk():
        with replacing(tmp_path / "file") as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(OSError, match="file"):
        write_to_a_full_disk()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_two_writers_do_not_share_a_file(tmp_path):
    with replacing(tmp_path / "file") as file:
        file.write(b"first")
        with pytest.raises(CrownheadError, match="another command"):
            FORMAT.write(tmp_path / "file", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_version_that_no_release_wrote_is_named_as_such(tmp_path):
    FORMAT._replace(version=1).write(tmp_path / "file", b"")
    with pytest.raises(DataFileError, match="format 1, which no release"):
        FORMAT._replace(oldest=2).read(tmp_path / "file")


def write(path, content=b"new", **options):
    with replacing(path, **options) as file:
        file.write(content)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode_and_is_never_more_readable(tmp_path, mode):
    (path := tmp_path / "file").write_bytes(b"old")
    path.chmod(mode)
    with replacing(path) as file:
        file.write(b"new")
        assert {stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()} == {mode}
    assert (stat.S_IMODE(path.stat().st_mode), path.read_bytes()) == (mode, b"new")


def test_a_replaced_file_is_dated_now(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    os.utime(path, (1e9, 1e9))
    write(path)
    assert path.stat().st_mtime > 1e9


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid(), reason="only root gives files away")
def test_a_replaced_file_keeps_its_owner(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    os.chown(path, 1234, 5678)
    write(path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


@posix
def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to("file")
    write(link, b"old", overwrite=False)
    write(link)
    assert link.is_symlink()
    assert (tmp_path / "file").read_bytes() == b"new"


def test_a_read_only_file_is_kept(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(CrownheadError, match="read-only"):
        write(path)
    assert contents(tmp_path) == {"file": b"old"}


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_work(tmp_path):
    def be_overtaken():
        with replacing(tmp_path / "a.pdn", overwrite=False) as file:
            file.write(b"ours")
            (tmp_path / "a.pdn").write_bytes(b"theirs")

    (tmp_path / "a.1.pdn").write_bytes(b"earlier")
    with pytest.raises(CrownheadError, match=r"the new file is .*a\.2\.pdn"):
        be_overtaken()
    assert contents(tmp_path) == {"a.pdn": b"theirs", "a.1.pdn": b"earlier", "a.2.pdn": b"ours"}


def test_only_our_own_leftover_is_tidied_away(tmp_path):
    for name in ("file.partial", "file.lock", f"file{PARTIAL}"):
        (tmp_path / name).write_bytes(b"before")
    write(tmp_path / "file")
    assert contents(tmp_path) == {"file": b"new", "file.partial": b"before", "file.lock": b"before"}


@posix
def test_the_longest_name_can_be_written(tmp_path):
    write(tmp_path / ("x" * 255))
    assert contents(tmp_path) == {"x" * 255: b"new"}


def test_a_lock_keeps_others_out_and_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "theirs").write_bytes(b"notes")
    for name in ("ours", "theirs"):
        with locked(tmp_path / name, "first"), pytest.raises(BusyError, match="second"):
            locked(tmp_path / name, "second").__enter__()
    assert contents(tmp_path) == {"theirs": b"notes"}


@posix
@pytest.mark.parametrize(
    ("system", "variables", "folder"),
    [
        ("linux", {}, "/home/u/.local/share"),
        ("linux", {"XDG_DATA_HOME": ""}, "/home/u/.local/share"),
        ("linux", {"XDG_DATA_HOME": "/data"}, "/data"),
        ("darwin", {}, "/home/u/Library/Application Support"),
        ("darwin", {"XDG_DATA_HOME": "/data"}, "/home/u/Library/Application Support"),
        ("win32", {"LOCALAPPDATA": "/local"}, "/local"),
    ],
)
def test_the_data_folder_is_where_the_first_release_had_it(system, variables, folder):
    # platformdirs chooses its system as it is imported.
    code = (
        "import sys; from crownhead.files.folders import data_folder;"
        f"assert 'platformdirs' not in sys.modules; sys.platform = {system!r}; print(data_folder())"
    )
    kept = {name: value for name, value in os.environ.items() if "_DATA" not in name}
    env = kept | {"HOME": "/home/u"} | variables
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed == f"{folder}/crownhead\n"
