"""Each file's versions in order. Our own edits are stored as patches, anything else as a snapshot."""

import os
import sys
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from betools.limits import SNAPSHOT_BYTES
from betools.state.database import Database
from betools.state.entries import Entry, with_versions
from betools.text.change import BytePatch, Change, Hunk, apply_all
from betools.text.codec import codec_for
from betools.text.document import Document

_EDITS_BETWEEN_SNAPSHOTS = 500
"""Bounds the work of rebuilding a version, and lets older ones be dropped."""

_read_hunks = msgspec.msgpack.Decoder(list[Hunk]).decode
_read_patches = msgspec.msgpack.Decoder(list[BytePatch]).decode


class Version(NamedTuple):
    id: int
    path: str
    digest: bytes
    """Empty where the file did not exist."""
    encoding: str
    total: int

    def holding(self, data: bytes) -> Document:
        return Document(data, codec_for(self.encoding, data), exists=bool(self.digest))


class Transition(NamedTuple):
    """How a version came from the one before it."""

    before: int
    after: int
    hunks: list[Hunk] | None
    """None for another program's change, and where a file came or went as a whole."""
    undoes: int | None


class Stretch(NamedTuple):
    """A run of versions joined by patches, so that the content at either end gives that at the other."""

    first: Version
    last: Version
    patches: list[list[BytePatch]]


class Timeline:
    """The stored versions of all files: what each held, and how it came from the one before."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def observe(self, path: str, document: Document) -> int:
        """Give the version that the file is at, and store a snapshot unless the file is too large."""
        version = self.identify(path, document)
        if self._needs_snapshot(os.fsencode(path), version):
            self.keep_snapshot(path, version, document.data)
        return version

    def identify(self, path: str, document: Document) -> int:
        """Give the version that the file is at. It is a new one if another program has changed the file."""
        key, run = os.fsencode(path), self._database.run
        newest = run("SELECT id, digest, total FROM versions WHERE path = ? ORDER BY id DESC LIMIT 1", key)
        version, digest, total = newest.fetchone() or (0, None, 0)
        if digest != document.digest:
            with self._database.transaction():
                return self._insert(key, document)
        if document.codec.is_wide and total != document.total:
            # The file was first seen without its encoding, as in a rename, so its lines were miscounted.
            facts = document.codec.name, document.total, version
            run("UPDATE versions SET encoding = ?, total = ? WHERE id = ?", *facts)
        return int(version)

    def keep_snapshot(self, path: str, version: int, data: bytes) -> None:
        if len(data) <= SNAPSHOT_BYTES:
            with self._database.transaction():
                values = version, os.fsencode(path), data
                self._database.run("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?)", *values)

    def append(self, path: str, change: Change, undoes: int | None = None) -> int:
        encode = msgspec.msgpack.encode
        stored = encode(change.hunks), encode(change.patches), change.abridged and encode(change.abridged)
        return self._insert(os.fsencode(path), change.after, undoes, *stored)

    def append_whole(self, path: str, document: Document, undoes: int | None = None) -> int:
        return self._insert(os.fsencode(path), document, undoes)

    def retract(self, path: str, before: int, after: int) -> None:
        """Forget versions that never reached the file, unless later ones were built on them."""
        key = os.fsencode(path)
        if self._database.value("SELECT max(id) FROM versions WHERE path = ?", key) == after:
            self._database.run("DELETE FROM versions WHERE path = ? AND id > ?", key, before)
            self._database.run("DELETE FROM snapshots WHERE path = ? AND version > ?", key, before)

    def version(self, version: int) -> Version | None:
        row = self._database.run(
            "SELECT path, digest, encoding, total FROM versions WHERE id = ?", version
        ).fetchone()
        return Version(version, os.fsdecode(row[0]), *row[1:]) if row else None

    def transitions(self, path: str, since: int, until: int = sys.maxsize) -> list[Transition]:
        query = "SELECT id, hunks, undoes FROM versions WHERE path = ? AND id > ? AND id <= ? ORDER BY id"
        transitions = []
        for version, hunks, undoes in self._database.run(query, os.fsencode(path), since, until):
            transitions.append(Transition(since, version, hunks and _read_hunks(hunks), undoes))
            since = version
        return transitions

    def patches(self, path: str, since: int, until: int) -> list[list[BytePatch]] | None:
        """Give the patches of each step between two versions, or None if a step has none."""
        query = "SELECT patches FROM versions WHERE path = ? AND id > ? AND id <= ? ORDER BY id"
        rows = self._database.run(query, os.fsencode(path), since, until).fetchall()
        return None if (None,) in rows else [_read_patches(patches) for (patches,) in rows]

    def abridged(self, version: int) -> tuple[bytes, bytes] | None:
        """Give the `abridged` contents of the change that made a version."""
        stored = self._database.value("SELECT abridged FROM versions WHERE id = ?", version)
        return msgspec.msgpack.decode(stored, type=tuple[bytes, bytes]) if stored else None

    def stretches(self, path: str, since: int, until: int = sys.maxsize) -> list[Stretch]:
        query = "SELECT id, patches FROM versions WHERE path = ? AND id >= ? AND id <= ? ORDER BY id"
        runs: list[list[tuple[int, bytes]]] = []
        for row in self._database.run(query, os.fsencode(path), since, until).fetchall():
            if not runs or row[1] is None:
                runs.append([])
            runs[-1].append(row)
        return [
            Stretch(first, last, [_read_patches(patches) for _, patches in run[1:]])
            for run in runs
            if (first := self.version(run[0][0])) and (last := self.version(run[-1][0]))
        ]

    def stretches_of(self, entries: Iterable[Entry]) -> list[Stretch]:
        """Give the stretches of each file that the entries name, from their first version of it to now."""
        starts: dict[bytes, int] = {}
        for entry in with_versions(entries):
            starts[entry.path] = min(entry.before, starts.get(entry.path, entry.before))
        return [each for path, since in starts.items() for each in self.stretches(os.fsdecode(path), since)]

    def document(self, path: str, version: int) -> Document | None:
        """Give a version's content, or None if the snapshot that it is rebuilt from was not kept."""
        facts = self.version(version)
        query = """SELECT version, data FROM snapshots WHERE path = ? AND version <= ?
            ORDER BY version DESC LIMIT 1"""
        snapshot = self._database.run(query, os.fsencode(path), version).fetchone()
        if not facts or not snapshot or (steps := self.patches(path, snapshot[0], version)) is None:
            return None
        document = facts.holding(apply_all(snapshot[1], steps))
        return document if document.digest == facts.digest else None

    def _needs_snapshot(self, key: bytes, version: int) -> bool:
        database = self._database
        base = database.value("SELECT max(version) FROM snapshots WHERE path = ?", key)
        last_break = database.value("SELECT max(id) FROM versions WHERE path = ? AND patches IS NULL", key)
        if base is None or base < (last_break or 0):
            return True
        if version - base < _EDITS_BETWEEN_SNAPSHOTS:
            return False
        edits: int = database.value("SELECT count(*) FROM versions WHERE path = ? AND id > ?", key, base)
        return edits >= _EDITS_BETWEEN_SNAPSHOTS

    def _insert(
        self,
        key: bytes,
        document: Document,
        undoes: int | None = None,
        hunks: bytes | None = None,
        patches: bytes | None = None,
        abridged: bytes | None = None,
    ) -> int:
        facts = key, document.digest, document.codec.name, document.total
        cursor = self._database.run(
            "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            *facts,
            undoes,
            hunks,
            patches,
            abridged,
        )
        return cursor.lastrowid or 0
