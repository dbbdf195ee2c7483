"""Finishes or undoes a change that was cut short, so that its files are all before it or all after it."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from betools.commit.arranging import Arrangement, FolderWillNotMove
from betools.commit.disk import Stored, Transfer, is_obstructed, publish, read_stored, stage
from betools.errors import EditError, OutsideRootError, PermissionDeniedError
from betools.fs.base import FileSystem
from betools.fs.folders import everything_under
from betools.messages import say
from betools.session.session import Session
from betools.state.entries import FileEntry
from betools.state.history import Event
from betools.state.recall import recall
from betools.state.work import Content, Move, Work
from betools.text.sequences import run_length

_MOST_TEARS = 6
"""Each write in place that stops halfway, ours or its undoing, adds one."""
_FAILURES = (OSError, EditError, FolderWillNotMove)


class Unsettled(Exception):
    """Some files are still changed or half written. If it names none, only temporary files are left."""

    def __init__(self, paths: list[str], error: Exception) -> None:
        self.paths, self.reason = paths, getattr(error, "strerror", None) or error
        super().__init__(self.reason)


class _Found(NamedTuple):
    transfer: Transfer
    state: Literal["before", "after", "torn", "unaffected", "foreign"]
    is_staged: bool


def recover(session: Session) -> None:
    """Settle the events of processes that died. A live one still holds its files' locks."""
    history = session.store.history
    for event, work in history.pending():
        try:
            with session.fs.lock(_paths_to_lock(session.fs, event, work)):
                for pending, present_work in history.pending():
                    if pending == event:
                        stands = _settle(session, event, present_work)
                        key = "recovery.finished" if stands else "recovery.undone"
                        session.warn(say(key, summary=event.summary))
        except (OutsideRootError, PermissionDeniedError):
            continue
        except (*_FAILURES, Unsettled) as error:
            session.warn(say("recovery.failed", summary=event.summary, reason=error))


def put_files_back(fs: FileSystem, arrangement: Arrangement, transfers: Sequence[Transfer]) -> None:
    """Undo what this process has written of its own change. Raise `Unsettled` if something stays."""
    _undo_moves(arrangement)
    _Mending(fs, [_inspect(fs, each, is_ours=True) for each in transfers]).go_back(arrangement)


def forget(session: Session, event: Event) -> None:
    """Drop the record of a change that has been undone on disk."""
    store = session.store
    with store.database.transaction(durable=True):
        store.history.forget([event.id])
        for path, (before, after) in _version_ranges(event).items():
            store.timeline.retract(path, before, after)


def note_arranged(session: Session, event: Event, work: Work) -> None:
    """Record that only the marker is left. Without this, a swap would look undone once the marker is gone."""
    if work.marker:
        with session.store.database.transaction(durable=True):
            session.store.history.amend(event, Work(marker=work.marker))


def _paths_to_lock(fs: FileSystem, event: Event, work: Work) -> list[str]:
    """Give the event's paths. Raise if it is for a caller with other roots or rules to settle."""
    places = {entry.path for entry in event.files}
    places.update(step.source for step in work.departures if isinstance(step, Move))
    return outermost_resolved(fs, [os.fsdecode(place) for place in places])


def outermost_resolved(fs: FileSystem, paths: list[str]) -> list[str]:
    """Resolve the paths, but for those that lead through a link which is itself among them."""
    links = tuple(os.path.join(path, "") for path in paths if fs.kind_at(path) == "link")
    return [path if path.startswith(links) else fs.resolve_entry(path) for path in paths]


def _settle(session: Session, event: Event, work: Work) -> bool:
    """Bring the disk to one side of a dead process's change, and tell whether the change now stands."""
    fs = session.fs
    arrangement = Arrangement(fs, event.id, work)
    if not _goes_forward(session, event, work, arrangement):
        _undo_moves(arrangement)
        _Mending(fs, _survey(session, event, work)).go_back(arrangement)
        forget(session, event)
        return False
    note_arranged(session, event, work)
    arrangement.drop_marker()
    with session.store.database.transaction(durable=True):
        session.store.history.finish(event)
    return True


def _goes_forward(session: Session, event: Event, work: Work, arrangement: Arrangement) -> bool:
    """Finish the change if that is the right way to settle it, and tell whether it is now finished."""
    with suppress(*_FAILURES):
        if not arrangement.has_begun():
            files = _survey(session, event, work)
            is_done = _are_written(files) and not arrangement.moves_anything
            if not is_done and not _is_built_on(files):
                return False
            arrangement.prepare_folders()
            _Mending(session.fs, files).go_forward()
        arrangement.apply()
        return True
    return False


def _undo_moves(arrangement: Arrangement) -> None:
    try:
        arrangement.undo()
    except _FAILURES as error:
        raise Unsettled(arrangement.paths, error) from error


