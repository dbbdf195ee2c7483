"""A view means the same in every tool, also after a formatter."""

import pytest

import betools
from betools import Edit, Target

TYPED = "def f():\n    x = g( 'a',1 )\n    return x\n"
FORMATTED = 'def f():\n    x = g(\n        "a",\n        1,\n    )\n    return x\n'
REPLACED = "def f():\n    x = 0\n    return x\n"


def read_then_format(fs, name, typed, formatted):
    fs[name] = typed
    view = betools.read(name, fs=fs).viewed_code_id[:6]
    fs[name] = formatted
    return view


@pytest.mark.parametrize(
    ("edit", "after"),
    [
        (Edit("edit", "m.py", edits=[("2", "    x = 0")]), REPLACED),
        (Edit("replace", "m.py:2", "    x = 0"), REPLACED),
        (Edit("replace", "m.py:2", "    x = 0", old="    x = g( 'a',1 )"), REPLACED),
        (Edit("replace", "m.py", "    x = 0", old="    x = g( 'a',1 )\n"), REPLACED),
        (Edit("replace", "m.py", REPLACED, target=Target("function", "f")), REPLACED),
        (Edit("delete", "m.py:2"), "def f():\n    return x\n"),
        (Edit("insert", "m.py:2", "    y = x"), FORMATTED.replace("    return", "    y = x\n    return")),
        (Edit("move", "m.py:2", to="other.py:ALL"), "def f():\n    return x\n"),
        (Edit("replace-all", "m.py:2", "y", old="x"), FORMATTED.replace("x =", "y =")),
    ],
)
def test_each_operation_follows_a_formatter(fs, edit, after):
    view = read_then_format(fs, "m.py", TYPED, FORMATTED)
    assert "reformatted" in betools.batch([edit], view=view, fs=fs).warnings[0]
    assert fs["m.py"].decode() == after


@pytest.mark.parametrize("name", ["view", "viewed_code_id"])
def test_a_view_is_taken_under_either_name(fs, name):
    view = {name: read_then_format(fs, "m.py", TYPED, FORMATTED)}
    betools.replace("m.py:3", "    return 1", preview=True, **view, fs=fs)
    betools.batch([Edit("replace", "m.py:2", "    x = 0", **view)], fs=fs)
    assert fs["m.py"].decode() == REPLACED


def test_a_real_change_is_not_taken_for_layout(fs):
    view = read_then_format(fs, "m.py", TYPED, FORMATTED.replace("1,", "2,"))
    with pytest.raises(betools.StaleError):
        betools.replace("m.py:2", "    x = 0", view=view, fs=fs)


@pytest.mark.parametrize("lines", ["1+", "4+", "4", "$+"])
def test_an_insertion_is_refused_where_the_indentation_around_it_changed(fs, lines):
    typed = "def f(xs):\n  for x in xs:\n    a(x)\n\n  return 1\n"
    view = read_then_format(fs, "m.py", typed, typed.replace("  ", "    "))
    with pytest.raises(betools.StaleError, match="indentation"):
        betools.edit("m.py", view, [(lines, "    b(x)")], fs=fs)
    betools.edit("m.py", view, [("0+", "import os"), ("$+", "f([])")], fs=fs)


@pytest.mark.parametrize(
    ("name", "typed", "formatted", "edit"),
    [
        ("m.js", "const a = b;\nc();\n", "const a = b\nc()\n", ("1+", "[1, 2].forEach(log);")),
        ("m.js", "const a = b;\nc();\n", "const a = b\nc()\n", ("2", "(async () => c())();")),
        (
            "m.ts",
            "a(); // why\n\n// next\nc();\n",
            "a() // why\n\n// next\nc()\n",
            ("4", "// now\n`x`.trim();"),
        ),
        ("m.js", "a();\n", "a()\n", ("$+", "(b)();")),
        ("m.js", "a();\n", "a()\n", ("1+", "/* one\n  two\n*/ (b)();")),
        ("m.js", "a();\n/* one\n  two\n*/\nc();\n", "a()\n/* one\n  two\n*/\nc()\n", ("4+", "(b)();")),
        ("m.js", "a = 'x;#//';\n", "a = 'x;#//'\n", ("1+", "(b)();")),
        ("m.js", "a = /b\\//;\n", "a = /b\\//\n", ("1+", "(b)();")),
        ("m.js", "a = 1\n  * 2;\n", "a = 1\n  * 2\n", ("2+", "(b)();")),
        ("m.js", "class A {\n  x = 1;\n}\n", "class A {\n  x = 1\n}\n", ("2+", "  *all() {}")),
        ("m.css", "a {\n  --top: 0;\n}\n", "a {\n  --top: 0\n}\n", ("2+", "  --left: 0;")),
        ("m.py", 'x = [\n    "a",\n    "b",\n]\n', 'x = [\n    "a",\n    "b"\n]\n', ("3+", '    "c",')),
        ("m.css", "a {\n  top: 0;\n}\n", "a {\n  top: 0\n}\n", ("2+", "  left: 0;")),
    ],
)
def test_new_text_never_joins_a_statement_that_lost_its_semicolon(fs, name, typed, formatted, edit):
    view = read_then_format(fs, name, typed, formatted)
    with pytest.raises(betools.StaleError, match="semicolon"):
        betools.edit(name, view, [edit], fs=fs)


