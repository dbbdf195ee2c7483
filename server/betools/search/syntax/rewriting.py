"""Fills the content of a replace-all with what a syntax pattern captured."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from betools.search.replacing import Allowance, Rewrite
from betools.search.syntax.results import VARIABLE, Capture, Frame, Range, TreeMatch, TreeMatches

_STRING_NEWLINE = "\ud800"
"""Stands for a newline inside a string while text is being indented. No decoded text holds it."""
_WIDEST_SPACE = 400
"""Looking no further for the end of some white space keeps a minified file quick."""
_BEFORE_CODE = re.compile(r"\n(?=[ \t]*\S)")
_STRING_OR_BRACKET = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|([(\[{])|([)\]}])""")


class _Slot(NamedTuple):
    """A range of the content, and the code that takes its place."""

    start: int
    end: int
    code: Range
    anchor: int
    """The code is indented relative to the file's line that holds this position."""
    content_anchor: int | None = None
    """It is then indented like the new text at this position of the content, or else where it is put."""
    block_owner: int | None = None


class Rewriting:
    """Rewrites the matches of one file. A match inside another's variable is rewritten there."""

    def __init__(self, data: bytes, found: TreeMatches, content: str, allowance: Allowance) -> None:
        self._data, self._matches, self._allowance = data, found.matches, allowance
        self._newlines_in_strings = found.newlines_in_strings
        self._content = dedent(content).rstrip("\n")
        self._starts = [match.start for match in found.matches]
        self._rewrites: dict[int, Rewrite] = {}
        self.lost_comments: list[int] = []
        """The positions of comments that were inside a match, and are not in its new text."""

    def rewrites(self) -> Iterator[Rewrite]:
        # Backwards, each match comes after all that are nested in it.
        for index in reversed(range(len(self._matches))):
            self._rewrites[index] = self._rewrite(self._matches[index])
        for rewrite in self._outermost((0, len(self._data))):
            yield rewrite._replace(text=rewrite.text.replace(_STRING_NEWLINE, "\n"))

    def _rewrite(self, match: TreeMatch) -> Rewrite:
        indent = self._indent_at(match.start)
        content = _BEFORE_CODE.sub("\n" + indent, self._content)
        for name, capture in match.captures.items():
            if capture.code[0] == capture.code[1]:
                content = _without_variable(content, name)
        text = self._filled(content, sorted(self._slots(content, match)), indent)
        if self._data.startswith(b";", match.end):
            # The pattern left out the statement's semicolon, which therefore stays.
            text = text.removesuffix(";")
        self.lost_comments += [
            start
            for start, end in match.comments
            if self._source((start, end)).split("\n")[0].strip() not in text
        ]
        nested = (each for capture in match.captures.values() for each in self._outermost(capture.code))
        return Rewrite(match.start, match.end, text, 1 + sum(each.matches for each in nested))

    def _filled(self, content: str, slots: list[_Slot], indent: str) -> str:
        # The indentation of the match's own line stands in front, so that every line here has one.
        text, position = indent, 0
        indents: dict[int, str] = {}
        for slot in slots:
            text += content[position : slot.start]
            old_indent, new_indent = self._indent_at(slot.anchor), _last_indent(text)
            if slot.block_owner is not None:
                new_indent += old_indent.removeprefix(self._indent_at(slot.block_owner))
                text = f"{text.rstrip(' ')}\n{new_indent}"
            if slot.content_anchor is not None:
                new_indent = indents.setdefault(slot.content_anchor, new_indent)
            code = self._rewritten(slot.code)
            self._allowance.spend(0, len(code))
            text += _reindented(code, old_indent, new_indent)
            position = slot.end
        self._allowance.spend(1, len(content))
        return (text + content[position:])[len(indent) :]

    def _slots(self, content: str, match: TreeMatch) -> Iterator[_Slot]:
        framed: set[Range] = set()
        for found in VARIABLE.finditer(content):
            capture = match.captures.get(found["name"])
            if capture is None:
                continue
            brackets = _brackets_around(content, found.span()) if capture.frame else None
            if brackets and capture.frame and brackets not in framed:
                is_alone = content[brackets[0] : brackets[1]].strip() == found[0]
                if is_alone or self._is_laid_out(capture.frame):
                    framed.add(brackets)
                    yield from _frame_slots(content, brackets, capture.frame)
            yield self._slot(content, found, capture, match)

    def _slot(self, content: str, found: re.Match[str], capture: Capture, match: TreeMatch) -> _Slot:
        before, after = content[: found.start()], content[found.end() :]
        if "\n" not in after:
            after += self._source((match.end, match.end + _WIDEST_SPACE))
        # A comment at the end of the code would swallow whatever follows it on the line.
        ends_line = not after.partition("\n")[0].strip()
        code = capture.with_comments if ends_line else capture.code
        if capture.is_generator and before.endswith("(") and after.startswith(")"):
            code = (code[0] + 1, code[1] - 1)
        # An indented block cannot start on the line of its colon.
        needs_own_line = before.rstrip(" ").endswith(":") and self._starts_line(capture.code[0])
        owner = capture.block_owner if needs_own_line else None
        return _Slot(found.start(), found.end(), code, capture.code[0], block_owner=owner)

    def _is_laid_out(self, frame: Frame) -> bool:
        """Tell whether a list's brackets hold line breaks or comments, which are worth keeping."""
        return any(self._data[start:end].strip(b" ,") for start, end in frame)

    def _rewritten(self, code: Range) -> str:
        """Return a range of the file, with the matches in it rewritten."""
        parts: list[str] = []
        position = code[0]
        for rewrite in self._outermost(code):
            parts += self._source((position, rewrite.start)), rewrite.text
            position = rewrite.end
        return "".join([*parts, self._source((position, code[1]))])

    def _outermost(self, within: Range) -> Iterator[Rewrite]:
        index = bisect_left(self._starts, within[0])
        while index < len(self._starts) and self._starts[index] < within[1]:
            rewrite = self._rewrites.get(index)
            if rewrite and rewrite.end <= within[1]:
                yield rewrite
                index = bisect_left(self._starts, rewrite.end, index + 1)
            else:
                index += 1

    def _source(self, code: Range) -> str:
        start, end = code
        newlines = self._newlines_in_strings
        parts = []
        for newline in newlines[bisect_left(newlines, start) : bisect_left(newlines, end)]:
            parts.append(self._data[start:newline])
            start = newline + 1
        parts.append(self._data[start:end])
        return _STRING_NEWLINE.join(part.decode(errors="surrogateescape") for part in parts)

    def _indent_at(self, position: int) -> str:
        line_start = self._data.rfind(b"\n", 0, position) + 1
        head = self._data[line_start : min(position, line_start + _WIDEST_SPACE)]
        return head[: len(head) - len(head.lstrip(b" \t"))].decode()

    def _starts_line(self, position: int) -> bool:
        return self._data.endswith(b"\n" + self._indent_at(position).encode(), 0, position)


