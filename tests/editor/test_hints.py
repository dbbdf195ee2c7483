import pytest

import betools
from tests.editor.agents import Agent


@pytest.mark.parametrize(
    "content",
    ["2\tx = 1\n3\ty = 2", "# ... existing code ...", "// rest of the function unchanged", "# 其余代码不变"],
)
def test_suspicious_content_is_written_as_given_with_a_warning(fs, content):
    fs["f"] = "a\nb\n"
    assert len(betools.replace("f:2", content, fs=fs).warnings) == 1
    assert fs["f"] == f"a\n{content}\n".encode()


@pytest.mark.parametrize(
    ("before", "content"),
    [
        ("1\tone\n2\ttwo\n", "2\tdeux\n3\ttrois"),
        ("a\nb\n", "def f(): ..."),
        ("a\nb\n", "# Read the rest of the file into memory."),
        ("# ... existing code ...\nb\n", "c"),
        ("a\n# ... existing code ...\n", "# ... existing code ...\nc"),
    ],
)
def test_ordinary_content_and_untouched_text_raise_no_warning(fs, before, content):
    fs["f"] = before
    assert betools.replace("f:2", content, fs=fs).warnings == []


BODY = "".join(f"    step_{number}()\n" for number in range(12))


@pytest.mark.parametrize(
    ("name", "before", "address", "content", "sign"),
    [
        ("m.py", "@cache\ndef f():\n    pass\n", "function:f", "def f():\n    return 1", "@cache"),
        ("m.js", "export function f() {\n}\n", "function:f", "function f() {\n  g()\n}", "export"),
        ("m.py", f"def f():\n{BODY}", "function:f", "def f():\n    # wie gehabt\n    step_11()", "omitted"),
        ("m.py", "a\n", "line:1", "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+b", "patch"),
        ("m.py", "@cache\ndef f():\n    pass\n", "line:1-3", "def f():\n    return 1", "@cache"),
        ("m.js", "export const f = () => {\n}\n", "line:1-2", "const f = () => 1", "export"),
        ("m.js", f"function f() {{\n{BODY}}}\n", "line:2-13", "/*\n * wie gehabt\n */", "omitted"),
        ("m.go", "func f() {\n\ta()\n}\n", "line:2", "    b()", "tabs"),
        (".git/config", "a\n", "line:1", "b", ".git"),
    ],
)
def test_a_silent_loss_gets_a_warning(fs, name, before, address, content, sign):
    fs[name] = before
    (warning,) = betools.replace(name, content, target=betools.Target(*address.split(":")), fs=fs).warnings
    assert sign in warning


def test_a_comment_that_introduces_new_code_stands_for_nothing(fs):
    fs["m.py"] = f"def f():\n{BODY}"
    assert betools.replace("m.py:2-13", "    # One call does it all.\n    run()", fs=fs).warnings == []


def test_a_write_over_a_file_counts_the_lines_that_went(fs):
    fs["f"] = "a\nb\nc\n"
    assert "2 of its 3 lines" in betools.write("f", "a\nnew\n", fs=fs).warnings[0]


def test_an_encoding_that_would_mix_with_utf_8_is_not_silent(fs):
    fs["f"] = "你好\nb\n"
    assert "UTF-8" in betools.replace("f:2", "世界", encoding="gbk", fs=fs).warnings[0]


def test_an_edit_without_a_view_after_a_foreign_change_warns_a_servers_agent(fs):
    fs["f"], agent = "a\nb\n", Agent(fs)
    agent("read", file="f")
    assert agent("replace", file="f:1", content="A").warnings == []
    fs["f"] = "top\nA\nb\n"
    assert "Another program" in agent("replace", file="f:2", content="B").warnings[0]


@pytest.mark.parametrize(("lines", "content"), [("1-2", "def f():"), ("1-3", "def g():\n    pass")])
def test_a_changed_heading_or_another_function_loses_nothing(fs, lines, content):
    fs["m.py"] = "@cache\ndef f():\n    pass\n"
    assert betools.replace(f"m.py:{lines}", content, fs=fs).warnings == []


def test_a_move_over_a_file_counts_the_lines_that_went(fs):
    fs["f"], fs["g"] = "a\n", "b\nc\n"
    assert "2 of its 2 lines" in betools.batch([betools.Edit("move", "f:1", to="g:ALL")], fs=fs).warnings[0]
