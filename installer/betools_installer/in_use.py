"""Tells which contents folders have a running program, which may still load files from them."""

import os
import sys


def mark_in_use() -> None:
    """Keep upgrades from pruning this process's contents folder until it exits."""
    contents = getattr(sys, "_MEIPASS", None)
    if sys.platform != "win32" and contents:
        import fcntl

        try:  # noqa: SIM105 (contextlib is too slow an import for every start)
            fcntl.flock(os.open(contents, os.O_RDONLY), fcntl.LOCK_SH)
        except OSError:
            pass  # Where locks fail, `is_in_use` fails too, and so keeps the folder.


def is_in_use(contents: os.PathLike[str]) -> bool:
    try:
        if sys.platform == "win32":
            # Windows lets nobody open a loaded library for writing, so no mark is needed.
            for name in os.listdir(contents) if os.path.isdir(contents) else ():
                if name.lower().endswith(".dll"):
                    os.close(os.open(os.path.join(contents, name), os.O_RDWR))
        else:
            import fcntl

            descriptor = os.open(contents, os.O_RDONLY | os.O_DIRECTORY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            finally:
                os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True
    return False
