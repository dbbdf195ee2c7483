"""Holds the syntax engine against an oracle."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from random import Random

from benchmarks.accuracy.oracles import Truth
from betools.structure.results import ByteEdit
from betools.structure.syntax import Syntax

DELETIONS_PER_FILE = 3
_WORD_OR_MARK = re.compile(rb"\w+|[!-~]")


class Score:
    def __init__(self, *, show_misses: bool) -> None:
        self._show_misses = show_misses
        self.tried: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def count(self, measure: str, right: bool, where: str) -> None:
        self.tried[measure] += 1
        self.right[measure] += right
        if self._show_misses and not right:
            print(f"missed {measure}: {where}", file=sys.stderr)

    def add(self, truths: Iterable[Truth], random: Random) -> None:
        for truth in truths:
            data = truth.path.read_bytes()
            syntax = Syntax(str(truth.path), data)
            found = _ranges(syntax)
            for lines in truth.functions:
                self.count("ranges", lines in found, f"{truth.path} {lines}")
            faults = _fault_lines(syntax)
            self.count("quiet", not faults, f"{truth.path} {faults[:5]}")
            self._garble(truth, data, syntax, Random(len(data)))
            for offset in random.sample(truth.brackets, min(DELETIONS_PER_FILE, len(truth.brackets))):
                self._delete(truth, data, syntax, offset, len(faults))

    def _garble(self, truth: Truth, data: bytes, syntax: Syntax, random: Random) -> None:
        """Delete a few words or marks. Wherever the check after the edit objects, `balance` must too."""
        pieces = [found.span() for found in _WORD_OR_MARK.finditer(data)]
        for start, end in random.sample(pieces, min(DELETIONS_PER_FILE, len(pieces))):
            damaged = data[:start] + data[end:]
            if syntax.after_edit(damaged, [ByteEdit(start, end, start)])[1].problems:
                agrees = bool(_fault_lines(Syntax(str(truth.path), damaged)))
                self.count("agree", agrees, f"{truth.path} {data[start:end]!r} at {start}")

    def _delete(self, truth: Truth, data: bytes, syntax: Syntax, offset: int, false_alarms: int) -> None:
        line = data.count(b"\n", 0, offset) + 1
        where = f"{truth.path}:{line} {chr(data[offset])} at {offset}"
        damaged = data[:offset] + data[offset + 1 :]
        _, check = syntax.after_edit(damaged, [ByteEdit(offset, offset + 1, offset)])
        self.count("edit", bool(check.problems), where)
        fresh = Syntax(str(truth.path), damaged)
        self.count("found", len(_fault_lines(fresh)) > false_alarms, where)
        if others := {(start, end) for start, end in truth.functions if not start <= line <= end}:
            self.tried["survive"] += len(others)
            self.right["survive"] += len(others & _ranges(fresh))


def _ranges(syntax: Syntax) -> set[tuple[int, int]]:
    return {(symbol.start, symbol.end) for symbol in syntax.outline()}


def _fault_lines(syntax: Syntax) -> list[int]:
    return [each.line for each in syntax.balance().errors]
