"""Unified diffs, with or without git's headers.

The counts in `@@` never end a hunk. They only settle lines that could be read in two ways.
"""

import re
from collections.abc import Callable

from betools.messages import say
from betools.patches.model import FilePatch, Line, PatchHunk, malformed
from betools.patches.names import git_name, header_name, plain_names, unquoted

_NUMBER = "([0-9]{1,18})"
_HUNK = re.compile(rf"@@ *-{_NUMBER}(?:,{_NUMBER})? +\+{_NUMBER}(?:,{_NUMBER})?")
_GIT_HEADER = re.compile(
    r"(old mode|new mode|deleted file mode|new file mode) ([0-7]{6}) *"
    r"|(rename from|rename to|copy from|copy to|similarity index|dissimilarity index|index) (.+)"
)
_INDEX = re.compile(r"([0-9a-f]+)\.\.([0-9a-f]+)(?: ([0-7]{6}))?")
_BINARY = re.compile(r"Binary files (.+) and (.+) differ")
_EPOCH = re.compile(r"\t(?:1970-01-01|1969-12-31) ")
_PROSE_FOLLOWS = re.compile(r"```|~~~|-- $|(?:From|commit) [0-9a-f]{7}|Index: |diff ")


def parse_diff(lines: list[str], exists: Callable[[str], bool]) -> list[FilePatch]:
    return _Reader(lines, exists).files()


