import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from crownhead.games import GAME_NAMES

ROOT = Path(__file__).parent.parent
LAYERS = ["ext", "engine", "protocol", "apps"]


def layers_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, second, *_ = [*(prefix + alias.name).split("."), ""]
                if top == "crownhead":
                    yield second if second in LAYERS else "engine"


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1])
    paths = list((ROOT / layer).rglob("*.py"))
    assert paths
    assert [path for path in paths if set(layers_imported_by(path)) - allowed] == []


def outside_the_games(*suffixes):
    paths = (path for layer in LAYERS[1:] for path in (ROOT / layer).rglob("*"))
    games = [ROOT / "engine/games" / name for name in GAME_NAMES]
    return [
        path
        for path in paths
        if path.suffix in suffixes and not any(map(path.is_relative_to, games))
    ]


def is_a_games_name(node):
    """A literal, the usual game's constant, or a game's class or instance asked for its name."""
    if isinstance(node, ast.Constant):
        return node.value in GAME_NAMES
    if isinstance(node, ast.Attribute) and node.attr == "name":
        return getattr(node.value, "id", "").lower() in GAME_NAMES
    return getattr(node, "id", None) == "DEFAULT_GAME"


def names_of_games_in(source):
    """The lines that hold a game's name as a literal, or compare with one in any form."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and is_a_games_name(node):
            yield node.lineno
        elif isinstance(node, ast.Compare | ast.MatchValue):
            yield from (part.lineno for part in ast.walk(node) if is_a_games_name(part))


@pytest.mark.parametrize(
    "source",
    ['a = {"othello": 1}', "a = game != DEFAULT_GAME", "a = name in (Cards.name, b)"],
)
def test_a_games_name_is_noticed(source):
    assert list(names_of_games_in(source))


def test_no_code_outside_a_games_folder_asks_which_game_it_is():
    found = {
        f"{path.relative_to(ROOT)}:{line}"
        for path in outside_the_games(".py")
        if path != ROOT / "engine/games/__init__.py"
        for line in names_of_games_in(path.read_text(encoding="utf-8"))
    }
    assert found == set()


def test_nor_does_the_page():
    name = re.compile(rf"""["'`]({"|".join(GAME_NAMES)})["'`]""")
    scripts = outside_the_games(".js")
    assert len(scripts) > 10
    assert [path for path in scripts if name.search(path.read_text(encoding="utf-8"))] == []


def test_a_group_that_is_repeated_possessively_ends_in_or_back():
    unguarded = re.compile(r"(?<!\{OR_BACK\})\)[*+?]\+")
    sources = [path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]
    assert len(sources) > 100
    assert [path for path in sources if unguarded.search(path.read_text(encoding="utf-8"))] == []


def test_the_librarys_modules_import_one_another_in_no_circle():
    modules = {
        ".".join(("crownhead", *path.relative_to(ROOT / "engine").with_suffix("").parts)): path
        for path in (ROOT / "engine").rglob("[!_]*.py")
    }
    graph = {}
    for name, path in modules.items():
        statements = ast.parse(path.read_text(encoding="utf-8")).body
        imports = [node for node in statements if isinstance(node, ast.ImportFrom)]
        members = {f"{node.module}.{alias.name}" for node in imports for alias in node.names}
        graph[name] = ({node.module for node in imports} | members) & modules.keys()
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("crownhead.options") < order.index("crownhead.search.levels")


def test_the_handshake_imports_no_other_package_and_no_data():
    lines = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "crownhead"],
        input="uci\n",
        capture_output=True,
        text=True,
        check=True,
    ).stderr.splitlines()
    imported = [line.rpartition("|")[2].strip() for line in lines]
    imported = imported[imported.index("site") + 1 :]
    assert "crownhead.engine" in imported
    packages = {name.partition(".")[0] for name in imported}
    assert packages & packages_distributions().keys() <= {"crownhead"}
    assert not {"crownhead.book", "crownhead.pdn"} & set(imported)
