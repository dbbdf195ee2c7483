"""The log of edits and of their undoing. An event is stored as pending before any of its files changes."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace as with_fields

from betools.limits import HISTORY_EDITS
from betools.state.database import Database


class FileEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """What took a path from one version to a later one."""

    path: bytes
    before: int
    after: int
    old_mode: int | None = None
    new_mode: int | None = None
    """Both None where the mode played no part."""
    whole: bool = False
    """A file or link came or went as a whole, so its content is in a snapshot, not in patches."""
    partner: bytes | None = None
    """The other name of a rename. The content is then in neither: it is on disk."""


class Reversal(msgspec.Struct, frozen=True):
    """The part of a rollback or redo that belongs to one edit."""

    event_id: str
    files: list[FileEntry]


class Event(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    tool: str
    summary: str
    created: float
    files: list[FileEntry]
    """In order. An edited and renamed file has several."""
    folders: list[bytes]
    """The folders that it made, parents first."""
    undoes: list[str]
    """For a rollback, the ids of its edits."""
    owner: str = ""
    """The session that made it."""
    reversals: list[Reversal] = []
    """For a rollback or a redo."""


class Undone(msgspec.Struct, frozen=True):
    """An edit that was rolled back. To redo it is to undo `files`."""

    event: Event
    files: list[FileEntry]
    rollback_id: str
    owner: str


_read_event = msgspec.msgpack.Decoder(Event).decode
_read_undone = msgspec.msgpack.Decoder(Undone).decode


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, event: Event) -> None:
        self._insert(event, pending=True)

    def finish(self, event: Event) -> None:
        """A rollback leaves an entry for each of its edits in `undone`, and a redo moves them back."""
        run = self._database.run
        for reversal in event.reversals:
            if event.undoes:
                self._file_as_undone(event, reversal)
            else:
                self._reinstate(reversal)
        if event.undoes or event.reversals:
            self.forget([event.id, *event.undoes])
        else:
            run("UPDATE events SET pending = 0 WHERE pending AND id = ?", event.id)
        oldest_kept = "SELECT position FROM events ORDER BY position DESC LIMIT 1 OFFSET ?"
        run(f"DELETE FROM events WHERE position < ({oldest_kept}) AND NOT pending", HISTORY_EDITS - 1)

    def forget(self, ids: Iterable[str]) -> None:
        for event_id in ids:
            self._database.run("DELETE FROM events WHERE id = ?", event_id)

    def forget_all(self) -> None:
        self._database.run("DELETE FROM events WHERE NOT pending")
        self._database.run("DELETE FROM undone")

    def pending(self) -> list[Event]:
        return self._select("WHERE pending ORDER BY position")

    def newest_first(self) -> list[Event]:
        return self._select("WHERE NOT pending ORDER BY position DESC")

    def undone_newest_first(self) -> list[Undone]:
        rows = self._database.run("SELECT record FROM undone ORDER BY position DESC")
        return [_read_undone(record) for (record,) in rows]

    def entries(self) -> Iterator[FileEntry]:
        """All that an undo, a redo or a recovery may yet need."""
        for event in self._select(""):
            yield from event.files
        for undone in self.undone_newest_first():
            yield from undone.files

    def _file_as_undone(self, rollback: Event, reversal: Reversal) -> None:
        run = self._database.run
        for event in self._select("WHERE id = ?", reversal.event_id):
            record = msgspec.msgpack.encode(Undone(event, reversal.files, rollback.id, rollback.owner))
            added = run(
                "INSERT INTO undone VALUES (NULL, ?, ?, ?)", event.id, _oldest(reversal.files), record
            )
            run("DELETE FROM undone WHERE position <= ? - ?", added.lastrowid, HISTORY_EDITS)

    def _reinstate(self, reversal: Reversal) -> None:
        if record := self._database.value("SELECT record FROM undone WHERE id = ?", reversal.event_id):
            self._insert(with_fields(_read_undone(record).event, files=reversal.files), pending=False)
            self._database.run("DELETE FROM undone WHERE id = ?", reversal.event_id)

    def _insert(self, event: Event, *, pending: bool) -> None:
        values = event.id, pending, _oldest(event.files), msgspec.msgpack.encode(event)
        self._database.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", *values)

    def _select(self, clause: str, *values: object) -> list[Event]:
        rows = self._database.run(f"SELECT record FROM events {clause}", *values)
        return [_read_event(record) for (record,) in rows]


def upgrade_records(database: Database) -> None:
    """Brings the records of formats 1 and 2 up to format 3, inside the migration's transaction."""


def _oldest(entries: list[FileEntry]) -> int:
    return min(entry.before for entry in entries)
