"""The quick way to clear an edit: parse only the statements that it touched.

If they were sound and still are, the rest of the file cannot have broken, and its tree need not be renewed.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from betools.structure.base.lines import line_start
from betools.structure.base.spans import text_of
from betools.structure.base.trees import code_children, parse
from betools.structure.brackets.from_text import keeps_brackets, keeps_shape
from betools.structure.languages import Language, Trait
from betools.structure.recheck.indentation import misindented, same_layout
from betools.structure.recheck.regions import Region, tags_differ

_LONGEST_BYTES = 16_384
_CODE = re.compile(rb"\s*(.*\S)?", re.DOTALL)
_WORD = re.compile(rb"\w+")
_FIRST_INDENT = re.compile(rb"^[ \t]*(?=[^\s#])", re.MULTILINE)


class _Statements(NamedTuple):
    span: range
    """Their bytes in the old data, with the white space around them."""
    frame: str
    layout_changed: bool


def stays_sound(root: Node, old: bytes, new: bytes, regions: Sequence[Region], language: Language) -> bool:
    """Tell whether the edits surely broke nothing. If not, the whole file has to be checked.

    `root` is the tree of `old`.
    """
    touched = []
    for region in regions:
        was, now = text_of(old, region.old), text_of(new, region.new)
        # Nodes inside statements cleared earlier are out of date, so brackets are not left to the tree.
        if not keeps_brackets(was, now) or (Trait.JSX in language.traits and tags_differ(old, new, region)):
            return False
        layout_changed = Trait.INDENTATION in language.traits and not same_layout(was, now)
        statements = _statements_around(root, old, region.old, language, layout_changed)
        if statements:
            touched.append(statements)
        elif not _cannot_be_judged(root, region.old, was, now, language):
            return False
    starts, stops = [each.old.start for each in regions], [each.old.stop for each in regions]
    shifts = [0, *(each.new.stop - each.old.stop for each in regions)]
    # Renewing a tree that has missed many edits costs nearly a whole parse.
    longest = max(_LONGEST_BYTES, len(new) // 16)
    for span, frame, layout_changed in _merged(touched):
        start = span.start + shifts[bisect_left(starts, span.start)]
        stop = span.stop + shifts[bisect_right(stops, span.stop)]
        text = new[start:stop]
        if layout_changed and _first_indent(text) != _first_indent(text_of(old, span)):
            return False
        if len(text) > longest or not _parses(text, frame, language, layout_changed):
            return False
    return True


def _statements_around(
    root: Node, data: bytes, span: range, language: Language, widen: bool
) -> _Statements | None:
    """Find the whole statements around a span. Return None if they hold an error already.

    `widen` adds a neighbour on each side, so that their indentation can be compared.
    """
    start, end = _code_in(data, span)
    body = root.descendant_for_byte_range(start, end)
    while body and not (body.type in language.bodies and _encloses(body, start, end)):
        body = None if body.is_error else body.parent
    if body is None:
        return None
    first = body.first_child_for_byte(start)
    before, after = first.prev_sibling if first else _last_child(body), first
    while after and after.start_byte < end:
        if after.has_error:
            return None
        after = after.next_sibling
    if widen:
        before, after = _beyond(before, "prev_sibling"), _beyond(after, "next_sibling")
    is_root = body == root
    start = before.end_byte if before else 0 if is_root else line_start(data, body.start_byte)
    end = after.start_byte if after else len(data) if is_root else body.end_byte
    return _Statements(range(min(start, span.start), max(end, span.stop)), language.bodies[body.type], widen)


def _code_in(data: bytes, span: range) -> tuple[int, int]:
    code = _CODE.match(data, span.start, span.stop)
    return code.span(1) if code and code[1] else (span.start, span.start)


def _encloses(body: Node, start: int, end: int) -> bool:
    """Tell whether a range lies inside a body, clear of its braces."""
    if body.child_count and body.child(0).type == "{":
        return body.start_byte < start and end < body.end_byte
    return True


def _last_child(node: Node) -> Node | None:
    return node.child(node.child_count - 1) if node.child_count else None


def _beyond(node: Node | None, direction: str) -> Node | None:
    """Give the next sibling in a direction, after skipping comments."""
    while node and node.is_extra:
        node = getattr(node, direction)
    return node and getattr(node, direction)


def _cannot_be_judged(root: Node, span: range, old: bytes, new: bytes, language: Language) -> bool:
    """Tell whether an edit lies in code that did not parse before, and is too slight to judge there.

    In such code only a change of punctuation is evidence, and among C's macros only one of brackets.
    """
    if Trait.PREPROCESSOR in language.traits:
        return root.has_error and keeps_shape(old, new)
    node = root.descendant_for_byte_range(span.start, span.stop)
    return node is not None and node.has_error and _WORD.sub(b"a", old) == _WORD.sub(b"a", new)


def _merged(touched: list[_Statements]) -> list[_Statements]:
    merged: list[_Statements] = []
    for each in sorted(touched, key=lambda each: (each.span.start, -each.span.stop)):
        if merged and each.span.start < merged[-1].span.stop:
            span, frame, layout_changed = merged.pop()
            each = _Statements(
                range(span.start, max(span.stop, each.span.stop)),
                frame,
                layout_changed or each.layout_changed,
            )
        merged.append(each)
    return merged


def _first_indent(text: bytes) -> bytes | None:
    indent = _FIRST_INDENT.search(text)
    return indent[0] if indent else None


def _parses(text: bytes, frame: str, language: Language, check_layout: bool) -> bool:
    head, _, tail = frame.encode().partition(b"%")
    program = b"%s\n%s\n%s\n" % (head, text, tail)
    root = parse(language.grammar, program).root_node
    # A second child means that the text closed the frame, and opened something else.
    if root.has_error or (head and len(code_children(root)) > 1):
        return False
    return not check_layout or misindented(root, program, range(len(program))) is None
