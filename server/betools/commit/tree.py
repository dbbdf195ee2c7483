"""The files as some changes will leave them, laid over the disk. Nothing here writes."""

import os
from collections.abc import Iterator
from functools import cached_property

from betools.errors import EditError, os_errors
from betools.fs.base import LINK_MODE, Attributes, FileSystem, Kind
from betools.fs.repositories import join
from betools.session.files import document_of
from betools.text.document import Document


class Node:
    """One file, link or folder, which stays the same object wherever it is moved. Or an empty place.

    The disk is asked about it only when that is needed.
    """

    def __init__(self, fs: FileSystem, origin: str | None, parent: "Node | None", key: str) -> None:
        self._fs = fs
        self.origin = origin
        """Its path on disk. None is a place that the changes have emptied, or one under such a place."""
        self.parent, self.key = parent, key
        """`key` is what its path adds to its parent's."""
        self.first_parent, self._first_key = parent, key
        self.children: dict[str, Node] = {}
        """Those that have been looked at, by key."""
        self.is_new = False
        self.may_stay = False
        """For a folder that is removed: whether it simply stays if the system refuses."""
        self.may_unlock = False
        """For a folder that is removed: whether it may be made writable first."""
        self.new_document: Document | None = None
        self.new_mode: int | None = None
        self.new_attributes: Attributes | None = None

    @cached_property
    def kind(self) -> Kind | None:
        """None for an empty place."""
        return None if self.origin is None else self._fs.kind_at(self.origin)

    @cached_property
    def old_mode(self) -> int | None:
        return None if self.is_new or self.origin is None else self._fs.mode(self.origin)

    @cached_property
    def old_document(self) -> Document:
        if self.is_new or self.origin is None or self.kind in (None, "folder"):
            return document_of(None)
        with os_errors(self.origin):
            read = self._fs.read_link if self.old_mode == LINK_MODE else self._fs.read
            return document_of(read(self.origin))

    @cached_property
    def old_attributes(self) -> Attributes | None:
        return None if self.is_new or self.origin is None else self._fs.attributes_at(self.origin)

    @property
    def document(self) -> Document:
        return self.new_document or self.old_document

    @property
    def mode(self) -> int | None:
        return self.old_mode if self.new_mode is None else self.new_mode

    @property
    def attributes(self) -> Attributes | None:
        return self.new_attributes or self.old_attributes

    @property
    def is_moved(self) -> bool:
        """Whether it has left its folder or changed its name. What a moved folder holds has not."""
        return self.parent is not self.first_parent or self.key != self._first_key

    def start_from(self, document: Document) -> None:
        """Take what a plan has read as the file's content on disk, so that it is not read again."""
        if not self.is_new and "old_document" not in vars(self):
            self.old_document = document
            self.kind = "link" if self.old_mode == LINK_MODE else "file"

    def become(self, kind: Kind, mode: int | None, attributes: Attributes | None) -> None:
        """Fill an empty place."""
        self.kind, self.is_new, self.new_mode, self.new_attributes = kind, True, mode, attributes

    def child(self, key: str) -> "Node":
        if key not in self.children:
            # The disk would answer for the folder that a link leads to.
            is_on_disk = self.origin is not None and self.old_mode != LINK_MODE
            self.children[key] = Node(self._fs, f"{self.origin}{key}" if is_on_disk else None, self, key)
        return self.children[key]

    def held(self) -> list["Node"]:
        """Give what a folder holds. Raise `OSError` if it cannot be listed."""
        if self.origin is not None and not self.is_new:
            for name, kind in self._fs.list_folder(self.origin).items():
                key = join(self.origin, name)[len(self.origin) :]
                if key not in self.children:
                    self.child(key).kind = kind
        return [child for child in self.children.values() if child.kind]


class Tree:
    def __init__(self, fs: FileSystem) -> None:
        self.fs = fs
        self._tops: dict[str, Node] = {}
        self.taken: dict[Node, None] = {}
        """All from the disk that has left its place, whether it was put somewhere else or not."""

    def at(self, path: str) -> Node:
        keys = []
        while (folder := os.path.dirname(path)) != path:
            keys.append(path[len(folder) :])
            path = folder
        if path not in self._tops:
            self._tops[path] = Node(self.fs, path, None, path)
            self._tops[path].kind = "folder"
        node = self._tops[path]
        for key in reversed(keys):
            node = node.child(key)
        return node

    def take(self, node: Node) -> Node:
        """Take something from its place. It is removed, unless `put` is called for it."""
        if parent := node.parent:
            parent.children[node.key] = Node(self.fs, None, parent, node.key)
        node.parent = None
        if not node.is_new:
            self.taken[node] = None
        return node

    def put(self, node: Node, place: Node) -> None:
        """Put something that was taken into an empty place."""
        node.parent, node.key = place.parent, place.key
        if place.parent:
            place.parent.children[place.key] = node

    def walk(self) -> Iterator[tuple[str, Node]]:
        """Give each node that has been looked at, with its path after the changes. Parents come first."""
        waiting = list(self._tops.items())
        while waiting:
            path, node = waiting.pop()
            yield path, node
            waiting += [(path + key, child) for key, child in reversed(node.children.items())]

    def removed(self) -> list[Node]:
        return [node for node in self.taken if node.parent is None]

    def move_folders_by_their_files(self, *, strict: bool = True) -> list[str]:
        """Let each folder that moves be a new folder instead, into which all that it holds is moved.

        Unless `strict`, pass over the folders that cannot be listed, and give their paths.
        """
        unlisted = []
        waiting = [node for node in self.taken if node.parent and node.is_moved and node.kind == "folder"]
        while waiting:
            old = waiting.pop()
            if (parent := old.parent) is None:
                continue
            try:
                held = old.held()
            except (OSError, EditError):
                if strict:
                    raise
                unlisted.append(old.origin or "")
                continue
            self.take(old)
            new = parent.children[old.key]
            new.become("folder", old.mode, old.attributes)
            for node in held:
                self.put(self.take(node), new.child(node.key))
            waiting += [node for node in held if node.kind == "folder" and not node.is_new]
        return unlisted
