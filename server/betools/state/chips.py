"""Saved text: deleted lines, and the content of calls that failed."""

import os
import time

import msgspec

from betools.limits import CHIPS, STATE_BYTES
from betools.state.database import Database
from betools.text.codec import Codec

CHIP_SECONDS = 24 * 3600
_CHIP_BYTES = STATE_BYTES // 2


class Part(msgspec.Struct, frozen=True):
    """One text. A failed batch has several."""

    file: str
    data: bytes
    original: tuple[str, bytes] | None = None
    """For text cut from a file that is not in Unicode: its encoding, and the bytes that it had."""

    @classmethod
    def of(cls, file: str, text: str, original: tuple[str, bytes] | None = None) -> "Part":
        # Lone surrogates stand for a file's undecodable bytes, which must come back as they were.
        return cls(file.encode(errors="replace").decode(), text.encode(errors="surrogatepass"), original)

    @classmethod
    def cut_from(cls, file: str, codec: Codec, data: bytes) -> "Part":
        return cls.of(file, codec.decode(data), None if codec.is_unicode else (codec.name, data))

    def text_for(self, codec: Codec) -> str:
        """Give the text that puts the very bytes that were cut into a file of that encoding."""
        if self.original and self.original[0] == codec.name:
            return codec.carried(self.original[1])
        return self.text

    @property
    def text(self) -> str:
        return self.data.decode(errors="surrogatepass")


class Chip(msgspec.Struct, frozen=True):
    tool: str
    reason: str
    """"deleted", "broken_json" or the error's code."""
    created: float
    parts: list[Part]
    arguments: str = ""
    """The rest of the call, as JSON."""
    complete: bool = True
    kept: bytes = b""
    """The good edits of a failed batch or patch."""
    owner: str = ""
    """The session that saved it."""
    paths: list[bytes] = []
    """The files that its text came from or was meant for. Only a caller who may read them all sees it."""

    @property
    def has_text(self) -> bool:
        return bool(self.kept) or any(part.data for part in self.parts)


_read_chip = msgspec.msgpack.Decoder(Chip).decode


class Chips:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, chip: Chip) -> tuple[str | None, list[str]]:
        """Store a chip. Return its id, and the ids of the chips with text that were evicted for it.

        Chips without text are evicted first. If this one is among them, its id is None.
        """
        database = self._database
        with database.transaction():
            self.forget_expired()
            chip_id = os.urandom(3).hex()
            while self.find(chip_id):
                chip_id = os.urandom(3).hex()
            record = msgspec.msgpack.encode(chip)
            database.run("INSERT INTO chips VALUES (NULL, ?, ?, ?)", chip_id, record, chip.created)
            sizes = dict(database.run("SELECT id, length(record) FROM chips ORDER BY position DESC"))
            if len(sizes) <= CHIPS and sum(sizes.values()) <= _CHIP_BYTES:
                return chip_id, []
            with_text = {other for other, each in self.newest_first() if each.has_text}
            evicted, total = [], 0
            for rank, other in enumerate(sorted(sizes, key=lambda other: other not in with_text)):
                total += sizes[other]
                if rank >= CHIPS or (rank and total > _CHIP_BYTES):
                    self.forget(other)
                    evicted.append(other)
        return None if chip_id in evicted else chip_id, [other for other in evicted if other in with_text]

    def find(self, chip_id: str) -> Chip | None:
        query = "SELECT record FROM chips WHERE id = ? AND created > ?"
        record = self._database.value(query, chip_id, time.time() - CHIP_SECONDS)
        return _read_chip(record) if record else None

    def newest_first(self) -> list[tuple[str, Chip]]:
        query = "SELECT id, record FROM chips WHERE created > ? ORDER BY position DESC"
        rows = self._database.run(query, time.time() - CHIP_SECONDS)
        return [(chip_id, _read_chip(record)) for chip_id, record in rows]

    def forget(self, chip_id: str) -> None:
        self._database.run("DELETE FROM chips WHERE id = ?", chip_id)

    def forget_expired(self) -> None:
        self._database.run("DELETE FROM chips WHERE created <= ?", time.time() - CHIP_SECONDS)


def upgrade_records(database: Database) -> None:
    """Start the life of older chips now. They were saved when chips did not expire."""
    database.run("UPDATE chips SET created = ?", time.time())
