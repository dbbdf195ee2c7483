"""A file as patterns see it, and the way back from a match to the file's own bytes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from betools.errors import EncodingError, InvalidError, TooLargeError
from betools.limits import FILE_BYTES, MIB, REPLACEMENTS
from betools.messages import say
from betools.search.pattern import Match, Pattern
from betools.text.codec import Codec
from betools.text.document import Document, Span

_ESCAPE = re.compile(r"\\(?:([0-9]{1,2})|g<(\w+)>|([\\nt]))")
_DOLLAR = re.compile(r"\$\{?([1-9]|(?<=\{)\w+)\}?")
_MANY = 5000
_ESCAPED = {"\\": "\\", "n": "\n", "t": "\t"}


class Replacement(NamedTuple):
    start: int
    end: int
    data: bytes


def plain_text(data: bytes, codec: Codec) -> bytes:
    """Lines of a file, its BOM left out, as UTF-8 with LF endings. Bytes that do not decode stay."""
    if codec.name != "utf-8":
        data = codec.decode(data).encode("utf-8", codec.lossless)
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


class Template:
    """What a match becomes. With a regex it may hold `\\1`, `\\g<name>`, `\\n`, `\\t` and `\\\\`.

    One is made for each call, whose number of matches and whose new text it limits.
    """

    def __init__(self, pattern: Pattern, content: str) -> None:
        content = content.replace("\r\n", "\n")
        self._parts: list[str | int] = []
        position = 0
        for found in _ESCAPE.finditer(content) if pattern.is_regex else ():
            group = found[1] or found[2]
            if group and group not in pattern.groups:
                raise InvalidError(say("search.no_group", group=found[0]))
            self._parts.append(content[position : found.start()])
            self._parts.append(pattern.groups[group] if group else _ESCAPED[found[3]])
            position = found.end()
        self._parts.append(content[position:])
        self.matches_left, self._characters_left = REPLACEMENTS, FILE_BYTES
        dollars = _DOLLAR.finditer(content) if pattern.is_regex and len(pattern.groups) > 1 else ()
        self.dollar = next((found for found in dollars if found[1] in pattern.groups), None)
        """A group named as other tools name it, which is plain text here."""

    def filled(self, text: bytes, match: Match, errors: str) -> str:
        parts = []
        for part in self._parts:
            parts.append(
                part if isinstance(part, str) else text[slice(*match.span(part))].decode("utf-8", errors)
            )
            self._characters_left -= len(parts[-1])
            if self._characters_left < 0:
                raise _too_much()
        return "".join(parts)


def replacements(
    name: str, document: Document, span: Span, pattern: Pattern, template: Template
) -> Iterator[Replacement]:
    """One for each match in the lines, in order. New lines end as the line of the match does."""
    codec = document.codec
    text = plain_text(document.slice(span), codec)
    cursor = _Cursor(document, span.start, text)
    matches = pattern.matches(text, template.matches_left + 1)
    template.matches_left -= len(matches)
    if template.matches_left < 0:
        raise _too_much()
    for match in matches:
        first, last = match.span()
        start = cursor.advance(first)
        content = template.filled(text, match, codec.lossless)
        if codec.bom and start == len(codec.bom):
            content = content.lstrip("\ufeff")
        if "\n" in content and document.ending(cursor.line) == codec.crlf:
            content = content.replace("\n", "\r\n")
        end = cursor.advance(last)
        if codec.name != "utf-8" and plain_text(document.data[start:end], codec) != text[first:last]:
            # An encoding with shift states, in which a piece of text has no bytes of its own.
            raise EncodingError(say("text.unknown_encoding", encoding=codec.name))
        if codec.name == "utf-8" and not document.decodes and _may_split_character(document.data, start):
            raise EncodingError(say("search.half_character", file=name, line=document.line_at(start) + 1))
        yield Replacement(start, end, codec.encode(content))


def joined(document: Document, found: list[Replacement]) -> Iterator[Replacement]:
    """As one, the matches that touch, and those that share a line because a newline between them goes.

    Each range costs far more than finding it did, so of very many, those on neighbouring lines join too.
    """
    data, lf = document.data, document.codec.lf
    are_many = len(found) > _MANY
    start = end = found[0].start
    parts: list[bytes] = []
    for each in found:
        if end > start and data.endswith(lf, 0, end):
            is_apart = document.line_at(each.start) > document.line_at(end)
        else:
            is_apart = data.count(lf, end, each.start) > 1 if are_many else each.start > end
        if is_apart:
            yield Replacement(start, end, b"".join(parts))
            start, end, parts = each.start, each.start, []
        parts += data[end : each.start], each.data
        end = each.end
    yield Replacement(start, end, b"".join(parts))


def _too_much() -> TooLargeError:
    return TooLargeError(say("search.too_much", count=REPLACEMENTS, limit=FILE_BYTES // MIB))


def _may_split_character(data: bytes, offset: int) -> bool:
    """In GBK, Big5 and Shift JIS, a character's second byte may look like a letter."""
    start = offset
    while start and data[start - 1] >= 0x80:
        start -= 1
    return (offset - start) % 2 == 1 and data[offset : offset + 1] >= b"@"


class _Cursor:
    """Turns rising offsets in the plain text into offsets in the document."""

    def __init__(self, document: Document, line: int, text: bytes) -> None:
        self._document, self._text = document, text
        self.line = line
        self._position, self._offset = 0, document.offset(line)

    def advance(self, position: int) -> int:
        text, codec = self._text, self._document.codec
        if newlines := text.count(b"\n", self._position, position):
            self.line += newlines
            self._offset = self._document.offset(self.line)
            self._position = text.rindex(b"\n", self._position, position) + 1
        self._offset += len(codec.encode(text[self._position : position].decode("utf-8", codec.lossless)))
        self._position = position
        return self._offset
