"""Finds the fields of a string that is filled from the module's names, as `"{a}".format(**globals())` is."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.python.nodes import parts_of

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_FILLING = re.compile(
    rb"\s*(?:\.format\(\s*\*\*(\w+)\(\),?\s*\)|\.format_map\(\s*(\w+)\(\),?\s*\)|(?P<percent>%)\s*(\w+)\(\))"
)
_BRACED_FIELD = re.compile(rb"\{\{|\{(%b(?:\.%b)*)(?=[\[!:}])" % (_NAME, _NAME))
_PERCENT_FIELD = re.compile(rb"%%%%|%%\((%b)\)" % _NAME)


def fields_of(node: Node, text: bytes, *, is_top_level: bool) -> list[range] | None:
    """Give where the dotted names of such an expression stand. Give None for any other expression."""
    if node.type not in ("call", "binary_operator") or not text.endswith(b")", 0, node.end_byte):
        return None
    template = node.named_children[0]
    if node.type == "call" and template.type == "attribute":
        template = template.named_children[0]
    filling = _FILLING.fullmatch(text, template.end_byte, node.end_byte)
    sources = (b"globals", b"locals", b"vars") if is_top_level else (b"globals",)
    if not filling or filling[filling.lastindex or 0] not in sources:
        return None
    strings = list(_parts(template))
    if any(each.type != "string" or b"f" in _prefix(each, text) for each in strings):
        return None
    field = _PERCENT_FIELD if filling["percent"] else _BRACED_FIELD
    found = (each for string in strings for each in field.finditer(text, *string.byte_range))
    return [range(*each.span(1)) for each in found if each[1]]


def _parts(node: Node) -> Iterator[Node]:
    if node.type in ("parenthesized_expression", "concatenated_string"):
        for part in parts_of(node):
            yield from _parts(part)
    else:
        yield node


def _prefix(string: Node, text: bytes) -> bytes:
    return text[string.start_byte : string.children[0].end_byte].lower()
