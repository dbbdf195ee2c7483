"""What models and clients really send: filler, other tools' names for things, and odd paths."""

import os
import sys

import pytest

import betools
from betools.catalogue import tool_named
from tests.editor.agents import Agent
from tests.editor.programs import tree

posix = pytest.mark.skipif(sys.platform == "win32", reason="these names mean something else there")


def filler(parameters):
    """As in OpenAI's strict mode, where every argument is required."""
    empty = {"string": "", "integer": 0, "boolean": False, "array": []}
    return {
        name: empty.get(each.shape.json_type, {"kind": "line", "value": ""})
        for name, each in parameters.items()
        if each.listed
    }


@pytest.mark.parametrize(
    ("tool", "meant", "after"),
    [
        ("read", {"file": "f"}, b"a\nb\n"),
        ("outline", {"file": "f"}, b"a\nb\n"),
        ("trx", {"action": "status"}, b"a\nb\n"),
        ("insert-chip", {}, b"a\nb\n"),
        ("replace", {"file": "f:1", "content": "X"}, b"X\nb\n"),
        ("replace", {"file": "f", "old": "b", "content": "X"}, b"a\nX\n"),
        ("replace", {"file": "f:1"}, b"b\n"),
        ("insert", {"file": "f:1", "content": "X"}, b"a\nX\nb\n"),
        ("delete", {"file": "f:2"}, b"a\n"),
        ("write", {"file": "f", "content": "X"}, b"X"),
    ],
)
def test_filler_means_absent(fs, tool, meant, after):
    fs["f"] = "a\nb\n"
    agent = Agent(fs)
    agent("read", file="f")
    agent(tool, **filler(tool_named(tool).parameters) | meant, wait_for_previous=True)
    assert fs["f"] == after


def test_filler_inside_a_batch_means_absent(fs):
    fs["f"] = "a\nb\n"
    empty = filler(tool_named("batch").parameters["edits"].shape.items[0].fields)
    edits = [{"op": "replace", "file": "f:1", "content": "X"}, {"op": "rename", "file": "f", "to": "g"}]
    Agent(fs)("batch", edits=[empty | each for each in edits])
    assert fs["g"] == b"X\nb\n"


def test_an_empty_old_still_guards_a_blank_line(fs):
    fs["f"] = "a\n\n"
    with pytest.raises(betools.MismatchError):
        betools.replace("f:1", "X", old="", fs=fs)
    betools.replace("f:2", "X", old="", fs=fs)
    assert fs["f"] == b"a\nX\n"


@pytest.mark.parametrize(
    "names", ["path old_string new_string", "file_path old_str new_str", "path oldText newText"]
)
def test_the_names_of_other_tools_work(fs, names):
    fs["f"] = "a b\n"
    Agent(fs)("replace", **dict(zip(names.split(), ["f", "b", "c"], strict=True)))
    assert fs["f"] == b"a c\n"


@pytest.mark.parametrize("extra", [{"replace_everything": True}, {"path": "other"}])
def test_an_unknown_or_contradicting_name_is_refused(fs, extra):
    fs["f"] = "a\n"
    with pytest.raises(betools.InvalidError):
        Agent(fs)("replace", file="f:1", content="X", **extra)


def test_a_file_uri_is_its_path(project):
    betools.write((project / "计划 1.md").as_uri(), "x")
    assert tree(project) == {"计划 1.md": b"x"}


@posix
@pytest.mark.parametrize(
    "name",
    ["plan.md ", " plan.md", "$HOME/plan.md", "$(pwd)/a", "src/$NAME/a", r"C:\Users\me\a.md", r"src\a.py"],
)
def test_a_slip_is_refused_until_insisted_on_and_an_existing_file_wins(project, name):
    with pytest.raises(betools.InvalidError, match=r"\./") as refusal:
        betools.write(name, "x")
    assert (os.listdir(), repr(f"./{name}") in refusal.value.message) == ([], True)
    betools.write(f"./{name}", "x")
    betools.write(name, "y")
    assert tree(project) == {name: b"y"}


@pytest.mark.parametrize(
    ("real", "typed"), [("第1章.md", "第 1 章.md"), ("it’s.md", "it's.md"), ("cafe\u0301.md", "café.md")]
)
def test_a_look_alike_is_named_and_never_taken(fs, real, typed):
    fs[real] = "kept"
    with pytest.raises(betools.NotFoundError, match=real):
        betools.read(typed, fs=fs)
    assert real in betools.write(typed, "twin", fs=fs).warnings[0]
    assert fs[real] == b"kept"


@pytest.mark.parametrize(
    ("text", "old", "cause"),
    [
        ("打印（结果）".encode(), "打印(结果)", "U+FF08"),
        ("say “hello” now".encode(), 'say "hello" now', "U+201C"),
        ("un cafe\u0301 noir".encode(), "un café noir", "NFD"),
        ("你好，世界".encode("gbk"), "你好", "encoding"),
    ],
)
def test_an_old_that_nearly_matches_is_refused_with_the_cause(fs, text, old, cause):
    fs["f"] = b"first\n" + text + b"\n"
    with pytest.raises(betools.EditError) as refusal:
        betools.replace("f", "X", old=old, fs=fs)
    assert cause in refusal.value.message


def test_a_url_is_no_new_file_and_a_route_is_no_variable(project):
    with pytest.raises(betools.InvalidError, match="URL"):
        betools.write("chip://abc123", "x")
    betools.write("routes/$id/a", "x", files=[{}])
    assert tree(project) == {"routes/$id/a": b"x"}


def test_a_very_deep_path_is_only_missing(fs):
    with pytest.raises(betools.NotFoundError):
        betools.read("a/" * 1500 + "b", fs=fs)