class _Mending:
    """Brings files to one side of their transfers. One that cannot be written does not stop the others."""

    def __init__(self, fs: FileSystem, files: list[_Found]) -> None:
        self._fs = fs
        self._files = sorted(files, key=lambda each: each.state != "torn")
        self._failed: list[Transfer] = []
        self._errors: list[Exception] = []
        # Backwards, because a missing staged file before a present one must keep meaning "published".
        # A torn file keeps its marker until it is whole again.
        for transfer, state, _ in reversed(files):
            try:
                if state != "torn":
                    fs.discard(transfer.path, transfer.token)
            except OSError as error:
                self._errors.append(error)

    def go_forward(self) -> None:
        self._apply([each.transfer for each in self._files if each.state in ("torn", "before")])
        self._raise_if_unsettled()

    def go_back(self, arrangement: Arrangement) -> None:
        wrong = [each.transfer.reversed() for each in self._files if each.state in ("torn", "after")]
        # In an edit of format 2, a file and a folder could take each other's place by rewrites alone.
        blocked = {each.path for each in wrong if not each.before and is_obstructed(self._fs, each.path)}
        self._apply([each for each in wrong if each.path not in blocked])
        try:
            arrangement.remove_folders()
            for path in blocked:
                self._clear_way(path)
        except OSError as error:
            self._errors.append(error)
        self._apply([each for each in wrong if each.path in blocked])
        try:
            if not self._failed:
                arrangement.lock_again()
        except OSError as error:
            self._errors.append(error)
        self._raise_if_unsettled()

    def _apply(self, transfers: list[Transfer]) -> None:
        for transfer in sorted(transfers, key=lambda each: each.after is None):
            try:
                if self._holds_only_copy(transfer):
                    self._failed.append(transfer)
                else:
                    stage(self._fs, transfer)
                    publish(self._fs, transfer)
            except (OSError, EditError) as error:
                self._errors.append(error)
                if not self._is_whole_anyway(transfer):
                    self._failed.append(transfer)

    def _holds_only_copy(self, transfer: Transfer) -> bool:
        """Tell whether the transfer removes content that could not be written where it belongs."""
        if transfer.after or not transfer.before:
            return False
        return any(each.after and each.after.data == transfer.before.data for each in self._failed)

    def _is_whole_anyway(self, transfer: Transfer) -> bool:
        with suppress(OSError, EditError):
            if _matches(read_stored(self._fs, transfer.path), transfer.after):
                with suppress(OSError):
                    self._fs.discard(transfer.path, transfer.token)
                return True
        return False

    def _clear_way(self, path: str) -> None:
        """Remove the empty folders that stand where a file is to come back."""
        under = [each for each, kind in everything_under(self._fs, path, strict=False) if kind == "folder"]
        for folder in reversed([path, *under]):
            self._fs.remove_empty_folder(folder)

    def _raise_if_unsettled(self) -> None:
        if self._errors:
            raise Unsettled([each.path for each in self._failed], self._errors[0])


def _are_written(files: list[_Found]) -> bool:
    return not any(file.state in ("before", "torn") or file.is_staged for file in files)


def _is_built_on(files: list[_Found]) -> bool:
    """Tell whether someone has changed a file after we wrote it. Their file is never touched."""
    any_written = any(file.state == "after" for file in files)
    # Files are staged in order, and all of them before the first is published. A removal is not staged.
    last_staged = max((index for index, file in enumerate(files) if file.is_staged), default=-1)
    return any(
        any_written or (file.transfer.after is not None and index < last_staged)
        for index, file in enumerate(files)
        if file.state == "foreign" and not file.is_staged
    )


def _version_ranges(event: Event) -> dict[str, tuple[int, int]]:
    """Give the first and the last version of each path whose content the event changes."""
    ranges: dict[str, tuple[int, int]] = {}
    for entry in event.files:
        if isinstance(entry, FileEntry):
            path = os.fsdecode(entry.path)
            ranges[path] = ranges[path][0] if path in ranges else entry.before, entry.after
    return ranges


def _survey(session: Session, event: Event, work: Work) -> list[_Found]:
    """Inspect the files of another process's change, whose contents have to be worked out."""
    fs, timeline = session.fs, session.store.timeline
    at_hand = []
    for rewrite in work.rewrites:
        with suppress(OSError, EditError):
            if present := read_stored(fs, os.fsdecode(rewrite.path)):
                at_hand.append(present.data)
    known = recall(timeline, timeline.stretches_of(event.files), at_hand)

    def stored(content: Content | None) -> Stored | None:
        return Stored(known.get(content.digest, b""), content.mode, content.attributes) if content else None

    found = []
    for index, rewrite in enumerate(work.rewrites):
        path, token = os.fsdecode(rewrite.path), f"{event.id}-{index}"
        transfer = Transfer(path, token, stored(rewrite.before), stored(rewrite.after), rewrite.is_entry)
        if all(side.digest in known for side in (rewrite.before, rewrite.after) if side):
            found.append(_inspect(fs, transfer, is_ours=False))
        else:
            found.append(_Found(transfer, "foreign", fs.is_staged(path, token)))
    return found


def _inspect(fs: FileSystem, transfer: Transfer, *, is_ours: bool) -> _Found:
    is_staged = fs.is_staged(transfer.path, transfer.token)
    before, after = transfer.before, transfer.after
    if _matches(before, after) and _matches(after, before):
        return _Found(transfer, "unaffected", is_staged)
    with suppress(OSError, EditError):
        present = read_stored(fs, transfer.path)
        if _matches(present, before):
            return _Found(transfer, "before", is_staged)
        if _matches(present, after):
            return _Found(transfer, "after", is_staged)
        if before and after:
            # Content and mode are set one after the other, and Windows replaces a file in two moves.
            lacks_mode = present is not None and present.data in (before.data, after.data)
            is_between_moves = present is None and is_staged and sys.platform == "win32"
            is_half_written = (
                present and (is_staged or is_ours) and _is_torn(present.data, before.data, after.data)
            )
            if lacks_mode or is_between_moves or is_half_written:
                return _Found(transfer, "torn", is_staged)
    return _Found(transfer, "foreign", is_staged)


def _matches(present: Stored | None, side: Stored | None) -> bool:
    if present is None or side is None:
        return present is side
    has_mode = present.mode == side.mode or (side.mode is None and not present.is_link)
    return has_mode and present.data == side.data


def _is_torn(present: bytes, before: bytes, after: bytes) -> bool:
    """Tell whether the file is just what writes in place, in either direction, leave when they stop."""
    position = 0
    for _ in range(_MOST_TEARS):
        position += max(run_length(present, position, side, position) for side in (before, after))
    return position == len(present) >= min(len(before), len(after))
