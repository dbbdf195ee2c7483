"""The files in which a tree differs from the disk under it, as far as the caller may see them."""

from collections.abc import Collection
from typing import NamedTuple

from betools.commit.disk import Stored
from betools.commit.tree import Node, Tree
from betools.errors import EditError
from betools.messages import say
from betools.plan.folders import folders_above
from betools.session.session import Session

Difference = tuple[str, Stored | None, str, Stored | None]
"""The old path and what it held, then the new path and what it holds."""


class _Pair(NamedTuple):
    disk_path: str
    on_disk: Node | None
    tree_path: str
    in_tree: Node | None


def differences_of(
    session: Session, tree: Tree, only: str | None = None, unknown: Collection[Node] = ()
) -> list[Difference]:
    """Give the differences from the disk to the tree, and warn of each that is left out.

    `only` is a file under either of its names, or a folder. `unknown` are files whose content the tree lacks.
    """
    for folder in tree.move_folders_by_their_files(strict=False):
        session.warn(say("diff.unreadable", file=folder))
    differences = []
    for pair in _pairs(tree):
        paths = pair.disk_path, pair.tree_path
        if only is not None and not any(only == path or only in folders_above(path) for path in paths):
            continue
        is_shown_whole = (pair.on_disk is None or pair.in_tree is None) and pair.disk_path != only
        if pair.in_tree in unknown:
            session.warn(say("diff.unknown", file=pair.disk_path))
        elif is_shown_whole and session.privacy.hides_lines(pair.disk_path):
            session.warn(say("diff.secret", file=pair.disk_path))
        elif is_visible(session, *paths):
            try:
                differences.append(_difference(pair))
            except EditError:
                session.warn(say("diff.unreadable", file=pair.disk_path))
    return differences


def is_visible(session: Session, *paths: str) -> bool:
    """Tell whether a diff may show a file that has these names, and warn if it may not."""
    hidden = next(filter(session.privacy.hides, paths), None)
    if hidden:
        session.warn(say("diff.private", file=hidden))
    return hidden is None


def _pairs(tree: Tree) -> list[_Pair]:
    """Pair files by identity where git can call that a rename, and else by their paths."""
    in_tree = {
        path: node for path, node in tree.walk() if _is_changed(node) and node.kind in ("file", "link")
    }
    old_nodes = (*in_tree.values(), *tree.removed())
    on_disk = {
        node.origin: node for node in old_nodes if node.origin and not node.is_new and node.kind != "folder"
    }
    pairs = []
    for path, node in list(in_tree.items()):
        if node.origin and not node.is_new and node.origin not in in_tree and path not in on_disk:
            pairs.append(_Pair(node.origin, node, path, node))
    for pair in pairs:
        del on_disk[pair.disk_path], in_tree[pair.tree_path]
    pairs += [
        _Pair(path, on_disk.get(path), path, in_tree.get(path)) for path in on_disk.keys() | in_tree.keys()
    ]
    return sorted(pairs, key=lambda pair: pair.disk_path)


def _is_changed(node: Node) -> bool:
    return node.is_new or node.is_moved or node.new_document is not None or node.new_mode is not None


def _difference(pair: _Pair) -> Difference:
    old, new = pair.on_disk, pair.in_tree
    if old and old is new and old.new_document is None:
        # The content plays no part in the diff, so it need not be read.
        return pair.disk_path, Stored(b"", old.old_mode), pair.tree_path, Stored(b"", old.mode)
    before = Stored(old.old_document.data, old.old_mode) if old else None
    after = Stored(new.document.data, new.mode) if new else None
    return pair.disk_path, before, pair.tree_path, after
