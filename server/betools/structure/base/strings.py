"""Finds the strings that span lines, and whose value holds the indentation of those lines."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.lines import line_end

_STRING = re.compile("string|heredoc|nowdoc")
_SEVERAL_STRINGS = frozenset(["concatenated_string", "chained_string", "string_array"])
_STRIP_MARGINS = ("java", "swift", "csharp")
"""In these languages, a string in triple quotes loses the indentation that all its lines share."""


def rigid_strings(root: Node, data: bytes, within: range, language: str) -> Iterator[range]:
    """Yield the inside of each string whose value would change if the lines of `within` were shifted."""
    stack = [root]
    while stack:
        check_time()
        node = stack.pop()
        start, end = node.byte_range
        if start >= within.stop or end <= within.start or data.find(b"\n", start, end) < 0:
            continue
        if not _STRING.search(node.type) or node.type in _SEVERAL_STRINGS:
            stack += node.named_children
        elif not _may_be_shifted(node, data, within, language):
            yield range(line_end(data, start) + 1, end)


def _may_be_shifted(string: Node, data: bytes, within: range, language: str) -> bool:
    if language == "python":
        # A string that is a statement by itself is a docstring.
        return string.parent is not None and string.parent.type == "expression_statement"
    start, end = string.byte_range
    is_whole = within.start <= line_end(data, start) + 1 and end <= within.stop
    return language in _STRIP_MARGINS and is_whole and data[start:end].lstrip(b"$#").startswith(b'"""')