class _Reader:
    def __init__(self, lines: list[str], exists: Callable[[str], bool]) -> None:
        self._lines, self._exists = lines, exists
        self._index = 0

    def files(self) -> list[FilePatch]:
        files = []
        in_prose = True
        while self._index < len(self._lines):
            line = self._line()
            if line.startswith("diff --git ") or self._at_names():
                files.append(self._git_file() if line.startswith("diff") else self._plain_file())
                in_prose = False
                continue
            if line.startswith(("diff --cc ", "diff --combined ")):
                raise malformed(self._index, line, say("patch.combined"))
            if binary := _BINARY.fullmatch(line):
                name = plain_names(binary[1], binary[2], self._exists)[1]
                files.append(FilePatch("diff", name, name, is_binary=True))
            in_prose = in_prose or bool(_PROSE_FOLLOWS.match(line))
            # Passing over these would apply half of what was meant.
            if _HUNK.match(line) or (in_prose and files and line.rstrip() in ("@@", "@@ ... @@")):
                raise malformed(self._index, line, say("patch.expected_names"))
            if not in_prose and line.startswith(("+", "-", "@@")):
                raise malformed(self._index, line, say("patch.outside_hunk"))
            self._index += 1
        return files

    def _line(self, ahead: int = 0) -> str:
        index = self._index + ahead
        return self._lines[index] if index < len(self._lines) else "\0"

    def _at_names(self) -> bool:
        return self._line().startswith("--- ") and self._line(1).startswith("+++ ")

    def _names(self) -> tuple[str | None, str | None]:
        old, new = header_name(self._line()), header_name(self._line(1))
        if "" in (old, new) or old is new is None:
            raise malformed(self._index, self._line(), say("patch.expected_name"))
        self._index += 2
        return old, new

    def _plain_file(self) -> FilePatch:
        start = self._index
        old, new = plain_names(*self._names(), self._exists)
        hunks = self._hunks(in_git=False)
        if not hunks and old is not None and new is not None:
            raise malformed(start, self._lines[start], say("patch.expected_hunk"))
        # `diff -N` dates a missing file to 1970, and other writers just give it no lines.
        if len(hunks) == 1 and old is not None and new is not None:
            if not hunks[0].old and not hunks[0].old_start and not self._exists(old):
                old = None
            elif not hunks[0].new and _EPOCH.search(self._lines[start + 1]):
                new = None
        return FilePatch("diff", old, new, hunks)

    def _git_file(self) -> FilePatch:
        start, name = self._index, git_name(self._line())
        self._index += 1
        headers = {}
        while header := _GIT_HEADER.fullmatch(self._line()):
            headers[header[1] or header[3]] = header[2] or unquoted(header[4])
            self._index += 1
        old: str | None = name
        new: str | None = name
        if self._at_names():
            old, new = self._names()
            old, new = (old and name, new and name) if name else plain_names(old, new, self._exists)
        old = (
            None if "new file mode" in headers else headers.get("rename from", headers.get("copy from", old))
        )
        new = (
            None if "deleted file mode" in headers else headers.get("rename to", headers.get("copy to", new))
        )
        if "" in (old, new) or old is new is None:
            raise malformed(start, self._lines[start], say("patch.expected_name"))

        is_binary = self._line() == "GIT binary patch" or bool(_BINARY.fullmatch(self._line()))
        if is_binary:
            self._index += 1
        index = _INDEX.match(headers.get("index", ""))
        old_blob, new_blob, same_mode = index.groups("") if index else ("", "", "")
        old_mode = headers.get("old mode") or headers.get("deleted file mode") or same_mode
        new_mode = headers.get("new mode") or headers.get("new file mode") or same_mode
        file = FilePatch(
            "diff",
            old,
            new,
            self._hunks(in_git=True),
            is_copy="copy from" in headers,
            is_binary=is_binary,
            old_mode=int(old_mode, 8) if old_mode else None,
            new_mode=int(new_mode, 8) if new_mode else None,
            old_blob=old_blob,
            new_blob=new_blob,
        )
        if not (file.hunks or is_binary) and old == new and old_mode == new_mode:
            raise malformed(start, self._lines[start], say("patch.expected_hunk"))
        return file

    def _hunks(self, *, in_git: bool) -> tuple[PatchHunk, ...]:
        hunks = []
        if not self._line() and self._line(1).startswith("@@"):
            self._index += 1
        while self._line().startswith("@@"):
            hunks.append(self._hunk(in_git))
        return tuple(hunks)

    def _hunk(self, in_git: bool) -> PatchHunk:
        start, numbers = self._index, _HUNK.match(self._line())
        old_left, new_left = (int(numbers[2] or 1), int(numbers[4] or 1)) if numbers else (-1, -1)
        lines: list[Line] = []
        kept = 0
        """Blank lines at the end only part this hunk from the next, unless the counts take them in."""
        self._index += 1
        while (line := self._line())[:1] in ("", " ", "-", "+", "\\") or line == "\r":
            is_counted = old_left == new_left == 0
            if self._starts_a_file() and not (in_git and old_left == new_left == 1):
                break
            if line == "-- " and is_counted and self._line(1)[:1].isalnum():
                # The signature of `git format-patch`.
                break
            self._index += 1
            if line.startswith("\\ ") and lines:
                sign, text, ending = lines.pop()
                lines.append(Line(sign, text + ending[:-1], ""))
                continue
            if line.startswith("\\"):
                raise malformed(self._index - 1, line, say("patch.expected_sign"))
            is_empty = line in ("", "\r")
            is_padding = is_empty or bool(numbers and line.isspace() and max(old_left, new_left) <= 0)
            lines.append(Line.of(" ", line) if is_empty else Line.of(line[0], line[1:]))
            if lines[-1].sign != "+":
                old_left -= 1
            if lines[-1].sign != "-":
                new_left -= 1
            if not is_padding or old_left == new_left == 0:
                kept = len(lines)
        if not kept:
            raise malformed(start, self._lines[start], say("patch.empty_hunk"))
        hunk = PatchHunk(tuple(lines[:kept]), at_end=any(not line.ending for line in lines))
        if not numbers:
            return hunk
        return hunk._replace(
            old_start=max(int(numbers[1]) - 1, 0) if hunk.old else int(numbers[1]),
            new_start=max(int(numbers[3]) - 1, 0) if hunk.new else int(numbers[3]),
        )

    def _starts_a_file(self) -> bool:
        """Or else these remove a line that starts with `-- ` and add one that starts with `++ `."""
        return self._at_names() and (
            self._line(2).startswith("@@") or "/dev/null" in self._line() + self._line(1)
        )
