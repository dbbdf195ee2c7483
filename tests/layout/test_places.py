"""Which lines an answer names, among twins, real changes and blank lines."""

import pytest

from betools.structure import layout
from betools.structure.layout import relaid

OLD, NEW, OTHER = "x = g( 'a',1 )", 'x = g("a", 1)', 'x = g("a", 2)'


def place(old, new, first, last=None, name="a.py"):
    old, new = ("".join(f"{line}\n" for line in lines).encode() for lines in (old, new))
    return relaid(name, old, new, [(first, last or first)])[0]


def test_each_range_gets_its_answer_in_order():
    old, new = b"a=[1,\n 2]\nb=2\nc=3", b"a = [1, 2]\r\n\r\nb = 0\r\nc = (\r\n    3\r\n)\r\n"
    ranges = [(4, 4), (1, 2), (3, 3), (0, 1), (4, 5), (2, 1)]
    assert relaid("a.py", old, new, ranges) == [(4, 6), (1, 1), None, None, None, None]


def test_twins_keep_their_order():
    assert [place([OLD] * 3, ["", NEW, NEW, NEW], line) for line in (1, 2, 3)] == [(2, 2), (3, 3), (4, 4)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([OLD, OLD], [NEW]),
        ([OLD], [NEW, NEW]),
        ([OLD, "a()", OLD], [OTHER, "a()", NEW]),
        ([OLD, "a()", OLD], ["a()", NEW]),
        ([OLD, "a()"], [OTHER, "a()", NEW]),
        ([OLD, "y = 1"], [OTHER, NEW]),
        ([OLD, "y = 1", "z = 1"], [OTHER, "y = 2", NEW, "z = 2"]),
        ([f"if a: {OLD}", "b()"], [f"if a: {OTHER}", "c()", f"if a: {NEW}", "b()"]),
        ([OLD], ["if a:", f"    {NEW}"]),
        ([f"def f(): {OLD}"], [f"def g(): {NEW}"]),
    ],
)
def test_a_twin_is_not_taken_for_the_first_line(old, new):
    assert place(old, new, 1) is None


def test_a_twin_in_another_function_is_not_taken():
    old = ["def f():", f"    {OLD}", "def g():", "    pass"]
    assert place(old, ["def f():", "    pass", "def g():", f"    {NEW}"], 2) is None
    assert place(old[:2], ["def g():", f"    {NEW}"], 2) is None


def test_comments_tell_twins_apart():
    assert place(["# one", OLD, "# two", OLD], ["# two", NEW, "# three", NEW], 2) is None


def test_real_changes_around_a_statement_do_not_hide_it():
    old = ["class A:", "    def f(self):", "        a()", f"        {OLD}", "        return x"]
    new = [
        "import b",
        "class A(B):",
        "    def f(self, c):",
        "        b()",
        f"        {NEW}",
        "        return c",
    ]
    assert place(old, new, 4) == (5, 5)
    assert place(old, new, 3, 4) is None


def test_a_moved_function_is_followed():
    old = ["def f():", f"    {OLD}", "def g():", f"    {OLD}"]
    assert place(old, ["def g():", f"    {NEW}", "def f():", f"    {NEW}"], 2) == (4, 4)


def test_sorted_imports_are_moved_lines():
    old, new = ["import  c", "import  unused", "import  a", OLD], ["import a", "import c", "", NEW]
    assert [place(old, new, line) for line in (1, 2, 3, 4)] == [(2, 2), None, (1, 1), (4, 4)]
    assert place(old, new, 1, 3) is None


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("a.py", ["f(a,", "  b)"], ["f(a, b)"], 2),
        ("a.py", ["a = 1", "b = 2"], ["a = 1; b = 2"], 1),
        ("a.py", ["if a:", "  b=1"], ["if a:", "    b = 1"], 2),
        ("a.js", ["if (a) {", "  b=1", "}"], ["if (a) {", "\tb = 1;", "}"], 2),
        ("a.py", ["x = a + \\", "    b"], ["x = (a +", "    b)"], 1),
        ("a.py", ["x = a + \\", "    b"], ["x = (a +", "    b)"], 2),
        ("a.py", ["x = '''a", "b'''"], ['x = """a', 'b"""'], 1),
        ("a.js", ["a;", "[b].c();"], ["a", ";[b].c()"], 2),
    ],
)
def test_lines_that_could_not_be_replaced_alone_are_refused(name, old, new, line):
    assert place(old, new, line, name=name) is None


def test_part_of_a_statement_is_followed():
    old = ["def f(a,b):", "    '''One", "    two'''", "    return {", "        'a':1", "    }"]
    new = ["def f(", "    a, b", "):", "    '''One", "    two'''", "    return {", '        "a": 1,', "    }"]
    assert [place(old, new, line) for line in (1, 3, 5, 6)] == [(1, 3), (5, 5), (7, 7), (8, 8)]


def test_blank_lines_go_with_a_range_only_if_it_had_them():
    old, new = ["a=1", "", "b=2", "", "", "", "c=3"], ["a = 1", "", "", "b = 2", "c = 3"]
    assert place(old, new, 3) == (4, 4)
    assert place(old, new, 2, 6) == (2, 4)
    assert place(old, new, 2) == (2, 3)
    assert place(old, new, 5) is None


def test_a_syntax_error_elsewhere_does_no_harm():
    assert place([OLD, "", "def f(:", "    pass"], [NEW, "", "def f(:", "    pass"], 1) == (1, 1)


def test_what_is_too_deep_or_too_large_is_refused():
    deep = "x = " + "[" * 2000 + "]" * 2000
    assert place([OLD, deep], [NEW, deep], 1) is None
    large = "#" * layout.LAYOUT_BYTES
    assert place([OLD, large], [NEW, large], 1) is None
    assert place([], [NEW], 1) is None
    assert place([OLD], [], 1) is None
