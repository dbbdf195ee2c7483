"""Creating, opening, upgrading and removing the file of a state database."""

import os
import sqlite3
from contextlib import closing, suppress

from betools.fs.locks import lock_files
from betools.state import schema
from betools.state.database import SIDE_FILES, Database


class NewerFormatError(Exception):
    """A later release wrote the database, and this one must leave it alone."""


def open_in_memory() -> Database:
    database = Database(None)
    schema.migrate(database)
    return database


def open_file(path: str) -> tuple[Database, bool]:
    """Open the database in the present format, and tell whether it had to be made or upgraded."""
    # One at a time, since the mode applies only to the last folder made.
    folder = os.path.dirname(path)
    for each in (os.path.dirname(folder), folder):
        os.makedirs(each, mode=0o700, exist_ok=True)
    # A process that opened the file while another upgraded it would pair the old file with the new log.
    with lock_files([path]):
        _create_private(path)
        database = Database(path)
        try:
            found = database.format
            if found > schema.FORMAT:
                raise NewerFormatError
            if found == 0:
                database.run("PRAGMA auto_vacuum = INCREMENTAL")
                database.run("PRAGMA journal_mode = WAL")
                schema.migrate(database)
            elif found < schema.FORMAT:
                _replace_with_upgraded_copy(database, path)
                database = Database(path)
            # This finds out now, and not halfway through an edit, that the file is read-only.
            with database.transaction():
                return database, found < schema.FORMAT
        except BaseException:
            database.close()
            raise


def _replace_with_upgraded_copy(old: Database, path: str) -> None:
    """Upgrade a copy, because an older server may still have the file open and would misread it.

    That server notices the new file before its next call, finds a later format, and leaves it alone.
    """
    copy_path = f"{path}.upgrading"
    remove(copy_path)
    try:
        _create_private(copy_path)
        with closing(Database(copy_path)) as copy:
            old.copy_to(copy)
            schema.migrate(copy)
            copy.release_space()
        # The old file must be whole without its log, in case we are killed between the next two steps.
        old.release_space()
        old.close()
        _remove_side_files(path)
        os.replace(copy_path, path)
    finally:
        remove(copy_path)


def _create_private(path: str) -> None:
    """Create the file if it is missing, private from its first byte. Its side files get the same mode."""
    # An existing file is not opened: closing it would drop the locks of this process's connections.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))


def remove(path: str) -> None:
    _remove_side_files(path)
    with suppress(FileNotFoundError):
        os.unlink(path)


def _remove_side_files(path: str) -> None:
    for suffix in SIDE_FILES:
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


def is_damage(error: BaseException) -> bool:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def set_aside(path: str) -> str:
    """Rename a damaged database, in place of one that was set aside earlier, and return its new path."""
    for suffix in (*SIDE_FILES, ""):
        with suppress(FileNotFoundError):
            os.replace(path + suffix, f"{path}.damaged{suffix}")
    return f"{path}.damaged"
