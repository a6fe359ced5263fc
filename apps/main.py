"""The `crownhead` command."""

import sys

from crownhead.protocol.dialects import DIALECTS
from crownhead.protocol.server import serving


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (len(arguments) == 1 and arguments[0] in DIALECTS):
        sys.exit(serving.serve(arguments[0] if arguments else None))
    # Only here, as GUIs and scripts start the protocol thousands of times and Typer loads slowly.
    from crownhead.apps import cli

    cli.run(arguments)


def checkers_player() -> None:
    """Checkers Player starts an engine with no arguments, and waits for it to speak first."""
    sys.exit(serving.serve("checkers-player"))


if __name__ == "__main__":
    main()
