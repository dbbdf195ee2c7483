"""Stored checkpoints. Each content is stored once, and so is each entry for as long as it stays the same.

An entry belongs to the checkpoints whose ids run from its `since` up to, but not including, its `until`.
"""

import os
import time
import zlib
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace as with_fields

from betools.fs.base import Attributes
from betools.limits import MIB
from betools.state.database import Database

CHECKPOINTS = 20
CHECKPOINT_SECONDS = 7 * 24 * 3600
CHECKPOINT_BYTES = 256 * MIB
"""For the files of one checkpoint, and for the compressed contents of all checkpoints together."""

_COMPRESSION_LEVEL = 1
_Kind = Literal["file", "folder", "left_out"]


class Entry(NamedTuple):
    """What a checkpoint knows of one path."""

    kind: _Kind
    """A link counts as a file. What was left out was ignored, private or unreadable."""
    mode: int | None = None
    digest: bytes = b""
    attributes: Attributes | None = None
    """For a file or folder that has to be made again. A change of these alone is not restored."""
    identity: str = ""
    """What a file with hard links has in common with its other names."""


class Touch(msgspec.Struct, frozen=True, array_like=True):
    """What one of our edits did to one path after a checkpoint."""

    path: bytes
    owner: str
    version: int
    """Orders the touches of a path."""
    before: bytes | None
    after: bytes | None
    """Digests, which are None where they are not known, as for a folder."""


class Checkpoint(msgspec.Struct, frozen=True):
    name: str
    created: float
    owner: str
    folders: list[bytes]
    """Where its walks started."""
    files: int
    edits: list[str]
    """The ids of the edits that stood when it was taken."""
    forgotten: list[Touch] = []
    """Of later edits, which the history has forgotten."""
    id: int = 0


class ContentGone(Exception):
    """Another process has dropped a content that a new checkpoint meant to share."""


_read_checkpoint = msgspec.msgpack.Decoder(Checkpoint).decode
_read_attributes = msgspec.msgpack.Decoder(Attributes | None).decode


def compress(data: bytes) -> bytes:
    return zlib.compress(data, _COMPRESSION_LEVEL)


def _entry(kind: _Kind, mode: int | None, digest: bytes, attributes: bytes, identity: str) -> Entry:
    return Entry(kind, mode, digest, _read_attributes(attributes), identity)


class Checkpoints:
    def __init__(self, database: Database) -> None:
        self._database = database

    def newest_first(self) -> list[Checkpoint]:
        query = "SELECT id, record FROM checkpoints WHERE created > ? ORDER BY id DESC"
        rows = self._database.run(query, time.time() - CHECKPOINT_SECONDS)
        return [with_fields(_read_checkpoint(record), id=number) for number, record in rows]

    def entries(self, checkpoint: Checkpoint) -> dict[str, Entry]:
        """Give the entries by path. There are none if the checkpoint has just been dropped."""
        query = """SELECT path, kind, mode, digest, attributes, identity FROM checkpoint_entries
            JOIN checkpoints ON since <= id AND (until IS NULL OR id < until) WHERE id = ?"""
        return {
            os.fsdecode(path): _entry(*facts) for path, *facts in self._database.run(query, checkpoint.id)
        }

    def digests(self) -> set[bytes]:
        return {digest for (digest,) in self._database.run("SELECT digest FROM checkpoint_contents")}

    def content(self, digest: bytes) -> bytes | None:
        data = self._database.value("SELECT data FROM checkpoint_contents WHERE digest = ?", digest)
        return None if data is None else zlib.decompress(data)

    def stored_bytes(self) -> int:
        return int(self._database.value("SELECT total FROM checkpoint_bytes"))

    def save(
        self, checkpoint: Checkpoint, entries: Mapping[str, Entry], compressed: Mapping[bytes, bytes]
    ) -> list[str]:
        """Store a checkpoint in place of any of its name. Return the names of those that made room for it.

        `compressed` holds, by digest, the contents that `digests` did not list.
        """
        run = self._database.run
        with self._database.transaction(durable=True):
            needed = {entry.digest for entry in entries.values() if entry.kind == "file"}
            for digest in needed - self.digests():
                if digest not in compressed:
                    raise ContentGone
                run("INSERT INTO checkpoint_contents VALUES (?, ?)", digest, compressed[digest])
            run("DELETE FROM checkpoints WHERE name = ?", checkpoint.name)
            values = checkpoint.name, checkpoint.created, msgspec.msgpack.encode(checkpoint)
            added = run("INSERT INTO checkpoints VALUES (NULL, ?, ?, ?)", *values)
            self._update_entries(added.lastrowid or 0, entries)
            self._drop_unused()
            return self._make_room()

    def remember(self, checkpoint: Checkpoint, touches: Iterable[Touch]) -> None:
        """Keep the facts of edits that the history is about to forget."""
        record = msgspec.msgpack.encode(with_fields(checkpoint, forgotten=[*checkpoint.forgotten, *touches]))
        self._database.run("UPDATE checkpoints SET record = ? WHERE id = ?", record, checkpoint.id)

    def forget_expired(self) -> None:
        query = "SELECT id FROM checkpoints WHERE created <= ?"
        for (number,) in self._database.run(query, time.time() - CHECKPOINT_SECONDS):
            self._drop(number)

    def _update_entries(self, number: int, entries: Mapping[str, Entry]) -> None:
        run, new = self._database.run, dict(entries)
        query = """SELECT rowid, path, kind, mode, digest, attributes, identity FROM checkpoint_entries
            WHERE until IS NULL"""
        for row, path, *facts in run(query):
            if new.get(name := os.fsdecode(path)) == _entry(*facts):
                del new[name]
            else:
                run("UPDATE checkpoint_entries SET until = ? WHERE rowid = ?", number, row)
        for name, (kind, mode, digest, attributes, identity) in new.items():
            facts = [kind, mode, digest, msgspec.msgpack.encode(attributes), identity]
            run(
                "INSERT INTO checkpoint_entries VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
                os.fsencode(name),
                *facts,
                number,
            )

    def _make_room(self) -> list[str]:
        """Drop whole checkpoints, the oldest first, until the rest are within the limits."""
        oldest_first = self._database.run("SELECT id, name FROM checkpoints ORDER BY id")
        dropped: list[str] = []
        for number, name in oldest_first[:-1]:
            if len(oldest_first) - len(dropped) <= CHECKPOINTS and self.stored_bytes() <= CHECKPOINT_BYTES:
                break
            self._drop(number)
            dropped.append(name)
        return dropped

    def _drop(self, number: int) -> None:
        self._database.run("DELETE FROM checkpoints WHERE id = ?", number)
        self._drop_unused()

    def _drop_unused(self) -> None:
        run = self._database.run
        run("""DELETE FROM checkpoint_entries WHERE NOT EXISTS (
            SELECT 1 FROM checkpoints WHERE since <= id AND (until IS NULL OR id < until))""")
        run("DELETE FROM checkpoint_contents WHERE digest NOT IN (SELECT digest FROM checkpoint_entries)")
        run("UPDATE checkpoint_bytes SET total = (SELECT total(length(data)) FROM checkpoint_contents)")
