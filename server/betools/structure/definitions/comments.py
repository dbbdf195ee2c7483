"""Finds a definition's doc comment: the comment lines that stand right above it and describe it."""

import re

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.lines import indent_of, line_end, line_start, trimmed_end
from betools.structure.definitions.definition import VARIABLE, Definition
from betools.text.doc_comments import is_about_the_file, is_marked_as_doc

_RULE = re.compile(rb"\W*[-=*#/~_]{4}")
_NEXT_LINE = re.compile(rb"\n([ \t]*)(?![#/)}\]]|--|end\b)\S")


def doc_comment_start(root: Node, data: bytes, definition: Definition) -> int:
    """Find where the doc comment starts. For a definition without one, that is its own start."""
    start = definition.start
    indent = indent_of(data, line_start(data, start))
    takes_plain = not _may_share_its_comment(data, definition, indent) or _is_named_above(
        root, data, definition, indent
    )
    plain_from = start
    while comment := _comment_above(root, data, start, indent):
        check_time()
        text = data[comment.start_byte : comment.end_byte]
        # PHP and Java put a licence in a class's doc comment too, but the file's own comes before that.
        is_inner_doc = text.startswith(b"/**") and (indent > 0 or b"*/" in data[: comment.start_byte])
        if is_about_the_file(text) and not is_inner_doc:
            # The plain lines under a licence's first line are the rest of that licence.
            is_header = not data[: comment.start_byte].strip() and not text.startswith(b"#!")
            return plain_from if is_header or b"opyright" in text else start
        if is_marked_as_doc(text):
            start = plain_from = comment.start_byte
            takes_plain = False
            if text.startswith(b"/*"):
                break
        elif takes_plain and (b"\n" in text.rstrip() or not _RULE.match(text)):
            start = comment.start_byte
        else:
            # Text between two rules is the heading of a part of the file.
            return plain_from if takes_plain else start
    return start


def _may_share_its_comment(data: bytes, definition: Definition, indent: int) -> bool:
    """Tell whether a plain comment may head a whole group, as it does over a list of constants."""
    if definition.kind == "rule":
        return True
    following = _NEXT_LINE.match(data, line_end(data, definition.end))
    return definition.kind == VARIABLE and following is not None and len(following[1]) == indent


def _is_named_above(root: Node, data: bytes, definition: Definition, indent: int) -> bool:
    """Tell whether the comment above starts with the definition's name, as Go's do, or with Sphinx's `#:`."""
    first = definition.start
    while comment := _comment_above(root, data, first, indent):
        check_time()
        first = comment.start_byte
    name = re.escape(definition.name.rpartition(".")[2].encode())
    return first < definition.start and re.compile(rb"#:|\W+%b\b" % name).match(data, first) is not None


def _comment_above(root: Node, data: bytes, offset: int, indent: int) -> Node | None:
    """Find the comment that ends on the line above, if it starts its own line at the same indentation."""
    end = trimmed_end(data, offset)
    if not end or data.count(b"\n", end, offset) != 1:
        return None
    node = root.descendant_for_byte_range(end - 1, end)
    while node and not (node.is_extra and "comment" in node.type):
        node = node.parent
    while node and node.parent and "comment" in node.parent.type:
        node = node.parent
    if node is None:
        return None
    line = line_start(data, node.start_byte)
    return node if indent_of(data, line) == indent == node.start_byte - line else None