def _without_variable(content: str, name: str) -> str:
    """Take out a variable that stands for nothing, with its comma or else with its line."""
    variable = rf"\$(?:\$\$)?{name}(?![A-Z0-9_])"
    return re.sub(rf",\s*{variable}|{variable}\s*,\s*|\n[ \t]*{variable}(?=\n|\Z)|{variable}", "", content)


def _brackets_around(content: str, place: Range) -> Range | None:
    """Return the inside of the innermost brackets around a place, if they open and close on its line."""
    line_start = content.rfind("\n", 0, place[0]) + 1
    line_end = (content + "\n").find("\n", place[1])
    openers = []
    for found in _STRING_OR_BRACKET.finditer(content, line_start, line_end):
        if found[1]:
            openers.append(found.end())
        elif not found[2] and found.start() < place[0] < found.end():
            return None
        elif found[2] and openers and (start := openers.pop()) <= place[0] < found.start():
            return start, found.start()
    return None


def _frame_slots(content: str, brackets: Range, frame: Frame) -> Iterator[_Slot]:
    """Put the old list's layout in place of the spaces just inside the new brackets."""
    start, end = brackets
    inside, opener = content[start:end], frame.after_opener[0] - 1
    yield _Slot(start, end - len(inside.lstrip()), frame.after_opener, opener, content_anchor=start)
    yield _Slot(start + len(inside.rstrip(" ,")), end, frame.before_closer, opener, content_anchor=start)


def _last_indent(text: str) -> str:
    line = text[text.rfind("\n") + 1 :]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _reindented(code: str, old_indent: str, new_indent: str) -> str:
    """Shift each line after the first. One that is blank, or indented less than the first, stays."""
    if old_indent == new_indent:
        return code
    return re.sub(rf"\n{old_indent}(?![ \t]*\n)", "\n" + new_indent, code)
