"""Finishes or undoes a change that was cut short, so that its files are all before it or all after it."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec.structs import replace as with_fields

from betools.commit.disk import Stored, Transfer, clear_way, in_phases, publish, read_stored, stage
from betools.errors import EditError, OutsideRootError
from betools.fs.base import FileSystem
from betools.messages import say
from betools.session.files import FileName
from betools.session.session import Session
from betools.state.history import Event, FileEntry
from betools.state.recall import recall
from betools.text.sequences import run_length

_MOST_TEARS = 6
"""Each write in place that stops halfway, ours or its undoing, adds one."""


class Unsettled(Exception):
    """Some files are still changed or half written. With none, only temporary files are left."""

    def __init__(self, files: list[FileName], reason: object) -> None:
        super().__init__(reason)
        self.files, self.reason = files, reason
        self.names = ", ".join(file.name for file in files)


class _Found(NamedTuple):
    transfer: Transfer
    state: Literal["before", "after", "torn", "unaffected", "foreign"]
    is_staged: bool


def net_entries(entries: Iterable[FileEntry]) -> list[FileEntry]:
    """One entry for each path, from its first version to its last."""
    net: dict[bytes, FileEntry] = {}
    for entry in entries:
        first = net.get(entry.path, entry)
        net[entry.path] = with_fields(
            entry,
            before=first.before,
            old_mode=entry.old_mode if first.old_mode is None else first.old_mode,
            new_mode=first.new_mode if entry.new_mode is None and not entry.whole else entry.new_mode,
            whole=first.whole or entry.whole,
            partner=entry.partner or first.partner,
        )
    return list(net.values())


def transfer_of(event_id: str, index: int, entry: FileEntry, *sides: bytes | None) -> Transfer:
    """`sides` are the content before and after."""
    path, (before, after) = os.fsdecode(entry.path), sides
    return Transfer(
        FileName(path, path),
        f"{event_id}-{index}",
        None if before is None else Stored(before, entry.old_mode),
        None if after is None else Stored(after, entry.new_mode),
        entry.whole,
        os.fsdecode(entry.partner) if entry.partner else None,
    )


def recover(session: Session) -> None:
    """Settles the events of processes that died. A live one still holds its files' locks."""
    history = session.store.history
    for event in history.pending():
        try:
            # With its new folders, because its process locked the folder that was there before them.
            places = [entry.path for entry in event.files] + event.folders
            paths = [session.fs.resolve_entry(os.fsdecode(place)) for place in places]
            with session.fs.lock(paths):
                if event in history.pending():
                    outcome = "recovery.finished" if settle(session, event) else "recovery.undone"
                    session.warn(say(outcome, summary=event.summary))
        except OutsideRootError:
            continue
        except (OSError, EditError, Unsettled) as error:
            session.warn(say("recovery.failed", summary=event.summary, reason=error))


def settle(session: Session, event: Event, known: Sequence[Transfer] | None = None) -> bool:
    """Returns whether the change now stands. With `known`, our own write failed, and it is undone."""
    fs, store = session.fs, session.store
    entries = net_entries(event.files)
    files = (
        [_inspect(fs, each, is_ours=True) for each in known] if known else _survey(session, event, entries)
    )
    goes_forward = not known and _must_go_forward(files)
    _bring_into_line(fs, files, goes_forward=goes_forward)
    if not goes_forward:
        for folder in reversed(event.folders):
            fs.remove_empty_folder(os.fsdecode(folder))

    with store.database.transaction(durable=True):
        if goes_forward:
            store.history.finish(event)
        else:
            store.history.forget([event.id])
            for entry in entries:
                store.timeline.retract(os.fsdecode(entry.path), entry.before, entry.after)
    return goes_forward


def _bring_into_line(fs: FileSystem, files: list[_Found], *, goes_forward: bool) -> None:
    """One file that cannot be written does not stop the others."""
    failed: list[FileName] = []
    reasons: list[object] = []
    # Backwards, because a missing staged file before a present one must keep meaning "published".
    # A torn file keeps its marker until it is whole again.
    for (file, token, *_), state, _ in reversed(files):
        try:
            if state != "torn":
                fs.discard(file.path, token)
        except OSError as error:
            reasons.append(error.strerror)

    wrong = [each for each in files if each.state in ("torn", "before" if goes_forward else "after")]
    wrong.sort(key=lambda each: each.state != "torn")
    early, removals, late = in_phases(
        [each.transfer if goes_forward else each.transfer.reversed() for each in wrong]
    )
    foreign = {each.transfer.file.path for each in files if each.state == "foreign"}
    for transfer in (*early, *removals, *late):
        try:
            if transfer.after is None and transfer.source:
                # The renamed content may be nowhere else.
                if transfer.source in foreign:
                    continue
                if failed:
                    failed.append(transfer.file)
                    continue
            clear_way(fs, transfer, removals if transfer in late else ())
            stage(fs, transfer)
            publish(fs, transfer)
        except (OSError, EditError) as error:
            reasons.append(getattr(error, "strerror", None) or error)
            with suppress(OSError, EditError):
                if _matches(read_stored(fs, transfer.file.path), transfer.after):
                    with suppress(OSError):
                        fs.discard(transfer.file.path, transfer.token)
                    continue
            failed.append(transfer.file)
    if reasons:
        raise Unsettled(failed, reasons[0])


def _must_go_forward(files: list[_Found]) -> bool:
    """When all is done, or when someone has built on a file that was done. Their file is never touched."""
    states = {file.state for file in files}
    if not states & {"before", "torn"} and not any(file.is_staged for file in files):
        return True
    # Files are staged in order, and all of them before the first is published. A removal is not staged.
    return any(
        file.state == "foreign"
        and not file.is_staged
        and (
            "after" in states
            or (file.transfer.after is not None and any(later.is_staged for later in files[index + 1 :]))
        )
        for index, file in enumerate(files)
    )


def _survey(session: Session, event: Event, entries: list[FileEntry]) -> list[_Found]:
    """For another process's change, whose contents have to be worked out."""
    fs, timeline = session.fs, session.store.timeline
    chains = [timeline.stretches(os.fsdecode(entry.path), entry.before, entry.after) for entry in entries]
    at_hand = []
    for entry in entries:
        with suppress(OSError, EditError):
            if present := read_stored(fs, os.fsdecode(entry.path)):
                at_hand.append(present.data)
    known = recall(timeline, [stretch for chain in chains for stretch in chain], at_hand)

    found = []
    for index, (entry, chain) in enumerate(zip(entries, chains, strict=True)):
        digests = [chain[0].first.digest, chain[-1].last.digest] if chain else [b"", b""]
        transfer = transfer_of(
            event.id, index, entry, *(known.get(each, b"") if each else None for each in digests)
        )
        if chain and all(each in known for each in digests):
            found.append(_inspect(fs, transfer, is_ours=False))
        else:
            found.append(_Found(transfer, "foreign", fs.is_staged(transfer.file.path, transfer.token)))
    return found


def _inspect(fs: FileSystem, transfer: Transfer, *, is_ours: bool) -> _Found:
    is_staged = fs.is_staged(transfer.file.path, transfer.token)
    before, after = transfer.before, transfer.after
    if before == after:
        return _Found(transfer, "unaffected", is_staged)
    with suppress(OSError, EditError):
        present = read_stored(fs, transfer.file.path)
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
    """Whether the file is just what writes in place, in either direction, leave when they stop halfway."""
    position = 0
    for _ in range(_MOST_TEARS):
        position += max(run_length(present, position, side, position) for side in (before, after))
    return position == len(present) >= min(len(before), len(after))
