import pytest

from crownhead import CrownheadError, DataFileError
from crownhead.files.header import FileFormat
from crownhead.files.writing import replacing

FORMAT = FileFormat("sample", b"SAMPLE", 2)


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
