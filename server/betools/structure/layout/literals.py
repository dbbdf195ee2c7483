"""Strings and JSX text, as tokens that leave out their quote style and wrapping."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

_OPENING = re.compile(rb"""([A-Za-z]*)('{3}(?!$)|"{3}(?!$)|['"`])""")
_ESCAPE = re.compile(rb"""\\(['"])|(\\.)""", re.DOTALL)
_WORD = re.compile(rb"[^ \t\n]+")
_WRAP = re.compile(rb"[ \t]*\n[ \t\n]*")


class Token(NamedTuple):
    start: int
    end: int
    meaning: bytes


def opening_of(string: Node, data: bytes) -> re.Match[bytes] | None:
    """Give the prefix and the quote that open a string."""
    return _OPENING.match(data, string.start_byte, string.end_byte)


def string_parts(string: Node, opening: re.Match[bytes], parent: str) -> Iterator[Token | Node]:
    """Split a string into its runs of text, and the code that it holds between them."""
    data, (prefix, quote) = opening.string, opening.groups()
    has_escapes = b"r" not in prefix.lower() and quote != b"`" and parent != "jsx_attribute"

    def text(start: int, end: int) -> Iterator[Token]:
        if raw := data[start:end]:
            yield Token(start, end, _ESCAPE.sub(rb"\1\2", raw) if has_escapes else raw)

    yield Token(*opening.span(), prefix + b'"')
    position, end = opening.end(), string.end_byte - len(quote)
    for child in string.children:
        # Python's `{a = }` prints its own source.
        if child.type in ("interpolation", "template_substitution") and not _has_child(child, "="):
            yield from text(position, child.start_byte)
            yield child
            position = child.end_byte
    yield from text(position, end)
    yield Token(end, string.end_byte, b'"')


def _has_child(node: Node, kind: str) -> bool:
    return any(child.type == kind for child in node.children)


def plain_key(string: Node, data: bytes) -> bytes | None:
    """Give the name in `{"name": 1}`, if it needs no quotes."""
    pair, name = string.parent, data[string.start_byte + 1 : string.end_byte - 1]
    is_key = pair is not None and pair.child_by_field_name("key") == string
    return name if is_key and re.fullmatch(rb"[A-Za-z_$][\w$]*", name) else None


def jsx_parts(element: Node, data: bytes) -> Iterator[Token | Node]:
    """Split JSX as it is rendered: white space at a line break goes, but one space stays between words."""
    position = element.start_byte
    for child in element.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        start = position
        for word in _WORD.finditer(data, start, child.start_byte):
            space = _WRAP.sub(b"" if position == start else b" ", data[position : word.start()])
            yield Token(*word.span(), space + word[0])
            position = word.end()
        if (space := data[position : child.start_byte]) and b"\n" not in space:
            yield Token(position, child.start_byte, space)
        yield child
        position = child.end_byte
