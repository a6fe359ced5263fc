"""`crownhead checkerboard`."""

from pathlib import Path
from typing import Annotated

import typer

from crownhead.protocol.checkerboard import installer

app = typer.Typer()


@app.callback()
def checkerboard() -> None:
    """Play in the CheckerBoard GUI, on Windows or under Wine.

    Example: crownhead checkerboard install "C:\\Program Files (x86)\\CheckerBoard"
    """


@app.command()
def install(
    folder: Annotated[
        Path | None,
        typer.Argument(help="The folder that CheckerBoard is in.", show_default="its usual one"),
    ] = None,
    name: Annotated[
        str, typer.Option(help="The DLL's name. Each copy keeps options of its own.")
    ] = installer.DEFAULT_NAME,
    program: Annotated[
        Path | None,
        typer.Option(help="The engine that the DLL starts.", show_default="this crownhead"),
    ] = None,
) -> None:
    """Put the engine's DLL and its settings in CheckerBoard's folder.

    Example: crownhead checkerboard install "C:\\Program Files (x86)\\CheckerBoard"
    """
    dll = installer.install(folder or installer.find_checkerboard(), name=name, program=program)
    print(f"Installed {dll}")
    print(f"In CheckerBoard, choose {dll.name} under Engine > Select.")
