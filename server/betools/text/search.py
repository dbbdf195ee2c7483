"""Finds text in a document as a read shows it, whichever newline each of them uses."""

from bisect import bisect_left
from collections.abc import Iterator

from betools.text.codec import codec_for
from betools.text.document import Document, Span


class Search:
    def __init__(self, document: Document, text: str) -> None:
        codec = document.codec
        self._document = self._plain = document
        # Elsewhere bytes are no guide: a character may have two spellings, or a second byte that
        # looks like ASCII, and U+FFFD stands for whatever did not decode.
        self._is_decoded = codec.name != "utf-8" or "\ufffd" in text
        if self._is_decoded or b"\r\n" in document.data:
            data = document.data[document.offset(0) :]
            data = codec.show(data).encode() if self._is_decoded else data
            self._plain = Document(data.replace(b"\r\n", b"\n"), codec_for(None, b""))
        self._needle = self._plain.codec.encode(text.replace("\r\n", "\n"))
        self._haystack = self._plain.data
        if document.unterminated and text.endswith("\n"):
            # The last line may be named with the newline that it lacks.
            self._haystack += b"\n"

    def occurrences(self, first_line: int = 0) -> Iterator[tuple[int, int]]:
        """Byte ranges of the document. They may overlap."""
        start = self._plain.offset(first_line) - 1
        while (start := self._haystack.find(self._needle, start + 1)) >= 0:
            yield self._in_document(start), self._in_document(start + len(self._needle))

    def _in_document(self, offset: int) -> int:
        offset = min(offset, len(self._plain.data))
        line = self._plain.line_at(offset)
        head = self._plain.data[self._plain.offset(line) : offset]
        if not self._is_decoded or not head:
            return self._document.offset(line) + len(head)
        return self._document.offset(line) + byte_length(self._document, line, len(head.decode()))


def byte_length(document: Document, line: int, characters: int) -> int:
    """How many bytes the first characters of a line take, counted as a read shows them."""
    data, show = document.slice(Span(line, line + 1)), document.codec.show
    whole = show(data)
    # A character that is cut short shows as U+FFFD, so this may stop a few bytes early.
    first = bisect_left(range(len(data)), characters, key=lambda length: len(show(data[:length])))
    lengths = range(first, min(len(data), first + 8) + 1)
    return next((each for each in lengths if show(data[:each]) + show(data[each:]) == whole), first)
