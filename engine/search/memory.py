"""How much memory this process could fill. Linux grants more than that, and then kills it."""

from contextlib import suppress
from pathlib import Path

from crownhead.errors import OptionError

# psutil sees the machine and not the container, whose limit stands in one of these.
_CGROUP_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
# What the process needs beside its table.
_OTHER_MIB = 32


def usable_memory() -> int:
    """In bytes, counting what the process holds already."""
    import psutil

    usable = psutil.virtual_memory().available + psutil.Process().memory_info().rss
    for path in _CGROUP_LIMITS:
        # Without a limit the file says `max`.
        with suppress(OSError, ValueError):
            usable = min(usable, int(path.read_bytes()))
    return int(usable)


def hash_refusal(mib: int) -> OptionError:
    return OptionError(f"this machine cannot give a Hash of {mib} MiB")


def check_hash(mib: int) -> None:
    """Raise OptionError unless there is room for such a table in place of the present one."""
    if (mib + _OTHER_MIB) << 20 > usable_memory():
        raise hash_refusal(mib)
