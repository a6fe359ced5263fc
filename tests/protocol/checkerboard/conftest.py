import os
import shlex
import sys
import uuid
from pathlib import Path

import pytest

from crownhead.protocol.checkerboard import installer
from support.checkerboard import Host, build_host, windows_path

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def windows():
    """The folder where release/build has put a Wine prefix, and a Windows Python with Crownhead."""
    if "CROWNHEAD_TEST_WINDOWS" not in os.environ:
        pytest.skip(".ci/windows runs these tests")
    return Path(os.environ["CROWNHEAD_TEST_WINDOWS"])


@pytest.fixture(scope="session")
def host_program(windows, tmp_path_factory):
    return build_host(tmp_path_factory.mktemp("host"))


class Installation:
    """A copy of the bridge, which reaches a Linux engine by a socket or a Windows one by pipes."""

    def __init__(self, route, folder, windows, host_program):
        self.is_native = route == "socket"
        self.engines = folder / "engines"
        self.engines.mkdir(parents=True)
        # Options are saved under the DLL's name, in a registry that all the tests share.
        self.name = uuid.uuid4().hex[:8]
        self.settings = self.engines / f"{self.name}.ini"
        self.hosts = []
        self._windows, self._host_program = windows, host_program

    def install(self):
        installer.install(self.engines.parent, name=self.name)
        if not self.is_native:
            program = windows_path(self._windows / "python/win-64/Scripts/crownhead.exe")
            self.settings.write_text(f"program = {program}\n")

    def install_with_script(self, script=HERE / "scripted_engine.py"):
        """Install with a Python script for the engine."""
        installer.install(self.engines.parent, name=self.name)
        if self.is_native:
            program = self.engines / "launcher"
            program.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, str(script)])}\n")
            program.chmod(0o755)
            self.settings.write_text(f"program = {program}\n")
        else:
            program = windows_path(self._windows / "python/win-64/python.exe")
            self.settings.write_text(f'program = {program}\narguments = "{windows_path(script)}"\n')

    def load(self):
        dll = self.engines / f"{self.name}.dll"
        self.hosts.append(Host(self._host_program, dll, self._windows / "prefix"))
        return self.hosts[-1]

    def engine_is_running(self):
        """Whether any process works in the DLL's folder, as only the engine does."""
        return any(
            os.path.realpath(folder) == str(self.engines) for folder in Path("/proc").glob("*/cwd")
        )

    def answer_with(self, *lines):
        (self.engines / "answer.txt").write_text("\n".join(lines))

    def heard(self, prefix=""):
        lines = (self.engines / "heard.txt").read_text(encoding="utf-8").splitlines()
        return [line for line in lines if line.startswith(prefix)]


@pytest.fixture(params=["socket", "pipes"])
def bridge(request, windows, host_program, tmp_path):
    folder = tmp_path / "Jeux de société" / "CheckerBoard"
    installation = Installation(request.param, folder, windows, host_program)
    yield installation
    for host in installation.hosts:
        host.close()
