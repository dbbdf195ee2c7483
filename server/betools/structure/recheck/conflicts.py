"""Finds the markers that a merge conflict leaves in a file. This needs no parser, so it covers every file."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from betools.structure.base.lines import line_end, line_start
from betools.structure.languages import base_name, is_never_checked
from betools.structure.results import MOST_PROBLEMS, ByteEdit, Problem
from betools.text.line_index import LineIndex

_MARKS = _OPENING, _BASE, _DIVIDER, _CLOSING = b"<" * 7, b"|" * 7, b"=" * 7, b">" * 7
_REACH_BYTES = 400
"""This takes in the lines beside an edit, which decide whether a divider is only an underline."""
_MARKER = re.compile(rb"(?:(?:<{7}|>{7}|\|{7})(?: (?!.*[<=>]{7})[^\r\n]*)?|={7}[ \t]*)\r?$", re.MULTILINE)
_EDIT_BLOCK = re.compile(rb"<{7} (?:SEARCH|ORIGINAL)\b|>{7} (?:REPLACE|UPDATED)\b")
_FENCED = re.compile(rb"^[ \t]*(`{3,}+|~{3,}+)[^`\n]*\n.*?^[ \t]*\1", re.MULTILINE | re.DOTALL)
_ASCIIDOC_BLOCK = re.compile(
    rb"(?:(?<=\n\n)|(?<=[]+:]\n)|(?<=\n\r\n))([-.]{4,}+)\r?\n.*?^\1", re.MULTILINE | re.DOTALL
)

_Marker = tuple[int, bytes]
"""A marker's offset, and its seven characters."""


def conflict_markers(path: str, data: bytes) -> list[Problem]:
    """List the markers, leaving out the underlines of headings and the examples in a document."""
    markers = sorted(marker for mark in _MARKS for marker in _lines_of(mark, data))
    if not markers:
        return []
    is_document = _is_document(path)
    if is_document and any(mark != _DIVIDER for _, mark in markers):
        examples = _in_examples(markers, data, _ASCIIDOC_BLOCK if path.endswith(".adoc") else _FENCED)
        markers = [marker for marker in markers if marker not in examples]
    lines = LineIndex.of(data)
    real = list(_real(markers, data, is_document=is_document))[:MOST_PROBLEMS]
    return [Problem("conflict", mark.decode(), lines.newlines_before(offset) + 1) for offset, mark in real]


def may_add_markers(path: str, old: bytes, new: bytes, edits: Sequence[ByteEdit]) -> bool:
    """Tell whether edits could give markers to a file that had none, which spares most edits a search of it.

    In a document they always could, since opening or closing a code block changes what is an example.
    """
    if _is_document(path):
        return True
    shift = 0
    for edit in edits:
        before = old[max(edit.start - _REACH_BYTES, 0) : edit.old_end + _REACH_BYTES]
        after = new[max(edit.start + shift - _REACH_BYTES, 0) : edit.new_end + shift + _REACH_BYTES]
        if any(mark in before or mark in after for mark in _MARKS):
            return True
        shift += edit.new_end - edit.old_end
    return False


def _is_document(path: str) -> bool:
    return is_never_checked(path) or "." not in base_name(path)


def _lines_of(mark: bytes, data: bytes) -> Iterator[_Marker]:
    # This runs after every edit, and `find` is many times quicker than a pattern that looks at each line.
    offset = data.find(mark)
    while offset >= 0:
        if (offset == 0 or data[offset - 1 : offset] == b"\n") and _MARKER.match(data, offset):
            yield offset, mark
        offset = data.find(mark, line_end(data, offset))


def _in_examples(markers: list[_Marker], data: bytes, blocks: re.Pattern[bytes]) -> set[_Marker]:
    """Find the markers of each code block that holds whole conflicts. Half a conflict is a leftover."""
    examples = set()
    for block in blocks.finditer(data):
        inside = markers[bisect_left(markers, (block.start(),)) : bisect_left(markers, (block.end(),))]
        marks = [mark for _, mark in inside]
        if marks.count(_OPENING) == marks.count(_CLOSING):
            examples.update(inside)
    return examples


def _real(markers: list[_Marker], data: bytes, *, is_document: bool) -> Iterator[_Marker]:
    """Keep the markers that cannot be something else. A divider must lie inside a conflict to be sure."""
    is_open = is_edit_block = False
    for index, (offset, mark) in enumerate(markers):
        if _EDIT_BLOCK.match(data, offset):
            is_edit_block = mark == _OPENING
        elif mark == _DIVIDER:
            is_closed = any(later == _CLOSING for _, later in markers[index + 1 : index + 2])
            is_decoration = is_document or _is_underline(data, offset) or _is_overline(data, offset)
            if not is_edit_block and (is_open or is_closed or not is_decoration):
                is_open = False
                yield offset, mark
        elif is_open or _has_label(data, offset) or not (is_document and _is_underline(data, offset)):
            is_open = mark != _CLOSING
            yield offset, mark


def _has_label(data: bytes, offset: int) -> bool:
    return bool(data[offset + len(_OPENING) : line_end(data, offset)].strip())


def _is_underline(data: bytes, offset: int) -> bool:
    """Tell whether the line above is a title that a marker is long enough to underline."""
    above = data[line_start(data, max(offset - 1, 0)) : offset]
    return 0 < len(above.decode(errors="replace").strip()) <= len(_DIVIDER)


def _is_overline(data: bytes, offset: int) -> bool:
    return data.startswith(_DIVIDER, line_end(data, line_end(data, offset) + 1) + 1)
