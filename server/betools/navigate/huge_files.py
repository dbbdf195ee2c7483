"""Reads some lines of a file that is past the size limit, such as the end of a log."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from typing import BinaryIO

from betools.errors import BinaryFileError, TooLargeError, os_errors
from betools.limits import MIB
from betools.locate.addresses import Numbers
from betools.messages import say
from betools.navigate.excerpts import Excerpt, is_tail, page_of, spans_of
from betools.navigate.pages import Page
from betools.results.reading import ReadResult
from betools.session.files import FileName
from betools.session.session import Session
from betools.text.codec import Codec, codec_for, wide_encoding_of
from betools.text.document import Document, Span
from betools.text.line_index import LineIndex

COUNTED_BYTES = 4096 * MIB
"""Numbering lines means counting them from the top, which takes about a second for each gigabyte."""
_BLOCK_BYTES = MIB
"""Also the most that is read of one range."""


def huge_file_page(session: Session, file: FileName, ranges: Sequence[Numbers], encoding: str | None) -> Page:
    blank = ReadResult(file=file.name)
    with os_errors(file.name), session.fs.stream(file.path) as stream:
        head = stream.read(4)
        codec = codec_for(encoding, head)
        if codec.is_wide or wide_encoding_of(head):
            raise TooLargeError(say("read.huge_wide", file=file.name))
        huge = _HugeFile(stream, codec)
        if huge.size > COUNTED_BYTES:
            excerpts = _uncounted(huge, file.name, ranges)
            blank.warnings.append(say("read.uncounted", file=file.name, limit=COUNTED_BYTES // MIB // 1024))
        else:
            blank.total = huge.count_lines()
            spans = spans_of(ranges, file.name, blank.total, blank.warnings.append)
            excerpts = [huge.tail(spans[0])] if is_tail(ranges) else [huge.excerpt(span) for span in spans]
    for wanted, document, above, _ in excerpts:
        held = document.slice(Span(max(wanted.start - above, 0), wanted.end - above))
        # A log that was cut while it was open starts with NULs, so only lines full of nothing else count.
        if all(b"\0" in line for line in held.splitlines()[-3:]) and held:
            raise BinaryFileError(say("file.binary", file=file.name))
    blank.warnings.append(say("read.huge", file=file.name))
    return page_of(blank, excerpts)


class _HugeFile:
    def __init__(self, stream: BinaryIO, codec: Codec) -> None:
        self._stream, self._codec = stream, codec
        self.size = stream.seek(0, os.SEEK_END)
        """Fixed now, since a log may grow while it is read."""
        self._newlines = [0]
        """How many come before each block that has been counted."""

    def count_lines(self, until: int | None = None) -> int:
        """Count the lines, or stop once `until` newlines have been passed."""
        for start in range(0, min(self.size, COUNTED_BYTES), _BLOCK_BYTES):
            self._newlines.append(self._newlines[-1] + self._block_at(start).count(b"\n"))
            if until is not None and self._newlines[-1] >= until:
                break
        return self._newlines[-1] + (until is None and self._block_at(self.size - 1) != b"\n")

    def excerpt(self, span: Span) -> Excerpt:
        start = len(self._codec.bom)
        if span.start:
            block = bisect_left(self._newlines, span.start) - 1
            index = LineIndex.of(self._block_at(block * _BLOCK_BYTES))
            start = block * _BLOCK_BYTES + index.after_newline(span.start - self._newlines[block])
        data = self._block_at(start)
        if start + len(data) < self.size:
            data = data[: data.rfind(b"\n") + 1] or data
        return Excerpt(span, self._document(data), span.start)

    def tail(self, span: Span) -> Excerpt:
        data = self._block_at(max(self.size - _BLOCK_BYTES, 0))
        document = self._document(data.partition(b"\n")[2] or data if len(data) < self.size else data)
        return Excerpt(span, document, span.end - document.total, keeps_end=True)

    def _document(self, data: bytes) -> Document:
        return Document(data, self._codec._replace(bom=b""))

    def _block_at(self, start: int) -> bytes:
        self._stream.seek(start)
        return self._stream.read(min(_BLOCK_BYTES, self.size - start))


def _uncounted(huge: _HugeFile, name: str, ranges: Sequence[Numbers]) -> list[Excerpt]:
    """Serve a file that is too long to count. Its last line has the number -1."""
    if is_tail(ranges):
        return [huge.tail(Span(ranges[0][0] - 1, -1))]
    last = max(last for _, last in ranges)
    if any(first < 1 for first, _ in ranges) or huge.count_lines(until=last) < last:
        raise TooLargeError(say("read.uncounted", file=name, limit=COUNTED_BYTES // MIB // 1024))
    return [huge.excerpt(span) for span in spans_of(ranges, name, last, lambda _: None)]
