"""Codex's format, between `*** Begin Patch` and `*** End Patch`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.model import FilePatch, Line, PatchHunk, malformed

_BEGIN, _END, _END_OF_FILE, _MOVE = "*** Begin Patch", "*** End Patch", "*** End of File", "*** Move to:"
_HEADER = re.compile(r"\*\*\* (Add|Delete|Update) File:(.*)")
_NUMBERS = re.compile(r"-([0-9]{1,18})(?:,[0-9]+)? \+[0-9]+(?:,[0-9]+)? @@")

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
            raise malformed(index, line, say("patch.expected_header"))
    return [_file(body[start:end]) for start, end in pairwise([*starts, len(body)])]


def _enclosed(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines of each envelope. Words, fences and a shell's here-document around them do not count."""
    last_end = max((index for index, line in enumerate(lines) if line.strip() == _END), default=-1)
    is_inside = False
    for index, line in enumerate(lines):
        if not is_inside:
            is_inside = line.strip() == _BEGIN
            if _HEADER.match(line.strip()):
                raise malformed(index, line, say("patch.expected_begin"))
        elif line.rstrip() == _END or index == last_end:
            is_inside = False
        else:
            yield index, line
    if is_inside:
        raise InvalidError(say("patch.cut_short", marker=_END))


def _may_be_context(body: _Numbered, position: int) -> bool:
    """A marker may be padded, but amid a chunk a space is also the sign of a line that quotes one."""
    following = body[position + 1][1] if position + 1 < len(body) else ""
    return body[position][1].startswith(" ") and not following.startswith(("@@", _MOVE))


def _file(section: _Numbered) -> FilePatch:
    (index, line), *rest = section
    action, _, name = line.strip().removeprefix("*** ").partition(" File:")
    if not (name := name.strip()):
        raise malformed(index, line, say("patch.expected_name"))
    if action == "Update":
        new_name = name
        if rest and rest[0][1].strip().startswith(_MOVE):
            new_name = rest.pop(0)[1].strip().removeprefix(_MOVE).strip()
        hunks = tuple(_chunks(rest))
        if not new_name:
            raise malformed(index + 1, _MOVE, say("patch.expected_name"))
        if not hunks:
            raise malformed(index, line, say("patch.empty_update"))
        return FilePatch("envelope", name, new_name, hunks)

    while rest and rest[-1][1].strip() in ("", _END_OF_FILE):
        rest.pop()
    for index, line in rest:
        if action == "Delete" or not line.startswith("+"):
            raise malformed(
                index, line, say("patch.expected_header" if action == "Delete" else "patch.expected_plus")
            )
    if action == "Delete":
        return FilePatch("envelope", name, None)
    return FilePatch("envelope", None, name, (PatchHunk(tuple(Line.of("+", line[1:]) for _, line in rest)),))


def _chunks(section: _Numbered) -> Iterator[PatchHunk]:
    lines: list[Line] = []
    seek: list[str] = []
    start = None
    is_open = False
    for index, line in [*section, (-1, "@@")]:
        at_end = line.strip() == _END_OF_FILE
        if at_end or line.startswith("@@"):
            if lines:
                yield PatchHunk(tuple(lines), start, seek=tuple(seek), at_end=at_end)
                lines, seek, start = [], [], None
            elif is_open and index < 0:
                raise malformed(*section[-1], say("patch.empty_hunk"))
            is_open = not at_end
            heading = "" if at_end else line[2:].removeprefix(" ").rstrip()
            if numbers := _NUMBERS.match(heading):
                start = int(numbers[1]) - 1
            elif heading.strip("@ "):
                seek.append(heading)
        elif line[:1] in (" ", "-", "+"):
            if lines or is_open or line.strip():
                lines.append(Line.of(line[0], line[1:]))
        elif line.strip():
            raise malformed(index, line, say("patch.expected_sign"))
        elif lines or is_open:
            lines.append(Line(" ", ""))
