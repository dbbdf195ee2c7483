"""Parses Codex's format, which stands between `*** Begin Patch` and `*** End Patch`."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.model import FilePatch, Line, PatchHunk, malformed, pass_over

_BEGIN, _END, _END_OF_FILE, _MOVE = "*** Begin Patch", "*** End Patch", "*** End of File", "*** Move to:"
_HEADER = re.compile(r"\*\*\* (Add|Delete|Update) File:(.*)")
_ADDED_LINE = re.compile(r"\+(?! \S)")
"""With one space after it, a plus is more likely the bullet of a remark."""
_NUMBERS = re.compile(r"-([0-9]{1,18})(?:,[0-9]+)? \+[0-9]+(?:,[0-9]+)? @@")
_EMPTY = Line(" ", "")
"""A line with no sign at all."""

_Numbered = list[tuple[int, str]]


def parse_envelope(lines: list[str]) -> list[FilePatch]:
    body = list(_enclosed(lines))
    starts: list[int] = []
    in_update = pads_markers = False
    for position, (index, line) in enumerate(body):
        header = _HEADER.match(line.strip())
        if header and (pads_markers or not in_update or not _may_be_context(body, position)):
            pads_markers = pads_markers or line.startswith(" ")
            starts.append(position)
            in_update = header[1] == "Update"
        elif not starts and line.strip():
            raise malformed(index, line, "patch.expected_header")
    return [_file(body[start:end]) for start, end in pairwise([*starts, len(body)])]


def _enclosed(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines of each envelope, without the words, fences or here-document around it."""
    last_end = max((index for index, line in enumerate(lines) if line.strip() == _END), default=-1)
    is_inside = False
    for index, line in enumerate(lines):
        if not is_inside:
            is_inside = line.strip() == _BEGIN
            if _HEADER.match(line.strip()) or _ADDED_LINE.match(line):
                raise malformed(index, line, "patch.expected_begin")
            if not is_inside:
                pass_over(index, line)
        elif line.rstrip() == _END or index == last_end:
            is_inside = False
        else:
            yield index, line
    if is_inside:
        raise InvalidError(say("patch.cut_short", marker=_END))


def _may_be_context(body: _Numbered, position: int) -> bool:
    """Tell whether a header with a space before it is a line of the file, and not an indented header."""
    following = body[position + 1][1] if position + 1 < len(body) else ""
    return body[position][1].startswith(" ") and not following.startswith(("@@", _MOVE))


def _file(section: _Numbered) -> FilePatch:
    (index, line), *rest = section
    action, _, name = line.strip().removeprefix("*** ").partition(" File:")
    if not (name := _unmarked(name)):
        raise malformed(index, line, "patch.expected_name")
    if action == "Update":
        new_name = name
        if rest and rest[0][1].strip().startswith(_MOVE):
            new_name = _unmarked(rest.pop(0)[1].strip().removeprefix(_MOVE))
        hunks = tuple(_chunks(rest))
        if not new_name:
            raise malformed(index + 1, _MOVE, "patch.expected_name")
        if not hunks:
            raise malformed(index, line, "patch.empty_update")
        return FilePatch("envelope", name, new_name, hunks)

    while rest and rest[-1][1].strip() in ("", _END_OF_FILE):
        rest.pop()
    for index, line in rest:
        if action == "Delete" or not line.startswith("+"):
            raise malformed(
                index, line, "patch.expected_header" if action == "Delete" else "patch.expected_plus"
            )
    if action == "Delete":
        return FilePatch("envelope", name, None)
    return FilePatch("envelope", None, name, (PatchHunk(tuple(Line.of("+", line[1:]) for _, line in rest)),))


def _unmarked(name: str) -> str:
    """Take a name out of the quotes or code marks that a model may put around it."""
    return re.sub(r"""^([`"'])(.+)\1$""", r"\2", name.strip())


def _chunks(section: _Numbered) -> Iterator[PatchHunk]:
    lines: list[Line] = []
    headings: list[str] = []
    number = None
    is_open = False
    for index, line in [*section, (-1, "@@")]:
        at_end = line.strip() == _END_OF_FILE
        if at_end or line.startswith("@@"):
            if lines:
                yield _chunk(lines, number, headings, at_end)
                lines, headings, number = [], [], None
            elif is_open and index < 0:
                raise malformed(*section[-1], "patch.empty_hunk")
            is_open = not at_end
            heading = "" if at_end else line[2:].removeprefix(" ").rstrip()
            if numbers := _NUMBERS.match(heading):
                number = int(numbers[1])
            elif heading.strip("@ "):
                headings.append(heading)
        elif line[:1] in (" ", "-", "+"):
            if lines or is_open or line.strip():
                lines.append(Line.of(line[0], line[1:]))
        elif line.strip():
            raise malformed(index, line, "patch.expected_sign")
        elif lines or is_open:
            lines.append(_EMPTY)


def _chunk(lines: list[Line], number: int | None, headings: list[str], at_end: bool) -> PatchHunk:
    added = list(takewhile(lambda line: line.sign == "+", lines))
    if added and all(line is _EMPTY for line in lines[len(added) :]):
        # Empty lines after nothing but new ones only part the chunk from the next.
        return PatchHunk(tuple(added), number, headings=tuple(headings), at_end=at_end)
    return PatchHunk(tuple(lines), number and number - 1, headings=tuple(headings), at_end=at_end)
