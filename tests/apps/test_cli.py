import pkgutil

import pytest

from crownhead import __version__
from crownhead.apps import commands
from support.process import run


@pytest.mark.parametrize("name", [m.name for m in pkgutil.iter_modules(commands.__path__)])
def test_every_subcommand_has_help_with_an_example(name):
    done = run(name, "--help")
    assert done.returncode == 0
    assert "Example" in done.stdout


def test_the_version():
    assert run("--version").stdout.strip() == f"crownhead {__version__}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["nonesuch"], "nonesuch"), (["bench", "--depth", "x"], "--depth"), (["--what"], "--what")],
)
def test_bad_arguments_get_one_line(arguments, cause):
    done = run(*arguments)
    assert done.returncode != 0
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
