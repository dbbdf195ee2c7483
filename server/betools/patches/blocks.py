"""SEARCH/REPLACE blocks, each under its file's name or after another block of that file."""

import re

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.model import FilePatch, Line, PatchHunk, malformed
from betools.text.differences import differences

_SEARCH = re.compile(r"(<{5,}) SEARCH>?")
_DIVIDER = re.compile(r"={5,}")
_REPLACE = re.compile(r">{5,} REPLACE")
_FENCE = re.compile(r"(?:`{3,}|~{3,})([^`]*)|</?(?:source|code|pre|codeblock|sourcecode)>\w*")
_STOPS = tuple(".:!?,")
_SENTENCE = re.compile(r"[。：！？，]|(?: [^ ]++){5}")
_FILE_NAME = re.compile(r"(?<![\w/-])[\w/-]++\.[a-z]\w{0,4}\b", re.ASCII)


def parse_blocks(lines: list[str]) -> list[FilePatch]:
    """One for each block, since a block may search for what an earlier one wrote."""
    blocks = []
    marks = [line.strip() for line in lines]
    name, start, previous_end = "", None, 0
    for index, mark in enumerate(marks):
        if start is None and _SEARCH.fullmatch(mark):
            name, start = _name_in(marks[previous_end:index], name), index
            if not name:
                raise malformed(index, mark, say("patch.expected_name_above"))
        elif start is None and _REPLACE.fullmatch(mark):
            raise malformed(index, mark, say("patch.expected_search"))
        elif start is not None and _REPLACE.fullmatch(mark) and _width(mark) >= min(_width(marks[start]), 8):
            blocks.append(FilePatch("blocks", name, name, (_hunk(lines, marks, start, index),)))
            start, previous_end = None, index + 1
    if start is not None:
        raise InvalidError(say("patch.cut_short", marker=">" * _width(marks[start]) + " REPLACE"))
    return blocks


def _width(mark: str) -> int:
    return len(mark.partition(" ")[0])


def _name_in(marks: list[str], previous: str) -> str:
    """From the last line before a block that is neither blank nor a fence. Empty if that is in doubt."""
    for mark in reversed(marks):
        if fence := _FENCE.fullmatch(mark):
            label = (fence[1] or "").strip().rpartition(" ")[2]
            if "." in label or "/" in label:
                return label
        elif mark.strip(".…"):
            name = mark.lstrip("# ").removesuffix(":").strip("*`").removesuffix(":")
            if not (" " in name and mark.endswith(_STOPS)) and not _SENTENCE.search(name):
                return name
            # A remark between two blocks of one file, unless it speaks of another.
            return previous if all(map(previous.endswith, _FILE_NAME.findall(mark))) else ""
    return previous


def _hunk(lines: list[str], marks: list[str], start: int, end: int) -> PatchHunk:
    dividers = [index for index in range(start, end) if _DIVIDER.fullmatch(marks[index])]
    if len(dividers) > 1:
        # The others underline a heading, or belong to a merge conflict.
        dividers = [index for index in dividers if lines[index].rstrip() == "=" * _width(marks[start])]
    if len(dividers) != 1:
        raise malformed(start, marks[start], say("patch.expected_divider"))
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
