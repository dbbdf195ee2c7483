"""A workspace's stored state. Where it cannot be stored, it is kept in memory, so that edits still work."""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from betools.errors import ConflictError, StorageError
from betools.messages import say
from betools.state.checkpoints import Checkpoints
from betools.state.chips import Chip, Chips
from betools.state.database import Database, database_path
from betools.state.history import History
from betools.state.opening import NewerFormatError, is_damage, open_file, open_in_memory, set_aside
from betools.state.pruning import overdue_seconds, prune
from betools.state.timeline import Timeline
from betools.state.views import Views

_T = TypeVar("_T")
_PAUSE_SECONDS = 3600
_DATABASE_ERRORS = (sqlite3.Error, msgspec.DecodeError)


class Store:
    def __init__(self, workspace: str | None, warn: Callable[[str], None]) -> None:
        self.path = database_path(workspace)
        self._workspace, self._warn = workspace, warn
        self._why_unsaved = ""
        self._is_first_use = False
        self._connect()

    def run(self, call: Callable[[], _T]) -> _T:
        """Run a call, and again on a new database if this one proves damaged.

        Repeating is safe because a database error that follows a change to a file is never raised.
        """
        if self.database.was_replaced():
            self.database.close()
            self._connect()
        with self.best_effort():
            # Whatever the call is, and even if it fails: an expired copy may hold a secret.
            if overdue_seconds(self.database) > 0:
                self.tidy()
        try:
            try:
                return call()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self.database.close()
                self._connect(is_damaged=not self.database.was_replaced())
                return call()
        except _DATABASE_ERRORS as error:
            raise StorageError(say("state.failed", path=self.path, reason=error)) from error
        finally:
            if self._why_unsaved:
                self._warn(self._why_unsaved)

    def save_chip(self, chip: Chip) -> str | None:
        """Save the chip and return its id, or None if it could not be kept."""
        try:
            chip_id, evicted = self.chips.save(chip)
        except _DATABASE_ERRORS as error:
            self._warn(say("chip.unsaved", reason=error))
            return None
        if evicted:
            self._warn(say("chip.evicted", chips=", ".join(evicted)))
        return chip_id

    def tidy(self) -> None:
        """Drop what has expired or does not fit. After a pause, do so for other workspaces too."""
        database = self.database
        with self.best_effort():
            is_fresh_start = self._is_first_use or overdue_seconds(database) > _PAUSE_SECONDS
            prune(database)
            if is_fresh_start and database.path:
                from betools.state.neighbours import tidy_neighbours

                self._is_first_use = False
                with suppress(OSError):
                    tidy_neighbours(database.path)

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """Ignore a database error, in bookkeeping that the next call makes up for."""
        with suppress(*_DATABASE_ERRORS):
            yield

    def _connect(self, *, is_damaged: bool = False) -> None:
        self._why_unsaved = ""
        database = None
        try:
            database = self._open_stored(self.path, is_damaged) if self.path else None
        except NewerFormatError:
            self._why_unsaved = say("state.newer", path=self.path)
        except (OSError, ConflictError, *_DATABASE_ERRORS) as error:
            reason = getattr(error, "strerror", None) or error
            self._why_unsaved = say("state.unusable", path=self.path, reason=reason)
        self.database = database = database or open_in_memory()
        weakref.finalize(self, database.close)
        self.timeline, self.views = Timeline(database), Views(database)
        self.history, self.chips = History(database), Chips(database)
        self.checkpoints = Checkpoints(database)
        if self._is_first_use:
            self._note_workspace()

    def _open_stored(self, path: str, is_damaged: bool) -> Database:
        if is_damaged:
            self._warn(say("state.damaged", path=set_aside(path)))
        try:
            database, self._is_first_use = open_file(path)
        except sqlite3.Error as error:
            if is_damaged or not is_damage(error):
                raise
            return self._open_stored(path, is_damaged=True)
        return database

    def _note_workspace(self) -> None:
        """Record the workspace's folder, so that the database can be removed once the folder has been."""
        folder = os.environ.get("BETTER_EDIT_WORKSPACE") or self._workspace
        if folder and os.path.isabs(folder) and os.path.isdir(folder):
            with self.best_effort(), self.database.transaction():
                self.database.run("DELETE FROM workspace")
                self.database.run("INSERT INTO workspace VALUES (?)", os.fsencode(folder))
