"""Whole trees of files, links and folders: making them, and taking a picture to compare."""

import os
import stat
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Seen(NamedTuple):
    content: bytes | str | None
    """A file's bytes, a link's target, or None for a folder."""
    mode: int
    owner: tuple[int, int]
    extended: dict[str, bytes]
    other_names: list[str]
    """Those with the same inode."""


def make(files, folder="."):
    """A name that ends in a slash is a folder. A pair gives the content and the mode."""
    for name, content in files.items():
        data, mode = content if isinstance(content, tuple) else (content, None)
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
        if mode is not None:
            path.chmod(mode)


def mark(path):
    """Give it an extended attribute and another owner, where the system lets us."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, "user.note", os.fsencode(path))
        with suppress(OSError):
            os.chown(path, 1234, 5678)


def inodes(folder="."):
    paths = sorted(Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.lstat().st_ino for path in paths}


def picture(folder="."):
    numbers, names = inodes(folder), defaultdict(list)
    for name, inode in numbers.items():
        names[inode].append(name)
    return {
        name: _seen(Path(folder, name), [each for each in names[inode] if each != name])
        for name, inode in numbers.items()
    }


def _seen(path, other_names):
    status, extended = path.lstat(), {}
    if path.is_symlink():
        content = os.readlink(path)
    else:
        content = None if path.is_dir() else path.read_bytes()
        if sys.platform == "linux":
            extended = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return Seen(content, stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid), extended, other_names)
