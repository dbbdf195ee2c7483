"""Writes the changes of one call: all of them or none, and recorded before they are made."""

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from betools.commit.disk import Transfer, clear_way, in_phases, is_as_before, publish, stage
from betools.commit.recovery import Unsettled, net_entries, settle, transfer_of
from betools.commit.signals import signals_deferred
from betools.errors import ConflictError, PermissionDeniedError, StorageError, TooLargeError, os_errors
from betools.limits import MIB, SNAPSHOT_BYTES
from betools.messages import say
from betools.session.files import FileName, is_nested
from betools.session.session import Session
from betools.state.history import Event, FileEntry, Reversal
from betools.text.change import Change
from betools.text.document import Document


class FileChange(NamedTuple):
    """A change of one path. The other fields are those of a `FileEntry`."""

    file: FileName
    change: Change
    old_mode: int | None = None
    new_mode: int | None = None
    whole: bool = False
    partner: str | None = None
    prunes: bool = False


class Commit:
    """Holding the files' locks: `add` and `record` in one durable transaction, then `publish`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._entries: list[FileEntry] = []
        self._files: dict[str, FileName] = {}
        self._first: dict[str, Document] = {}
        self._last: dict[str, tuple[int, Document]] = {}
        self._transfers: list[Transfer] = []
        self._pruned: list[str] = []

    def add(self, step: FileChange, undoes: int | None = None) -> FileEntry:
        """A second change to a path continues the first."""
        timeline = self._session.store.timeline
        file, (old, new, _, _) = step.file, step.change
        path = file.path
        if step.prunes:
            self._pruned.append(path)
        if path in self._last:
            before = self._last[path][0]
        else:
            with os_errors(file.name):
                if (
                    old.exists
                    and not step.whole
                    and old.data != new.data
                    and self._session.fs.is_read_only(path)
                ):
                    raise PermissionDeniedError(say("file.read_only", file=file.name))
            before = timeline.identify(path, old) if step.whole else timeline.observe(path, old)
            self._files[path], self._first[path] = file, old

        if step.whole:
            after = timeline.append_whole(path, new, undoes)
            # A renamed file is on disk. A copy of a small one lets its views outlast a foreign change.
            if old.exists and not step.partner:
                timeline.keep_snapshot(path, before, old.data)
            if new.exists and (not step.partner or len(new.data) <= MIB):
                timeline.keep_snapshot(path, after, new.data)
        else:
            after = timeline.append(path, step.change, undoes)
        self._last[path] = after, new
        partner = os.fsencode(step.partner) if step.partner else None
        entry = FileEntry(os.fsencode(path), before, after, step.old_mode, step.new_mode, step.whole, partner)
        self._entries.append(entry)
        return entry

    def record(
        self, tool: str, summary: str, *, undoes: Sequence[str] = (), reversals: Sequence[Reversal] = ()
    ) -> Event:
        self._session.confirm_wanted()
        event_id, net = os.urandom(4).hex(), net_entries(self._entries)
        for index, entry in enumerate(net):
            path = os.fsdecode(entry.path)
            sides = (each.data if each.exists else None for each in (self._first[path], self._last[path][1]))
            self._transfers.append(
                transfer_of(event_id, index, entry, *sides)._replace(file=self._files[path])
            )
        self._keep_endangered(net)
        summary = summary.encode(errors="replace").decode()
        files = net if reversals else self._entries
        event = Event(
            *(event_id, tool, summary, time.time(), files, self._new_folders(), list(undoes)),
            owner=self._session.owner,
            reversals=list(reversals),
        )
        self._session.store.history.begin(event)
        return event

    def publish(self, event: Event) -> None:
        session, store = self._session, self._session.store
        with signals_deferred():
            try:
                self._write_files()
            except BaseException as error:
                self._take_back(event, error)
                raise
            # Were this lost in a power cut, recovery would find one file done. Several it might roll back.
            with store.best_effort(), store.database.transaction(durable=len(self._transfers) > 1):
                store.history.finish(event)
        base = session.fs.resolve(os.curdir)
        for path in self._pruned:
            while (path := os.path.dirname(path)).startswith(base) and is_nested(base, path):
                session.fs.remove_empty_folder(path)
        for path, (_, document) in self._last.items():
            session.seen.note_present(path, document.digest)
        store.tidy()

    def _write_files(self) -> None:
        fs = self._session.fs
        early, removals, late = in_phases([each for each in self._transfers if each.before != each.after])
        for each in early:
            with os_errors(each.file.name):
                stage(fs, each)
        # What can still run out of space goes first. A renamed file arrives before its name is reused.
        early.sort(key=lambda each: (not fs.writes_in_place(each.file.path, each.token), bool(each.before)))
        for each in (*early, *removals):
            self._publish(each)
        for each in late:
            with os_errors(each.file.name):
                clear_way(fs, each, removals)
                stage(fs, each)
            self._publish(each)

    def _publish(self, transfer: Transfer) -> None:
        with os_errors(transfer.file.name):
            # Programs that do not take our lock may have written since we read.
            if not is_as_before(self._session.fs, transfer):
                raise ConflictError(say("file.changed_meanwhile", file=transfer.file.name))
            publish(self._session.fs, transfer)

    def _take_back(self, event: Event, error: BaseException) -> None:
        """If that fails too, the event stays pending and the next call tries again."""
        try:
            with self._session.store.best_effort():
                settle(self._session, event, self._transfers)
        except Unsettled as unsettled:
            if isinstance(error, Exception) and unsettled.files:
                reason = getattr(error.__cause__, "strerror", None) or unsettled.reason
                is_forgotten = self._session.host == "command" and not self._session.store.database.path
                key = "commit.partial_unsaved" if is_forgotten else "commit.partial"
                raise StorageError(say(key, reason=reason, files=unsettled.names)) from error

    def _keep_endangered(self, net: list[FileEntry]) -> None:
        """Snapshots renamed content that will for a moment be under no name, as when two files swap."""
        late = in_phases(self._transfers)[2] if any(entry.whole for entry in net) else []
        for entry, transfer in zip(net, self._transfers, strict=True):
            if entry.whole and ((transfer.before and transfer.after) or transfer in late):
                for version, side in ((entry.before, transfer.before), (entry.after, transfer.after)):
                    if side and len(side.data) > SNAPSHOT_BYTES:
                        limit = SNAPSHOT_BYTES // MIB
                        raise TooLargeError(say("rename.too_large", file=transfer.file.name, limit=limit))
                    if side:
                        self._session.store.timeline.keep_snapshot(transfer.file.path, version, side.data)

    def _new_folders(self) -> list[bytes]:
        folders = set()
        for path in (each.file.path for each in self._transfers if each.after and not each.before):
            while not self._session.fs.exists(folder := os.path.dirname(path)) and folder != path:
                folders.add(os.fsencode(path := folder))
        return sorted(folders)
