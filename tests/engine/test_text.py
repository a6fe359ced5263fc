import codecs
import gzip
import io
from types import SimpleNamespace

import pytest

from crownhead.files.text import TextError, read_lines, read_text

LINES = ["Müller \u2013 O\u2019Neil", "", "11-15 ½"]


class Trickle(io.RawIOBase):
    """A pipe that hands over one byte at a time."""

    def __init__(self, data):
        self.data = io.BytesIO(data)

    def read(self, size):
        return self.data.read(1)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
def test_every_way_of_saving_reads_the_same(encoding, line_end, stream):
    assert list(read_lines(stream(line_end.join(LINES).encode(encoding)))) == LINES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["José", "Müller", "Ståhl", "O\u2019Neil", "Šimon", "Groß", "£5"])
def test_a_lone_accented_name_is_read_in_a_short_file_and_in_a_long_one(encoding, name):
    for text in (
        f'[Black "{name}"]',
        f"1. 11-15 {{{name}}} 23-19 2. 8-11 *\n",
        "11-15 *\n" * 999 + name,
    ):
        assert read_text(io.BytesIO(text.encode(encoding))) == text


def test_files_may_be_joined():
    data = (codecs.BOM_UTF8 + "é\n".encode() + b"\x1a") * 2
    assert read_lines(io.BytesIO(data)) == ["é", "é"]


def test_an_endless_stream_is_refused(monkeypatch):
    monkeypatch.setattr("crownhead.files.text.MAX_BYTES", 1 << 20)
    with pytest.raises(TextError, match="larger than 1 MiB"):
        read_text(SimpleNamespace(read=lambda size: b"x" * size))


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("a\r\nb".encode("utf-16"))))
    assert list(read_lines("-")) == ["a", "b"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(100), "not a text file"),
        (gzip.compress(b"11-15"), "compressed"),
        (b"{\\rtf1 11-15}", "rich text"),
        (b"x" * ((1 << 20) + 1), "larger than 1 MiB"),
    ],
    ids=["binary", "gzip", "rtf", "large"],
)
def test_what_is_not_text_or_is_too_large_is_refused_by_name(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr("crownhead.files.text.MAX_BYTES", 1 << 20)
    path = tmp_path / "games.pdn"
    path.write_bytes(data)
    with pytest.raises(TextError, match=f"games.pdn.*{cause}"):
        list(read_lines(path))
