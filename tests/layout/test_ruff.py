"""Real code through a real formatter, with Python's parser as the judge."""

import ast
import inspect
import json.decoder
import sched
import shlex
import subprocess
import sys
from random import Random

import pytest

from betools.structure.layout import relaid


@pytest.mark.parametrize("module", [json.decoder, sched, shlex])
def test_old_lines_put_where_they_went_leave_the_program_the_same(module):
    old = inspect.getsource(module).encode()
    new = subprocess.check_output([sys.executable, "-m", "ruff", "format", "--isolated", "-"], input=old)
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    chance, program = Random(1), ast.dump(ast.parse(new))
    ranges = [
        (first, first + chance.choice((0, 0, 1, 4)))
        for first in chance.sample(range(1, len(old_lines) - 4), 80)
    ]

    reformatted = 0
    for (first, last), place in zip(ranges, relaid("a.py", old, new, ranges), strict=True):
        if place:
            lines = list(new_lines)
            lines[place[0] - 1 : place[1]] = old_lines[first - 1 : last]
            assert ast.dump(ast.parse(b"".join(lines))) == program, (first, last)
            reformatted += lines != new_lines
    assert reformatted > 0
