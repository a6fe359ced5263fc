"""How much memory this process could fill.

Linux grants more than it has, and kills the process that then uses it. Other systems refuse the
request itself, or page.
"""

import re
from contextlib import suppress
from math import inf
from pathlib import Path

from crownhead.errors import OptionError

_PROC = Path("/proc")
# Where a container's limit stands, under the two versions of control groups.
_GROUP_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
# What the process needs beside its table.
_OTHER_MIB = 32


def hash_refusal(mib: int) -> OptionError:
    return OptionError(f"this machine cannot give a Hash of {mib} MiB")


def check_hash(mib: int) -> None:
    """Raise OptionError unless there is room for such a table in place of the present one."""
    if mib + _OTHER_MIB > min(_free_mib(), _group_mib()):
        raise hash_refusal(mib)


def _free_mib() -> float:
    try:
        text = "".join((_PROC / name).read_text("latin-1") for name in ("meminfo", "self/status"))
    except OSError:
        return inf
    sizes = re.findall(r"^(?:MemAvailable|SwapFree|RssAnon):\s+(\d+) kB", text, re.MULTILINE)
    return sum(map(int, sizes)) / 1024 if len(sizes) == 3 else inf


def _group_mib() -> float:
    for path in _GROUP_LIMITS:
        # Without a limit the file says `max`.
        with suppress(OSError, ValueError):
            return int(path.read_bytes()) / 2**20
    return inf
