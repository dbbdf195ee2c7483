"""Where our own state is kept, so that no tool opens it.

Closing any descriptor of a database drops this process's locks on it, after which another process
deletes its log. The files also hold copies of what the caller may not be allowed to read.
"""

import os
import re

from betools.errors import PermissionDeniedError
from betools.messages import say

_DATABASE = re.compile(r"[0-9a-f]{16}\.sqlite3", re.IGNORECASE)
"""The start of a database's name, and of the names of its side files and its copies."""


def state_folder() -> str:
    """Give the real path of the folder that holds the databases of all workspaces."""
    folder = os.environ.get("BETTER_EDIT_SNAPSHOT_DIR")
    if not folder:
        import platformdirs

        folder = os.path.join(platformdirs.user_state_dir("better-edit-tools", appauthor=False), "workspaces")
    return os.path.realpath(folder)


def refuse_state_file(path: str) -> None:
    """Raise if the resolved path is one of the state's files. The user may keep others in that folder."""
    if ".sqlite3" not in path.lower():
        return
    folder, name = os.path.split(path)
    if _DATABASE.match(name) and _is_same_folder(folder, state_folder()):
        raise PermissionDeniedError(say("state.own_file", file=path))


def _is_same_folder(first: str, second: str) -> bool:
    """Ask the disk, since a folder may be mounted twice, or spelled in another case."""
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False
