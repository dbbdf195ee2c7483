"""Rewrites the history's records from formats 1 and 2 to format 3.

It works on plain dicts, so that it goes on writing format 3 whatever becomes of the record types.
"""

from typing import Any

from msgspec import msgpack

from betools.state.database import Database

_Record = dict[str, Any]


def upgrade_records(database: Database) -> None:
    database.run("ALTER TABLE events ADD COLUMN work BLOB")
    upgrade = _Upgrade(database)
    for position, is_pending, record in database.run("SELECT position, pending, record FROM events"):
        event = msgpack.decode(record)
        work = msgpack.encode(upgrade.work(event)) if is_pending else None
        record = msgpack.encode(upgrade.event(event))
        database.run("UPDATE events SET record = ?, work = ? WHERE position = ?", record, work, position)
    for position, record in database.run("SELECT position, record FROM undone"):
        undone = msgpack.decode(record)
        undone |= {"event": upgrade.event(undone["event"]), "files": upgrade.entries(undone["files"])}
        database.run("UPDATE undone SET record = ? WHERE position = ?", msgpack.encode(undone), position)


class _Upgrade:
    def __init__(self, database: Database) -> None:
        self._digests: dict[int, bytes] = dict(database.run("SELECT id, digest FROM versions"))

    def event(self, event: _Record) -> _Record:
        kept = {name: value for name, value in event.items() if name != "folders"}
        folders = [{"type": "folder", "path": path, "is_made": True} for path in event["folders"]]
        reversals = [each | {"files": self.entries(each["files"])} for each in event.get("reversals", [])]
        # A rollback's own list held only its net effect, in which a rename may have lost a half.
        entries = [entry for each in reversals for entry in each["files"]] or self.entries(event["files"])
        return kept | {"files": folders + entries, "reversals": reversals}

    def entries(self, entries: list[_Record]) -> list[_Record]:
        return [self._entry(entry) for entry in entries]

    def work(self, event: _Record) -> _Record:
        """Describe what the older release was doing: it wrote and removed files, even to rename them."""
        by_path: dict[bytes, list[_Record]] = {}
        for entry in event["files"]:
            by_path.setdefault(entry["path"], []).append(entry)
        return {
            "folders": [{"type": "make", "path": path} for path in event["folders"]],
            "rewrites": [self._rewrite(path, entries) for path, entries in by_path.items()],
        }

    def _entry(self, entry: _Record) -> _Record:
        partner = entry.get("partner")
        if partner is None:
            return entry | {"type": "file"}
        arrives = bool(self._digests.get(entry["after"]))
        version = entry["after" if arrives else "before"]
        return {
            "type": "move",
            "path": entry["path"],
            "partner": partner,
            "arrives": arrives,
            "version": version,
        }

    def _rewrite(self, path: bytes, entries: list[_Record]) -> _Record:
        old_mode = next((each["old_mode"] for each in entries if "old_mode" in each), None)
        new_mode = next(
            (each.get("new_mode") for each in entries[::-1] if "new_mode" in each or each.get("whole")), None
        )
        return {
            "path": path,
            "before": self._content(entries[0]["before"], old_mode),
            "after": self._content(entries[-1]["after"], new_mode),
            "is_entry": any(each.get("whole") for each in entries),
        }

    def _content(self, version: int, mode: int | None) -> _Record | None:
        digest = self._digests.get(version)
        return {"digest": digest, "mode": mode} if digest else None
