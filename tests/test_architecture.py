import ast
from pathlib import Path

import pytest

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
