"""What some edits have come to, as one git-style diff."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from betools.commit.disk import Stored
from betools.commit.recovery import outermost_resolved
from betools.commit.tree import Node, Tree
from betools.errors import EditError
from betools.fs.base import LINK_MODE
from betools.history.binary_diff import as_binary
from betools.history.differing import Difference, differences_of, is_visible
from betools.limits import MIB
from betools.messages import say
from betools.session.files import document_of
from betools.session.session import Session
from betools.state.entries import Entry, FileEntry, FolderEntry, MoveEntry
from betools.state.history import Event
from betools.state.recall import recall
from betools.text.differences import lines_with_endings
from betools.text.git_diff import CUT_MARK, Side, git_diff


def total_diff(session: Session, events: Sequence[Event], path: str | None) -> str:
    """Give the diff from before the events, which come oldest first, to now.

    `path` narrows it to one file under any of its names, or to the files under a folder.
    """
    entries = [entry for event in events for entry in event.files if not isinstance(entry, FolderEntry)]
    paths = list({os.fsdecode(entry.path) for entry in entries})
    with session.fs.lock(outermost_resolved(session.fs, paths)):
        past = _Past(session)
        for entry in reversed(entries):
            past.step_back(entry)
        unknown = past.recall_contents(entries)
        backwards = differences_of(session, past.tree, path, unknown)
    forwards = [(old_path, old, new_path, new) for new_path, new, old_path, old in backwards]
    return capped_diff(session, sorted(forwards, key=lambda each: each[0]))


def capped_diff(session: Session, differences: Iterable[Difference]) -> str:
    """Give as many whole hunks as fit the reply, or the start of the first. A cut diff ends in `CUT_MARK`."""
    shown: list[str] = []
    room = session.budget.changes()
    for name, hunk in _hunks(session, differences):
        if not room.take(hunk):
            session.warn(say("diff.cut", file=name))
            return "".join(shown or takewhile(room.take, lines_with_endings(hunk))) + f"{CUT_MARK}\n"
        shown.append(hunk)
    return "".join(shown)


class _Past:
    """The files as they were before some entries. Unlike an undo, it overrides whatever came since."""

    def __init__(self, session: Session) -> None:
        self._session, self.tree = session, Tree(session.fs)
        self._digests: dict[Node, bytes | None] = {}
        """What each file held. None is a version that has been dropped."""
        self._in_hand: dict[bytes, Node] = {}

    def step_back(self, entry: Entry) -> None:
        node = self.tree.at(os.fsdecode(entry.path))
        if isinstance(entry, FileEntry):
            self._restore(node, entry)
        elif isinstance(entry, MoveEntry) and not entry.arrives:
            self._put_back(node, entry)
        elif isinstance(entry, MoveEntry) and node.kind:
            self._in_hand[entry.path] = self.tree.take(node)

    def recall_contents(self, entries: Sequence[Entry]) -> set[Node]:
        """Give each file its past content, and return those whose content is no longer to be had."""
        timeline, at_hand = self._session.store.timeline, []
        for node in {*self._digests, *self.tree.removed()}:
            with suppress(EditError):
                at_hand.append(node.old_document.data)
        known = recall(timeline, timeline.stretches_of(entries), at_hand)
        for node, digest in self._digests.items():
            node.new_document = document_of(known.get(digest or b"", b""))
        return {node for node, digest in self._digests.items() if digest not in known}

    def _restore(self, node: Node, entry: FileEntry) -> None:
        digest = self._digest_of(entry.before)
        if digest == b"":
            if node.kind in ("file", "link"):
                self.tree.take(node)
            return
        if entry.whole or node.kind != "file":
            node = self._emptied(node)
            node.become("link" if entry.old_mode == LINK_MODE else "file", entry.old_mode, None)
        elif entry.old_mode is not None:
            node.new_mode = entry.old_mode
        self._digests[node] = digest

    def _put_back(self, place: Node, entry: MoveEntry) -> None:
        node = self._in_hand.pop(entry.partner, None)
        if node:
            self.tree.put(node, self._emptied(place))
        elif not entry.is_folder:
            node = self._emptied(place)
            node.become("file", None, None)
        if node and not entry.is_folder:
            self._digests[node] = self._digest_of(entry.version)

    def _emptied(self, node: Node) -> Node:
        """Take away what is at a place, make the folders above it, and give the place."""
        folder = parent = node.parent
        while folder and not folder.kind:
            folder.become("folder", None, None)
            folder = folder.parent
        if not node.kind or parent is None:
            return node
        self.tree.take(node)
        return parent.children[node.key]

    def _digest_of(self, version_id: int) -> bytes | None:
        version = self._session.store.timeline.version(version_id)
        return version.digest if version else None


def _hunks(session: Session, differences: Iterable[Difference]) -> Iterator[tuple[str, str]]:
    # git takes the names in such a diff from the top of the repository.
    top = session.fs.workspace
    if not top or not os.path.isabs(top):
        top = session.fs.resolve(".")

    def side(path: str, stored: Stored | None) -> Side | None:
        return Side(_relative(path, top), stored.data, stored.mode) if stored else None

    for old_path, old, new_path, new in differences:
        if not is_visible(session, old_path, new_path):
            continue
        hunks = git_diff(side(old_path, old), side(new_path, new))
        before, after = (each.data if each else None for each in (old, new))
        if before != after and not _is_exact(hunks, before or b"", after or b""):
            has_link = any(each and each.is_link for each in (old, new))
            if not has_link and (binary := _binary_if_it_fits(session, hunks, before, after)):
                hunks = [binary]
            else:
                session.warn(say("diff.not_text", file=new_path))
        yield from ((new_path, hunk) for hunk in hunks)


def _binary_if_it_fits(
    session: Session, hunks: list[str], before: bytes | None, after: bytes | None
) -> str | None:
    """Give git's binary form, unless it would crowd the other files out of a reply."""
    if not session.budget.cuts_changes:
        return as_binary(hunks, before, after)
    if max(len(before or b""), len(after or b"")) > MIB:
        return None
    binary = as_binary(hunks, before, after)
    return binary if len(binary) <= session.budget.changes().bytes // 4 else None


def _relative(path: str, top: str) -> str:
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(top)[0]
    return (os.path.relpath(path, top) if is_same_drive else path).replace(os.sep, "/")


def _is_exact(hunks: list[str], *sides: bytes) -> bool:
    """Tell whether the hunks carry their bytes. Those that are not UTF-8 do no harm outside the hunks."""
    if any(b"\0" in data for data in sides):
        return False
    has_stand_in = any("\N{REPLACEMENT CHARACTER}" in hunk for hunk in hunks)
    return not has_stand_in or all(data.decode(errors="replace").encode() == data for data in sides)
