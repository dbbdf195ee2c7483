"""Through the edit tool: a line's very text, found somewhere else, need not be that line."""

import pytest

import betools


def edited(old, new, lines, name="a.py"):
    """The new lines after an edit by a view of the old ones; None if it is refused."""
    fs = betools.MemoryFileSystem({name: "\n".join([*old, ""])})
    view = betools.read(name, fs=fs).viewed_code_id
    fs[name] = "\n".join([*new, ""])
    try:
        betools.edit(name, view, [(each, "X") for each in lines.split()], fs=fs)
    except betools.StaleError:
        return None
    return fs[name].decode().splitlines()


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        pytest.param(
            ["a('1')", "b('2')", "save(x)", "c('3')"],
            ['a("1")', "save(x)", 'b("2")', "save(y)", 'c("3")'],
            "3",
            id="changed where it stood, with a copy above",
        ),
        pytest.param(
            ["def f( ):", "    a('1')", "    save(x)", "def g( ):", "    b('2')"],
            ["def f():", '    a("1")', "def g():", "    save(x)", '    b("2")'],
            "3",
            id="deleted, with a twin in the next function",
        ),
        pytest.param(
            ["a=r(1)", "use(a)", "check(a)", "a = t(a)", "use(a)", "check(a)", "z=0"],
            ["a = r(1)", "a = t(a)", "use(a)", "check(a)", "a = t(b)", "use(a)", "check(a)", "z = 0"],
            "4",
            id="with the same lines below the copy",
        ),
        pytest.param(
            ["top( )", "a( 1 )", "b( 1 )", "c( 1 )", "end( )"],
            ["top()", "a(2)", "c(1)", "b(2)", "c(2)", "b(1)", "a(1)", "end()"],
            "4",
            id="among other copies",
        ),
        *(
            pytest.param(
                ["top( )", "a(1)", "b(1)", "c(1)", "end( )"],
                ["top()", "a(2)", "b(2)", "a(1)", "c(1)", "b(1)", "end()"],
                line,
                id=f"one of two copies that look like an insertion and a move, line {line}",
            )
            for line in "23"
        ),
    ],
)
def test_a_twin_is_refused(old, new, line):
    assert edited(old, new, line) is None
    assert edited(old, new, f"1 {line}") is None


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.py", ["a(1)", "keep()", "b(1)"], ["a(2)", "keep()", "b(2)"]),
        ("a.py", ["def f():", "    keep()", "b(1)"], ["def g():", "    keep()", "b(1)"]),
        ("a.py", ["f(a,", "  keep(),", "  b)"], ["f(c,", "  keep(),", "  d)"]),
        ("a.js", ["x = {", "  keep: 1,", "  b: 1,", "}"], ["x = {", "  keep: 1,", "  c: 1,", "  d: 1,", "}"]),
        ("a.txt", ["one", "keep", "two"], ["three", "keep", "four"]),
    ],
)
def test_a_line_between_changed_neighbours_is_still_edited(name, old, new):
    assert edited(old, new, "2", name) == [new[0], "X", *new[2:]]
