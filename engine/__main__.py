"""`python -m crownhead` is the `crownhead` command."""

from runpy import run_module

# By name, as the library itself never imports the programs that are built on it.
if __name__ == "__main__":
    run_module("crownhead.apps.main", run_name="__main__")
