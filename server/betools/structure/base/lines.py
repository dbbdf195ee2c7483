"""The line around a byte offset, and what indentation says about blocks."""

import re

_INDENT = re.compile(rb"[ \t]*")
_CODE_LINE = re.compile(rb"\n([ \t]*)(?!#|//|--|/\*|\*)(\S[^\r\n]*)")
_HEADER_GOES_ON = re.compile(rb"[{)\]>]|(?:else|elsif|when|rescue|ensure|where)\b|\w+:\s*$")
_BLOCK_CLOSER = re.compile(rb"\}|end\b")
_NOTHING_BUT_A_COMMENT = re.compile(rb"[ \t;,]*(?:(?:/\*.*?\*/|<!--.*?-->)[ \t]*)?(?://|#|--|\r?\n|\Z)")


def line_start(data: bytes, offset: int) -> int:
    return data.rfind(b"\n", 0, offset) + 1


def line_end(data: bytes, offset: int) -> int:
    """Find the LF that ends the line at `offset`, or else the end of the data."""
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


def is_crowded(data: bytes, start: int, end: int) -> bool:
    """Tell whether other code stands on the first or the last line of a byte range."""
    first_line = line_start(data, start)
    return first_line + indent_of(data, first_line) < start or not _NOTHING_BUT_A_COMMENT.match(data, end)


def indented_block_end(data: bytes, header: int, *, with_closer: bool) -> int:
    """Find the end of the block that starts on the line of `header`, going by indentation alone."""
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