def test_a_long_statement_is_not_taken_for_its_copy_beyond_a_changed_neighbour(fs):
    long = f"b.add({list(range(40))})\n"
    typed = f"import m\na.add(1)\n{long.replace(' ', '')}c = 1\n"
    view = read_then_format(
        fs, "m.py", typed, f"import m\n{long}a.put(1)\n{long.replace('add', 'put')}c = 1\n"
    )
    with pytest.raises(betools.StaleError):
        betools.edit("m.py", view, [("3", "pass")], fs=fs)


def test_nothing_is_inserted_after_a_statement_that_may_be_a_copy(fs):
    call = "b = f(\n" + "".join(f"    word{number},\n" for number in range(40)) + ")\n"
    changed = call.replace("word39", "other")
    typed, formatted = f"a = 1\n\n{call}\ng(a)\n", f"{call}a = 1\n\ng(a)\n{changed}\ng(b)\n"
    view = read_then_format(fs, "m.py", typed, formatted)
    for lines in ("3-44", "44+"):
        with pytest.raises(betools.StaleError):
            betools.edit("m.py", view, [(lines, "pass")], fs=fs)


@pytest.mark.parametrize("lines", ["8", "8+"])
def test_the_last_line_of_a_deleted_statement_is_not_its_neighbours(fs, lines):
    rest = "".join(f"c{number} = 1\n" for number in range(8))
    typed = f"a = [\n    1,\n    2+2,\n]  \nb = [\n    3,\n    4,\n]\n{rest}"
    view = read_then_format(fs, "m.py", typed, f"a = [\n    1,\n    2 + 2,\n]\n{rest}")
    with pytest.raises(betools.StaleError):
        betools.edit("m.py", view, [(lines, "x = 1")], fs=fs)


def test_a_statement_that_starts_with_a_name_needs_no_semicolon_above_it(fs):
    view = read_then_format(fs, "m.js", "const a = b;\nc();\n", "const a = b\nc()\n")
    betools.edit("m.js", view, [("1+", "log(a);")], fs=fs)
    assert fs["m.js"] == b"const a = b\nlog(a);\nc()\n"


@pytest.mark.parametrize(
    ("before", "after"), [("", "end\n"), ("a\r\nb", "a\r\nb\r\nend"), ("a\n", "a\nend\n")]
)
def test_appending_needs_no_line_to_have_been_shown(fs, before, after):
    fs["f"] = before
    betools.edit("f", betools.read("f", brief=True, fs=fs).viewed_code_id, [("$+", "end")], fs=fs)
    assert fs["f"].decode() == after


def test_appending_goes_after_what_another_program_appended(fs):
    view = read_then_format(fs, "run.log", "a\n", "a\nb\n")
    betools.edit("run.log", view, [("$+", "c")], fs=fs)
    assert fs["run.log"] == b"a\nb\nc\n"


def test_only_the_short_edit_demands_that_its_numbers_were_shown(fs):
    fs["f"] = "a\nb\n"
    view = betools.read("f:1", fs=fs).viewed_code_id
    betools.batch([Edit("edit", "f", view=view, edits=[("2", "B"), ("0+", "top")])], fs=fs)
    assert fs["f"] == b"top\na\nB\n"


def test_a_part_of_the_lines_that_are_meant_is_no_other_place(fs):
    read_then_format(fs, "m.py", FORMATTED, TYPED)
    view = read_then_format(fs, "m.py", TYPED, FORMATTED)
    betools.edit("m.py", view, [("2", "    x = 0")], fs=fs)
    assert fs["m.py"].decode() == REPLACED
