"""Turns the rewrites of a file's plain text into replacements of its own bytes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from betools.errors import EncodingError, TooLargeError
from betools.limits import FILE_BYTES, MIB, REPLACEMENTS
from betools.messages import say
from betools.text.document import Document
from betools.text.search import PlainText

_MANY = 5000


class Rewrite(NamedTuple):
    """New text, with LF endings, for a range of the plain text."""

    start: int
    end: int
    text: str
    matches: int = 1
    """More than one where it takes in matches that are nested in it."""


class Replacement(NamedTuple):
    """New bytes for a range of the file."""

    start: int
    end: int
    data: bytes


class Allowance:
    """What is left of the matches and the new text that one call may have."""

    def __init__(self) -> None:
        self.matches, self.characters = REPLACEMENTS, FILE_BYTES

    def spend(self, matches: int, characters: int) -> None:
        self.matches -= matches
        self.characters -= characters
        if self.matches < 0 or self.characters < 0:
            raise TooLargeError(say("search.too_much", count=REPLACEMENTS, limit=FILE_BYTES // MIB))


def replacements(
    name: str, plain: PlainText, rewrites: Iterable[Rewrite], *, ends_by_character: bool
) -> Iterator[Replacement]:
    """Yield one for each rewrite. New lines end as the line of the match does.

    `ends_by_character` says that the character after a match had a say in where it ends, as for `\\w+`.
    """
    document, codec = plain.document, plain.document.codec
    for rewrite in rewrites:
        start, end = plain.byte_range(rewrite.start, rewrite.end)
        if not document.decodes and _touches_unknown_character(plain.data, rewrite, ends_by_character):
            line = document.line_at(start) + 1
            raise EncodingError(say("search.half_character", file=name, encoding=codec.name, line=line))
        content = rewrite.text
        if codec.bom and start == len(codec.bom):
            content = content.lstrip("\ufeff")
        if "\n" in content and document.ending(document.line_at(start)) == codec.crlf:
            content = content.replace("\n", "\r\n")
        yield Replacement(start, end, codec.encode(content))


def joined(document: Document, found: list[Replacement]) -> Iterator[Replacement]:
    """Join the replacements that touch, and those that come to share a line because a newline goes.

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


def _touches_unknown_character(text: bytes, rewrite: Rewrite, ends_by_character: bool) -> bool:
    """Tell whether an end of a match touches a byte beyond ASCII, with no space between them.

    In a file that does not decode, nothing says where such a character ends, or whether it is a letter.
    """
    for edge in (rewrite.start, rewrite.end):
        before, after = text[max(edge - 1, 0) : edge].strip(), text[edge : edge + 1].strip()
        if before and after and (not before.isascii() or (ends_by_character and not after.isascii())):
            return True
    return False
