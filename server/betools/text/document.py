"""A file's bytes, addressed by line."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from betools.text.codec import Codec, codec_for
from betools.text.hashing import HashedStart
from betools.text.line_index import LineIndex

CELLS = "::cells"
"""The `form` of a notebook's listing."""

_INDEXED_AT_ONCE = 8_000_000
_OFFSETS_KEPT = 1024
"""An edit asks for each of its offsets several times."""


class Span(NamedTuple):
    """Lines counted from 0, the end excluded. An empty span is the gap before line `start`."""

    start: int
    end: int

    def __str__(self) -> str:
        """Spell the lines as users count them: from 1, with the end included."""
        return f"{self.start + 1}-{self.end}" if self.end - self.start > 1 else str(self.end)


class Landmark(NamedTuple):
    """A named part of a document that no grammar finds, such as a notebook's cell."""

    name: str
    kind: str
    lines: Span


class Document:
    """The lines that tools see of one content of a file. It never changes.

    As a rule these are the file's own bytes. A subclass may show a file otherwise than it is stored.
    """

    form = ""
    """Tells the lines of such a subclass from those of the stored bytes, which have views of their own."""
    language_suffix = ""
    """What to add to the file's name for it to name the language of these lines."""

    def __init__(self, data: bytes, codec: Codec, *, exists: bool = True) -> None:
        self.data = data
        self.codec = codec
        self.exists = exists
        self._first = min(len(codec.bom), len(data))
        self._offsets: dict[int, int] = {}
        self._hashed = HashedStart()

    @property
    def stored(self) -> "Document":
        """Give the document of the bytes on disk."""
        return self

    def remarks_after(self, line: int) -> Sequence[str]:
        """Give the rows without numbers that a read shows under a line."""
        return ()

    def is_frame(self, line: int) -> bool:
        """Tell whether a line only separates the parts of the file, and holds none of its text."""
        return False

    def landmarks(self) -> list[Landmark]:
        return []

    def earlier(self, document: "Document") -> "Document":
        """Give a stored copy of an earlier version in the form that this one has."""
        return document

    def edited(self, data: bytes, start: int, end: int) -> "Document":
        """Make the document of new data that differs from ours only between these two of our offsets."""
        document = Document(data, codec_for(self.codec.name, data))
        document._hashed = self._hashed.up_to(start)
        if not self.codec.is_wide:
            document._index = self._index.edited(data, start, end)
        return document

    @cached_property
    def digest(self) -> bytes:
        """Identify the content. A missing file's digest is empty."""
        digest, self._hashed = self._hashed.finish(self.data)
        return digest if self.exists else b""

    @cached_property
    def unterminated(self) -> bool:
        """Tell whether the last line lacks its newline."""
        return len(self.data) > self._first and not self._line_ends.endswith(b"\n")

    @cached_property
    def total(self) -> int:
        # A notebook's JSON may be huge, and nothing else needs its index.
        skips_index = len(self.data) > _INDEXED_AT_ONCE and "_index" not in vars(self)
        newlines = self._line_ends.count(b"\n") if skips_index else self._index.counts[-1]
        return newlines + 1 if self.unterminated else newlines

    @cached_property
    def decodes(self) -> bool:
        return self.codec.decodes(self.data)

    @cached_property
    def utf8(self) -> bytes:
        """Give the text as the parser takes it."""
        body = self.data[self._first :]
        return body if self.codec.name == "utf-8" else self.codec.show(body).encode()

    @cached_property
    def is_misread_utf8(self) -> bool:
        """Tell whether a file that is read in another encoding is valid UTF-8, which is seldom by chance."""
        if self.codec.is_unicode or self.data.isascii():
            return False
        return codec_for(None, b"").decodes(self.data)

    @property
    def ends_lines_with_cr(self) -> bool:
        """Tell whether a CR alone ends each line, as on classic Mac OS."""
        cr = self.codec.crlf.removesuffix(self.codec.lf)
        return (
            self.total == 1
            and self.unterminated
            and cr in self.data
            and "\r" in self.lines(Span(0, 1))[0][:-1]
        )

    @property
    def closing_newline(self) -> bytes:
        """Give the newline that an unterminated last line gets when lines come after it."""
        codec = self.codec
        # A bare LF would turn a CR that belongs to the line into part of its ending.
        ends_in_cr = self.data.endswith(codec.crlf.removesuffix(codec.lf))
        return codec.crlf if ends_in_cr else self.ending(self.total) or codec.lf

    def offset(self, line: int) -> int:
        """Give the offset at which a line starts. For `total`, it is the end of the file."""
        if line not in self._offsets:
            if len(self._offsets) > _OFFSETS_KEPT:
                self._offsets.clear()
            self._offsets[line] = self._index.after_newline(line) if line else self._first
        return self._offsets[line]

    def line_at(self, offset: int) -> int:
        return self._index.newlines_before(offset)

    def slice(self, span: Span) -> bytes:
        return self.data[self.offset(span.start) : self.offset(span.end)]

    def whole_lines(self, span: Span) -> bytes:
        """Give the bytes of the lines, with a newline added to an unterminated last one."""
        data = self.slice(span)
        return data + self.closing_newline if data and self.unterminated and span.end == self.total else data

    def text(self, span: Span) -> str:
        """Decode the lines so that stray bytes survive."""
        return self.codec.decode(self.slice(span))

    def lines(self, span: Span) -> list[str]:
        """Give the lines for display: without their endings, and with U+FFFD for what does not decode."""
        return split_lines(self.codec.show(self.slice(span)))

    def ending(self, line: int) -> bytes:
        """Give the newline of a line, or else of the nearest line that has one. It is empty if none has."""
        line = min(max(line, 0), self._index.counts[-1] - 1)
        if line < 0:
            return b""
        return (
            self.codec.crlf
            if self.data.endswith(self.codec.crlf, 0, self.offset(line + 1))
            else self.codec.lf
        )

    @cached_property
    def _index(self) -> LineIndex:
        return LineIndex.of(self._line_ends)

    @cached_property
    def _line_ends(self) -> bytes:
        """Give bytes as long as the data, in which 0x0A stands where a line ends and nowhere else."""
        if not self.codec.is_wide:
            return self.data
        # In UTF-16 other characters hold that byte too.
        marks = bytearray(len(self.data))
        width = len(self.codec.lf)
        for found in re.finditer(b"(?=%b)" % re.escape(self.codec.lf), self.data):
            if found.start() % width == 0:
                marks[found.start() + width - 1] = 0x0A
        return bytes(marks)


def split_lines(text: str) -> list[str]:
    """Split at LF and CRLF alone, unlike `str.splitlines`. One final newline is optional."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
