"""No release file lacks any of the program or its data. release/build runs these."""

import os
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.system,
    pytest.mark.skipif("CROWNHEAD_TEST_DIST" not in os.environ, reason="release/build runs these"),
]

ROOT = Path(__file__).parent.parent.parent
FOLDERS = ("engine", "ext", "protocol", "apps")
ONLY_FOR_BUILDING = {".pyx", ".pxd", ".pxi", ".c", ".h", ""}


@pytest.fixture(scope="module")
def tracked():
    names = subprocess.check_output(["git", "ls-files", *FOLDERS], cwd=ROOT, text=True)
    return [Path(name) for name in names.splitlines() if not name.endswith(".gitattributes")]


def release_file(pattern):
    (path,) = Path(os.environ["CROWNHEAD_TEST_DIST"]).glob(pattern)
    return path


def installed_name(path):
    return "crownhead/" + path.as_posix().removeprefix("engine/")


def test_the_sdist_has_every_source(tracked):
    with tarfile.open(release_file("*.tar.gz")) as archive:
        held = {
            Path(member.name.partition("/")[2]): archive.extractfile(member).read()
            for member in archive
            if member.isfile()
        }
    assert [path for path in tracked if held.get(path) != (ROOT / path).read_bytes()] == []


@pytest.mark.parametrize("pattern", ["*x86_64.whl", "*aarch64.whl", "*win_amd64.whl", "*.zip"])
def test_a_built_file_has_the_code_the_data_and_the_kernels(tracked, pattern):
    with zipfile.ZipFile(release_file(pattern)) as archive:
        held = {name.split("site-packages/")[-1]: archive.read(name) for name in archive.namelist()}
    shipped = [path for path in tracked if path.suffix not in ONLY_FOR_BUILDING]
    assert {".wdl", ".proof", ".book", ".js", ".dll"} <= {path.suffix for path in shipped}
    assert [p for p in shipped if held.get(installed_name(p)) != (ROOT / p).read_bytes()] == []
    kernels = {installed_name(path.with_suffix("")) for path in tracked if path.suffix == ".pyx"}
    assert kernels <= {name.partition(".")[0] for name in held if name.endswith((".so", ".pyd"))}
