"""A workspace's stored state, which falls back to memory sooner than stop an edit."""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from betools.errors import StorageError
from betools.messages import say
from betools.state.chips import Chip, Chips
from betools.state.database import (
    Database,
    OtherFormatError,
    database_path,
    is_damage,
    is_misfit,
    set_aside,
)
from betools.state.history import History
from betools.state.pruning import overdue_seconds, prune
from betools.state.timeline import Timeline
from betools.state.views import Views

_T = TypeVar("_T")
_PAUSE_SECONDS = 3600


class Store:
    def __init__(self, workspace: str | None, warn: Callable[[str], None]) -> None:
        self.path = database_path(workspace)
        self._workspace, self._warn = workspace, warn
        self._unsaved = ""
        self._spare_chips: Chips | None = None
        self._connect()

    def run(self, call: Callable[[], _T]) -> _T:
        """Runs a call, and again on another database if this one proves unusable.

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
            except (sqlite3.Error, msgspec.DecodeError) as error:
                if is_damage(error):
                    self.database.close()
                    self._connect(is_damaged=not self.database.was_replaced())
                elif is_misfit(error) and self.database.path:
                    self._use_memory(say("state.misfit", path=self.path, reason=error))
                else:
                    raise
                return call()
        except sqlite3.Error as error:
            raise StorageError(say("state.failed", path=self.path, reason=error)) from error
        finally:
            if self._unsaved:
                self._warn(self._unsaved)

    def save_chip(self, chip: Chip) -> str | None:
        """None for a chip without text that there is no room for."""
        try:
            chip_id, evicted = self.chips.save(chip)
        except (sqlite3.Error, msgspec.DecodeError):
            # The call may have failed for a full disk, and its text must not be lost for the same reason.
            self._spare_chips = self._spare_chips or Chips(self._own(Database(None)))
            chip_id, evicted = self._spare_chips.save(chip)
            self._warn(say("chip.in_memory", chip=chip_id))
        if evicted:
            self._warn(say("chip.evicted", chips=", ".join(evicted)))
        return chip_id

    def chip_stores(self) -> list[Chips]:
        return [self._spare_chips, self.chips] if self._spare_chips else [self.chips]

    def tidy(self) -> None:
        """Other workspaces are looked at after a pause or a first use."""
        database = self.database
        with self.best_effort():
            is_fresh_start = database.is_new or overdue_seconds(database) > _PAUSE_SECONDS
            prune(database)
            if is_fresh_start and database.path:
                from betools.state.neighbours import tidy_neighbours

                database.is_new = False
                with suppress(OSError):
                    tidy_neighbours(database.path)

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """For bookkeeping that the next call makes up for."""
        with suppress(sqlite3.Error, msgspec.DecodeError):
            yield

    def _connect(self, *, is_damaged: bool = False) -> None:
        try:
            self._use(self._open_stored(is_damaged))
        except (OSError, sqlite3.Error, OtherFormatError) as error:
            if is_misfit(error):
                self._use_memory(say("state.misfit", path=self.path, reason=error))
            else:
                key = "state.newer" if isinstance(error, OtherFormatError) else "state.unwritable"
                self._use_memory(say(key, path=self.path))
        folder = os.environ.get("BETTER_EDIT_WORKSPACE") or self._workspace
        if self.database.is_new and folder and os.path.isabs(folder) and os.path.isdir(folder):
            with self.best_effort():
                self.database.note_workspace(folder)

    def _open_stored(self, is_damaged: bool) -> Database:
        if not is_damaged:
            try:
                return Database(self.path)
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
        if self.path:
            self._warn(say("state.damaged", path=set_aside(self.path)))
        return Database(self.path)

    def _use_memory(self, reason: str) -> None:
        self._unsaved = reason
        self._use(Database(None))

    def _use(self, database: Database) -> None:
        self.database = self._own(database)
        self.timeline, self.views = Timeline(database), Views(database)
        self.history, self.chips = History(database), Chips(database)

    def _own(self, database: Database) -> Database:
        weakref.finalize(self, database.close)
        return database
