"""Tidies the databases of other workspaces, which may never be opened again."""

import os
import sqlite3
import time
from contextlib import closing, suppress

import msgspec

from betools.errors import ConflictError
from betools.fs.locks import lock_files
from betools.limits import VIEW_SECONDS
from betools.state.database import SUFFIX, Database
from betools.state.opening import remove
from betools.state.pruning import overdue_seconds, sweep
from betools.state.schema import FORMAT

_UNMOUNTED_SECONDS = 30 * 24 * 3600
"""A workspace whose parent is missing too may be on a disk that is not plugged in."""
_FIRST_FORMAT_WITH_WORKSPACE = 2


def tidy_neighbours(own_path: str) -> None:
    folder = os.path.dirname(own_path)
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if name.endswith(SUFFIX) and path != own_path:
            with suppress(OSError, sqlite3.Error, msgspec.DecodeError, ConflictError):
                _tidy(path)


def _tidy(path: str) -> None:
    """Remove or sweep a database. It is not upgraded, since an older release may be the one that uses it."""
    with closing(Database(path)) as database:
        with lock_files([path], seconds=0):
            found = database.format
            if _FIRST_FORMAT_WITH_WORKSPACE <= found <= FORMAT and _is_abandoned(database, path):
                database.close()
                remove(path)
                return
        if found == FORMAT and overdue_seconds(database) > 0:
            sweep(database)


def _is_abandoned(database: Database, path: str) -> bool:
    workspace = database.value("SELECT folder FROM workspace")
    if workspace is None or os.path.lexists(workspace):
        return False
    last_used = database.value("SELECT max(created) FROM views") or os.stat(path).st_mtime
    wait = VIEW_SECONDS if os.path.isdir(os.path.dirname(workspace)) else _UNMOUNTED_SECONDS
    return bool(time.time() - last_used >= wait)
