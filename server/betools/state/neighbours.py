"""Tidies the databases of other workspaces, which may never be opened again."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import PurePath

import msgspec

from betools.limits import VIEW_SECONDS
from betools.state.database import SIDE_FILES, SUFFIX, Database, OtherFormatError, database_name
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
            if not database.is_new and overdue_seconds(database) > 0:
                sweep(database)
            return
    for suffix in (*SIDE_FILES, ""):
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


def _workspace_of(database: Database, path: str) -> str | None:
    if not database.is_new:
        noted = database.value("SELECT folder FROM workspace")
        return os.fsdecode(noted) if noted else None
    # Format 1 did not note it, but the database is named after a folder above some of its files.
    files = database.run("SELECT DISTINCT path FROM versions").fetchall()
    folders = {str(folder) for (file,) in files for folder in PurePath(os.fsdecode(file)).parents}
    return next((each for each in folders if database_name(each) == os.path.basename(path)), None)


def _is_abandoned(database: Database, path: str) -> bool:
    workspace = _workspace_of(database, path)
    if workspace is None or os.path.lexists(workspace):
        return False
    last_used = database.value("SELECT max(created) FROM views") or os.stat(path).st_mtime
    wait = VIEW_SECONDS if os.path.isdir(os.path.dirname(workspace)) else _UNMOUNTED_SECONDS
    return bool(time.time() - last_used >= wait)
