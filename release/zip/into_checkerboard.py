"""What "Install into CheckerBoard" runs: it finds the folder or asks, and gets the rights."""

import ctypes
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from crownhead import CrownheadError
from crownhead.protocol.checkerboard import installer

ELEVATED = "--elevated"
SHOW_WINDOW = 1
LAST_SHELL_ERROR = 32


def checkerboard_folder(arguments: list[str]) -> Path:
    if not arguments:
        with suppress(installer.InstallError):
            return installer.find_checkerboard()
        print("CheckerBoard is not in its usual place.")
        arguments = [input("Drag its folder into this window, and press Enter: ").strip(' "')]
    path = Path(arguments[0]).absolute()
    return path.parent if path.is_file() else path


def run_as_administrator(folder: Path) -> bool:
    """Start again in a new window, if the user agrees to Windows' question."""
    words = subprocess.list2cmdline([str(Path(__file__).absolute()), ELEVATED, str(folder)])
    execute = ctypes.windll.shell32.ShellExecuteW
    return execute(None, "runas", sys.executable, words, None, SHOW_WINDOW) > LAST_SHELL_ERROR


def main(arguments: list[str]) -> int:
    try:
        folder = checkerboard_folder([word for word in arguments if word != ELEVATED])
        dll = installer.install(folder)
    except (CrownheadError, OSError) as error:
        may_ask = isinstance(error, installer.AccessDeniedError) and ELEVATED not in arguments
        if may_ask and run_as_administrator(folder):
            return 0
        print(f"Not installed: {error}")
        status = 1
    else:
        print(f"Installed {dll}")
        print(f"In CheckerBoard, choose {dll.name} under Engine > Select.")
        print("If you move Crownhead's folder, do this again.")
        status = 0
    with suppress(EOFError):
        input("Press Enter to close this window.")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
