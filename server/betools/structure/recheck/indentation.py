"""Python's errors of indentation and line breaks, which its grammar lets pass."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from betools.structure.base.lines import line_start

_SUITES = ("module", "block")
_LAYOUT = re.compile(rb"^[ \t]*(?:#|\r?$)?|[-:=+*/%&|<>.,](?=[ \t]*(?:#|\r?$))", re.MULTILINE)
_CLAUSES = ("elif_clause", "else_clause", "except_clause", "finally_clause")


def same_layout(old: bytes, new: bytes) -> bool:
    """Tell whether each line keeps its indentation, and the colon or operator at its end."""
    return _LAYOUT.findall(old) == _LAYOUT.findall(new)


def misindented(root: Node, data: bytes, span: range) -> int | None:
    """Find a statement at or beside `span` that is wrongly indented, or a header without a body."""
    stack = [root]
    while stack:
        node = stack.pop()
        near = list(_children_near(node, span))
        if node.type == "block" and not near and not any(not child.is_extra for child in node.children):
            return node.start_byte - 1
        for child in near:
            if node.type in _SUITES or child.type in _CLAUSES or node.type == "decorated_definition":
                indent = _indent(data, child)
                expected = b"" if node.type == "module" else _indent(data, _first_code(node))
                if indent is not None and expected is not None and indent != expected:
                    return child.start_byte
            if node.type in _SUITES and (cut := _cut_short(child, data)) is not None:
                return cut
            if child.type == "block" or child.type.endswith(("_statement", "_definition", "_clause")):
                stack.append(child)
    return None


def _cut_short(statement: Node, data: bytes) -> int | None:
    """Find where a simple statement runs over the end of its line outside brackets, as `x =` does."""
    if statement.type not in ("expression_statement", "return_statement"):
        return None
    stack = [statement]
    while stack:
        node = stack.pop()
        children = [child for child in node.children if child.type != "comment"]
        if node.type != "string" and data.find(b"\n", node.start_byte, node.end_byte) >= 0:
            if children and children[-1].type in (")", "]", "}"):
                continue
            for left, right in pairwise(children):
                gap = data[left.end_byte : right.start_byte]
                if b"\n" in gap and b"\\" not in gap:
                    return left.end_byte - 1
            stack += children
    return None


def _children_near(node: Node, span: range) -> Iterator[Node]:
    """Yield the children that overlap the span, and one more on either side."""
    children = [child for child in node.named_children if not child.is_extra]
    for index, child in enumerate(children):
        if index + 1 == len(children) or children[index + 1].end_byte > span.start:
            yield child
            if child.start_byte >= span.stop:
                return


def _first_code(node: Node) -> Node:
    return next(child for child in node.children if not child.is_extra)


def _indent(data: bytes, node: Node) -> bytes | None:
    """Give the white space before a node, or None if the node does not start its line."""
    before = data[line_start(data, node.start_byte) : node.start_byte].replace(b"\f", b"")
    return None if before.strip() else before
