"""The files of every workspace's state, for `self uninstall --purge`."""

import os
import re
from contextlib import suppress
from pathlib import Path

from betools.fs.state_files import state_folder

_OWN_NAME = re.compile(r"[0-9a-f]{16}\.sqlite3(\.damaged|\.upgrading)?(-wal|-shm|-journal)?")
"""Only the names that we write. A user's backup of a database starts the same way, and must stay."""


def stored_files() -> list[Path]:
    """List each database before its side files. A folder that the user chose may hold other files too."""
    return sorted(path for path in Path(state_folder()).glob("*") if _OWN_NAME.fullmatch(path.name))


def remove_default_folder_if_empty() -> None:
    folder = Path(state_folder())
    if not os.environ.get("BETTER_EDIT_SNAPSHOT_DIR") and folder.parent.name == "better-edit-tools":
        with suppress(OSError):
            folder.rmdir()
            folder.parent.rmdir()
