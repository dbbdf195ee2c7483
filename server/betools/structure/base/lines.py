"""Between byte offsets and lines, and what indentation says about blocks."""

import re
from array import array
from bisect import bisect_right
from functools import cached_property

_STRIDE_BYTES = 16_384
_NEWLINE = re.compile(b"\n")
_INDENT = re.compile(rb"[ \t]*")
_CODE_LINE = re.compile(rb"\n([ \t]*)(?!#|//|--|/\*|\*)(\S[^\r\n]*)")
_HEADER_GOES_ON = re.compile(rb"[{)\]>]|(?:else|elsif|when|rescue|ensure|where)\b|\w+:\s*$")
_BLOCK_CLOSER = re.compile(rb"\}|end\b")
_NOTHING_BUT_A_COMMENT = re.compile(rb"[ \t;,]*(?:(?:/\*.*?\*/|<!--.*?-->)[ \t]*)?(?://|#|--|\r?\n|\Z)")


class Lines:
    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def _starts(self) -> "array[int]":
        starts = array("I", [0])
        starts.extend(newline.end() for newline in _NEWLINE.finditer(self.data))
        return starts

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def start(self, offset: int) -> int:
        """Of the line that holds `offset`."""
        return self._starts[self.number(offset) - 1]

    def column(self, offset: int) -> int:
        return len(self.data[self.start(offset) : offset].decode(errors="replace")) + 1

    def span(self, line: int) -> range:
        """The bytes of a line; none for a line that the file lacks."""
        bounds = [*self._starts[line - 1 : line + 1], len(self.data)] if line > 0 else []
        return range(bounds[0], bounds[1]) if len(bounds) > 1 else range(0)

    def is_crowded(self, start: int, end: int) -> bool:
        """Whether other code stands on the first or last line of a range."""
        line_start = self.start(start)
        return line_start + indent_of(self.data, line_start) < start or not _NOTHING_BUT_A_COMMENT.match(
            self.data, end
        )


def line_span(data: bytes, line: int) -> range:
    """Like `Lines.span`, for one question about a file that is too large to index."""
    start, above = 0, line - 1
    while start < len(data) and (count := data.count(b"\n", start, start + _STRIDE_BYTES)) < above:
        start, above = start + _STRIDE_BYTES, above - count
    if start >= len(data):
        return range(0)
    for _ in range(above):
        start = data.index(b"\n", start) + 1
    return range(start, min(line_end(data, start) + 1, len(data)))


def line_start(data: bytes, offset: int) -> int:
    return data.rfind(b"\n", 0, offset) + 1


def line_end(data: bytes, offset: int) -> int:
    """Before the line's LF."""
    end = data.find(b"\n", offset)
    return len(data) if end < 0 else end


def indent_of(data: bytes, start_of_line: int) -> int:
    indent = _INDENT.match(data, start_of_line)
    assert indent
    return indent.end() - start_of_line


def trimmed_end(data: bytes, end: int) -> int:
    while end and data[end - 1] in b" \t\r\n":
        end -= 1
    return end


def indented_block_end(data: bytes, header: int, *, with_closer: bool) -> int:
    """Where the block that starts on the line of `header` ends, going by indentation alone."""
    indent = indent_of(data, line_start(data, header))
    end = trimmed_end(data, line_end(data, header))
    for line in _CODE_LINE.finditer(data, end):
        if len(line[1]) <= indent:
            level = len(line[1]) == indent and with_closer
            if level and _BLOCK_CLOSER.match(line[2]):
                return line.end()
            if not (level and _HEADER_GOES_ON.match(line[2])):
                break
        end = line.end()
    return end
