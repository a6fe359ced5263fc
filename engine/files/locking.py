"""Keeping two processes from writing the same thing."""

import os
import sys


def lock_file(descriptor: int) -> bool:
    """False if another process has the lock. It lasts until the file is closed, however that is."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows locks bytes, so all must ask for the same one.
            os.lseek(descriptor, 0, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Wine gives no error number. Elsewhere other errors mean a file system without locks.
        return not (sys.platform == "win32" or isinstance(error, BlockingIOError | PermissionError))
    return True
