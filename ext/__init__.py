"""The compiled kernels. They trust their input: use them through the `crownhead` library."""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def best_build() -> str:
    """`avx2` or `baseline`. CROWNHEAD_BUILD=baseline in the environment forces the latter."""
    from crownhead.ext import cpu

    forced = os.environ.get("CROWNHEAD_BUILD") == "baseline"
    return "avx2" if cpu.has_avx2() and not forced else "baseline"


def load(name: str) -> ModuleType:
    """Import a kernel, such as `checkers.kernel`, in the fastest build that runs here."""
    module = f"{__name__}.{name}"
    if best_build() == "avx2" and find_spec(f"{module}_avx2"):
        module += "_avx2"
    return import_module(module)
