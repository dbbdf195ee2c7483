"""Works out the steps that make the disk like the tree which some changes leave."""

import os
from collections.abc import Hashable

from betools.commit.disk import Stored, Transfer
from betools.commit.tree import Node, Tree
from betools.fs.repositories import join
from betools.state.work import Content, MakeFolder, Move, RemoveFolder, Rewrite, Work
from betools.text.document import Document


class Planner:
    """Gives the `work` to store, and a transfer with the contents for each of its rewrites."""

    def __init__(self, tree: Tree, event_id: str, edited: list[Node], doubtful_folders: list[str]) -> None:
        """`edited` are the files that were given new content or a new mode, the last to change last.

        `doubtful_folders` are to go if they are empty, which the file system could not tell.
        """
        self._fs, self._event_id = tree.fs, event_id
        self.transfers: list[Transfer] = []
        self._rewrites: list[Rewrite] = []
        self._folders: list[MakeFolder] = []
        self._departures: list[Move | RemoveFolder] = [
            RemoveFolder(os.fsencode(each), is_optional=True) for each in doubtful_folders
        ]
        self._arrivals: list[Move | MakeFolder] = []
        self._steady: dict[Node, str] = {}
        """The paths of the folders that stay in one place from the first write to the last."""
        self._marker: str | None = None
        self._removed = {node.origin: node for node in tree.removed() if node.origin}

        self._plan_edits([node for node in edited if not node.is_new and node.parent])
        placed = list(tree.walk())
        for path, node in placed:
            self._note_if_steady(path, node)
        for path, node in placed:
            self._plan_place(path, node)
        for path, node in self._removed.items():
            self._plan_removal(path, node)
        self._departures.sort(key=_depth, reverse=True)
        marker = os.fsencode(self._marker) if self._marker else None
        self.work = Work(self._folders, self._rewrites, self._departures, marker, self._arrivals)

    def _plan_edits(self, nodes: list[Node]) -> None:
        """Write each file once, however many of its names were edited."""
        by_identity: dict[Hashable, Node] = {}
        for node in nodes:
            identity = self._fs.shared_identity(node.origin or "") if len(nodes) > 1 else None
            by_identity[identity or node] = node
        for node in by_identity.values():
            old_mode, new_mode = (None, None) if node.mode == node.old_mode else (node.old_mode, node.mode)
            before, after = Stored(node.old_document.data, old_mode), Stored(node.document.data, new_mode)
            self._add(node.origin or "", (before, node.old_document), (after, node.document))

    def _note_if_steady(self, path: str, node: Node) -> None:
        if node.is_new:
            is_steady = node.kind == "folder" and self._is_free(path, node)
        else:
            is_steady = node.parent is None or (node.parent in self._steady and not node.is_moved)
        if is_steady:
            self._steady[node] = path

    def _plan_place(self, path: str, node: Node) -> None:
        place = os.fsencode(path)
        if node.is_new and node.kind == "folder":
            folder = MakeFolder(place, node.mode, node.attributes)
            if node in self._steady:
                self._folders.append(folder)
            else:
                self._arrive_later(folder, node)
        elif node.is_new:
            self._plan_new_file(path, node)
        elif node.is_moved and node.origin:
            if self._is_free(path, node):
                self._departures.append(Move(os.fsencode(node.origin), place))
            else:
                parked = os.fsencode(self._parking_name(self._steady_folder_left(node)))
                self._departures.append(Move(os.fsencode(node.origin), parked, parks=True))
                self._arrive_later(Move(parked, place), node)

    def _plan_new_file(self, path: str, node: Node) -> None:
        after = Stored(node.document.data, node.mode, node.attributes), node.document
        replaced = self._removed.get(path)
        if self._is_free(path, node):
            self._add(path, None, after)
        elif node.origin and not node.is_moved and node.parent and not node.parent.is_new:
            # It is made before its folder moves, and so inherits that folder's group and ACL.
            self._add(node.origin, None, after)
        elif node.parent in self._steady and replaced and replaced.kind != "folder":
            self._add(path, _on_disk(self._removed.pop(path)), after, is_entry=True)
        else:
            parked = self._parking_name(self._steady_folder_above(node))
            self._add(parked, None, after)
            self._arrive_later(Move(os.fsencode(parked), os.fsencode(path)), node)

    def _plan_removal(self, path: str, node: Node) -> None:
        if node.kind == "folder":
            facts = node.old_mode, node.old_attributes, node.may_stay, node.may_unlock
            self._departures.append(RemoveFolder(os.fsencode(path), *facts))
        else:
            self._add(path, _on_disk(node), None)

    def _add(
        self,
        path: str,
        before: tuple[Stored, Document] | None,
        after: tuple[Stored, Document] | None,
        *,
        is_entry: bool = False,
    ) -> None:
        token = f"{self._event_id}-{len(self.transfers)}"
        old, new = (side[0] if side else None for side in (before, after))
        self.transfers.append(Transfer(path, token, old, new, is_entry))
        self._rewrites.append(Rewrite(os.fsencode(path), _content(before), _content(after), is_entry))

    def _is_free(self, path: str, node: Node) -> bool:
        """Tell whether the node can take its path before anything else has moved or gone."""
        if node.parent not in self._steady:
            return False
        was_found_empty = node.is_new and node.origin == path
        return was_found_empty or self._fs.kind_at(path) is None

    def _arrive_later(self, step: Move | MakeFolder, node: Node) -> None:
        self._marker = self._marker or join(self._steady_folder_above(node), f".better-edit-{self._event_id}")
        self._arrivals.append(step)

    def _parking_name(self, folder: str) -> str:
        return join(folder, f".better-edit-{self._event_id}-parked-{len(self._arrivals)}.tmp")

    def _steady_folder_above(self, node: Node) -> str:
        folder = node.parent
        while folder and folder not in self._steady:
            folder = folder.parent
        return self._steady[folder or node]

    def _steady_folder_left(self, node: Node) -> str:
        """Give the nearest steady folder above the node's place on disk."""
        folder = node.first_parent
        while folder and folder not in self._steady:
            folder = folder.first_parent
        return self._steady[folder or node]


def _on_disk(node: Node) -> tuple[Stored, Document]:
    return Stored(node.old_document.data, node.old_mode, node.old_attributes), node.old_document


def _content(side: tuple[Stored, Document] | None) -> Content | None:
    return Content(side[1].digest, side[0].mode, side[0].attributes) if side else None


def _depth(step: Move | RemoveFolder) -> int:
    """Give a number that is larger for a path than for any folder above it."""
    return len(step.source if isinstance(step, Move) else step.path)
