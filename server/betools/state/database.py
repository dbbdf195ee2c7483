"""The state database: where it is, opening it, and bringing it to the present format."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from betools.limits import LOCK_SECONDS, MIB
from betools.state.schema import FORMAT, MIGRATIONS

SUFFIX = ".sqlite3"
SIDE_FILES = ("-wal", "-shm")


class OtherFormatError(Exception):
    """Another release wrote the database, and this one must leave it alone."""


class Database:
    def __init__(self, path: str | None, *, is_own: bool = True) -> None:
        """Opens, creates or migrates the file; None gives a database in memory.

        Another workspace's database is neither created, migrated nor waited for.
        """
        self.path = path
        if path and is_own:
            # One at a time, since the mode applies only to the last folder made.
            folder = os.path.dirname(path)
            for each in (os.path.dirname(folder), folder):
                os.makedirs(each, mode=0o700, exist_ok=True)
            # Made here so that it is private from its first byte; SQLite gives its side files the same mode.
            # An existing file is not opened: closing it would drop the locks of this process's connections.
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        self._inode = os.stat(path).st_ino if path else 0
        patience = LOCK_SECONDS if is_own else 0
        self._connection = sqlite3.connect(
            path or ":memory:", timeout=patience, isolation_level=None, check_same_thread=False
        )
        try:
            self._prepare(may_migrate=is_own)
        except BaseException:
            self.close()
            raise

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(statement, values)

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.run(statement, *values).fetchone()
        return row and row[0]

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """Every commit survives a killed process; a durable one survives a power cut too."""
        if self._connection.in_transaction:
            yield
            return
        self.run("PRAGMA synchronous = FULL" if durable else "PRAGMA synchronous = NORMAL")
        self.run("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def used_bytes(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(pages * self.value("PRAGMA page_size"))

    def release_space(self) -> None:
        self._connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def note_workspace(self, folder: str) -> None:
        """So that the database can be removed once the folder has been."""
        with self.transaction():
            self.run("DELETE FROM workspace")
            self.run("INSERT INTO workspace VALUES (?)", os.fsencode(folder))

    def was_replaced(self) -> bool:
        """Whether another process has removed the file or set it aside."""
        try:
            return self.path is not None and os.stat(self.path).st_ino != self._inode
        except OSError:
            return True

    def close(self) -> None:
        self._connection.close()

    def _prepare(self, *, may_migrate: bool) -> None:
        found = self.value("PRAGMA user_version")
        if found > FORMAT or (found == 0 and not may_migrate):
            raise OtherFormatError
        self.is_new = found < FORMAT
        if self.is_new and not may_migrate:
            return
        if found == 0:
            self.run("PRAGMA auto_vacuum = INCREMENTAL")
            self._switch_to_wal()
        self.run(f"PRAGMA journal_size_limit = {8 * MIB}")
        # A short log is soon reused, and syncing a file that has not grown takes half the time.
        self.run("PRAGMA wal_autocheckpoint = 256")
        # What is forgotten is overwritten, since copies of files may hold secrets.
        self.run("PRAGMA secure_delete = ON")
        self.run("PRAGMA fullfsync = ON")
        # Taking the write lock also finds out now, not halfway through an edit, that the file is read-only.
        with self.transaction():
            found = self.value("PRAGMA user_version")
            for number, statements in enumerate(MIGRATIONS[found:], found + 1):
                for statement in statements:
                    self.run(statement)
                self.run(f"PRAGMA user_version = {number}")

    def _switch_to_wal(self) -> None:
        # SQLite does not wait for the lock that this needs, and several processes may start at once.
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                self.run("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)


def database_path(workspace: str | None) -> str | None:
    """None when the state is to stay in memory."""
    if workspace is None or os.environ.get("BETTER_EDIT_SNAPSHOT_PERSIST", "").strip().lower() == "false":
        return None
    folder = os.environ.get("BETTER_EDIT_SNAPSHOT_DIR")
    if not folder:
        import platformdirs

        folder = os.path.join(platformdirs.user_state_dir("better-edit-tools", appauthor=False), "workspaces")
    name = database_name(os.environ.get("BETTER_EDIT_WORKSPACE") or workspace)
    return os.path.abspath(os.path.join(folder, name))


def database_name(workspace: str) -> str:
    return f"{hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]}{SUFFIX}"


def is_damage(error: BaseException) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_misfit(error: BaseException) -> bool:
    """Whether a statement or record does not fit the tables. That may be our slip, so it is no damage."""
    return isinstance(error, msgspec.DecodeError) or _primary_code(error) == sqlite3.SQLITE_ERROR


def set_aside(path: str) -> str:
    """Renames a damaged database, in place of one set aside earlier, and returns its new path."""
    for suffix in (*SIDE_FILES, ""):
        with suppress(FileNotFoundError):
            os.replace(path + suffix, f"{path}.damaged{suffix}")
    return f"{path}.damaged"


def _primary_code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
