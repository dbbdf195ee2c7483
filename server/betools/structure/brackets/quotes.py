"""Finds the quote that nothing closes. The parser often trips far from it, so the text has a say."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.brackets.tokens import Token, quote
from betools.structure.languages import Language

_QUOTE_OR_ESCAPE = re.compile(rb"""\\.|["']""")


def loose_quotes(parent: Node, children: list[Node], data: bytes, language: Language) -> Iterator[Token]:
    """Find the quotes that the parser could not make a string of."""
    quotes = language.quotes.split()
    marks = [child for child in children if child.type in quotes]
    # Where a whole string is one token, an unfinished one is text that the parser could not read at all.
    for node in filter(_is_unreadable, children):
        if (first := data[node.start_byte : node.start_byte + 1].decode("latin-1")) in quotes:
            yield quote(node.start_byte, first)
    if parent.is_error or any(mark.is_missing for mark in marks):
        for mark in marks:
            if text := data[mark.start_byte : mark.end_byte].decode(errors="replace").lstrip("bfrtuBFRTU"):
                yield quote(mark.end_byte - len(text), text)


def _is_unreadable(node: Node) -> bool:
    return node.is_error and not node.child_count


def unclosed(marks: list[Token], data: bytes) -> Iterator[Token]:
    """Keep the quotes that have no partner.

    A sound string in broken code falls apart, but its quotes pair up.
    """
    opened: Token | None = None
    for mark in marks:
        if opened and opened.name in ("'", '"') and data.find(b"\n", opened.start, mark.start) >= 0:
            yield opened
            opened = None
        if opened is None:
            opened = mark
        elif opened.name == mark.name:
            opened = None
    if opened:
        yield opened


def runaway_quote(root: Node, data: bytes, language: Language) -> Token | None:
    """Find the first string that is left open at the end of a line by mistake.

    A string that is meant to span lines ends on a line with an odd number of quotes. So the next line with
    quotes must have an even number.
    """
    found = []
    for mark in (b'"', b"'"):
        lines = [_unescaped(mark, line) for line in re.finditer(rb"(?m)^[^%s\n]*+%s.*" % (mark, mark), data)]
        for line, following in pairwise([*filter(None, lines), []]):
            if len(line) % 2 and not len(following) % 2 and _opens_string(root, data, line[-1], language):
                found.append(quote(line[-1], mark.decode()))
                break
    return min(found, default=None)


def _unescaped(mark: bytes, line: re.Match[bytes]) -> list[int]:
    check_time()
    return [each.start() for each in _QUOTE_OR_ESCAPE.finditer(line.string, *line.span()) if each[0] == mark]


def _opens_string(root: Node, data: bytes, offset: int, language: Language) -> bool:
    check_time()
    leaf = root.descendant_for_byte_range(offset, offset + 1)
    if leaf is None or leaf.type not in language.quotes.split() or data[offset - 1] == data[offset]:
        return False
    parent = leaf.parent
    return parent is not None and (parent.is_error or parent.end_byte > leaf.end_byte or parent.has_error)
