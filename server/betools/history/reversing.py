"""Undoes edits, keeping what was changed later. To redo is to undo the undoing."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace as with_fields

from betools.commit.commit import Commit, FileChange
from betools.commit.disk import Stored, is_obstructed, read_stored
from betools.errors import ConflictError, EncodingError, os_errors
from betools.fs.base import LINK_MODE
from betools.history.merging import take_out
from betools.messages import say
from betools.session.files import FileName, document_of, in_encoding, is_nested
from betools.session.session import Session
from betools.state.history import Event, FileEntry, Reversal
from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.text.change import Change, Hunk, apply_patches, invert_patches
from betools.text.document import Document


class Reversible(NamedTuple):
    event: Event
    files: list[FileEntry]
    """What to undo: the event's own entries or, for a redo, those of its rollback."""


class Reversed(NamedTuple):
    events: list[Event]
    files: dict[str, tuple[Stored | None, Stored | None]]
    """By path, before and after."""


class _PreviewEnds(Exception):
    """Leaves the transaction, so that nothing of a preview is stored."""


def reverse(
    session: Session, choose: Callable[[], list[Reversible]], *, is_redo: bool, preview: bool
) -> Reversed:
    """Reverses what `choose` gives, in that order, as one all-or-nothing change."""
    while True:
        chosen = choose()
        paths = {os.fsdecode(entry.path) for each in chosen for entry in each.files}
        for path in paths:
            # Also refuses a file outside this server's roots.
            if session.fs.resolve_entry(path) != path:
                raise ConflictError(say("rollback.relinked", file=path))
        with session.fs.lock(paths):
            # Another process may have edited or rolled back while this one waited.
            if choose() == chosen:
                return _Reversing(session, paths, is_redo=is_redo).run(chosen, preview=preview)


