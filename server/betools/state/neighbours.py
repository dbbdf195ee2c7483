"""Tidies the databases of other workspaces, which may never be opened again."""

import os
import sqlite3
import time
from contextlib import closing, suppress

import msgspec

from betools.limits import VIEW_SECONDS
from betools.state.database import SIDE_FILES, SUFFIX, Database, OtherFormatError
from betools.state.pruning import overdue_seconds, sweep

_UNMOUNTED_SECONDS = 30 * 24 * 3600
"""A workspace whose parent is missing too may be on a disk that is not plugged in."""


def tidy_neighbours(own_path: str) -> None:
    folder = os.path.dirname(own_path)
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if name.endswith(SUFFIX) and path != own_path:
            with suppress(OSError, sqlite3.Error, msgspec.DecodeError, OtherFormatError):
                _tidy(path)


def _tidy(path: str) -> None:
    with closing(Database(path, is_own=False)) as database:
        if not _is_abandoned(database, path):
            if overdue_seconds(database) > 0:
                sweep(database)
            return
    for suffix in (*SIDE_FILES, ""):
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


def _is_abandoned(database: Database, path: str) -> bool:
    workspace = database.value("SELECT folder FROM workspace")
    if workspace is None or os.path.lexists(workspace):
        return False
    last_used = database.value("SELECT max(created) FROM views") or os.stat(path).st_mtime
    wait = VIEW_SECONDS if os.path.isdir(os.path.dirname(workspace)) else _UNMOUNTED_SECONDS
    return bool(time.time() - last_used >= wait)
