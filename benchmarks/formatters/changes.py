"""Real changes to mix with the formatting. Most of them leave a twin for an edit to go astray on."""

import re
from itertools import pairwise
from random import Random
from typing import NamedTuple

from benchmarks.formatters.judging import Statement

_CHANGES_A_FILE = 6
_LAST_NAME = re.compile(rb"(?s).*[(.\[ ][a-z_]\w*(?=[(),.;\]])")


class Changed(NamedTuple):
    data: bytes
    lines: dict[int, int]
    """The new number of each old line that is left."""


def change(data: bytes, statements: list[Statement], chance: Random) -> Changed:
    """Alters, deletes or copies statements, or alters one and puts its old text somewhere else."""
    rows = {number: [(number, line)] for number, line in enumerate(data.split(b"\n"), 1)}
    whole = [each for each in statements if each.fills_lines and not each.is_import]
    simple = [
        each for each in whole if not any(each.first < other.first <= each.last for other in statements)
    ]
    candidates = [each for each in simple if _LAST_NAME.match(each.text)]
    chosen = chance.sample(candidates, min(_CHANGES_A_FILE, len(candidates)))
    # To delete a statement and copy its twin would be to move it.
    touched = {each.code: each for each in chosen}.values()
    copies = []
    for statement in touched:
        kind = chance.choice(("alter", "delete", "copy", "alter and copy"))
        numbers = range(statement.first, statement.last + 1)
        if kind == "delete":
            rows.update({number: [] for number in numbers})
        elif kind != "copy":
            lines = _LAST_NAME.sub(rb"\g<0>2", statement.text, count=1).split(b"\n")
            rows.update({number: [(number, line)] for number, line in zip(numbers, lines, strict=True)})
        if "copy" in kind and (places := _places_for_a_copy(statement, whole)):
            copies.append((chance.choice(places), statement))
    for place, statement in copies:
        rows[place][:0] = [(0, line) for line in statement.text.split(b"\n")]
    result = [row for number in sorted(rows) for row in rows[number]]
    lines = {old: new for new, (old, _) in enumerate(result, 1) if old}
    return Changed(b"\n".join(line for _, line in result), lines)


def _places_for_a_copy(statement: Statement, statements: list[Statement]) -> list[int]:
    """Near it, but never right beside it or a twin: there nothing could tell which of the two is new."""
    peers = [each for each in statements if each.indentation == statement.indentation]
    places = [
        each.first
        for above, each in pairwise([None, *peers])
        if statement.code not in (each.code, above and above.code)
    ]
    return sorted(places, key=lambda line: abs(line - statement.first))[:6]
