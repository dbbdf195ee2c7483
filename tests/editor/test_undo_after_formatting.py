"""Rollback and redo follow a formatter, as an edit does."""

import pytest

import betools

START = "def f():\n    a = g( 1 )\n    b = 2\n    c = g( 3 )\n"


def undone(fs, before, edits, formatted):
    fs["m.py"] = before
    for edited in edits:
        betools.write("m.py", edited, fs=fs)
    fs["m.py"] = formatted
    betools.trx("rollback", step=len(edits), fs=fs)
    return fs["m.py"].decode()


@pytest.mark.parametrize(
    ("before", "edits", "formatted", "after"),
    [
        pytest.param(
            START,
            [START.replace("b = 2", "b = h( 'x',2 )")],
            'def f():\n    a = g(1)\n    b = h(\n        "x",\n        2,\n    )\n    c = g(3)\n',
            "def f():\n    a = g(1)\n    b = 2\n    c = g(3)\n",
            id="a wrapped line",
        ),
        pytest.param(
            START,
            [START.replace("    b = 2\n", "")],
            "def f():\n    a = g(1)\n    c = g(3)\n",
            "def f():\n    a = g(1)\n    b = 2\n    c = g(3)\n",
            id="a deleted line",
        ),
        pytest.param(
            "a = 1\n\n\ndef f():\n    pass\n\n\nb = 2\n",
            ["a = 1\n\n\n\n\nb = 2\n"],
            "a = 1\n\n\nb = 2\n",
            "a = 1\n\n\ndef f():\n    pass\n\n\nb = 2\n",
            id="blank lines that were dropped",
        ),
        pytest.param(
            "x = g(\n    first,\n    a_long_second\n)\ny = 1\n",
            ["x = g(\n    first,\n    b\n)\ny = 1\n"],
            "x = g(first, b)\ny = 1\n",
            "x = g(\n    first,\n    a_long_second\n)\ny = 1\n",
            id="a part of a joined statement",
        ),
        pytest.param(
            "x = 0\n",
            ["a = g( 1 )\nb = g( 2 )\n", "a = g( 1 )\nb = g( 3 )\n"],
            "a = g(1)\nb = g(3)\n",
            "x = 0\n",
            id="two edits of the same lines",
        ),
        pytest.param(
            'a = "x"\n',
            ["a = 'x'\nb = 'y'\n"],
            'a = "x"\nb = "y"\n',
            'a = "x"\n',
            id="a line that is as it was",
        ),
    ],
)
def test_the_edit_is_taken_out_and_the_rest_stays_formatted(fs, before, edits, formatted, after):
    assert undone(fs, before, edits, formatted) == after
    betools.trx("redo", fs=fs)
    assert fs["m.py"].decode() == formatted


@pytest.mark.parametrize(
    ("before", "edited", "later"),
    [
        ("x = 1\n", "x = g( 'a' )\n", 'x = g("b")\n'),
        ("x = 1\n", "x = g( 'a' )\n", 'x = g("a")  # theirs\n'),
        ("x = 1\n", "x = g( 'a' )\n", 'x = g("a")\r\n'),
        (START, START.replace("    b = 2\n", ""), "def f():\n    a = g(1)\n    theirs()\n    c = g(3)\n"),
        ("def f():\n  a()\n  b()\n", "def f():\n  a()\n  c( )\n", "def f():\n    a()\n    c()\n"),
        ("def f():\n  a()\n  b()\n", "def g():\n  b()\n", "def g():\n    b()\n"),
    ],
)
def test_more_than_layout_or_another_indentation_is_a_conflict(fs, before, edited, later):
    with pytest.raises(betools.ConflictError):
        undone(fs, before, [edited], later)
    assert fs["m.py"].decode() == later


def test_a_redo_follows_a_formatter(fs):
    undone(fs, "x = g( 'a' )\ny = g( 1 )\n", ["x = 1\ny = g( 1 )\n"], "x = 1\ny = g( 1 )\n")
    fs["m.py"] = 'x = g("a")\ny = g(1)\n'
    betools.trx("redo", fs=fs)
    assert fs["m.py"] == b"x = 1\ny = g(1)\n"


def test_a_new_file_goes_if_it_was_only_formatted(fs):
    betools.write("m.py", "\nx = g( 'a' )\n", fs=fs)
    for more in ('# theirs\nx = g("a")\n', 'x = g("a")\ny = 1\n'):
        fs["m.py"] = more
        with pytest.raises(betools.ConflictError):
            betools.trx("rollback", preview=True, fs=fs)
    fs["m.py"] = 'x = g("a")\n'
    betools.trx("rollback", fs=fs)
    assert "m.py" not in fs
    betools.trx("redo", fs=fs)
    assert fs["m.py"] == b'x = g("a")\n'


def test_an_edit_in_a_renamed_folder_is_undone_after_a_formatter(fs):
    fs["old/m.py"] = "x = 1\ny = g( 2 )\n"
    edits = [betools.Edit("rename", "old", to="new"), betools.Edit("replace", "old/m.py:1", "x = g( 'a' )")]
    betools.batch(edits, fs=fs)
    fs["new/m.py"] = 'x = g("a")\ny = g(2)\n'
    betools.trx("rollback", fs=fs)
    assert (fs["old/m.py"], "new/m.py" in fs) == (b"x = 1\ny = g(2)\n", False)
