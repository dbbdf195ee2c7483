"""Keeps in the state what views and undo need, within its bounds, and nothing else."""

import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from betools.limits import STATE_BYTES, VIEW_SECONDS, VIEWS
from betools.state.checkpoints import CHECKPOINT_SECONDS, Checkpoints
from betools.state.chips import CHIP_SECONDS, Chips
from betools.state.database import Database
from betools.state.forgetting import rest_on_own_snapshot
from betools.state.history import History

_GRACE_SECONDS = 600
"""Lets expired views gather, or a steady caller would cause a sweep with each call."""
_BUDGET = STATE_BYTES * 15 // 16
"""The rest is for the write-ahead log."""

_Place = tuple[bytes, int]
"""A path and one of its versions."""


def overdue_seconds(database: Database) -> float:
    """Tell how long ago the first view, chip or checkpoint expired. It is at most 0 if none has."""
    query = """SELECT (SELECT created FROM views ORDER BY rowid LIMIT 1), (SELECT min(created) FROM chips),
        (SELECT min(created) FROM checkpoints)"""
    lives = zip(database.run(query).fetchone(), (VIEW_SECONDS, CHIP_SECONDS, CHECKPOINT_SECONDS), strict=True)
    return max((time.time() - created - life for created, life in lives if created), default=0.0)


def prune(database: Database) -> None:
    """Sweep if it is due. This runs after each call that stored something, so it must be cheap."""
    views = database.value("SELECT (SELECT max(rowid) FROM views) - (SELECT min(rowid) FROM views)") or 0
    if _is_too_large(database) or overdue_seconds(database) > _GRACE_SECONDS or views > VIEWS * 1.1:
        sweep(database)


def sweep(database: Database, *, erases: bool = False) -> None:
    """Delete what has expired, what nothing needs any more, and then the oldest until the rest fits.

    With `erases`, and whenever something has expired, no byte of what was deleted stays in the file.
    """
    erases = erases or overdue_seconds(database) > 0
    run = database.run
    with database.transaction():
        run("DELETE FROM views WHERE created <= ?", time.time() - VIEW_SECONDS)
        run("DELETE FROM views WHERE rowid <= (SELECT max(rowid) FROM views) - ?", VIEWS)
        Chips(database).forget_expired()
        Checkpoints(database).forget_expired()
        viewed = run("SELECT DISTINCT path, version FROM views JOIN versions ON versions.id = version")
        # Another program's next change is followed by comparing it with the newest version.
        viewed_paths = {path for path, _ in viewed}
        newest = run("SELECT path, max(id) FROM versions GROUP BY path")
        viewed += [(path, version) for path, version in newest if path in viewed_paths]
        entries = list(History(database).entries())
        edited = [(entry.path, version) for entry in entries for version in (entry.before, entry.after)]
        _drop_unnamed_past(database, [*viewed, *edited])
        stored = {version for (version,) in run("SELECT version FROM snapshots")}
        for_views = stored & _snapshots_under(database, viewed)
        for_undo = stored & _snapshots_under(database, edited)
        for version in stored - for_views - for_undo:
            run("DELETE FROM snapshots WHERE version = ?", version)

        # Without a snapshot, views and undo still work on a file that only we changed. Not so for a
        # file that was removed, whose snapshot goes only with its edit.
        removed = {entry.before for entry in entries if entry.whole}
        _evict(database, for_views - for_undo, down_to=0)
        _evict(database, for_undo - removed, down_to=_BUDGET // 4)
        while _is_too_large(database) and _drop_oldest_version(database):
            pass
        run("DELETE FROM shown WHERE (path, digest) NOT IN (SELECT path, digest FROM versions)")
    if erases:
        database.erase_deleted()
    else:
        database.release_space()


def _is_too_large(database: Database) -> bool:
    """Checkpoints have a budget of their own, so that they never push out an undo."""
    used = database.used_bytes()
    return used > _BUDGET and used - Checkpoints(database).stored_bytes() > _BUDGET


def _drop_unnamed_past(database: Database, places: list[_Place]) -> None:
    """Drop each file's versions before the oldest that is named, which gets a snapshot of its own."""
    oldest: dict[bytes, int] = {}
    for path, version in places:
        oldest[path] = min(version, oldest.get(path, version))
    for path, first, last in database.run("SELECT path, min(id), max(id) FROM versions GROUP BY path"):
        start = oldest.get(path, last + 1)
        if first < start <= last:
            rest_on_own_snapshot(database, path, start)
        if first < start:
            database.run("DELETE FROM versions WHERE path = ? AND id < ?", path, start)


def _snapshots_under(database: Database, places: Iterable[_Place]) -> set[int]:
    """Find the snapshots from which these versions are rebuilt."""
    # No patches lead across a version that has none, so nothing older than that one is of use.
    query = """SELECT path, version FROM snapshots
        UNION SELECT path, id FROM versions WHERE patches IS NULL ORDER BY 1, 2"""
    starts = defaultdict(list)
    for path, version in database.run(query):
        starts[path].append(version)
    found = set()
    for path, version in places:
        if count := bisect_right(starts[path], version):
            found.add(starts[path][count - 1])
    return found


def _evict(database: Database, snapshots: set[int], *, down_to: int) -> None:
    """Delete snapshots, the oldest first, while the state is too large and they take over `down_to` bytes."""
    rows = database.run("SELECT version, length(data) FROM snapshots ORDER BY version").fetchall()
    sizes = {version: size for version, size in rows if version in snapshots}
    total = sum(sizes.values())
    # Small ones would free next to nothing, so they are spared while large ones make the difference.
    for version in sorted(sizes, key=lambda version: sizes[version] < _BUDGET // 256):
        if total <= down_to or not _is_too_large(database):
            return
        database.run("DELETE FROM snapshots WHERE version = ?", version)
        total -= sizes[version]


def _drop_oldest_version(database: Database) -> bool:
    """Drop it with the edits that need it. Pending edits and the last edit or rollback are spared."""
    protected = """SELECT min(oldest_version) FROM (
        SELECT oldest_version FROM events WHERE pending OR position = (SELECT max(position) FROM events)
        UNION ALL SELECT oldest_version FROM undone WHERE position = (SELECT max(position) FROM undone)
            AND oldest_version >= (SELECT coalesce(max(oldest_version), 0) FROM events))"""
    oldest = database.value("SELECT min(id) FROM versions")
    if oldest is None or oldest >= (database.value(protected) or oldest + 1):
        return False
    database.run("DELETE FROM versions WHERE id = ?", oldest)
    database.run("DELETE FROM snapshots WHERE version = ?", oldest)
    History(database).drop("oldest_version <= ?", oldest)
    database.run("DELETE FROM undone WHERE oldest_version <= ?", oldest)
    return True
