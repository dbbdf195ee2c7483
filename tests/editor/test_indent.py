import json
import re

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


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("m.py", '>if a:\n>    s = """one\n  two\n"""\n>    t = 1\n'),
        ("m.py", '>def f():\n>    """One.\n\n>    Two.\n>    """\n'),
        ("m.js", ">if (a) {\n>    b = `\n\t\tone\n\t\t${c}\n\t`;\n>}\n"),
        ("m.sh", ">f() {\n>    cat <<END\n    one\nEND\n>}\n"),
        ("m.java", '>class A {\n>    String b = """\n>        one\n>        """;\n>}\n'),
        ("m.yml", ">a:\n>    run: |\n>        one\n>        two\n"),
    ],
)
def test_a_string_keeps_its_value(fs, name, marked, newline):
    """The lines that are to move are marked with a `>`."""
    marked, total = marked.replace("\n", newline), marked.count("\n")
    fs[name] = before = re.sub("(?m)^>", "", marked)
    result = betools.batch([Edit("indent", f"{name}:1-{total}", indent=1)], fs=fs)
    assert fs[name].decode() == re.sub("(?m)^>", "    ", marked)
    assert len(result.warnings) == bool(re.search(r"(?m)^[^>\r\n]", marked))
    betools.batch([Edit("indent", f"{name}:1-{total}", indent=-1)], fs=fs)
    assert fs[name].decode() == before


def test_a_move_leaves_a_strings_lines_and_names_them(fs):
    fs["m.py"] = 'class A:\n    x = 1\n    s = """one\n    two"""\n'
    (warning,) = betools.batch([Edit("move", "m.py:3-4", to="n.py:ALL", indent=-1)], fs=fs).warnings
    assert fs["n.py"] == b's = """one\n    two"""\n'
    assert warning.startswith("m.py:4 ")


def test_lines_that_are_all_inside_a_string_are_shifted_as_asked(fs):
    fs["m.py"] = 's = """\nSELECT\n    a\n"""\n'
    (warning,) = betools.batch([Edit("indent", "m.py:3", indent=-1)], fs=fs).warnings
    assert fs["m.py"] == b's = """\nSELECT\na\n"""\n'
    assert "changed" in warning


def test_a_notebooks_markers_are_not_shifted(fs):
    betools.write("n.ipynb", "# %%\na\n# %%\nb\n", fs=fs)
    betools.batch([Edit("indent", "n.ipynb:2-4", indent=1)], fs=fs)
    assert [cell["source"] for cell in json.loads(fs["n.ipynb"])["cells"]] == [["    a"], ["    b"]]
