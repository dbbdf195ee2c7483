"""Parses unified diffs, with or without git's headers.

Models miscount, so the counts in `@@` never end a hunk. They only settle lines that could be read in
two ways, and show that a hunk was cut short.
"""

import re
from collections.abc import Callable

from betools.errors import BinaryFileError
from betools.patches.blobs import are_made_up
from betools.patches.model import FilePatch, Line, PatchHunk, malformed, pass_over
from betools.patches.names import git_name, header_name, plain_names, unquoted

_NUMBER = "([0-9]{1,18})"
_HUNK = re.compile(rf"@@ *-{_NUMBER}(?:,{_NUMBER})? +\+{_NUMBER}(?:,{_NUMBER})?")
_GIT_HEADER = re.compile(
    r"(old mode|new mode|deleted file mode|new file mode) ([0-7]{6}) *"
    r"|(rename from|rename to|copy from|copy to|similarity index|dissimilarity index|index) (.+)"
)
_INDEX = re.compile(r"([0-9a-f]+)\.\.([0-9a-f]+)(?: ([0-7]{6}))?")
_BINARY = re.compile(r"Binary files .+ differ")
_EPOCH = re.compile(r"\t(?:1970-01-01|1969-12-31) ")
_BULLET = re.compile(r"[-+] [^\W\d]")
_END = "\0"
_SIGNED = re.compile(r"[-+]|\s+\S")
_LOG_LINE = re.compile(r"    |$|\w+:")
_MAIL_DATE = " Mon Sep 17 00:00:00 2001"
"""`git format-patch` starts every mail with this date."""
_FENCE = ("```", "~~~")
_COMMIT = re.compile(r"(?:From|commit) [0-9a-f]{7}")
_PROSE_FOLLOWS = re.compile(rf"```|~~~|-- $|{_COMMIT.pattern}|Index: |diff ")


def parse_diff(lines: list[str], exists: Callable[[str], bool]) -> list[FilePatch]:
    return _Reader(lines, exists).files()


