"""The quickest way to read a file that needs no care, as most files of a search do not."""

import os
import stat

from betools.fs import descriptors
from betools.fs.state_files import refuse_state_file


def read_ordinary(path: str, most_bytes: int) -> bytes | None:
    """Read a regular file that has one name. Return None for any other, and for one that is larger.

    This is only for our own programs. They lock nothing but the state's files, so a plain close is safe.
    """
    refuse_state_file(path)
    descriptor, is_ordinary = os.open(path, descriptors.READING), False
    try:
        status = os.fstat(descriptor)
        size = status.st_size
        is_ordinary = status.st_nlink == 1 and stat.S_ISREG(status.st_mode) and size <= most_bytes
        if is_ordinary and len(data := os.read(descriptor, size + 1)) == size:
            return data
        return None
    finally:
        # A file with several names may be one of the state's after all.
        (os.close if is_ordinary else descriptors.release)(descriptor)
