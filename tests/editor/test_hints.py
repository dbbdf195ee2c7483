import pytest

import betools


@pytest.mark.parametrize(
    ("name", "before", "address", "content", "sign"),
    [
        ("m.py", "@cache\ndef f():\n    pass\n", "line:1-3", "def f():\n    return 1", "@cache"),
        ("m.js", "export const f = () => {\n}\n", "line:1-2", "const f = () => 1", "export"),
        ("m.go", "func f() {\n\ta()\n}\n", "line:2", "    b()", "tabs"),
        (".git/config", "a\n", "line:1", "b", ".git"),
    ],
)
def test_what_may_be_meant_is_written_with_a_warning(fs, name, before, address, content, sign):
    fs[name] = before
    (warning,) = betools.replace(name, content, target=betools.Target(*address.split(":")), fs=fs).warnings
    assert sign in warning


def test_a_write_over_a_file_counts_the_lines_that_went(fs):
    fs["f"] = "a\nb\nc\n"
    assert "2 of its 3 lines" in betools.write("f", "a\nnew\n", fs=fs).warnings[0]


@pytest.mark.parametrize(("lines", "content"), [("1-2", "def f():"), ("1-3", "def g():\n    pass")])
def test_a_changed_heading_or_another_function_loses_nothing(fs, lines, content):
    fs["m.py"] = "@cache\ndef f():\n    pass\n"
    assert betools.replace(f"m.py:{lines}", content, fs=fs).warnings == []


def test_a_move_over_a_file_counts_the_lines_that_went(fs):
    fs["f"], fs["g"] = "a\n", "b\nc\n"
    assert "2 of its 2 lines" in betools.batch([betools.Edit("move", "f:1", to="g:ALL")], fs=fs).warnings[0]
