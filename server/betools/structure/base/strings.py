"""Strings that span lines, whose value holds their indentation."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from betools.structure.base.clock import check_time

_STRING = re.compile("string|heredoc|nowdoc")
_SEVERAL_STRINGS = frozenset(["concatenated_string", "chained_string", "string_array", "heredoc_redirect"])


def multiline_strings(root: Node, data: bytes, within: range) -> Iterator[range]:
    """Find the strings that span lines and overlap `within`."""
    stack = [root]
    while stack:
        check_time()
        node = stack.pop()
        start, end = node.byte_range
        if start >= within.stop or end <= within.start or data.find(b"\n", start, end) < 0:
            continue
        if _STRING.search(node.type) and node.type not in _SEVERAL_STRINGS:
            yield range(start, end)
        else:
            stack += node.named_children