class _Reader:
    def __init__(self, lines: list[str], exists: Callable[[str], bool]) -> None:
        self._lines, self._exists = lines, exists
        self._index = self._revision = 0
        self._in_fence = False
        self._cut_hunk: int | None = None
        """The `@@` line of the last hunk so far, if that hunk stops amid its changes."""

    def files(self) -> list[FilePatch]:
        files = []
        in_prose = True
        while self._index < len(self._lines):
            line = self._line()
            if line.startswith("diff --git ") or self._at_names():
                file = self._git_file() if line.startswith("diff") else self._plain_file()
                files.append(file._replace(revision=self._revision))
                in_prose = False
                continue
            in_prose = in_prose or bool(_PROSE_FOLLOWS.match(line))
            if _BINARY.fullmatch(line):
                raise BinaryFileError(malformed(self._index, line, "patch.left_out").message)
            if line.startswith(("diff --cc ", "diff --combined ")):
                raise malformed(self._index, line, "patch.combined")
            if line.startswith("@@"):
                raise malformed(self._index, line, "patch.expected_names")
            is_change = line.startswith(("+", "-")) and line[1:2] != line[0]
            if (not in_prose and _SIGNED.match(line)) or (self._in_fence and is_change):
                raise malformed(self._index, line, "patch.outside_hunk")
            pass_over(self._index, line)
            self._in_fence ^= line.startswith(_FENCE)
            self._index += 1
            if _COMMIT.match(line):
                self._skip_message(is_mail=line.endswith(_MAIL_DATE))
        if self._cut_hunk is not None:
            raise malformed(self._cut_hunk, self._lines[self._cut_hunk], "patch.cut_hunk")
        if self._lines[-1] and "diff --git".startswith(self._lines[-1]):
            raise malformed(len(self._lines) - 1, self._lines[-1], "patch.cut_header")
        return files

    def _skip_message(self, *, is_mail: bool) -> None:
        """Go past a commit's message, which may quote any patch. git indents it, except in a mail."""
        self._revision += 1
        while (line := self._line()) != _END and not line.startswith("diff --git "):
            if line == "---" or not (is_mail or _LOG_LINE.match(line)):
                break
            self._index += 1

    def _line(self, ahead: int = 0) -> str:
        index = self._index + ahead
        return self._lines[index] if index < len(self._lines) else _END

    def _at_names(self) -> bool:
        return self._line().startswith("--- ") and self._line(1).startswith("+++ ")

    def _names(self) -> tuple[str | None, str | None]:
        old, new = header_name(self._line()), header_name(self._line(1))
        if "" in (old, new) or old is new is None:
            raise malformed(self._index, self._line(), "patch.expected_name")
        self._index += 2
        return old, new

    def _one_name(self, old: str | None, new: str | None) -> tuple[str | None, str | None]:
        """Settle the names that were just read, which no header has called a rename."""
        old, new = plain_names(old, new, self._exists)
        if old and new and old != new:
            raise malformed(self._index - 1, self._line(-1), "patch.two_names")
        return old, new

    def _plain_file(self) -> FilePatch:
        start = self._index
        old, new = self._one_name(*self._names())
        hunks = self._hunks(in_git=False)
        if not hunks and old is not None and new is not None:
            raise malformed(start, self._lines[start], "patch.expected_hunk")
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
        source, target = (
            headers.get(f"rename {end}") or headers.get(f"copy {end}", "") for end in ("from", "to")
        )
        old: str | None = name
        new: str | None = name
        if self._at_names():
            old, new = self._names()
            if not all(each.endswith(name) for each in (old, new) if each):
                raise malformed(self._index - 1, self._line(-1), "patch.two_names")
            if name:
                old, new = old and name, new and name
            elif not source:
                old, new = self._one_name(old, new)
        if source or target:
            old, new = source, target
            # A name that was cut short no longer ends the first line. A quoted one would lack its quote.
            if not self._lines[start].endswith((target, '"')):
                raise malformed(start, self._lines[start], "patch.two_names")
        old, new = (
            None if "new file mode" in headers else old,
            None if "deleted file mode" in headers else new,
        )
        if "" in (old, new) or old is new is None:
            raise malformed(start, self._lines[start], "patch.expected_name")

        is_binary = self._line() == "GIT binary patch" or bool(_BINARY.fullmatch(self._line()))
        if is_binary:
            self._index += 1
        index = _INDEX.match(headers.get("index", ""))
        old_blob, new_blob, same_mode = index.groups("") if index else ("", "", "")
        hunks = self._hunks(in_git=True)
        if are_made_up(old_blob, new_blob, has_new_lines=any(hunk.new for hunk in hunks)):
            old_blob = new_blob = ""
        old_mode = headers.get("old mode") or headers.get("deleted file mode") or same_mode
        new_mode = headers.get("new mode") or headers.get("new file mode") or same_mode
        file = FilePatch(
            "diff",
            old,
            new,
            hunks,
            is_copy="copy from" in headers,
            is_binary=is_binary,
            old_mode=int(old_mode, 8) if old_mode else None,
            new_mode=int(new_mode, 8) if new_mode else None,
            old_blob=old_blob,
            new_blob=new_blob,
            has_git_header=True,
        )
        changes_content = old_blob != new_blob or headers.get("similarity index", "100%") != "100%"
        does_nothing = old == new and (old_mode == new_mode or not new_mode)
        if not (file.hunks or is_binary) and old and new and (changes_content or does_nothing):
            raise malformed(start, self._lines[start], "patch.expected_hunk")
        return file

    def _hunks(self, *, in_git: bool) -> tuple[PatchHunk, ...]:
        hunks: dict[PatchHunk, None] = {}
        self._cut_hunk = None
        if not self._line() and self._line(1).startswith("@@"):
            self._index += 1
        while self._line().startswith("@@"):
            start = self._index
            if (hunk := self._hunk(in_git)) in hunks:
                raise malformed(start, self._lines[start], "patch.repeated_hunk")
            hunks[hunk] = None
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
                # This is the signature of `git format-patch`.
                break
            if _BULLET.match(line) and numbers and old_left == new_left == -1 and not self._line(-1):
                # The hunk is complete, and an empty line parts it from what may be a list of remarks.
                break
            self._index += 1
            if line.startswith("\\ ") and lines:
                sign, text, ending = lines.pop()
                lines.append(Line(sign, text + ending[:-1], ""))
                continue
            if line.startswith("\\"):
                raise malformed(self._index - 1, line, "patch.expected_sign")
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
            raise malformed(start, self._lines[start], "patch.empty_hunk")
        hunk = PatchHunk(tuple(lines[:kept]), at_end=any(not line.ending for line in lines))
        # Padding does not count as the lines that the hunk still lacks.
        self._check_end(start, hunk, old_left + len(lines) - kept, new_left + len(lines) - kept)
        if not numbers:
            heading = self._lines[start][2:].strip()
            return hunk._replace(headings=(heading,)) if heading and "@@" not in heading else hunk
        return hunk._replace(
            old_start=max(int(numbers[1]) - 1, 0) if hunk.old else int(numbers[1]),
            new_start=max(int(numbers[3]) - 1, 0) if hunk.new else int(numbers[3]),
        )

    def _check_end(self, start: int, hunk: PatchHunk, old_left: int, new_left: int) -> None:
        """Notice a hunk that stops before its end, given how many more lines its counts promise."""
        has_counts, following = _HUNK.match(self._lines[start]), self._line()
        is_short = has_counts and old_left + new_left > 0
        self._cut_hunk = start if is_short and hunk.lines[-1].sign != " " else None
        if following == _END or following.startswith(("@@", "--- ")) or _PROSE_FOLLOWS.match(following):
            return
        lacks_new_lines = has_counts and new_left > max(old_left, 0)
        ends_amid_new_lines = self._line(-1).startswith("+") and not (
            has_counts and old_left == new_left == 0
        )
        # A word in capitals ends a shell's here-document.
        if lacks_new_lines or (
            not re.fullmatch("[A-Z]+", following) and (ends_amid_new_lines or self._in_fence)
        ):
            raise malformed(self._index, following, "patch.expected_sign")

    def _starts_a_file(self) -> bool:
        """Tell a file's two names from a removed line `-- x` followed by an added line `++ y`."""
        return self._at_names() and (
            self._line(2).startswith("@@") or "/dev/null" in self._line() + self._line(1)
        )
