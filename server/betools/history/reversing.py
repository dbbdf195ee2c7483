"""Undoes edits, keeping what was changed later. To redo is to undo the undoing.

Entries are reversed one by one on a tree in memory, and only the net result is written.
"""

import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace as with_fields

from betools.commit.commit import Commit
from betools.commit.recovery import outermost_resolved
from betools.commit.rehearsal import FileChange, FolderChange, HalfMove
from betools.commit.tree import Node
from betools.errors import ConflictError, EncodingError, InvalidError
from betools.fs.base import LINK_MODE
from betools.history.differing import Difference, differences_of
from betools.history.merging import is_only_reformatted, take_out
from betools.history.notebook_merging import CellEdit
from betools.history.overtaking import overtaken_path
from betools.locate.layouts import Layouts
from betools.messages import say
from betools.session.files import FileName, document_of, in_encoding, is_shown_as_cells
from betools.session.session import Session
from betools.state.entries import Entry, FileEntry, FolderEntry, MoveEntry
from betools.state.history import Event, Reversal
from betools.state.timeline import Timeline, Version
from betools.state.tracking import Tracker
from betools.text.change import Change, Hunk, apply_patches, invert_patches
from betools.text.document import Document


class Reversible(NamedTuple):
    event: Event
    files: list[Entry]
    """What to undo: the event's own entries or, for a redo, those of its rollback."""


class Reversed(NamedTuple):
    events: list[Event]
    differences: list[Difference]
    """What would change. Only a preview gives them."""


class _PreviewEnds(Exception):
    """Leaves the transaction, so that nothing of a preview is stored."""


class _Impossible(Exception):
    """An entry cannot be reversed without destroying a later change."""


def reverse(
    session: Session, choose: Callable[[], list[Reversible]], *, is_redo: bool, preview: bool
) -> Reversed:
    """Reverse what `choose` gives, in that order, as one all-or-nothing change."""
    while True:
        chosen = choose()
        paths = list({os.fsdecode(entry.path) for each in chosen for entry in each.files})
        # This also refuses a file outside the caller's roots.
        for path, resolved in zip(paths, outermost_resolved(session.fs, paths), strict=True):
            if resolved != path:
                raise ConflictError(say("rollback.relinked", file=path))
        with session.fs.lock(paths):
            # Another process may have edited or rolled back while this one waited.
            if choose() == chosen:
                return _Reversing(session, is_redo=is_redo).run(chosen, preview=preview)


