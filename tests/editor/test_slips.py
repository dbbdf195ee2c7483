"""New text that is probably not what its author meant is refused, and one short call insists on it."""

import re

import pytest

import betools
from betools import Edit, FileContent, Target
from betools_installer.language import speaking
from tests.editor.agents import Agent
from tests.editor.programs import converse, text_of, tool_call

BODY = "".join(f"    step_{number}()\n" for number in range(12))
OMISSION = "# ... rest of the code unchanged\n"
PATCH = "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+b\n"


def suspect(call, *arguments, **options):
    with pytest.raises(betools.SuspectError) as refusal:
        call(*arguments, **options)
    return refusal.value


@pytest.mark.parametrize(
    ("name", "before", "target", "content", "sign"),
    [
        ("m.py", "a\nb\n", "line:2", "2\tx = 1\n3\ty = 2\n", "N<TAB>"),
        ("m.py", "a\nb\n", "line:2", "     2\tx = 1\n", "N<TAB>"),
        ("m.py", "a\nb\n", "line:2", "2-\tx = 1\n3\ty = 2\n", "N<TAB>"),
        ("m.py", "a\nb\n", "line:2", "# ... existing code ...\n", "omitted"),
        ("m.js", "a\nb\n", "line:2", "// rest of the function unchanged\n", "omitted"),
        ("m.js", "a\nb\n", "line:2", "class A { /* ... existing methods ... */ }\n", "omitted"),
        ("m.js", "a\nb\n", "line:2", "check(x); // ... rest unchanged\n", "omitted"),
        ("m.py", "a\nb\n", "line:2", "# 其余代码不变\n", "omitted"),
        ("m.py", f"def f():\n{BODY}", "function:f", "def f():\n    # wie gehabt\n    step_11()\n", "omitted"),
        ("m.js", f"function f() {{\n{BODY}}}\n", "line:2-13", "/*\n * wie gehabt\n */\n", "omitted"),
        ("m.md", f"# Steps\n{BODY}", "line:2-13", "<!-- ... rest unchanged ... -->\n", "omitted"),
        ("m.py", "@cache\ndef f():\n    pass\n", "function:f", "def f():\n    return 1\n", "@cache"),
        ("m.js", "export function f() {\n}\n", "function:f", "function f() {\n  g()\n}\n", "export"),
        ("m.py", "a\n", "line:1", PATCH, "patch"),
    ],
)
def test_a_slip_is_refused_and_its_chip_insists(fs, name, before, target, content, sign):
    fs[name], target = before, Target(*target.split(":"))
    error = suspect(betools.replace, name, content, target=target, fs=fs)
    assert sign in error.message
    assert fs[name] == before.encode()
    betools.replace(name, re.search(r"chip://\w+", error.message)[0], target=target, fs=fs)
    assert content.encode() in fs[name]


@pytest.mark.parametrize(
    ("name", "before", "content"),
    [
        ("f", "1\tone\n2\ttwo\n", "2\tdeux\n3\ttrois"),
        ("f", "a\nb\n", "def f(): ..."),
        ("f", "a\nb\n", "# Read the rest of the file into memory."),
        ("f", "a\nb\n", "const { a, ...rest } = b; // takes ...rest as it is"),
        ("f", "a\nb\n", 'PROMPT = "Never write # ... existing code ..."'),
        ("f", "# ... existing code ...\nb\n", "c"),
        ("f", "a\n# ... existing code ...\n", "# ... existing code ...\nc"),
        ("fix.patch", "a\nb\n", PATCH),
        ("guide.md", "a\nb\n", "```js\n// ... other options ...\n```"),
        ("guide.md", "a\nb\n", f"```diff\n{PATCH}```"),
    ],
)
def test_right_work_that_looks_a_little_like_a_slip_is_written(fs, name, before, content):
    fs[name] = before
    assert betools.replace(f"{name}:2", content, fs=fs).warnings == []


def test_a_comment_that_introduces_new_code_stands_for_nothing(fs):
    fs["m.py"] = f"def f():\n{BODY}"
    assert betools.replace("m.py:2-13", "    # One call does it all.\n    run()", fs=fs).warnings == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_our_own_mark_of_a_cut_line_is_not_written_back(fs, language):
    fs["f"] = "word " * 1000 + "\nend\n"
    with speaking(language):
        shown = betools.read("f", fs=fs).content.split("\n")[0].partition("\t")[2]
    assert "cut" in suspect(betools.replace, "f:1", shown.capitalize(), fs=fs).message


