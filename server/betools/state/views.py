"""The ids that name a file's version for callers, and the lines that callers were shown."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from betools.limits import VIEW_SECONDS
from betools.state.database import Database
from betools.text.document import Span
from betools.text.line_sets import union

_SHORT_LENGTH = 6

_read_spans = msgspec.msgpack.Decoder(list[Span]).decode


class Shown(NamedTuple):
    """The lines that replies have shown of one content of one file, whichever view names it."""

    lines: list[Span]
    edit_view: str | None
    """The id that the edit which made this content returned."""


class ShownVersion(NamedTuple):
    version: int
    digest: bytes
    encoded_lines: bytes

    @property
    def lines(self) -> list[Span]:
        """Decode them only now, since most edits need just the versions."""
        return _read_spans(self.encoded_lines)


class Views:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, version: int) -> str:
        with self._database.transaction():
            while self._starting_with(short_form(view := new_view_id())):
                pass
            self._database.run(
                "INSERT INTO views (id, version, created) VALUES (?, ?, ?)", view, version, time.time()
            )
        return view

    def version_of(self, view: str) -> int | None:
        """Look up a view by its whole id or by its short form."""
        view = view.strip().lower()
        if not view.isascii() or len(view) not in (_SHORT_LENGTH, 36):
            return None
        versions = self._starting_with(view)
        return versions[0] if len(versions) == 1 else None

    def shown(self, path: str, digest: bytes) -> Shown:
        query = "SELECT lines, edit_view FROM shown WHERE path = ? AND digest = ?"
        row = self._database.run(query, os.fsencode(path), digest).fetchone()
        return Shown(_read_spans(row[0]), row[1]) if row else Shown([], None)

    def recently_shown(self, path: str, count: int) -> list[ShownVersion]:
        """Give the newest versions of a file of which replies have shown lines, the newest first."""
        query = """SELECT id, digest, lines FROM versions JOIN shown USING (path, digest)
            WHERE path = ? ORDER BY id DESC LIMIT ?"""
        rows = self._database.run(query, os.fsencode(path), count)
        return [ShownVersion(*row) for row in rows]

    def confirm_numbers(self, view: str) -> None:
        """Mark a view that came with a doubt about the caller's numbers. Using it answers the doubt."""
        with self._database.transaction():
            self._database.run("UPDATE views SET confirms_numbers = 1 WHERE id = ?", view)

    def confirms_numbers(self, view: str) -> bool:
        start = view.strip().lower()
        query = "SELECT max(confirms_numbers) FROM views WHERE id BETWEEN ? AND ?"
        return bool(self._database.value(query, start, f"{start}~"))

    def add_shown(
        self, path: str, digest: bytes, lines: Iterable[Span], edit_view: str | None = None
    ) -> Shown:
        """Add to the lines that were shown, and return them as they were before."""
        with self._database.transaction():
            known = self.shown(path, digest)
            merged = Shown(union([*known.lines, *lines]), edit_view or known.edit_view)
            if merged != known:
                self.set_shown(path, digest, merged)
        return known

    def set_shown(self, path: str, digest: bytes, shown: Shown) -> None:
        values = os.fsencode(path), digest, msgspec.msgpack.encode(shown.lines), shown.edit_view
        with self._database.transaction():
            self._database.run("INSERT OR REPLACE INTO shown VALUES (?, ?, ?, ?)", *values)

    def _starting_with(self, start: str) -> list[int]:
        query = "SELECT version FROM views WHERE id BETWEEN ? AND ? AND created > ?"
        rows = self._database.run(query, start, f"{start}~", time.time() - VIEW_SECONDS)
        return [version for (version,) in rows]


def short_form(view: str) -> str:
    return view[:_SHORT_LENGTH]


def new_view_id() -> str:
    """A UUID v4 that starts with six decimal digits, which cost a model two tokens.

    The first is not 0, so that they survive being sent as a number. The uuid module would add a
    tenth to the time of a CLI call.
    """
    digits = f"{100_000 + int.from_bytes(os.urandom(8)) % 900_000}{os.urandom(13).hex()}"
    variant = "89ab"[int(digits[16], 16) % 4]
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:]}"
