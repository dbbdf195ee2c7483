import subprocess
import sys
from itertools import count

import pytest

from betools.structure.base import clock
from betools.structure.results import EditCheck, GaveUp, Problem, Symbol
from betools.structure.syntax import FULL_CHECK_BYTES, MOST_FAULTS, PARSE_BYTES, Syntax
from tests.structure.helpers import replacing

FUNCTION = b"def f():\n    return g(1)\n\n"
COPIES = FULL_CHECK_BYTES // len(FUNCTION) // 2 + 1
LARGE = FUNCTION * COPIES + b"def middle():\n    return h(2)\n\n" + FUNCTION * COPIES
MIDDLE_LINE = 3 * COPIES + 1


def run_out_of_time_after(readings, monkeypatch):
    ticks = count()
    monkeypatch.setattr(clock, "monotonic", lambda: 0 if next(ticks) < readings else 1000)


def test_a_large_file_is_checked_around_the_edit():
    large = Syntax("a.py", LARGE)
    assert large.after_edit(*replacing(LARGE, b"h(2)", b"h(3)"))[1] == EditCheck([], "partial")
    broken = EditCheck([Problem("unclosed", "(", MIDDLE_LINE + 1)], "partial")
    assert large.after_edit(*replacing(LARGE, b"h(2)", b"h(3"))[1] == broken


def test_a_function_is_found_in_a_large_file():
    assert Syntax("a.py", LARGE).enclosing(MIDDLE_LINE) == Symbol(
        "middle", "function", MIDDLE_LINE, MIDDLE_LINE + 1
    )


def test_a_large_file_on_one_line_is_edited_without_a_check():
    data = b"a();" * FULL_CHECK_BYTES + b"b();"
    assert Syntax("a.js", data).after_edit(*replacing(data, b"b()", b"b("))[1] == EditCheck([], "skipped")


def test_a_file_past_the_size_limit_is_not_parsed():
    with pytest.raises(GaveUp) as caught:
        Syntax("a.py", b" " * (PARSE_BYTES + 1)).outline()
    assert caught.value.reason == "size"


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


def test_after_a_check_that_took_too_long_later_ones_stay_near_the_edit(monkeypatch):
    with monkeypatch.context() as patch:
        run_out_of_time_after(1, patch)
        data, edits = replacing(FUNCTION, b"1", b"2")
        after, check = Syntax("a.py", FUNCTION).after_edit(data, edits)
    assert check == EditCheck([], "skipped")
    assert after.after_edit(*replacing(data, b"2)", b"2"))[1] == EditCheck(
        [Problem("unclosed", "(", 2)], "partial"
    )


def test_the_list_of_faults_is_bounded():
    assert len(Syntax("a.js", b"(" * 5000).balance(False).unbalanced) == MOST_FAULTS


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
