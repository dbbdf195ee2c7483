import subprocess
import sys
from itertools import count

import pytest

from betools.structure.base import clock
from betools.structure.results import MOST_PROBLEMS, EditCheck, GaveUp
from betools.structure.syntax import Syntax
from tests.structure.helpers import replacing

FUNCTION = b"def f():\n    return g(1)\n\n"


def run_out_of_time_after(readings, monkeypatch):
    ticks = count()
    monkeypatch.setattr(clock, "monotonic", lambda: 0 if next(ticks) < readings else 1000)


@pytest.mark.parametrize("file", ["a.py", "a.html", "a.scala"])
def test_a_question_that_takes_too_long_is_given_up(file, monkeypatch):
    run_out_of_time_after(1, monkeypatch)
    with pytest.raises(GaveUp) as caught:
        Syntax(file, b"<a>f(1)\n" * 100).balance(False)
    assert caught.value.reason == "time"


def test_time_may_run_out_in_the_middle_of_a_character(monkeypatch):
    for readings in range(1, 6):
        run_out_of_time_after(readings, monkeypatch)
        with pytest.raises(GaveUp):
            Syntax("a.py", ("a = '" + "中" * 10_000 + "'\n").encode() * 9).outline()


def test_a_check_that_takes_too_long_is_skipped(monkeypatch):
    run_out_of_time_after(1, monkeypatch)
    _, check = Syntax("a.py", FUNCTION).after_edit(*replacing(FUNCTION, b"1", b"2"))
    assert check == EditCheck([], "skipped")


def test_the_list_of_faults_is_bounded():
    assert len(Syntax("a.js", b"(" * 5000).balance(False).unbalanced) == MOST_PROBLEMS


def test_deep_nesting_needs_no_recursion():
    assert len(Syntax("a.js", b"function f() {\n" * 3000 + b"}\n" * 3000).outline()) == 3000


def test_prose_is_edited_without_loading_a_parser_or_lexer():
    program = """
import sys
from betools.structure.syntax import ByteEdit, Syntax
for name in ("a.txt", "a.md"):
    Syntax(name, b"").after_edit(b"(", [ByteEdit(0, 0, 1)])
print([name for name in sys.modules if name.startswith(("tree_sitter", "pygments"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
