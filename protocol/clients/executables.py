"""What a Windows program or DLL is built for."""

import struct
from pathlib import Path

X86, X86_64 = 0x14C, 0x8664
_HEADER_BYTES = 4096


def machine_of(path: Path) -> int | None:
    """The processor that its header names; None if it is no Windows file. Raises OSError."""
    with path.open("rb") as file:
        image = file.read(_HEADER_BYTES)
    try:
        magic, header = struct.unpack_from("<2s58xI", image)
        signature, machine = struct.unpack_from("<4sH", image, header)
    except struct.error:
        return None
    return int(machine) if (magic, signature) == (b"MZ", b"PE\0\0") else None
