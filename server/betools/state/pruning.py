"""Keeps in the state what views and undo need, within its bounds, and nothing else."""

import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from betools.limits import STATE_BYTES, VIEW_SECONDS, VIEWS
from betools.state.database import Database
from betools.state.history import History

_GRACE_SECONDS = 600
"""Lets expired views gather, or a steady caller would cause a sweep with each call."""
_BUDGET = STATE_BYTES * 15 // 16
"""The rest is for the write-ahead log."""

_Place = tuple[bytes, int]
"""A path and one of its versions."""


def overdue_seconds(database: Database) -> float:
    """How long ago the oldest view expired."""
    created: float | None = database.value("SELECT created FROM views ORDER BY rowid LIMIT 1")
    return 0 if created is None else time.time() - VIEW_SECONDS - created


def prune(database: Database) -> None:
    """Called after each call that stored something; most of the time it has nothing to do."""
    views = database.value("SELECT (SELECT max(rowid) FROM views) - (SELECT min(rowid) FROM views)") or 0
    if database.used_bytes() > _BUDGET or overdue_seconds(database) > _GRACE_SECONDS or views > VIEWS * 1.1:
        sweep(database)


def sweep(database: Database) -> None:
    run = database.run
    with database.transaction():
        run("DELETE FROM views WHERE created <= ?", time.time() - VIEW_SECONDS)
        run("DELETE FROM views WHERE rowid <= (SELECT max(rowid) FROM views) - ?", VIEWS)
        viewed = run(
            "SELECT DISTINCT path, version FROM views JOIN versions ON versions.id = version"
        ).fetchall()
        entries = list(History(database).entries())
        edited = [(entry.path, version) for entry in entries for version in (entry.before, entry.after)]
        for_views, for_undo = _snapshots_under(database, viewed), _snapshots_under(database, edited)
        _drop_all_but(database, [*viewed, *edited], for_views | for_undo)

        # Without a snapshot, views and undo still work on a file that only we changed. Not so for a
        # file that was removed, whose snapshot goes only with its edit.
        removed = {entry.before for entry in entries if entry.whole and not entry.partner}
        _evict(database, for_views - for_undo, down_to=0)
        _evict(database, for_undo - removed, down_to=_BUDGET // 4)
        while database.used_bytes() > _BUDGET and _drop_oldest_version(database):
            pass
        run("DELETE FROM shown WHERE (path, digest) NOT IN (SELECT path, digest FROM versions)")
    database.release_space()


def _snapshots_under(database: Database, places: Iterable[_Place]) -> set[int]:
    """The snapshots from which these versions are rebuilt."""
    by_path = defaultdict(list)
    for path, version in database.run("SELECT path, version FROM snapshots ORDER BY path, version"):
        by_path[path].append(version)
    found = ((by_path[path], bisect_right(by_path[path], version)) for path, version in places)
    return {versions[count - 1] for versions, count in found if count}


def _drop_all_but(database: Database, places: list[_Place], snapshots: set[int]) -> None:
    """A file needs its versions from the oldest that is named, or the snapshot under that, on."""
    stored: list[_Place] = database.run("SELECT path, version FROM snapshots").fetchall()
    oldest: dict[bytes, int] = {}
    for path, version in [*places, *(place for place in stored if place[1] in snapshots)]:
        oldest[path] = min(version, oldest.get(path, version))
    for path, newest in database.run("SELECT path, max(id) FROM versions GROUP BY path").fetchall():
        database.run("DELETE FROM versions WHERE path = ? AND id < ?", path, oldest.get(path, newest + 1))
    for _, version in stored:
        if version not in snapshots:
            database.run("DELETE FROM snapshots WHERE version = ?", version)


def _evict(database: Database, snapshots: set[int], *, down_to: int) -> None:
    """The oldest first, while the state is too large and these take more than `down_to` bytes."""
    rows = database.run("SELECT version, length(data) FROM snapshots ORDER BY version").fetchall()
    sizes = {version: size for version, size in rows if version in snapshots}
    total = sum(sizes.values())
    # Small ones would free next to nothing, so they are spared while large ones make the difference.
    for version in sorted(sizes, key=lambda version: sizes[version] < _BUDGET // 256):
        if total <= down_to or database.used_bytes() <= _BUDGET:
            return
        database.run("DELETE FROM snapshots WHERE version = ?", version)
        total -= sizes[version]


def _drop_oldest_version(database: Database) -> bool:
    protected = """SELECT min(oldest_version) FROM (
        SELECT oldest_version FROM events WHERE pending OR position = (SELECT max(position) FROM events)
        UNION ALL SELECT oldest_version FROM undone WHERE position = (SELECT max(position) FROM undone)
            AND oldest_version >= (SELECT coalesce(max(oldest_version), 0) FROM events))"""
    oldest = database.value("SELECT min(id) FROM versions")
    if oldest is None or oldest >= (database.value(protected) or oldest + 1):
        return False
    database.run("DELETE FROM versions WHERE id = ?", oldest)
    database.run("DELETE FROM snapshots WHERE version = ?", oldest)
    for table in ("events", "undone"):
        database.run(f"DELETE FROM {table} WHERE oldest_version <= ?", oldest)
    return True
