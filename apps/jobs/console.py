"""What the subcommands share on the terminal."""

from importlib.util import find_spec

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from crownhead import CrownheadError


def progress_bar() -> Progress:
    """Progress on standard error, shown only when that is a terminal."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        redirect_stdout=False,
    )


def require_extra(module: str, extra: str) -> None:
    """Raise CrownheadError, naming the extra to install, unless `module` can be imported."""
    if find_spec(module) is None:
        raise CrownheadError(
            f"this needs {module}, from the {extra!r} extra: pip install 'crownhead[{extra}]'"
        )
