"""Reads the files of a walk as text for one pattern, and does as little as it can for those that lack it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from betools.errors import EditError
from betools.fs.base import FileSystem
from betools.fs.ordinary import read_ordinary
from betools.locate.left_out import Reason
from betools.messages import say
from betools.search.pattern import Pattern
from betools.session.files import as_text, is_binary, is_shown_as_cells
from betools.structure.languages import language_of
from betools.text.codec import codec_for, wide_encoding_of
from betools.text.document import Document
from betools.text.search import PlainText

_PEEK_BYTES = 8000
_NUL, _CR = b"\0\r"
"""Python finds a number in bytes sooner than it finds other bytes."""
_WIDE_STARTS = (0x00, 0xFE, 0xFF)
"""The first bytes of the BOMs of UTF-16 and UTF-32."""


class Listener(NamedTuple):
    """Hears of the paths that are not searched in the usual way."""

    on_left_out: Callable[[Reason, str], None]
    on_unsearched: Callable[[str, str], None]
    """Takes a path whose matches may be missed, and the cause."""
    on_failure: Callable[[str, Exception], None]


class Sifter:
    def __init__(self, fs: FileSystem, pattern: Pattern, encoding: str | None, listener: Listener) -> None:
        self._fs, self.pattern, self.encoding = fs, pattern, encoding
        self._on_left_out, self._on_unsearched, self._on_failure = listener
        self._is_ascii = pattern.text.isascii()
        self._lacks_clue = pattern.clue.rules_out
        self._text_suffixes: set[str] = set()
        """Those of files that have been text. No other file with one is peeked at."""

    def skim(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Yield the files that may hold a match, each with its bytes unless it must be read with care.

        This reads the disk itself, so it is only for files that a walk of the disk has just let through.
        """
        rules_out = self._rules_out
        for path in paths:
            try:
                data = read_ordinary(path, rules_out if self._is_read_as_is(path) else _never)
            except (OSError, EditError):
                data = None
            if data != b"":
                yield path, data

    def read_text(self, path: str, data: bytes | None = None) -> bytes | None:
        """Return a file's plain text, or None if it is binary, cannot be read, or surely has no match.

        `data` is what `skim` gave for it, which holds no NUL.
        """
        try:
            is_read_as_is = self._is_read_as_is(path)
            if data is None:
                if self._starts_as_binary(path):
                    self._on_left_out("binary", path)
                    return None
                data = self._fs.read(path)
                if _NUL in data:
                    return self._unusual_text(path, data)
                if not data or (is_read_as_is and self._rules_out(data)):
                    return None
            if is_read_as_is and data.isascii() and _CR not in data:
                return data
            return self._unusual_text(path, data)
        except (OSError, EditError) as error:
            self._on_failure(path, error)
            return None

    def _is_read_as_is(self, path: str) -> bool:
        """Tell whether the ASCII in a file's bytes is that of its text."""
        return not self.encoding and not is_shown_as_cells(path, None)

    def _rules_out(self, data: bytes) -> bool:
        # A file that does not decode is reported, if it might hold the pattern's other characters.
        return data[0] not in _WIDE_STARTS and self._lacks_clue(data) and (self._is_ascii or data.isascii())

    def _unusual_text(self, path: str, data: bytes) -> bytes | None:
        document = Document(data, codec_for(self.encoding, data))
        if data[0] in _WIDE_STARTS and not document.codec.is_wide and (wide := wide_encoding_of(data)):
            self._check_wide(path, Document(data, codec_for(wide, data)), wide)
            return None
        if is_binary(document, path):
            self._on_left_out("binary", path)
            return None
        is_notebook = is_shown_as_cells(path, self.encoding)
        return self.text_of(path, as_text(document, path, self.encoding) if is_notebook else document)

    def text_of(self, path: str, document: Document) -> bytes:
        if not self._is_ascii and not document.data.isascii() and not document.decodes:
            self._on_unsearched(path, say("search.undecodable", encoding=document.codec.name))
        return PlainText(document).data

    def _check_wide(self, path: str, document: Document, encoding: str) -> None:
        """Point to a UTF-16 file that holds a match. Every tool needs to be told its encoding."""
        if document.decodes and self.pattern.occurs_in(PlainText(document).data):
            self._on_unsearched(path, say("search.wide", encoding=encoding))

    def _starts_as_binary(self, path: str) -> bool:
        """Look at the start of a file, which spares reading a film whole."""
        suffix = path[path.rfind(".") :]
        if self.encoding or suffix in self._text_suffixes:
            return False
        start = self._fs.peek(path, _PEEK_BYTES)
        if _NUL not in start:
            self._text_suffixes.add(suffix)
            return False
        # The last character may be cut short.
        may_be_source = language_of(path, start) and "\ufffd" not in start.decode(errors="replace")[:-1]
        return not may_be_source and not wide_encoding_of(start)


def _never(_: bytes) -> bool:
    return False
