"""Fuzzes one parser with atheris: `guided.py TARGET CORPUS [libFuzzer's flags]`. See .ci/fuzz."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["crownhead"]):
    from crownhead.protocol.dialects import checkers_player, gtp, hub, nboard, uci  # noqa: F401
    from support.fuzzing import TARGETS

if len(sys.argv) == 1:
    print(*TARGETS)
    sys.exit()
_, name, corpus, *flags = sys.argv
Path(corpus).mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(TARGETS[name].seeds()):
    Path(corpus, f"seed-{number}").write_bytes(seed)
atheris.Setup([sys.argv[0], corpus, *flags], TARGETS[name].run)
atheris.Fuzz()
