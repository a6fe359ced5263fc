import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent


@pytest.mark.system
@pytest.mark.skipif(sys.platform != "linux", reason="the advice is Linux's")
@pytest.mark.parametrize("compiler", ["no-such-cc", "false"])
def test_without_a_working_compiler_it_ends_with_one_sentence(compiler, tmp_path):
    # As pip begins, before it has fetched any dependency.
    command = [sys.executable, "setup.py", "dist_info", "--output-dir", tmp_path]
    environment = os.environ | {"CC": compiler}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    (sentence,) = done.stderr.splitlines()
    assert f"needs the C compiler {compiler}: install it" in sentence
