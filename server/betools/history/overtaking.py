"""Finds where later edits stand in the way of undoing an earlier one, though the files look the same."""

from collections.abc import Sequence

from betools.plan.folders import folders_above
from betools.state.entries import Entry, FileEntry, MoveEntry


def overtaken_path(entries: Sequence[Entry], later: Sequence[Entry]) -> bytes | None:
    """Give a path of the entries that the later ones have made unfit for an undo, if there is one.

    That is so if they put another file at the path. It is also so if they name something that the undo
    would rename, since they could then not be undone themselves.
    """
    renamed = {entry.path for entry in entries if isinstance(entry, MoveEntry) and entry.arrives}
    for entry in later if renamed else ():
        if not renamed.isdisjoint(_with_folders(entry.path)):
            return entry.path
    moves = [entry for entry in later if isinstance(entry, MoveEntry)]
    left = {move.path for move in moves if not move.arrives}
    edited = (entry.path for entry in entries if isinstance(entry, FileEntry))
    for path in (*renamed, *edited) if left else ():
        if not left.isdisjoint(_with_folders(path)) and _followed(path, moves) != path:
            return path
    return None


def _followed(path: bytes, moves: list[MoveEntry]) -> bytes:
    """Give the path to which the moves took what was at this one."""
    leaving = None
    for move in moves:
        if leaving is None and not move.arrives and move.path in _with_folders(path):
            leaving = move.path
        elif move.arrives and move.partner == leaving:
            path, leaving = move.path + path.removeprefix(move.partner), None
    return path


def _with_folders(path: bytes) -> list[bytes]:
    return [path, *folders_above(path)]
