"""Writes the changes of one call: all of them or none, and recorded before they are made."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from betools.commit.arranging import Arrangement, FolderWillNotMove
from betools.commit.disk import Transfer, is_as_before, publish, stage
from betools.commit.noting import note_own_changes
from betools.commit.planning import Planner
from betools.commit.recovery import Unsettled, forget, note_arranged, put_files_back
from betools.commit.rehearsal import Alteration, FileChange, HalfMove, Rehearsal
from betools.commit.signals import signals_deferred
from betools.errors import ConflictError, StorageError, os_errors
from betools.limits import MIB
from betools.messages import say
from betools.session.files import document_of
from betools.session.privacy import is_secret
from betools.session.session import Session
from betools.state.entries import Entry, FileEntry, FolderEntry, MoveEntry
from betools.state.history import Event, Reversal
from betools.state.work import Work
from betools.text.document import Document

_FILES_NAMED = 20


class Commit:
    """The caller holds the files' locks. It calls `add` for each change, which is all that a preview does.

    Then it calls `store_entries` and `record` in one durable transaction, and `publish` after that.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._rehearsal = Rehearsal(session)
        self.tree, self.in_hand = self._rehearsal.tree, self._rehearsal.in_hand
        self._steps: list[Alteration] = []
        self._entries: list[Entry] = []
        self._names: dict[str, str] = {}
        self._versions: dict[str, tuple[bytes, int]] = {}
        """The digest and the version of the content that each path was last given."""
        self._work = Work()
        self._transfers: list[Transfer] = []

    def add(self, step: Alteration) -> None:
        self._rehearsal.make(step)
        self._names[step.file.path] = step.file.name

    def add_on_paper(self, step: FileChange) -> None:
        """Record a change without making it. A second one must take it back."""
        self._rehearsal.made.append(step)

    def store_entries(self) -> list[Entry]:
        """Store the versions of what was added since the last call, and give its entries."""
        entries = [self._entry_for(step) for step in self._rehearsal.made]
        self._steps += self._rehearsal.made
        self._rehearsal.made.clear()
        self._entries += entries
        return entries

    def version_of(self, path: str, document: Document) -> int:
        """Give the version that a file will be at. One in a renamed folder is new at its path."""
        digest, version = self._versions.get(path, (None, 0))
        return version if digest == document.digest else self._session.store.timeline.observe(path, document)

    def record(
        self, tool: str, summary: str, *, undoes: Sequence[str] = (), reversals: Sequence[Reversal] = ()
    ) -> Event:
        self._session.confirm_wanted()
        event = Event(
            id=os.urandom(4).hex(),
            tool=tool,
            summary=summary.encode(errors="replace").decode(),
            created=time.time(),
            files=self._entries,
            undoes=list(undoes),
            owner=self._session.owner,
            reversals=list(reversals),
        )
        self._plan_work(event)
        self._session.store.history.begin(event, self._work)
        return event

    def publish(self, event: Event) -> None:
        session, store = self._session, self._session.store
        with signals_deferred(), self._freeing_after_reply():
            try:
                self._write_with_fallback(event)
                note_arranged(session, event, self._work)
            except BaseException as error:
                self._take_back(event, error)
                raise
            self._finish(event)
        note_own_changes(session.seen, self._steps)
        session.after_reply(store.tidy)

    @contextmanager
    def _freeing_after_reply(self) -> Iterator[None]:
        """Let the old content of a single edited file be freed after the reply."""
        if len(self._transfers) != 1 or not (self._transfers[0].before and self._transfers[0].after):
            yield
            return
        free = self._session.fs.delay_freeing(self._transfers[0].path)
        try:
            yield
        finally:
            self._session.after_reply(free)

    def _entry_for(self, step: Alteration) -> Entry:
        if isinstance(step, FileChange):
            return self._file_entry(step)
        if isinstance(step, HalfMove):
            return self._move_entry(step)
        return FolderEntry(os.fsencode(step.file.path), step.is_made, step.mode, step.attributes)

    def _file_entry(self, step: FileChange) -> FileEntry:
        timeline = self._session.store.timeline
        path, old, new = step.file.path, step.change.before, step.change.after
        if step.whole:
            before = timeline.identify(path, old)
            after = timeline.append_whole(path, new, step.undoes)
            for version, document in ((before, old), (after, new)):
                if document.exists:
                    timeline.keep_snapshot(path, version, document.data)
        else:
            before = timeline.identify(path, old) if step.change.abridged else timeline.observe(path, old)
            after = timeline.append(path, step.change, step.undoes)
        self._versions[path] = new.digest, after
        return FileEntry(
            os.fsencode(path), before, after, step.old_mode, step.new_mode, step.whole, step.old_attributes
        )

    def _move_entry(self, step: HalfMove) -> MoveEntry:
        timeline = self._session.store.timeline
        path, document = step.file.path, step.document
        if document is None:
            version = timeline.append_whole(path, document_of(None))
        else:
            # The file stays on disk. A copy of a small one lets its views outlast another program's change.
            keeps_copy = step.arrives and len(document.data) <= MIB and not is_secret(path)
            version = timeline.observe(path, document) if keeps_copy else timeline.identify(path, document)
            self._versions[path] = document.digest if step.arrives else b"", version
        return MoveEntry(
            os.fsencode(path), os.fsencode(step.partner), step.arrives, version, document is None
        )

    def _plan_work(self, event: Event) -> None:
        rehearsal = self._rehearsal
        planner = Planner(self.tree, event.id, list(rehearsal.edited), rehearsal.doubtful_folders)
        self._work, self._transfers = planner.work, planner.transfers

    def _arrangement(self, event: Event) -> Arrangement:
        return Arrangement(self._session.fs, event.id, self._work)

    def _write_with_fallback(self, event: Event) -> None:
        """Where a folder cannot be renamed, start again and move its files one by one."""
        store = self._session.store
        try:
            self._write(event)
        except FolderWillNotMove as error:
            try:
                put_files_back(self._session.fs, self._arrangement(event), self._transfers)
            except Unsettled as unsettled:
                raise StorageError(say("file.io", file=str(error), reason=unsettled.reason)) from unsettled
            with os_errors(str(error)):
                self.tree.move_folders_by_their_files()
                self._plan_work(event)
            with store.database.transaction(durable=True):
                store.history.amend(event, self._work)
            self._write(event)

    def _write(self, event: Event) -> None:
        fs, arrangement = self._session.fs, self._arrangement(event)
        transfers = [each for each in self._transfers if each.before != each.after or each.is_entry]
        first_name = next(iter(self._names.values()), os.curdir)
        with os_errors(first_name), fs.syncing_together():
            arrangement.prepare_folders()
            for each in transfers:
                with os_errors(self._name_of(each.path)):
                    stage(fs, each)
        with fs.syncing_together():
            for each in self._in_order(transfers):
                self._publish(each)
        arrangement.apply()

    def _in_order(self, transfers: list[Transfer]) -> list[Transfer]:
        """Put first what can still run out of space, and last what needs space to be put back."""
        fs = self._session.fs
        if len(transfers) < 2:
            return transfers
        in_place = {
            each.path for each in transfers if each.after and fs.writes_in_place(each.path, each.token)
        }

        def rank(each: Transfer) -> int:
            # A name that goes must not first see the file change under another of its names.
            goes = each.before and (each.after is None or each.is_entry)
            if in_place and goes and fs.exists(each.path) and fs.shared_identity(each.path):
                return 0
            return 1 if each.path in in_place else 2 if each.after else 3

        return sorted(transfers, key=rank)

    def _publish(self, transfer: Transfer) -> None:
        fs, name = self._session.fs, self._name_of(transfer.path)
        with os_errors(name):
            # Programs that do not take our lock may have written since we read.
            if is_as_before(fs, transfer):
                publish(fs, transfer)
            elif self._was_written_under_another_name(transfer):
                fs.discard(transfer.path, transfer.token)
            else:
                raise ConflictError(say("file.changed_meanwhile", file=name))

    def _was_written_under_another_name(self, transfer: Transfer) -> bool:
        """Tell whether a twin transfer has done this one's work. A mount can show a file in two places."""
        change = transfer.before, transfer.after
        has_twin = any(
            each is not transfer and (each.before, each.after) == change for each in self._transfers
        )
        return has_twin and is_as_before(self._session.fs, transfer.reversed())

    def _finish(self, event: Event) -> None:
        """Mark the event as done. If that fails, the next call finds the change whole and does it."""
        store, arrangement = self._session.store, self._arrangement(event)
        try:
            arrangement.drop_marker()
        except OSError:
            return
        # Were this lost in a power cut, recovery would find one file done. Several it might roll back.
        is_one_file = len(self._transfers) <= 1 and not arrangement.moves_anything
        with store.best_effort(), store.database.transaction(durable=not is_one_file):
            store.history.finish(event)

    def _take_back(self, event: Event, error: BaseException) -> None:
        """Undo a change that failed. If that fails too, the event stays pending for the next call."""
        session = self._session
        try:
            put_files_back(session.fs, self._arrangement(event), self._transfers)
        except Unsettled as unsettled:
            if isinstance(error, Exception) and unsettled.paths:
                reason = getattr(error.__cause__, "strerror", None) or unsettled.reason
                is_forgotten = session.host == "command" and not session.store.database.path
                key = "commit.partial_unsaved" if is_forgotten else "commit.partial"
                names = [self._name_of(path) for path in unsettled.paths[:_FILES_NAMED]]
                more = ["…"] if len(unsettled.paths) > _FILES_NAMED else []
                raise StorageError(say(key, reason=reason, files=", ".join(names + more))) from error
        else:
            with session.store.best_effort():
                forget(session, event)

    def _name_of(self, path: str) -> str:
        return self._names.get(path, path)
