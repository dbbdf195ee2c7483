"""A state database: where it is, and the connection to it."""

import hashlib
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from betools.fs.state_files import state_folder
from betools.limits import LOCK_SECONDS, MIB
from betools.state.sqlite_versions import has_wal_fault

SUFFIX = ".sqlite3"
SIDE_FILES = ("-wal", "-shm")

_LOG_PAGES = 256
"""A short log is soon reused, and syncing a file that has not grown takes half the time."""
_LOG_TRANSACTIONS = 48
"""About as many as fill those pages. Python cannot ask SQLite how much of the log is in use."""
_LOG_BYTES = 8 * MIB
_HAS_WAL_FAULT = has_wal_fault(sqlite3.sqlite_version_info)


class Rows(list[Any]):
    """The whole result of a statement. Unlike a cursor, it outlives the connection."""

    lastrowid: int | None = None

    def fetchone(self) -> Any:
        return self[0] if self else None

    def fetchall(self) -> list[Any]:
        return self


class Database:
    """One SQLite file, or a database in memory if the path is None.

    The connection is made when it is needed, because the library closes it before each fork.
    """

    def __init__(self, path: str | None) -> None:
        self.path = path
        self._inode = os.stat(path).st_ino if path else 0
        self._connection: sqlite3.Connection | None = None
        self._guard: sqlite3.Connection | None = None
        self._transactions = 0
        self._in_use = threading.RLock()
        with _registering:
            _databases.add(self)

    @property
    def format(self) -> int:
        """The number of the format that the file is in, which is 0 for an empty one."""
        return int(self.value("PRAGMA user_version"))

    def run(self, statement: str, *values: object) -> Rows:
        with self._in_use:
            cursor = self._connected().execute(statement, values)
            rows = Rows(cursor)
            rows.lastrowid = cursor.lastrowid
            return rows

    def value(self, statement: str, *values: object) -> Any:
        """Give the first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """Make the block all or nothing. It survives a killed process, and if durable a power cut too."""
        with self._in_use:
            connection = self._connected()
            if connection.in_transaction:
                yield
                return
            connection.execute("PRAGMA synchronous = FULL" if durable else "PRAGMA synchronous = NORMAL")
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield
            if _HAS_WAL_FAULT and self.path:
                # The transaction stands, and the next one tries again.
                with suppress(OSError, sqlite3.Error):
                    self._copy_long_log(self.path)

    def used_bytes(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(pages * self.value("PRAGMA page_size"))

    def release_space(self) -> None:
        """Shrink the file and empty its log, which still holds the rows that were deleted."""
        with self._in_use:
            # This kind of checkpoint keeps writers out by itself, so the WAL fault cannot strike it.
            self._connected().executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def erase_deleted(self) -> None:
        """Rewrite the file, since even `secure_delete` leaves copies of rows that moved between pages."""
        # It needs room for a second copy. On a full disk, shrinking the file matters more.
        with suppress(sqlite3.OperationalError):
            self.run("VACUUM")
        self.release_space()

    def copy_to(self, other: "Database") -> None:
        with _registering, self._in_use, other._in_use:
            self._connected().backup(other._connected())

    def was_replaced(self) -> bool:
        """Tell whether another process has removed the file, or put another in its place."""
        try:
            return self.path is not None and os.stat(self.path).st_ino != self._inode
        except OSError:
            return True

    def close(self) -> None:
        with self._in_use:
            for connection in filter(None, (self._guard, self._connection)):
                connection.close()
            self._guard = self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            if self.was_replaced():
                raise sqlite3.OperationalError("the database was removed")
            connection = _connect(self.path or ":memory:")
            try:
                _configure(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _copy_long_log(self, path: str) -> None:
        """Do the work of SQLite's automatic checkpoint, while a second connection keeps writers out."""
        self._transactions += 1
        is_due = self._transactions >= _LOG_TRANSACTIONS or os.stat(f"{path}-wal").st_size > _LOG_BYTES
        if is_due and not self.was_replaced():
            self._transactions = 0
            self._guard = guard = self._guard or _connect(path)
            guard.execute("BEGIN IMMEDIATE")
            with guard:
                self.run("PRAGMA wal_checkpoint(PASSIVE)")


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False)


def _configure(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
    connection.execute(f"PRAGMA wal_autocheckpoint = {0 if _HAS_WAL_FAULT else _LOG_PAGES}")
    # What is forgotten is overwritten, since copies of files may hold secrets.
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA fullfsync = ON")


_databases: weakref.WeakSet[Database] = weakref.WeakSet()
_registering = threading.RLock()
_paused: list[Database] = []


def close_all_for_fork() -> None:
    """Close every file, after any transaction that another thread is in.

    Closing it in the child is too late: SQLite there would believe that it holds the parent's locks.
    """
    _registering.acquire()
    for database in list(_databases):
        database._in_use.acquire()
        _paused.append(database)
        # A transaction that is still open is this thread's own, and must go on in the parent.
        if database.path and database._connection and not database._connection.in_transaction:
            database.close()


def resume_all_after_fork() -> None:
    while _paused:
        _paused.pop()._in_use.release()
    _registering.release()


def database_path(workspace: str | None) -> str | None:
    """Give the workspace's file, or None if the state is to stay in memory."""
    if workspace is None or os.environ.get("BETTER_EDIT_SNAPSHOT_PERSIST", "").strip().lower() == "false":
        return None
    key = os.fsencode(os.environ.get("BETTER_EDIT_WORKSPACE") or workspace)
    return os.path.join(state_folder(), hashlib.sha256(key).hexdigest()[:16] + SUFFIX)