class _Reversing:
    def __init__(self, session: Session, paths: set[str], *, is_redo: bool) -> None:
        self._session, self._timeline, self._is_redo = session, session.store.timeline, is_redo
        self._commit = Commit(session)
        self._on_disk: dict[str, Stored | None] = {}
        for path in sorted(paths):
            with os_errors(path):
                self._on_disk[path] = read_stored(session.fs, path)
        self._documents = {
            path: document_of(each.data if each else None) for path, each in self._on_disk.items()
        }
        self._modes = {path: each.mode if each else None for path, each in self._on_disk.items()}
        self._renamed: dict[bytes, Stored] = {}
        """By digest, what has left one name and may arrive at another."""

    def run(self, chosen: list[Reversible], *, preview: bool) -> Reversed:
        session, ids = self._session, [each.event.id for each in chosen]
        with suppress(_PreviewEnds):
            with session.store.database.transaction(durable=True):
                reversals = [Reversal(each.event.id, self._reverse_event(each)) for each in chosen]
                self._check_places(chosen)
                if preview:
                    raise _PreviewEnds
                tool, undoes = ("redo", []) if self._is_redo else ("rollback", ids)
                record = self._commit.record(
                    tool, f"{tool} {'; '.join(ids)}", undoes=undoes, reversals=reversals
                )
            self._commit.publish(record)
            for each in () if self._is_redo else chosen:
                for folder in reversed(each.event.folders):
                    session.fs.remove_empty_folder(os.fsdecode(folder))
        files = {path: (before, self._stored(path)) for path, before in self._on_disk.items()}
        return Reversed([each.event for each in chosen], files)

    def _reverse_event(self, chosen: Reversible) -> list[FileEntry]:
        entries = []
        for entry in reversed(chosen.files):
            path = os.fsdecode(entry.path)
            before, after = self._timeline.version(entry.before), self._timeline.version(entry.after)
            undone = None
            if before and after:
                with suppress(EncodingError):
                    undone = self._reverse_entry(entry, before, after)
            if undone is None:
                raise self._conflict(chosen.event, path)
            entries.append(undone)
        return entries

    def _check_places(self, chosen: list[Reversible]) -> None:
        """A file cannot come back where a folder now stands, or under what is now a file."""
        leaving = [path for path, old in self._on_disk.items() if old and not self._stored(path)]
        events = {os.fsdecode(entry.path): each.event for each in chosen for entry in each.files}
        for path, event in events.items():
            is_arriving = self._stored(path) and not self._on_disk[path]
            is_blocked = is_arriving and is_obstructed(self._session.fs, path)
            if is_blocked and not any(is_nested(path, each) for each in leaving):
                raise self._conflict(event, path)

    def _conflict(self, event: Event, path: str) -> ConflictError:
        key = "redo.conflict" if self._is_redo else "rollback.conflict"
        return ConflictError(say(key, file=path, event=event.id, summary=event.summary))

    def _reverse_entry(self, entry: FileEntry, before: Version, after: Version) -> FileEntry | None:
        path, timeline = after.path, self._timeline
        present = self._documents[path]
        is_link = self._modes[path] == LINK_MODE
        if not entry.whole and not is_link:
            present = in_encoding(present, after.encoding)
        is_as_left = present.digest == after.digest and is_link == (entry.new_mode == LINK_MODE)
        if is_as_left:
            step = (
                self._whole(entry, present, before) if entry.whole else self._inverse(entry, present, before)
            )
            return self._add(step, entry.after) if step else None

        timeline.observe(path, present)
        tracker = Tracker(timeline, path, after.id, present)
        if present.digest == before.digest and tracker.crosses_foreign_change:
            return self._already_reversed(entry, present, before, after)
        if entry.whole or is_link:
            return None
        (transition,) = timeline.transitions(path, entry.before, entry.after)
        change = take_out(tracker, before, after, transition.hunks or [], present)
        step = self._with_modes(entry, change) if change else None
        return self._add(step, entry.after) if step else None

    def _inverse(self, entry: FileEntry, present: Document, before: Version) -> FileChange | None:
        steps = self._timeline.patches(before.path, entry.before, entry.after)
        if not steps:
            return None
        (transition,) = self._timeline.transitions(before.path, entry.before, entry.after)
        patches = invert_patches(steps[0])
        restored = before.holding(apply_patches(present.data, patches))
        hunks = [Hunk(new, old) for old, new, _ in transition.hunks or ()]
        return self._with_modes(entry, Change(present, restored, hunks, patches))

    def _with_modes(self, entry: FileEntry, change: Change) -> FileChange | None:
        path = os.fsdecode(entry.path)
        step, mode = FileChange(FileName(path, path), change), self._modes[path]
        if not change.after.exists:
            return step._replace(old_mode=mode)
        if not change.before.exists:
            return step._replace(new_mode=entry.old_mode)
        if entry.old_mode is None or mode == entry.old_mode:
            return step
        return step._replace(old_mode=mode, new_mode=entry.old_mode) if mode == entry.new_mode else None

    def _whole(self, entry: FileEntry, present: Document, wanted: Version) -> FileChange | None:
        """Puts a version in place of what is there. A renamed file keeps the mode that it has by now."""
        path, partner = wanted.path, os.fsdecode(entry.partner) if entry.partner else None
        if present.exists:
            self._renamed[present.digest] = Stored(present.data, self._modes[path])
        stored = None
        if wanted.digest and partner:
            is_at_partner = self._documents[partner].digest == wanted.digest
            stored = self._stored(partner) if is_at_partner else self._renamed.get(wanted.digest)
        elif wanted.digest and (document := self._timeline.document(path, wanted.id)):
            stored = Stored(document.data, entry.old_mode)
        if wanted.digest and stored is None:
            return None
        change = Change(present, document_of(stored.data if stored else None), [], [])
        modes = self._modes[path], stored.mode if stored else None
        return FileChange(FileName(path, path), change, *modes, whole=True, partner=partner)

    def _already_reversed(
        self, entry: FileEntry, present: Document, before: Version, after: Version
    ) -> FileEntry | None:
        """The edit is made and undone on paper, which changes no file and leaves something to redo."""
        path, mode = after.path, self._modes[after.path]
        if entry.whole:
            forward = self._whole(with_fields(entry, old_mode=entry.new_mode), present, after)
        else:
            steps = self._timeline.patches(path, entry.before, entry.after) or [[]]
            (transition,) = self._timeline.transitions(path, entry.before, entry.after)
            edited = after.holding(apply_patches(present.data, steps[0]))
            change = Change(present, edited, transition.hunks or [], steps[0])
            forward = FileChange(
                FileName(path, path), change, new_mode=None if present.exists else entry.new_mode
            )
        if forward is None or forward.change.after.digest != after.digest:
            return None
        on_paper = self._add(forward, None)
        key = "redo.already" if self._is_redo else "rollback.already"
        self._session.warn(say(key, file=path))
        old_mode = mode if forward.whole or not after.digest else None
        old = self._timeline.version(on_paper.before) or before
        new = self._timeline.version(on_paper.after) or after
        return self._reverse_entry(with_fields(on_paper, old_mode=old_mode), old, new)

    def _add(self, step: FileChange, undoes: int | None) -> FileEntry:
        path = step.file.path
        self._documents[path] = step.change.after
        if step.whole or step.new_mode is not None or not step.change.after.exists:
            self._modes[path] = step.new_mode
        return self._commit.add(step, undoes)

    def _stored(self, path: str) -> Stored | None:
        document = self._documents[path]
        return Stored(document.data, self._modes[path]) if document.exists else None
