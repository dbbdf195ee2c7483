"""Parses SEARCH/REPLACE blocks. Each stands under its file's name or after another block of that file."""

import re
from collections.abc import Callable

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.block_names import FENCE, block_name, is_path
from betools.patches.model import FilePatch, Line, PatchHunk, malformed, pass_over
from betools.text.differences import differences

_SEARCH = re.compile(r"(<{5,}) SEARCH>?")
_DIVIDER = re.compile(r"={5,}")
_REPLACE = re.compile(r">{5,} REPLACE")
_LINE_HINT = re.compile(r":(?:start|end)_line: *[0-9]+")


def parse_blocks(lines: list[str], exists: Callable[[str], bool]) -> list[FilePatch]:
    """Make a part of each block, since a block may search for what an earlier one wrote."""
    blocks = []
    marks = [line.strip() for line in lines]
    name, start, previous_end = "", None, 0
    in_fence = False
    for index, mark in enumerate(marks):
        if start is None and _SEARCH.fullmatch(mark):
            start = index
        elif start is None and _REPLACE.fullmatch(mark):
            raise malformed(index, mark, "patch.expected_search")
        elif start is None and not in_fence and _opens_whole_file(marks, index):
            raise malformed(index, mark, "patch.left_out")
        elif start is None:
            pass_over(index, lines[index].rstrip())
            in_fence ^= bool(FENCE.fullmatch(mark))
        elif _LINE_HINT.fullmatch(mark) and _is_marker(marks[index - 1]):
            raise malformed(index, mark, "patch.line_hint")
        elif _REPLACE.fullmatch(mark) and _width(mark) >= min(_width(marks[start]), 8):
            hunk = _hunk(lines, marks, start, index)
            name = block_name(marks[previous_end:start], name, exists, may_create=not hunk.old)
            if not name:
                raise malformed(start, marks[start], "patch.expected_name_above")
            blocks.append(FilePatch("blocks", name, name, (hunk,)))
            start, previous_end = None, index + 1
    if start is not None:
        raise InvalidError(say("patch.cut_short", marker=">" * _width(marks[start]) + " REPLACE"))
    return blocks


def _opens_whole_file(marks: list[str], index: int) -> bool:
    """Tell whether a line names a file, and a fence with that file's text follows in place of a block."""
    following = marks[index + 1 : index + 5]
    is_fenced = bool(following) and bool(FENCE.fullmatch(following[0]))
    return is_fenced and is_path(marks[index]) and not any(map(_SEARCH.fullmatch, following))


def _is_marker(mark: str) -> bool:
    return bool(_SEARCH.fullmatch(mark) or _DIVIDER.fullmatch(mark))


def _width(mark: str) -> int:
    return len(mark.partition(" ")[0])


def _hunk(lines: list[str], marks: list[str], start: int, end: int) -> PatchHunk:
    dividers = [index for index in range(start, end) if _DIVIDER.fullmatch(marks[index])]
    if len(dividers) > 1:
        # The others underline a heading, or belong to a merge conflict.
        dividers = [index for index in dividers if lines[index].rstrip() == "=" * _width(marks[start])]
    if len(dividers) != 1:
        raise malformed(start, marks[start], "patch.expected_divider")
    old = [line.removesuffix("\r") for line in lines[start + 1 : dividers[0]]]
    new = [line.removesuffix("\r") for line in lines[dividers[0] + 1 : end]]
    if not "".join(old).strip():
        old = []
    # What both halves share is context, and so keeps its own bytes.
    signed, position = [], 0
    for block in differences(old, new):
        signed += [Line(" ", text) for text in old[position : block.old.start]]
        signed += [Line("-", text) for text in old[block.old.start : block.old.end]]
        signed += [Line("+", text) for text in new[block.new.start : block.new.end]]
        position = block.old.end
    return PatchHunk((*signed, *(Line(" ", text) for text in old[position:])))
