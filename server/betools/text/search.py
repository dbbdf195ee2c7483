"""A document as plain text for searching, the way back to its bytes, and the search for literal text."""

import re
from collections.abc import Iterator

from betools.errors import EncodingError
from betools.messages import say
from betools.text.codec import Codec, codec_for
from betools.text.document import Document, Span

_UNREADABLE = "[\ufffd\ud800-\udfff]"
"""What a read shows as U+FFFD."""


def plain_text(data: bytes, codec: Codec) -> bytes:
    """Convert lines of a file, without its BOM, to UTF-8 with LF endings. Bytes that do not decode stay."""
    if codec.name != "utf-8":
        data = codec.decode(data).encode("utf-8", codec.lossless)
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


class PlainText:
    """A document as UTF-8 with LF endings and no BOM. Its positions are offsets in `data`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._first = document.offset(0)
        self.data = plain_text(document.data[self._first :], document.codec)
        self._is_same = document.codec.name == "utf-8" and len(self.data) == len(document.data) - self._first
        self._line, self._position, self._offset = 0, 0, self._first
        """The last place that was mapped. Matches come in order, so the next one is found from there."""

    def part(self, span: Span) -> slice:
        """Return where some lines are in `data`."""
        document = self.document
        start = len(plain_text(document.slice(Span(0, span.start)), document.codec))
        if span.end == document.total:
            return slice(start, len(self.data))
        return slice(start, start + len(plain_text(document.slice(span), document.codec)))

    def line_at(self, position: int) -> int:
        return self.document.line_at(self._offset_at(position))

    def byte_range(self, start: int, end: int) -> tuple[int, int]:
        """Return the document's offsets for a range. Raise `EncodingError` if it has no bytes of its own."""
        if self._is_same:
            return self._first + start, self._first + end
        codec = self.document.codec
        first, last = self._offset_at(start), self._offset_at(end)
        if (
            codec.name != "utf-8"
            and plain_text(self.document.data[first:last], codec) != self.data[start:end]
        ):
            # An encoding with shift states, or one that spells a character in two lengths.
            raise EncodingError(say("search.no_own_bytes", encoding=codec.name))
        return first, last

    def _offset_at(self, position: int) -> int:
        data, codec = self.data, self.document.codec
        if position < self._position:
            self._line, self._position, self._offset = 0, 0, self._first
        if newlines := data.count(b"\n", self._position, position):
            self._line += newlines
            self._offset = self.document.offset(self._line)
            self._position = data.rindex(b"\n", self._position, position) + 1
        self._offset += len(codec.encode(data[self._position : position].decode("utf-8", codec.lossless)))
        self._position = position
        return self._offset


class Search:
    """Finds text in a document as a read shows it, whichever newline each of them uses."""

    def __init__(self, document: Document, text: str) -> None:
        self._plain, self._text = PlainText(document), text.replace("\r\n", "\n")
        self._haystack = self._plain.data
        if document.unterminated and text.endswith("\n"):
            # The last line may be named with the newline that it lacks.
            self._haystack += b"\n"

    def occurrences(self, first_line: int = 0) -> Iterator[tuple[int, int]]:
        """Yield byte ranges of the document. They may overlap."""
        plain = self._plain
        position = plain.part(Span(first_line, plain.document.total)).start
        found = self._as_shown(position) if "\ufffd" in self._text else self._exactly(position)
        return (plain.byte_range(start, min(end, len(plain.data))) for start, end in found)

    def _exactly(self, position: int) -> Iterator[tuple[int, int]]:
        needle = codec_for(None, b"").encode(self._text)
        while (start := self._haystack.find(needle, position)) >= 0:
            yield start, start + len(needle)
            position = start + 1

    def _as_shown(self, position: int) -> Iterator[tuple[int, int]]:
        """Let each run of U+FFFD stand for a whole run of bytes that do not decode."""
        errors = self._plain.document.codec.lossless
        runs = re.split("\ufffd+", self._text)
        pattern = f"(?<!{_UNREADABLE}){_UNREADABLE}++".join(map(re.escape, runs))
        text, counted = self._haystack[position:].decode(errors=errors), 0
        for found in re.finditer(f"(?=({pattern}))", text):
            position += len(text[counted : found.start()].encode(errors=errors))
            counted = found.start()
            yield position, position + len(found[1].encode(errors=errors))
