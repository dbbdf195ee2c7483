"""Collects what a refactoring changes and what it leaves, by offsets in the files as they were read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from betools.refactoring.project import File, Project

_OPEN, _SETTLED, _REPLACED = b"\0", b"\1", b"\2"


class Passage(NamedTuple):
    """Some text, and which of its lines hold a mention that was left."""

    text: bytes
    left: tuple[int, ...] = ()
    """Counted from 0."""

    @staticmethod
    def joined(parts: Iterable["Passage"]) -> "Passage":
        """Put passages end to end."""
        texts, left, lines = [], [], 0
        for part in parts:
            texts.append(part.text)
            left += [lines + line for line in part.left]
            lines += part.text.count(b"\n")
        return Passage(b"".join(texts), tuple(left))


class Splice(NamedTuple):
    start: int
    end: int
    new: Passage


class Edits:
    """Nothing is written until `steps.py` hands these to the edit path.

    Files are named by the paths that they have before the refactoring. A path that does not exist is a new
    file. Insertions at one offset keep their order, and a splice inside a longer one is dropped.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.renames: dict[str, str] = {}
        """Files and folders, with their new paths."""
        self.left: dict[str, set[int]] = defaultdict(set)
        """The offsets of the mentions that were left."""
        self.left_lines: dict[str, set[int]] = {}
        """For files that cannot be edited, the lines that hold the name, counted from 0."""
        self._splices: dict[str, list[Splice]] = defaultdict(list)
        self._removed: dict[str, list[range]] = defaultdict(list)
        self._replaced: set[tuple[str, Splice]] = set()
        self._marks: dict[str, bytearray] = {}
        """For each byte of a file, whether it is settled or replaced."""

    def replace(self, path: str, start: int, end: int, text: str | bytes | Passage) -> None:
        """Put text in place of a range. Its newlines become those of the file."""
        if not isinstance(text, Passage):
            text = Passage(text.encode(errors="surrogateescape") if isinstance(text, str) else text)
        splice = Splice(start, end, self._with_newlines_of(self.project.file_or_new(path), start, text))
        if start == end or (path, splice) not in self._replaced:
            self._splices[path].append(splice)
            self._replaced.add((path, splice))
        self._marks_of(path)[start:end] = _REPLACED * (end - start)

    def insert(self, path: str, offset: int, text: str | bytes | Passage) -> None:
        """Put text at an offset."""
        self.replace(path, offset, offset, text)

    def insert_lines(self, path: str, offset: int, lines: str) -> None:
        """Put whole lines at the start of a line, or after a last line that lacks its newline."""
        text = self.project.file_or_new(path).text
        is_open = offset == len(text) and self.result(path).text[-1:] not in (b"", b"\n")
        self.insert(path, offset, "\n" + lines if is_open else lines)

    def remove_lines(self, path: str, lines: range) -> None:
        """Remove whole lines, and the blank lines that would then be too many."""
        self._removed[path].append(lines)
        self.settle(path, lines.start, lines.stop)

    def leave(self, path: str, offset: int) -> None:
        """List the line at this offset under `left`."""
        self.left[path].add(offset)
        self._splices[path].append(Splice(offset, offset, Passage(b"", (0,))))

    def settle(self, path: str, start: int, end: int) -> None:
        """Say that a range is right as it is, so that the core does not judge the words in it."""
        marks = self._marks_of(path)
        marks[start:end] = marks[start:end].replace(_OPEN, _SETTLED)

    def is_settled(self, path: str, offset: int) -> bool:
        """Tell whether the word at this offset has been changed, left or found right."""
        return offset in self.left.get(path, ()) or not self._marks_of(path).startswith(_OPEN, offset)

    def is_replaced(self, path: str, offset: int) -> bool:
        """Tell whether a splice covers this offset."""
        return self._marks_of(path).startswith(_REPLACED, offset)

    def lift(self, path: str, part: range) -> Passage:
        """Give a range with the edits inside it, which then no longer apply where they were made."""
        splices = self._splices[path]
        inside = [each for each in splices if each.start in part and each.end <= part.stop]
        # What is inserted before the range's first line, such as an import, stays behind.
        inside = [each for each in inside if each.end > part.start or not each.new.text.endswith(b"\n")]
        lifted = set(inside)
        self._splices[path] = [each for each in splices if each not in lifted]
        return spliced(self.project.file_or_new(path).text, part, in_order(inside))

    def splices(self, path: str) -> list[Splice]:
        """Give the changes of one file in order, none overlapping."""
        return [each for each in self._all(path) if each.end > each.start or each.new.text]

    def result(self, path: str) -> Passage:
        """Give a file's whole text afterwards."""
        text = self.project.file_or_new(path).text
        return spliced(text, range(len(text)), self._all(path))

    @property
    def paths(self) -> list[str]:
        """The files that change, are new, or have a line that was left."""
        return sorted({path for each in (self._splices, self._removed) for path in each if each[path]})

    @property
    def new_paths(self) -> list[str]:
        """The paths that do not exist yet."""
        return [*self.renames.values(), *(path for path in self.paths if not self.project.file(path))]

    def changed_texts(self) -> dict[str, bytes]:
        """Give the new text of each file that changes or is new."""
        texts = {path: self.result(path).text for path in self.paths}
        return {
            path: text
            for path, text in texts.items()
            if not (file := self.project.file(path)) or file.text != text
        }

    def changed_code(self) -> dict[str, bytes]:
        """Give `changed_texts` less the notebooks. Their listing is not code, and nothing imports them."""
        texts = self.changed_texts().items()
        return {path: text for path, text in texts if not self.project.file_or_new(path).document.form}

    def new_path(self, path: str) -> str:
        """Give the path that a file or a folder has afterwards."""
        for old, new in self.renames.items():
            if path == old or path.startswith(f"{old}/"):
                return new + path[len(old) :]
        return path

    def _marks_of(self, path: str) -> bytearray:
        if path not in self._marks:
            self._marks[path] = bytearray(len(self.project.file_or_new(path).text) + 1)
        return self._marks[path]

    def _all(self, path: str) -> list[Splice]:
        text, splices = self.project.file_or_new(path).text, self._splices[path]
        insertions = [each.start for each in splices if each.start == each.end and each.new.text]
        removals = []
        for lines in merged(text, self._removed[path]):
            is_refilled = any(lines.start <= offset <= lines.stop for offset in insertions)
            gone = lines if is_refilled else _with_spare_blanks(text, lines)
            removals.append(Splice(gone.start, gone.stop, Passage(b"")))
        return in_order([*splices, *removals])

    def _with_newlines_of(self, file: File, offset: int, new: Passage) -> Passage:
        if b"\n" not in new.text:
            return new
        document = file.document
        ending = document.ending(document.line_at(offset + len(document.codec.bom)))
        ending = ending or self.project.usual_newline
        return new._replace(text=new.text.replace(b"\r\n", b"\n").replace(b"\n", ending))


