"""Files before and after a formatter, and where the judge says that each statement went."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from benchmarks.formatters.changes import Changed, change
from benchmarks.formatters.judging import Statement, statements_of
from benchmarks.formatters.toolchains import Toolchain

_ATTEMPTS = 4
"""At random changes that leave the file valid."""

Fate = Literal["left alone", "laid out", "rewritten", "changed", "inserted after"]
"""Rewritten: the formatter changed its tree, a comment or its indentation. Changed: a real change did.

Each statement also has a trial that inserts a line after it, with the statement's indentation.
"""


class Trial(NamedTuple):
    statement: Statement
    fate: Fate
    place: tuple[int, int] | None
    """The only lines on which an edit may land. For an insertion, the first lies just past the last."""


class Case(NamedTuple):
    source: Path
    old: bytes
    new: bytes
    trials: list[Trial]


def cases(sources: list[Path], tools: Toolchain, *, with_changes: bool) -> Iterator[Case]:
    """Leaves out a file that does not parse, or whose statements the formatter added to or removed from."""
    with tempfile.TemporaryDirectory() as scratch:
        origins = {Path(scratch, f"{index}{source.suffix}"): source for index, source in enumerate(sources)}
        for path, source in origins.items():
            path.write_bytes(source.read_bytes())
        if tools.disorder:
            tools.disorder(list(origins))
        viewed = middle = _judged(tools, list(origins))
        old = {path: path.read_bytes() for path in viewed}
        changed = {}
        if with_changes:
            chance, middle = Random(1), {}
            for _ in range(_ATTEMPTS):
                broken = [path for path in viewed if path not in middle]
                for path in broken:
                    changed[path] = change(old[path], viewed[path], chance)
                    path.write_bytes(changed[path].data)
                middle |= _judged(tools, broken)
        tools.format(list(middle))
        for path, formatted in _judged(tools, list(middle)).items():
            if (successors := _successors(middle[path], formatted)) is not None:
                trials = _trials(viewed[path], successors, changed.get(path))
                yield Case(origins[path], old[path], path.read_bytes(), list(trials))


def _judged(tools: Toolchain, paths: list[Path]) -> dict[Path, list[Statement]]:
    return {Path(parsed.path): statements_of(parsed) for parsed in tools.judge(paths)}


def _successors(before: list[Statement], after: list[Statement]) -> dict[Statement, Statement | None] | None:
    """A formatter keeps the order of statements, imports aside. An import with a twin is left out."""
    old, new = ([each for each in side if not each.is_import] for side in (before, after))
    if len(old) != len(new):
        return None
    successors: dict[Statement, Statement | None] = dict(zip(old, new, strict=True))
    for statement in before:
        if statement.is_import and sum(each.code[0] == statement.code[0] for each in before) == 1:
            successors[statement] = next((each for each in after if each.code[0] == statement.code[0]), None)
    return successors


def _trials(
    viewed: list[Statement], successors: dict[Statement, Statement | None], changed: Changed | None
) -> Iterator[Trial]:
    by_line = {each.first: each for each in successors if each.fills_lines}
    for statement in viewed:
        line = changed.lines.get(statement.first) if changed else statement.first
        if not statement.fills_lines or (line and line not in by_line):
            continue
        present = by_line[line] if line else _copy_in_place_of(statement, viewed, by_line, changed)
        now = successors.get(present)
        still_fits = now and now.fills_lines and now.indentation == statement.indentation
        yield Trial(statement, "inserted after", (now.last + 1, now.last) if still_fits else None)
        if not line or by_line[line].text != statement.text:
            yield Trial(statement, "changed", None)
        elif now and now.text == statement.text:
            yield Trial(statement, "left alone", (now.first, now.last))
        elif still_fits and now.code == statement.code:
            yield Trial(statement, "laid out", (now.first, now.last))
        else:
            yield Trial(statement, "rewritten", None)


def _copy_in_place_of(
    deleted: Statement, viewed: list[Statement], by_line: dict[int, Statement], changed: Changed
) -> Statement | None:
    """A copy that came where a statement went is, for all anyone can tell, that statement rewritten."""
    following = next((changed.lines.get(each.first) for each in viewed if each.first > deleted.last), None)
    place = range(changed.lines.get(deleted.first - 1, len(changed.data)), following or 0)
    old_lines = set(changed.lines.values())
    copies = [each for line, each in by_line.items() if line in place and line not in old_lines]
    return max(copies, key=lambda each: each.last, default=None)
