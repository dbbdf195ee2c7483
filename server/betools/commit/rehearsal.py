"""Makes the changes of a call on a tree in memory. What may not be done, or does not fit, is refused here."""

import os
from typing import NamedTuple

from betools.commit.tree import Node, Tree
from betools.errors import ConflictError, InvalidError, PermissionDeniedError, os_errors
from betools.fs.base import LINK_MODE, Attributes
from betools.fs.folders import everything_under
from betools.messages import say
from betools.session.files import FileName
from betools.session.session import Session
from betools.text.change import Change
from betools.text.document import Document


class FileChange(NamedTuple):
    """The file or link at a path changes, comes or goes. The fields are those of a `FileEntry`."""

    file: FileName
    change: Change
    old_mode: int | None = None
    new_mode: int | None = None
    whole: bool = False
    old_attributes: Attributes | None = None
    """The rehearsal fills in these and the old mode, for a file that goes."""
    new_attributes: Attributes | None = None
    undoes: int | None = None
    """The version whose making this takes back."""


class HalfMove(NamedTuple):
    """Something leaves a path, or arrives at it. The fields are those of a `MoveEntry`."""

    file: FileName
    partner: str
    arrives: bool
    document: Document | None = None
    """The content of a file or link, which the rehearsal fills in if it is not given."""


class FolderChange(NamedTuple):
    """A folder is made if it is missing, or removed if it is empty."""

    file: FileName
    is_made: bool
    mode: int | None = None
    attributes: Attributes | None = None
    is_optional: bool = False
    """Whether a folder that may not be removed simply stays."""
    unlocks: bool = False
    """Whether a read-only folder is made writable, so that what it holds can go with it."""


Alteration = FileChange | HalfMove | FolderChange


class Rehearsal:
    def __init__(self, session: Session) -> None:
        self._fs, self._privacy = session.fs, session.privacy
        self.tree = Tree(session.fs)
        self.made: list[Alteration] = []
        """What was really done, with the folders that had to be made or removed for it."""
        self.edited: dict[Node, None] = {}
        """The files that got new content or a new mode, the last to change last."""
        self.doubtful_folders: list[str] = []
        """Those that are to go if they are empty, which this file system cannot tell."""
        self.in_hand: dict[str, Node] = {}
        """What has left a path and not yet arrived, by that path."""
        self._left: set[Node] = set()
        """The folders from which something was taken."""

    def make(self, step: Alteration) -> None:
        """Make one change. Every edit, undo, redo and preview passes here with each of its paths."""
        node = self.tree.at(step.file.path)
        try:
            self._privacy.check_change(step.file.path, is_folder=isinstance(step, FolderChange))
        except PermissionDeniedError:
            if isinstance(step, FolderChange) and step.is_optional:
                return
            raise
        with os_errors(step.file.name):
            if isinstance(step, FileChange):
                self._change_file(step, node)
            elif isinstance(step, HalfMove) and step.arrives:
                self._put_down(step)
            elif isinstance(step, HalfMove):
                self._pick_up(step, node)
            elif step.is_made:
                self._make_folder(step, node)
            else:
                self._remove_folder(step, node)

    def _change_file(self, step: FileChange, node: Node) -> None:
        old, new = step.change.before, step.change.after
        if old.exists:
            node.start_from(old)
        if old.exists and new.exists and not step.whole:
            self._edit(step, node)
        else:
            if old.exists:
                step = step._replace(old_mode=node.mode, old_attributes=node.attributes)
                self._take(node)
            if new.exists:
                node = self._empty_place(step.file)
                node.become(
                    "link" if step.new_mode == LINK_MODE else "file", step.new_mode, step.new_attributes
                )
                node.new_document = new
        self.made.append(step)

    def _edit(self, step: FileChange, node: Node) -> None:
        old, new = step.change.before, step.change.after
        if node.origin and not node.is_new and old.data != new.data and self._fs.is_read_only(node.origin):
            raise PermissionDeniedError(say("file.read_only", file=step.file.name))
        node.new_document = new
        if step.new_mode is not None:
            node.new_mode = step.new_mode
        self.edited.pop(node, None)
        self.edited[node] = None

    def _pick_up(self, step: HalfMove, node: Node) -> None:
        if step.document:
            node.start_from(step.document)
        if node.kind != "folder":
            step = step._replace(document=node.document)
        elif node.origin and not node.is_new:
            self._privacy.check_folder(node.origin, changes=True)
        self.in_hand[step.file.path] = self._take(node)
        self.made.append(step)

    def _put_down(self, step: HalfMove) -> None:
        node = self.in_hand.pop(step.partner)
        if node.kind != "folder":
            step = step._replace(document=node.document)
        elif node.origin and not node.is_new:
            # Under its new name, a file could be one that the caller may not create.
            for path, _ in everything_under(self._fs, node.origin, strict=False):
                self._privacy.check_change(step.file.path + path.removeprefix(node.origin))
        self.tree.put(node, self._empty_place(step.file))
        self.made.append(step)

    def _make_folder(self, step: FolderChange, node: Node) -> None:
        if node.kind != "folder":
            self._empty_place(step.file).become("folder", step.mode, step.attributes)
            self.made.append(step)

    def _remove_folder(self, step: FolderChange, node: Node) -> None:
        if node.kind != "folder" or node.parent is None:
            return
        try:
            if node.held():
                return
        except OSError:
            self.doubtful_folders.append(step.file.path)
            return
        self.made.append(step._replace(mode=node.mode, attributes=node.attributes))
        node.may_stay, node.may_unlock = step.is_optional, step.unlocks
        self._take(node)

    def _take(self, node: Node) -> Node:
        if node.parent:
            self._left.add(node.parent)
        return self.tree.take(node)

    def _empty_place(self, file: FileName) -> Node:
        """Give the place for something new. Make its folders, and remove an emptied one in its way."""
        place = self.tree.at(file.path)
        self._make_folders_above(file, place)
        if place.kind == "folder" and self._is_emptied(place):
            self._remove_emptied(file.path, place)
            place = self.tree.at(file.path)
        if place.kind:
            key = "rename.onto_folder" if place.kind == "folder" else "rename.exists"
            raise ConflictError(say(key, file=file.name))
        return place

    def _make_folders_above(self, file: FileName, place: Node) -> None:
        missing = []
        folder, path = place.parent, os.path.dirname(file.path)
        while folder and not folder.kind:
            missing.append((folder, path))
            folder, path = folder.parent, os.path.dirname(path)
        if folder and folder.kind != "folder":
            raise InvalidError(say("file.under_file", file=file.name))
        for folder, path in reversed(missing):
            folder.become("folder", None, None)
            self.made.append(FolderChange(FileName(path, path), is_made=True))

    def _is_emptied(self, folder: Node) -> bool:
        """Tell whether these changes have taken all the files from a folder, and from those under it."""
        held = folder.held()
        if not held:
            return folder in self._left
        return all(each.kind == "folder" and self._is_emptied(each) for each in held)

    def _remove_emptied(self, path: str, folder: Node) -> None:
        for each in folder.held():
            self._remove_emptied(path + each.key, each)
        self._remove_folder(FolderChange(FileName(path, path), is_made=False), folder)
