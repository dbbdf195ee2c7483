import pytest

import betools
from betools import Edit


@pytest.mark.parametrize(
    ("before", "lines", "levels", "after"),
    [
        ("if a:\n    b\n\n    c\n", "2-4", 1, "if a:\n        b\n\n        c\n"),
        ("if a:\n  b\n  c\n", "1-3", 2, "    if a:\n      b\n      c\n"),
        ("a {\r\n\tb\r\n\tc\r\n}\r\n", "2-3", -1, "a {\r\nb\r\nc\r\n}\r\n"),
        ("a {\n\tb\n \n}", "1-4", 1, "\ta {\n\t\tb\n \n\t}"),
    ],
)
def test_lines_shift_in_the_files_own_unit_and_blank_ones_stay(fs, before, lines, levels, after):
    fs["f"] = before
    betools.batch([Edit("indent", f"f:{lines}", indent=levels)], fs=fs)
    assert fs["f"] == after.encode()


def test_a_line_cannot_move_left_of_the_margin(fs):
    fs["f"] = "a\n    b\n"
    with pytest.raises(betools.InvalidError, match="Line 1"):
        betools.batch([Edit("indent", "f:1-2", indent=-1)], fs=fs)


def test_a_block_is_wrapped_without_retyping_it(fs):
    fs["m.py"] = "def f():\n    a()\n    b()\n"
    wrap = [Edit("insert", "m.py:1", "    try:"), Edit("insert", "m.py:3", "    finally:\n        c()")]
    (result,) = betools.batch([*wrap, Edit("indent", "m.py:2-3", indent=1)], fs=fs).results
    assert fs["m.py"] == b"def f():\n    try:\n        a()\n        b()\n    finally:\n        c()\n"
    assert result.balance == ""


def test_a_method_moves_to_the_top_level(fs):
    fs["m.py"] = "class A:\n    x = 1\n    def f():\n        return 1\n"
    betools.batch([Edit("move", "m.py:3-4", to="m.py:0", indent=-1)], fs=fs)
    assert fs["m.py"] == b"def f():\n    return 1\nclass A:\n    x = 1\n"


@pytest.mark.parametrize(("lines", "warnings"), [("2-3", 1), ("4", 0)])
def test_shifting_a_string_that_spans_lines_warns(fs, lines, warnings):
    fs["m.py"] = 'if a:\n    s = """one\n    two"""\n    t = "one"\n'
    assert len(betools.batch([Edit("indent", f"m.py:{lines}", indent=1)], fs=fs).warnings) == warnings