def in_order(splices: Sequence[Splice]) -> list[Splice]:
    """Sort splices, and drop those that a longer one covers. Removals that overlap become one."""
    kept: list[Splice] = []
    for each in sorted(splices, key=lambda each: (each.start, each.end > each.start, -each.end)):
        end = kept[-1].end if kept else 0
        if each.start >= end:
            kept.append(each)
        elif each.end > end or each.start == each.end:
            kept.append(Splice(end, max(end, each.end), each.new))
    return kept


def spliced(text: bytes, part: range, splices: Sequence[Splice]) -> Passage:
    """Apply splices, which are in order, to a range of a text."""
    parts: list[Passage] = []
    position = part.start
    for start, end, new in splices:
        parts += Passage(text[position:start]), new
        position = end
    return Passage.joined([*parts, Passage(text[position : part.stop])])


def merged(text: bytes, parts: Iterable[range]) -> list[range]:
    """Join the ranges between which there is only white space."""
    joined: list[range] = []
    for part in sorted(parts, key=lambda each: each.start):
        if joined and not text[joined[-1].stop : part.start].strip():
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, part.stop))
        else:
            joined.append(part)
    return joined


def _with_spare_blanks(text: bytes, lines: range) -> range:
    """Widen lines that go by the smaller of the gaps around them, or by both at an end of the file."""
    code_above = len(text[: lines.start].rstrip())
    top = text.find(b"\n", code_above, lines.start) + 1 if code_above else 0
    code_below = len(text) - len(text[lines.stop :].lstrip())
    bottom = max(text.rfind(b"\n", lines.stop, code_below) + 1, lines.stop)
    if code_below == len(text):
        return range(top, len(text))
    if not code_above:
        return range(bottom)
    if text.count(b"\n", top, lines.start) < text.count(b"\n", lines.stop, bottom):
        return range(top, lines.stop)
    return range(lines.start, bottom)