class _Reversing:
    def __init__(self, session: Session, *, is_redo: bool) -> None:
        self._session, self._timeline, self._is_redo = session, session.store.timeline, is_redo
        self._commit = Commit(session)
        self._tree = self._commit.tree
        self._missing: set[bytes] = set()
        """The new names of renamed files that are no longer there."""
        self._shared: dict[Hashable, tuple[Document, int | None]] = {}
        """What the events so far have made of each hard-linked file, under any of its names."""
        self._linked: dict[Node, Hashable] = {}
        """The hard-linked files that the present event has met."""

    def run(self, chosen: list[Reversible], *, preview: bool) -> Reversed:
        session, ids = self._session, [each.event.id for each in chosen]
        self._refuse_overtaken(chosen)
        differences: list[Difference] = []
        with suppress(_PreviewEnds):
            with session.store.database.transaction(durable=True):
                reversals = [Reversal(each.event.id, self._reverse_event(each)) for each in chosen]
                if preview:
                    differences = differences_of(session, self._tree)
                    raise _PreviewEnds
                tool, undoes = ("redo", []) if self._is_redo else ("rollback", ids)
                record = self._commit.record(
                    tool, f"{tool} {'; '.join(ids)}", undoes=undoes, reversals=reversals
                )
            self._commit.publish(record)
        return Reversed([each.event for each in chosen], differences)

    def _refuse_overtaken(self, chosen: list[Reversible]) -> None:
        standing = self._session.store.history.newest_first()[::-1]
        places = {event.id: index for index, event in enumerate(standing)}
        ids = {each.event.id for each in chosen}
        others = [event for event in standing if event.id not in ids]
        for event, entries in chosen if others else ():
            if self._is_redo:
                later = [other for other in others if other.created > event.created]
            else:
                later = [other for other in others if places[other.id] > places[event.id]]
            if path := overtaken_path(entries, [entry for other in later for entry in other.files]):
                raise self._conflict(event, path)

    def _conflict(self, event: Event, path: bytes) -> ConflictError:
        key = "redo.conflict" if self._is_redo else "rollback.conflict"
        return ConflictError(say(key, file=os.fsdecode(path), event=event.id, summary=event.summary))

    def _reverse_event(self, chosen: Reversible) -> list[Entry]:
        entries: list[Entry] = []
        for entry in reversed(chosen.files):
            try:
                if isinstance(entry, FolderEntry):
                    entries += self._reverse_folder(entry)
                elif isinstance(entry, MoveEntry):
                    entries += self._pick_up(entry) if entry.arrives else self._put_back(entry)
                else:
                    entries += self._reverse_file(entry)
            except (_Impossible, ConflictError, InvalidError, EncodingError) as error:
                raise self._conflict(chosen.event, entry.path) from error
        self._shared |= {identity: (node.document, node.new_mode) for node, identity in self._linked.items()}
        self._linked.clear()
        return entries

    def _reverse_folder(self, entry: FolderEntry) -> list[Entry]:
        """Make a folder again, or remove it. One that has been given other files stays."""
        file = _name_of(entry)
        if entry.is_made:
            return self._add(FolderChange(file, is_made=False, is_optional=True, unlocks=True))
        return self._add(FolderChange(file, True, entry.mode, entry.attributes))

    def _pick_up(self, entry: MoveEntry) -> list[Entry]:
        """Take a renamed file or folder from its new name, with all that has been done to it since."""
        file = _name_of(entry)
        node = self._node_at(file.path)
        if node.kind is None:
            self._missing.add(entry.path)
            return [with_fields(entry, arrives=False)]
        if (node.kind == "folder") != entry.is_folder:
            raise _Impossible
        return self._add(HalfMove(file, os.fsdecode(entry.partner), arrives=False))

    def _put_back(self, entry: MoveEntry) -> list[Entry]:
        file, source = _name_of(entry), os.fsdecode(entry.partner)
        there = self._node_at(file.path)
        if entry.partner in self._missing:
            self._missing.remove(entry.partner)
            if not self._is_as_it_left(entry, there):
                raise _Impossible
            self._warn_already(file.path)
            return [with_fields(entry, arrives=True)]
        if (
            there.kind in ("file", "link")
            and self._commit.in_hand[source].document.digest == there.document.digest
        ):
            # Something like `git checkout` has made a copy. A redo is not to bring that back.
            self._add(FileChange(file, Change(there.document, document_of(None), [], []), whole=True))
        return self._add(HalfMove(file, source, arrives=True))

    def _is_as_it_left(self, entry: MoveEntry, node: Node) -> bool:
        if entry.is_folder:
            return node.kind == "folder"
        version = self._timeline.version(entry.version)
        return version is not None and version.digest == node.document.digest

    def _reverse_file(self, entry: FileEntry) -> list[Entry]:
        before, after = self._timeline.version(entry.before), self._timeline.version(entry.after)
        if before is None or after is None:
            raise _Impossible
        node = self._node_at(after.path)
        present, is_link = node.document, node.kind == "link"
        if not entry.whole and not is_link:
            present = in_encoding(present, after.encoding)
        if present.digest == after.digest and is_link == (entry.new_mode == LINK_MODE):
            return self._add(self._inverse(entry, present, node.mode, before))

        self._timeline.observe(after.path, present)
        tracker = Tracker(self._timeline, after.path, after.id, present)
        if present.digest == before.digest and tracker.crosses_foreign_change:
            return self._already_reversed(entry, node, present, before, after)
        if is_link:
            raise _Impossible
        layouts = Layouts(self._session, after.path)
        if entry.whole or not before.digest:
            if not is_only_reformatted(tracker, layouts, after, present):
                raise _Impossible
            return self._add(self._whole(entry, present, before))
        if cell_edit := _cell_edit(self._timeline, tracker, before, after):
            change = cell_edit.take_out(self._session, after.path, present)
        else:
            change = take_out(tracker, layouts, before, after, self._hunks_of(entry), present)
        if change is None:
            raise _Impossible
        return self._add(_with_modes(entry, change, node.mode))

    def _node_at(self, path: str) -> Node:
        """Give what is at a path. A hard-linked file has what earlier events did under its other names."""
        node = self._tree.at(path)
        if node.kind != "file" or node.origin is None or node.is_new or node in self._linked:
            return node
        if identity := self._session.fs.shared_identity(node.origin):
            node.start_from(node.old_document)
            node.new_document, node.new_mode = self._shared.get(identity, (None, None))
            self._linked[node] = identity
        return node

    def _hunks_of(self, entry: FileEntry) -> list[Hunk]:
        (transition,) = self._timeline.transitions(os.fsdecode(entry.path), entry.before, entry.after)
        return transition.hunks or []

    def _inverse(self, entry: FileEntry, present: Document, mode: int | None, before: Version) -> FileChange:
        """Give the change that takes a file back, from just what the entry made of it."""
        if entry.whole:
            return self._whole(entry, present, before)
        steps = self._timeline.patches(before.path, entry.before, entry.after)
        if not steps:
            raise _Impossible
        patches = invert_patches(steps[0])
        restored = before.holding(apply_patches(present.data, patches))
        hunks = [Hunk(hunk.new, hunk.old) for hunk in self._hunks_of(entry)]
        abridged = self._timeline.abridged(entry.after)
        change = Change(present, restored, hunks, patches, abridged and (abridged[1], abridged[0]))
        return _with_modes(entry, change, mode)

    def _whole(self, entry: FileEntry, present: Document, wanted: Version) -> FileChange:
        """Give the change that puts the file which went in place of what is there."""
        document = self._timeline.document(wanted.path, wanted.id) if wanted.digest else document_of(None)
        if document is None:
            raise _Impossible
        change = Change(present, document, [], [])
        return FileChange(
            _name_of(entry),
            change,
            new_mode=entry.old_mode,
            whole=True,
            new_attributes=entry.attributes,
            undoes=entry.after,
        )

    def _already_reversed(
        self, entry: FileEntry, node: Node, present: Document, before: Version, after: Version
    ) -> list[Entry]:
        """Make and undo the edit on paper, which changes no file and leaves something to redo."""
        if entry.whole:
            change = self._whole(entry, present, after).change
        else:
            patches = (self._timeline.patches(after.path, entry.before, entry.after) or [[]])[0]
            edited = after.holding(apply_patches(present.data, patches))
            change = Change(present, edited, self._hunks_of(entry), patches)
        if change.after.digest != after.digest:
            raise _Impossible
        self._commit.add_on_paper(FileChange(_name_of(entry), change, whole=entry.whole))
        (made,) = self._commit.store_entries()
        hunks = [Hunk(hunk.new, hunk.old) for hunk in change.hunks]
        back = Change(change.after, present, hunks, invert_patches(change.patches))
        comes_or_goes = entry.whole or not (before.digest and after.digest)
        old_mode, new_mode = (entry.new_mode, node.mode) if comes_or_goes else (None, None)
        undoes = made.after if isinstance(made, FileEntry) else None
        self._commit.add_on_paper(
            FileChange(_name_of(entry), back, old_mode, new_mode, entry.whole, undoes=undoes)
        )
        self._warn_already(after.path)
        return self._commit.store_entries()

    def _warn_already(self, path: str) -> None:
        self._session.warn(say("redo.already" if self._is_redo else "rollback.already", file=path))

    def _add(self, step: FileChange | HalfMove | FolderChange) -> list[Entry]:
        self._commit.add(step)
        return self._commit.store_entries()


def _cell_edit(timeline: Timeline, tracker: Tracker, before: Version, after: Version) -> CellEdit | None:
    if not is_shown_as_cells(after.path, after.encoding):
        return None
    if abridged := timeline.abridged(after.id):
        return CellEdit.of_abridged(abridged)
    return CellEdit.between(tracker.document(before.id), tracker.document(after.id))


def _with_modes(entry: FileEntry, change: Change, mode: int | None) -> FileChange:
    """Add the mode that comes back to a change of content. `mode` is the file's present one."""
    step = FileChange(_name_of(entry), change, undoes=entry.after)
    if not change.before.exists:
        return step._replace(new_mode=entry.old_mode, new_attributes=entry.attributes)
    if not change.after.exists or entry.old_mode in (None, mode):
        return step
    if mode != entry.new_mode:
        raise _Impossible
    return step._replace(old_mode=mode, new_mode=entry.old_mode)


def _name_of(entry: Entry) -> FileName:
    path = os.fsdecode(entry.path)
    return FileName(path, path, may_be_link=True)