def test_an_encoding_that_would_mix_with_utf_8_is_refused(fs):
    fs["f"] = "你好\nb\n"
    error = suspect(betools.replace, "f:2", "世界", encoding="gbk", fs=fs)
    betools.replace("f:2", f"chip://{error.chip}", encoding="gbk", fs=fs)
    assert fs["f"] == "你好\n".encode() + "世界\n".encode("gbk")


CALLS = {
    "edit": lambda fs, text: betools.edit("f", betools.read("f", fs=fs).viewed_code_id, [("2", text)], fs=fs),
    "replace": lambda fs, text: betools.replace("f:2", text, fs=fs),
    "insert": lambda fs, text: betools.insert("f:2", text, fs=fs),
    "write": lambda fs, text: betools.write("f", text, fs=fs),
    "write files": lambda fs, text: betools.write(files=[FileContent("f", text)], fs=fs),
    "batch": lambda fs, text: betools.batch([Edit("replace", "f:2", text)], fs=fs),
    "batch edit": lambda fs, text: betools.batch([Edit("edit", "f", edits=[("$+", text)])], fs=fs),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_tool_doubts_and_takes_a_chip_as_its_text(fs, call):
    fs["f"] = "a\nb\n"
    with pytest.raises(betools.NotFoundError):
        call(fs, "chip://50cbff")
    call(fs, f"chip://{suspect(call, fs, OMISSION).chip}\n")
    assert fs["f"].endswith(OMISSION.encode())


def test_a_chip_is_the_content_of_replace_all_too(fs):
    fs["f"] = "kept\nx\n"
    chip = betools.delete("f:1", fs=fs).chip
    betools.replace_all("x\n", f"chip://{chip}", "f", fs=fs)
    assert fs["f"] == b"kept\n"


def test_text_that_only_mentions_a_chip_is_text(fs):
    betools.write("f", "See chip://50cbff\n", fs=fs)
    assert fs["f"] == b"See chip://50cbff\n"


def test_the_parts_of_a_chip_insist_on_a_call_with_several_texts(fs):
    fs["f"] = "a\nb\nc\n"
    view = betools.read("f", fs=fs).viewed_code_id
    error = suspect(betools.edit, "f", view, [("1", "A"), ("2", ""), ("3", OMISSION)], fs=fs)
    assert f"chip://{error.chip}/1 to /3" in error.message
    betools.edit("f", view, [(n, f"chip://{error.chip}/{n}") for n in (1, 2, 3)], fs=fs)
    assert fs["f"] == f"A\n{OMISSION}".encode()


def test_a_mended_edit_takes_the_place_of_the_suspect_one(fs):
    fs["f"] = "a\nb\n"
    error = suspect(betools.batch, [Edit("replace", "f:1", "A"), Edit("replace", "f:2", OMISSION)], fs=fs)
    betools.batch([Edit("replace", "f:2", "B")], source=f"chip://{error.chip}", fs=fs)
    assert fs["f"] == b"A\nB\n"


def test_a_chip_of_a_call_that_failed_otherwise_is_still_examined_once(fs):
    fs["f"] = "a\n"
    with pytest.raises(betools.OutOfRangeError) as first:
        betools.replace("f:9", OMISSION, fs=fs)
    second = suspect(betools.replace, "f:1", f"chip://{first.value.chip}", fs=fs)
    betools.replace("f:1", f"chip://{second.chip}", fs=fs)
    assert fs["f"] == OMISSION.encode()


def test_a_server_with_one_tool_gives_advice_that_this_tool_can_follow(project):
    (refused,) = converse([tool_call(1, "be-write", file="f", content=OMISSION)], "--tools", "write")
    chip = re.search(r"^suspect: .*same call with (chip://\w+)", text_of(refused), re.DOTALL)[1]
    converse([tool_call(1, "be-write", file="f", content=chip)], "--tools", "write")
    assert (project / "f").read_text() == OMISSION


def test_a_failed_read_saves_no_chip(fs):
    with pytest.raises(betools.NotFoundError) as refusal:
        betools.read("a/long/path/" * 9 + "f", fs=fs)
    assert (refusal.value.chip, betools.list_chips(fs=fs).chips) == (None, [])


def test_a_server_sees_no_chip_from_outside_its_roots(project):
    for folder in (".git", "private", "public"):
        (project / folder).mkdir()
    betools.write("private/keys", "secret\nb\n")
    deleted = betools.delete("private/keys:1").chip
    with pytest.raises(betools.OutOfRangeError) as failed:
        betools.replace("private/keys:9", "another secret " * 9)
    agent = Agent(betools.RootedFileSystem("public"))
    assert agent("insert-chip").chips == []
    for chip in (deleted, failed.value.chip):
        with pytest.raises(betools.NotFoundError):
            agent("write", file="f", content=f"chip://{chip}")


def test_the_text_of_a_call_that_was_outside_the_roots_stays_with_its_author(project):
    agent, text = Agent(), "a long text " * 9
    with pytest.raises(betools.OutsideRootError) as refusal:
        agent("write", file="../f", content=text)
    agent("write", file="f", content=f"chip://{refusal.value.chip}")
    assert (project / "f").read_text() == text


@pytest.mark.parametrize(
    "content",
    [
        "\n1\tx = 1\n2\ty = 2\n",
        "m.py:1-2 total=2 view=482913\n1\ta = 1\n2\tb = 3\n",
        "a = 0\n2\tb = 2\nc = 3\n",
        "     1→a = 0\n     2→b = 0\n",
        "\ufeff" + PATCH,
        f"Index: m.py\n=======\n{PATCH}",
        "@@\n a = 1\n-b = 2\n+b = 3\n",
        "*** Add File: m.py\n+a = 1\n",
    ],
)
def test_numbers_and_patches_are_known_however_they_were_pasted(fs, content):
    fs["m.py"] = "a = 1\r\nb = 2\r\n"
    suspect(betools.replace, "m.py:1-2", content, fs=fs)


def test_a_table_with_a_header_and_numbered_rows_is_written(fs):
    betools.write("ids.txt", "id\tname\n1\tebb\n2\tflow\n", fs=fs)
    assert fs["ids.txt"] == b"id\tname\n1\tebb\n2\tflow\n"


@pytest.mark.parametrize(
    "remark",
    [
        "# ...",
        "# rest unchanged",
        "# same as before",
        "# [remaining methods unchanged]",
        "# keep existing code",
    ],
)
def test_a_bare_remark_is_a_slip_only_where_lines_go(fs, remark):
    fs["m.py"] = f"def f():\n{BODY}"
    assert "omitted" in suspect(betools.replace, "m.py:2-5", f"    step()\n    {remark}\n", fs=fs).message
    betools.replace("m.py:2", f"    {remark}\n    step()\n", fs=fs)
    assert remark.encode() in fs["m.py"]


def test_a_refusal_does_not_warn_of_a_change_that_was_not_made(fs):
    fs["m.py"] = "a\n"
    assert suspect(betools.write, "m.py", OMISSION, fs=fs).warnings == []


@pytest.mark.parametrize("content", [OMISSION, "1\tdef g():", "x = 'abc…[+300 characters]", PATCH])
def test_replace_all_refuses_slips_too(fs, content):
    fs["m.py"] = f"def f():\n{BODY}"
    error = suspect(betools.replace_all, "def f():", content, "m.py", fs=fs)
    betools.replace_all("def f():", f"chip://{error.chip}", "m.py", fs=fs)
    assert fs["m.py"].startswith(content.encode())


def test_the_name_of_a_chip_that_is_gone_is_not_saved_as_text(fs):
    with pytest.raises(betools.NotFoundError) as refusal:
        betools.write("a/long/name/for/a/new/file.md", "chip://50cbff", fs=fs)
    assert refusal.value.chip is None


@pytest.mark.parametrize("content", ["    {}", "{} ", "`{}`", "import os\n{}\n"])
def test_a_chips_name_on_a_line_of_other_text_is_not_written(fs, content):
    fs["f"] = "kept\nx\n"
    name = f"chip://{betools.delete('f:1', fs=fs).chip}"
    with pytest.raises(betools.SuspectError, match=name):
        betools.replace("f:1", content.format(name), fs=fs)
    betools.replace("f:1", name, fs=fs)
    assert fs["f"] == b"kept\n"


@pytest.mark.parametrize("whole_match", ["$0", "${0}", "$&"])
def test_other_tools_names_for_the_whole_match_are_slips(fs, whole_match):
    fs["f"] = "12\n"
    with pytest.raises(betools.SuspectError, match=r"write \\g<0>"):
        betools.replace_all(r"\d+", f"({whole_match})", "f", regex=True, fs=fs)
    betools.replace_all(r"\d+", r"\g<0> at $0.50", "f", regex=True, fs=fs)
    assert fs["f"] == b"12 at $0.50\n"
