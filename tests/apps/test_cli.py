import pytest

from crownhead import __version__
from crownhead.apps import cli
from support.commands import COMMANDS
from support.process import run

ESCAPE = "\x1b]0;steered\x07\x9b2J"


def run_here(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        cli.run(list(arguments))
    return end.value.code, *capsys.readouterr()


@pytest.mark.parametrize("name", sorted({*COMMANDS, *(name.split()[0] for name in COMMANDS)}))
def test_every_subcommand_has_help_with_an_example(capsys, name):
    code, printed, _ = run_here(capsys, *name.split(), "--help")
    assert code == 0
    assert "Example" in printed


@pytest.mark.parametrize(
    "command",
    [
        *(f"{name} --BAD" for name in COMMANDS),
        "BAD",
        "uci --option BAD=1",
        "analyse BAD",
        "analyse --fen BAD",
        "bench --evaluation BAD",
        "book build a.book --from BAD",
        "book import BAD -o a.book",
        "book export -o BAD/a.txt",
        "book show BAD",
        "book stats --book BAD",
        "book coverage BAD",
        "checkerboard install BAD",
        "compare --game BAD",
        "egdb build --material BAD",
        "egdb stats --path BAD",
        "match --engine BAD --engine BAD",
        "pdn BAD",
    ],
)
def test_bad_input_is_named_in_one_harmless_line(capsys, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    code, _, said = run_here(capsys, *(word.replace("BAD", ESCAPE) for word in command.split()))
    assert code
    assert "steered" in said
    assert said.removesuffix("\n").isprintable()
    assert not any(tmp_path.iterdir())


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
