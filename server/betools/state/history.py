"""The log of edits and of their undoing. An event is stored as pending before any of its files changes."""

import os
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace as with_fields

from betools.limits import HISTORY_EDITS
from betools.state.database import Database
from betools.state.entries import Entry, FileEntry, FolderEntry, with_versions
from betools.state.work import Work


class Reversal(msgspec.Struct, frozen=True):
    """The part of a rollback or redo that belongs to one edit."""

    event_id: str
    files: list[Entry]


class Event(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    tool: str
    summary: str
    created: float
    files: list[Entry]
    """In order. A file that is edited and renamed has several."""
    undoes: list[str]
    """For a rollback, the ids of its edits."""
    owner: str = ""
    """The session that made it."""
    reversals: list[Reversal] = []
    """For a rollback or a redo."""

    @property
    def paths(self) -> list[str]:
        """What it changed. Folders that it made or removed count only if it changed nothing else."""
        entries = [entry for entry in self.files if not isinstance(entry, FolderEntry)] or self.files
        return list(dict.fromkeys(os.fsdecode(entry.path) for entry in entries))


class Undone(msgspec.Struct, frozen=True):
    """An edit that was rolled back. To redo it is to undo `files`."""

    event: Event
    files: list[Entry]
    rollback_id: str
    owner: str


_read_event = msgspec.msgpack.Decoder(Event).decode
_read_undone = msgspec.msgpack.Decoder(Undone).decode
_read_work = msgspec.msgpack.Decoder(Work).decode


def is_server(owner: str) -> bool:
    return owner.startswith("server:")


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, event: Event, work: Work) -> None:
        self._insert(event, msgspec.msgpack.encode(work))

    def amend(self, event: Event, work: Work) -> None:
        """Store what is now left to do for a pending event."""
        record = msgspec.msgpack.encode(work)
        self._database.run("UPDATE events SET work = ? WHERE pending AND id = ?", record, event.id)

    def finish(self, event: Event) -> None:
        """Mark an event as done. A rollback moves its edits to `undone`, and a redo moves them back."""
        run = self._database.run
        for reversal in event.reversals:
            if event.undoes:
                self._file_as_undone(event, reversal)
            else:
                self._reinstate(reversal)
        if event.undoes or event.reversals:
            self.forget([event.id, *event.undoes])
        else:
            run("UPDATE events SET pending = 0, work = NULL WHERE pending AND id = ?", event.id)
        oldest_kept = "SELECT position FROM events ORDER BY position DESC LIMIT 1 OFFSET ?"
        self.drop(f"position < ({oldest_kept}) AND NOT pending", HISTORY_EDITS - 1)

    def drop(self, condition: str, *values: object) -> None:
        """Forget edits to stay within a limit, and count them, so that a diff can say what it lacks."""
        count = "INSERT INTO dropped_edits VALUES (?, 1) ON CONFLICT (owner) DO UPDATE SET count = count + 1"
        for event in self._select(f"WHERE {condition}", *values):
            # Each command is an owner of its own, and only servers need to be told apart.
            self._database.run(count, event.owner if is_server(event.owner) else "")
            self.forget([event.id])

    def dropped(self) -> list[tuple[str, int]]:
        """Give the number of dropped edits for each server that made some, and under "" for all others."""
        return self._database.run("SELECT owner, count FROM dropped_edits")

    def forget_dropped(self, owner: str | None) -> None:
        """Start the count again for an owner, or for all."""
        self._database.run("DELETE FROM dropped_edits WHERE owner = coalesce(?, owner)", owner)

    def forget(self, ids: Iterable[str]) -> None:
        for event_id in ids:
            self._database.run("DELETE FROM events WHERE id = ?", event_id)

    def pending(self) -> list[tuple[Event, Work]]:
        rows = self._database.run("SELECT record, work FROM events WHERE pending ORDER BY position")
        return [(_read_event(record), _read_work(work)) for record, work in rows]

    def newest_first(self) -> list[Event]:
        return self._select("WHERE NOT pending ORDER BY position DESC")

    def undone_newest_first(self) -> list[Undone]:
        rows = self._database.run("SELECT record FROM undone ORDER BY position DESC")
        return [_read_undone(record) for (record,) in rows]

    def entries(self) -> Iterator[FileEntry]:
        """Give all the versions that an undo, a redo, a diff or a recovery may yet need."""
        for event in self._select(""):
            yield from with_versions(event.files)
        for undone in self.undone_newest_first():
            yield from with_versions(undone.files)

    def _file_as_undone(self, rollback: Event, reversal: Reversal) -> None:
        run = self._database.run
        for event in self._select("WHERE id = ?", reversal.event_id):
            record = msgspec.msgpack.encode(Undone(event, reversal.files, rollback.id, rollback.owner))
            oldest = self._oldest_version(reversal.files)
            added = run("INSERT INTO undone VALUES (NULL, ?, ?, ?)", event.id, oldest, record)
            run("DELETE FROM undone WHERE position <= ? - ?", added.lastrowid, HISTORY_EDITS)

    def _reinstate(self, reversal: Reversal) -> None:
        if record := self._database.value("SELECT record FROM undone WHERE id = ?", reversal.event_id):
            self._insert(with_fields(_read_undone(record).event, files=reversal.files), None)
            self._database.run("DELETE FROM undone WHERE id = ?", reversal.event_id)

    def _insert(self, event: Event, work: bytes | None) -> None:
        values = event.id, work is not None, self._oldest_version(event.files), msgspec.msgpack.encode(event)
        self._database.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", *values, work)

    def _select(self, clause: str, *values: object) -> list[Event]:
        rows = self._database.run(f"SELECT record FROM events {clause}", *values)
        return [_read_event(record) for (record,) in rows]

    def _oldest_version(self, entries: list[Entry]) -> int:
        """Give the version with which the event is pruned. One of folders alone takes the next one."""
        oldest = min((entry.before for entry in with_versions(entries)), default=None)
        return (
            oldest
            or (self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'versions'") or 0) + 1
        )
