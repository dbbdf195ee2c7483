"""Takes the content of forgotten edits out of the versions of their files.

Views go on working. Those of the present content get a copy of it, and older ones can still follow our
own edits, whose line numbers are kept.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from betools.state.database import Database
from betools.state.entries import FileEntry
from betools.state.history import History
from betools.state.timeline import Timeline


class OnDisk(NamedTuple):
    """What a file held just before its edits were forgotten."""

    digest: bytes | None
    """None if it could not be read."""
    may_be_copied: bool
    newest_version: int
    """Any later version was stored by another process meanwhile."""


class _Row(NamedTuple):
    id: int
    digest: bytes
    is_ours: bool


def newest_versions(database: Database, paths: Iterable[bytes]) -> dict[bytes, int]:
    """Give the newest version of each stored file that is at one of the paths, or under it."""
    query = "SELECT path, max(id) FROM versions WHERE path = ? OR (path > ? AND path < ?) GROUP BY path"
    newest: dict[bytes, int] = {}
    for path in paths:
        folder = os.path.join(path, b"")
        newest.update(database.run(query, path, folder, folder + b"\xff"))
    return newest


def forget_contents(database: Database, files: Mapping[bytes, OnDisk]) -> None:
    """Keep of these files only their present content, and what the edits that remain need."""
    remaining = defaultdict(list)
    for entry in History(database).entries():
        remaining[entry.path].append(entry)
    viewed = {version for (version,) in database.run("SELECT DISTINCT version FROM views")}
    for path, on_disk in files.items():
        _forget_file(database, path, on_disk, remaining[path], viewed)


def rest_on_own_snapshot(database: Database, path: bytes, version: int) -> None:
    """Make a version independent of those before it, so that their content can go."""
    timeline, name = Timeline(database), os.fsdecode(path)
    has_snapshot = database.value("SELECT 1 FROM snapshots WHERE version = ?", version)
    if not has_snapshot and (document := timeline.document(name, version)):
        timeline.keep_snapshot(name, version, document.data)
    _drop_patches(database, version)


def _drop_patches(database: Database, version: int) -> None:
    statement = "UPDATE versions SET patches = NULL, abridged = NULL WHERE id = ? AND patches IS NOT NULL"
    database.run(statement, version)


def _forget_file(
    database: Database, path: bytes, on_disk: OnDisk, entries: list[FileEntry], viewed: set[int]
) -> None:
    query = "SELECT id, digest, hunks IS NOT NULL FROM versions WHERE path = ? ORDER BY id"
    rows = [_Row(*row) for row in database.run(query, path)]
    in_use = {
        row.id
        for row in rows
        if row.id > on_disk.newest_version or any(each.before < row.id <= each.after for each in entries)
    }
    starts = {entry.before for entry in entries}
    present = {row.id for row in rows if row.digest == on_disk.digest} & (viewed | {on_disk.newest_version})
    copied = starts | present if on_disk.may_be_copied else starts
    # The newest first, since each is rebuilt from those before it.
    for version in sorted(copied - in_use, reverse=True):
        rest_on_own_snapshot(database, path, version)
    for row in rows:
        if row.id not in in_use and row.id not in copied:
            _drop_patches(database, row.id)
            database.run("DELETE FROM snapshots WHERE version = ?", row.id)
    _bridge_gaps(database, rows, in_use | starts | present)


def _bridge_gaps(database: Database, rows: list[_Row], kept: set[int]) -> None:
    """Let an older edit's undo pass over versions that have lost their content.

    Another program's change is followed by comparing the content on its two sides. So a gap that holds
    such a change, or may yet be followed by one, becomes a single change between the versions around it.
    """
    gap: list[_Row] = []
    first_kept = min(kept, default=rows[-1].id if rows else 0)
    for row in (each for each in rows if each.id > first_kept):
        if row.id not in kept:
            gap.append(row)
            continue
        if gap and not all(each.is_ours for each in (*gap, row)):
            _delete(database, gap)
            database.run("UPDATE versions SET hunks = NULL, undoes = NULL WHERE id = ?", row.id)
        gap = []
    _delete(database, gap)


def _delete(database: Database, rows: list[_Row]) -> None:
    for row in rows:
        database.run("DELETE FROM versions WHERE id = ?", row.id)
