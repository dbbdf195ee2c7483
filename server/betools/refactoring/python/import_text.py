"""How import statements are written, and how those of a file lie in its text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from betools.refactoring.edits import Edits
from betools.refactoring.python.details import Statement
from betools.refactoring.records import Import, Survey

_REST_OF_LINE = re.compile(rb"[ \t]*,?[ \t]*(?:#.*)?\r?\n")
_COMMA_AFTER = re.compile(rb"[\s\\]*,[ \t]*")
_JOINING_COMMA = re.compile(rb"[\s\\]*,(?:[ \t]|\\\r?\n)*")
"""Between two items, where the second shares the comma's line or continues it."""
_COMMA_BEFORE = re.compile(rb"(?m)^[^#\n]*(,)[\s\\]*\Z")
_WIDEST = 88
"""A new import that would be wider gets a line for each name, as Black would give it."""


class Wanted(NamedTuple):
    """An import to be written: `from module import name as alias`, or with no name `import module`."""

    module: str
    name: str = ""
    alias: str = ""
    comment: str = ""
    """What followed the name on a line of its own, with the space before it."""

    @staticmethod
    def like(record: Import) -> "Wanted":
        """Describe an import as it stands."""
        return Wanted(record.module, record.name, record.local if record.details.has_alias else "")

    @property
    def local(self) -> str:
        """The name that it binds."""
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def item(self) -> str:
        return (self.name or self.module) + (f" as {self.alias}" if self.alias else "")


class ImportLayout:
    def __init__(self, text: bytes, survey: Survey) -> None:
        self._text, self._survey = text, survey
        self.statements: dict[range, list[Import]] = defaultdict(list)
        """The names of each import statement, by its extent and in order."""
        for record in survey.imports:
            self.statements[record.details.statement.extent].append(record)

    def leading(self) -> list[range]:
        """List the first run of import statements, unless a definition comes before it."""
        definitions = (each for each in self._survey.definitions.values() if each.kind != "variable")
        limit = min((each.start for each in definitions), default=len(self._text))
        run: list[range] = []
        for extent, records in self.statements.items():
            if records[0].details.statement.guard != "none" or not self.own_lines(extent):
                continue
            between = self._text[run[-1].stop : extent.start] if run else b""
            if extent.start > limit or re.sub(rb"#.*", b"", between).strip():
                break
            run.append(extent)
        return run

    def own_lines(self, extent: range) -> range | None:
        """Give the lines of a statement, if no other code is on them."""
        lines = range(self._text.rfind(b"\n", 0, extent.start) + 1, self.line_end(extent))
        around = (
            self._text[lines.start : extent.start] + self._text[extent.stop : lines.stop].partition(b"#")[0]
        )
        return None if around.strip() else lines

    def comment_on(self, record: Import) -> str:
        """Give the comment after a name that has a line to itself."""
        item = record.details.extent
        rest = _REST_OF_LINE.match(self._text, item.stop)
        is_first = not self._text[self._text.rfind(b"\n", 0, item.start) + 1 : item.start].strip()
        comment = re.search(rb"[ \t]*#[^\r\n]*", rest[0]) if rest and is_first else None
        return comment[0].decode(errors="surrogateescape") if comment else ""

    def line_end(self, extent: range) -> int:
        """Give the start of the line after a statement. An empty range is its own end."""
        return (self._text.find(b"\n", extent.stop) + 1 or len(self._text)) if extent else extent.start

    def indent(self, statement: Statement) -> str:
        """Give what stands before a statement on its line."""
        start = statement.extent.start
        return self._text[self._text.rfind(b"\n", 0, start) + 1 : start].decode(errors="replace")


def remove_items(
    edits: Edits, path: str, text: bytes, items: Iterable[range], *, keeps_comma: bool = False
) -> None:
    """Remove items from a list, each with its comma, and with its line if it has one to itself.

    With `keeps_comma` the list still ends in a comma, which a tuple of one item needs.
    """
    runs: list[range] = []
    for item in items:
        is_next = runs and _JOINING_COMMA.fullmatch(text, runs[-1].stop, item.start)
        runs.append(range(runs.pop().start, item.stop) if is_next else item)
    for run in runs:
        line_start = text.rfind(b"\n", 0, run.start) + 1
        rest, comma_after = _REST_OF_LINE.match(text, run.stop), _COMMA_AFTER.match(text, run.stop)
        if comma_after and b"\n" in comma_after[0]:
            # The commas start the lines, so the next item takes this one's place.
            edits.replace(path, run.start, comma_after.end(), "")
            continue
        line_above = text.rfind(b"\n", 0, max(line_start - 1, 0)) + 1
        comma_before = _COMMA_BEFORE.search(text, line_above, run.start)
        is_continued = text.endswith((b"\\\n", b"\\\r\n"), 0, line_start)
        if rest and not text[line_start : run.start].strip() and not is_continued:
            edits.replace(path, line_start, rest.end(), "")
        elif comma_before and (rest or not comma_after):
            edits.replace(
                path, comma_before.start(1), run.stop, "," if keeps_comma and not comma_after else ""
            )
        else:
            edits.replace(path, run.start, comma_after.end() if comma_after else run.stop, "")


def as_lines(wanted: Sequence[Wanted]) -> str:
    """Write imports as whole lines at the margin."""
    return "".join(f"{each}\n" for each in as_statements(wanted, ""))


def as_statements(wanted: Sequence[Wanted], indent: str | None) -> list[str]:
    """Write one statement for the names of each module. With no `indent`, each stays on one line."""
    groups: dict[object, list[Wanted]] = defaultdict(list)
    for each in dict.fromkeys(wanted):
        groups[each if each.name in ("", "*") else each.module].append(each)
    statements = []
    for group in groups.values():
        head = f"from {group[0].module} import " if group[0].name else "import "
        group.sort(key=lambda each: (not each.item.isupper(), each.item))
        line = head + ", ".join(each.item for each in group)
        is_crowded = len((indent or "") + line) > _WIDEST or any(each.comment for each in group)
        if indent is not None and len(group) == 1:
            line += group[0].comment
        elif indent is not None and is_crowded:
            inner = indent + ("\t" if "\t" in indent else "    ")
            rows = "".join(f"{inner}{each.item},{each.comment}\n" for each in group)
            line = f"{head}(\n{rows}{indent})"
        statements.append(line)
    return statements
