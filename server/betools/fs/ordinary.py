"""The quickest way to read a file that needs no care, as most files of a search do not."""

import os
import stat
from collections.abc import Callable

from betools.fs import descriptors
from betools.fs.state_files import refuse_state_file
from betools.limits import MIB

_FIRST_BYTES = 64 * 1024
"""Most source files are smaller. Memory for a much larger read would have to come from the system."""
_MOST_BYTES = MIB
"""The worker reads no larger file, so that two are never in memory at once."""
_NUL = 0
"""Python finds a number in bytes sooner than it finds other bytes."""


def read_ordinary(path: str, rules_out: Callable[[bytes], bool]) -> bytes | None:
    """Read a listed file that is small, has one name and holds no NUL. Return None for any other.

    A file that `rules_out` rejects counts as empty, whatever names it has, since that gives nothing away.
    This is only for our own programs. They lock nothing but the state's databases, which hold NULs.
    """
    refuse_state_file(path)
    descriptor, may_be_locked = os.open(path, descriptors.READING), True
    try:
        data = os.read(descriptor, _FIRST_BYTES)
        if _NUL in data:
            return None
        # Asking for the size costs a third as much as asking for the whole status.
        size = os.lseek(descriptor, 0, os.SEEK_END)
        if len(data) < size <= _MOST_BYTES:
            os.lseek(descriptor, 0, os.SEEK_SET)
            data = os.read(descriptor, size + 1)
            if _NUL in data:
                return None
        if len(data) != size:
            return None
        if data and rules_out(data):
            may_be_locked = False
            return b""
        status = os.fstat(descriptor)
        if status.st_nlink != 1 or not stat.S_ISREG(status.st_mode):
            # Its other name may be private, or that of one of the state's files.
            return None
        may_be_locked = False
        return data
    finally:
        (descriptors.release if may_be_locked else os.close)(descriptor)
