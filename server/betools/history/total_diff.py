"""What some edits have come to, as one git-style diff."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from betools.commit.disk import Stored, read_stored
from betools.commit.recovery import net_entries
from betools.errors import os_errors
from betools.history.binary_diff import as_binary
from betools.messages import say
from betools.session.session import Session
from betools.state.history import Event, FileEntry
from betools.state.recall import recall
from betools.text.differences import lines_with_endings
from betools.text.git_diff import Side, git_diff

Difference = tuple[str, Stored | None, str, Stored | None]
"""The old path and what it held, then the new path and what it holds."""


def total_diff(session: Session, events: Sequence[Event], path: str | None) -> str:
    """From before the events, which come oldest first, to now. With `path`, of that file under any name.

    A folder as `path` means the files under it.
    """
    fs, timeline = session.fs, session.store.timeline
    entries = [entry for event in events for entry in event.files]
    starts = {os.fsdecode(entry.path): entry for entry in net_entries(entries)}
    present = {}
    with fs.lock([fs.resolve_entry(each) for each in starts]):
        for each in starts:
            with os_errors(each):
                present[each] = read_stored(fs, each)
    chains = {each: timeline.stretches(each, entry.before) for each, entry in starts.items()}
    stretches = [stretch for chain in chains.values() for stretch in chain]
    known = recall(timeline, stretches, (each.data for each in present.values() if each))

    past: dict[str, Stored | None] = {}
    for each, chain in chains.items():
        if chain and (digest := chain[0].first.digest) in known:
            past[each] = Stored(known[digest], starts[each].old_mode) if digest else None
        elif _is_chosen(each, path):
            session.warn(say("diff.unknown", file=each))
    renames = {
        old: new
        for new, old in _origins(session, entries).items()
        if past.get(old) and not present[old] and new in past and not past[new] and present[new]
    }
    arrivals = set(renames.values())
    pairs = [(old, renames.get(old, old)) for old in sorted(past) if old not in arrivals]
    chosen = [pair for pair in pairs if any(_is_chosen(name, path) for name in pair)]
    return capped_diff(session, ((old, past[old], new, present[new]) for old, new in chosen))


def capped_diff(session: Session, differences: Iterable[Difference]) -> str:
    """Whole hunks, as many as fit a reply. If not even one does, its start."""
    shown: list[str] = []
    room = session.budget.changes()
    for name, hunk in _hunks(session, differences):
        if not room.take(hunk):
            session.warn(say("diff.cut", file=name))
            return "".join(shown) or "".join(takewhile(room.take, lines_with_endings(hunk)))
        shown.append(hunk)
    return "".join(shown)


def _is_chosen(name: str, path: str | None) -> bool:
    return path is None or name == path or name.startswith(os.path.join(path, ""))


def _hunks(session: Session, differences: Iterable[Difference]) -> Iterator[tuple[str, str]]:
    # git takes the names in such a diff from the top of the repository.
    top = session.fs.workspace
    if not top or not os.path.isabs(top):
        top = session.fs.resolve(".")

    def side(path: str, stored: Stored | None) -> Side | None:
        return Side(_relative(path, top), *stored) if stored else None

    for old_path, old, new_path, new in differences:
        hunks = git_diff(side(old_path, old), side(new_path, new))
        before, after = (each.data if each else None for each in (old, new))
        if before != after and not _is_exact(hunks, before or b"", after or b""):
            has_link = any(each and each.is_link for each in (old, new))
            if not has_link and (
                binary := as_binary(hunks, before, after, session.budget.changes().bytes // 4)
            ):
                hunks = [binary]
            else:
                session.warn(say("diff.not_text", file=new_path))
        yield from ((new_path, hunk) for hunk in hunks)


def _origins(session: Session, entries: list[FileEntry]) -> dict[str, str]:
    """For each name that a file was renamed to, the first name that it had."""
    origins: dict[str, str] = {}
    for entry in entries:
        after = session.store.timeline.version(entry.after) if entry.partner else None
        if entry.partner and after and after.digest:
            source = os.fsdecode(entry.partner)
            origins[after.path] = origins.pop(source, source)
    return origins


def _relative(path: str, top: str) -> str:
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(top)[0]
    return (os.path.relpath(path, top) if is_same_drive else path).replace(os.sep, "/")


def _is_exact(hunks: list[str], *sides: bytes) -> bool:
    """Bytes that are not UTF-8 do no harm outside the hunks."""
    if any(b"\0" in data for data in sides):
        return False
    has_stand_in = any("\N{REPLACEMENT CHARACTER}" in hunk for hunk in hunks)
    return not has_stand_in or all(data.decode(errors="replace").encode() == data for data in sides)
