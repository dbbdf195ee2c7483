"""Numbers from the wrong reply, and work that the caller has not seen, are refused as stale."""

import pytest

import betools
from betools import Edit
from tests.editor.agents import Agent

LINES = ["timeout = settings.seconds(30)", "print('ready')", "import json", "del cache", "raise SystemExit"]
TEXT = "".join(f"{line}\n" for line in LINES)
LONGER_TIMEOUT = "timeout = settings.seconds(60)"


def stale(call, *arguments, **options):
    with pytest.raises(betools.StaleError) as refusal:
        call(*arguments, **options)
    return refusal.value


@pytest.fixture
def shifted(fs):
    """A file that was read, moved down by two lines, and read again. Gives both views."""
    fs["m.py"] = TEXT
    first = betools.read("m.py", fs=fs).viewed_code_id
    betools.insert("m.py:0", "import os\nimport re", fs=fs)
    return first, betools.read("m.py", fs=fs).viewed_code_id


@pytest.mark.parametrize(
    "call",
    [
        lambda fs, view: betools.edit("m.py", view, [("1", LONGER_TIMEOUT)], fs=fs),
        lambda fs, view: betools.replace("m.py:1", LONGER_TIMEOUT, view=view, fs=fs),
        lambda fs, view: betools.replace("m.py:1", LONGER_TIMEOUT, fs=fs),
        lambda fs, view: betools.batch([Edit("edit", "m.py", view=view, edits=[(1, LONGER_TIMEOUT)])], fs=fs),
    ],
)
def test_old_numbers_with_a_new_view_are_given_away_by_the_new_text(fs, shifted, call):
    error = stale(call, fs, shifted[1])
    assert "m.py:3" in error.message
    assert f"3\t{LINES[0]}" in error.message
    betools.edit("m.py", error.viewed_code_id, [("3", LONGER_TIMEOUT)], fs=fs)
    assert fs["m.py"].decode().split("\n")[2] == LONGER_TIMEOUT


def test_new_numbers_with_an_old_view_are_given_away_too(fs, shifted):
    stale(betools.edit, "m.py", shifted[0], [("3", LONGER_TIMEOUT)], fs=fs)


@pytest.mark.parametrize("insists_by", ["view", "chip"])
def test_a_caller_who_means_those_numbers_gets_them(fs, shifted, insists_by):
    error = stale(betools.edit, "m.py", shifted[1], [("1", LONGER_TIMEOUT)], fs=fs)
    view, text = error.viewed_code_id[:6], LONGER_TIMEOUT
    if insists_by == "chip":
        view, text = shifted[1], f"chip://{error.chip}"
    betools.edit("m.py", view, [("1", text)], fs=fs)
    assert fs["m.py"].startswith(LONGER_TIMEOUT.encode())


def test_right_numbers_land_with_either_view_and_may_put_back_an_earlier_text(fs, shifted):
    betools.edit("m.py", shifted[0], [("2", "something = else_entirely")], fs=fs)
    betools.edit("m.py", shifted[1], [("3", LONGER_TIMEOUT)], fs=fs)
    betools.replace("m.py:4", LINES[1], fs=fs)
    assert fs["m.py"].decode().split("\n")[2:4] == [LONGER_TIMEOUT, LINES[1]]


@pytest.mark.parametrize(
    "edit", [Edit("replace", "m.py:5", "X"), Edit("insert", "m.py:5", "X"), Edit("delete", "m.py:5")]
)
def test_an_edits_view_takes_no_number_that_this_edit_moved_unseen(fs, edit):
    fs["m.py"] = TEXT
    view = betools.insert("m.py:3", "new", fs=fs).viewed_code_id
    error = stale(betools.batch, [edit], view=view, fs=fs)
    betools.replace("m.py:1", "unmoved", view=view, fs=fs)
    betools.batch([edit], view=error.viewed_code_id, fs=fs)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("replace", {"file": "f:2", "content": "2"}),
        ("insert", {"file": "f:2", "content": "2"}),
        ("delete", {"file": "f:2"}),
        ("delete", {"file": "f:ALL"}),
        ("replace-all", {"path": "f:2", "old": "o", "content": "0"}),
        ("batch", {"edits": [{"op": "move", "file": "f:2", "to": "g:ALL"}]}),
        ("batch", {"edits": [{"op": "edit", "file": "f", "edits": [["2", "2"]]}]}),
        ("insert-chip", {"from": "file://f:2", "to": "g:ALL"}),
    ],
)
def test_a_server_takes_no_bare_numbers_after_another_programs_change(fs, tool, arguments):
    fs["f"], agent = "one\ntwo\n", Agent(fs)
    agent("read", file="f")
    fs["f"] = "zero\none\ntwo\n"
    assert "3\ttwo" in stale(agent, tool, **arguments).message
    assert fs["f"] == b"zero\none\ntwo\n"
    assert agent(tool, **arguments).event_id


def test_old_and_the_top_of_the_file_need_no_view(fs):
    agent = Agent(fs)
    for arguments in ({"file": "f:3", "old": "two"}, {"file": "f", "old": "two"}):
        fs["f"] = "one\ntwo\n"
        agent("read", file="f")
        fs["f"] = "zero\none\ntwo\n"
        agent("replace", content="2", **arguments)
        assert fs["f"] == b"zero\none\n2\n"
    fs["f"] = "other\n"
    assert agent("insert", file="f:0", content="top").total == 2


@pytest.mark.parametrize(
    ("later", "is_refused"),
    [
        ("import os\n\ndef f():\n    return g( 1 )\n", False),
        ("def f():\n    return g(1)\n", False),
        ("def f():\n    fixed()\n    return g( 1 )\n", True),
    ],
)
def test_a_server_replaces_no_function_that_another_program_has_changed_since(fs, later, is_refused):
    fs["m.py"], agent = "def f():\n    return g( 1 )\n", Agent(fs)
    agent("read", file="m.py")
    fs["m.py"] = later
    call = {"file": "m.py", "target": "function:f", "content": "def f():\n    pass"}
    if is_refused:
        assert "fixed()" in stale(agent, "replace", **call).message
    agent("replace", **call)
    assert fs["m.py"].endswith(b"def f():\n    pass\n")


OVERWRITES = [
    ("write", {"file": "f", "content": "new\n"}),
    ("write", {"files": [{"file": "g", "content": ""}, {"file": "f", "content": "new\n"}]}),
    ("batch", {"edits": [{"op": "write", "file": "f", "content": "new\n"}]}),
    ("batch", {"edits": [{"op": "move", "file": "source:1", "to": "f:ALL"}]}),
    ("insert-chip", {"from": "file://source", "to": "f:ALL"}),
]


@pytest.mark.parametrize("has_read_before", [False, True])
@pytest.mark.parametrize(("tool", "arguments"), OVERWRITES)
def test_a_server_overwrites_only_what_it_has_shown(fs, tool, arguments, has_read_before):
    fs["f"], fs["source"], agent = "one\n", "new\n", Agent(fs)
    if has_read_before:
        agent("read", file="f")
    fs["f"] = "one\nlater work\n"
    betools.read("f", fs=fs)
    assert "later work" in stale(agent, tool, **arguments).message
    agent(tool, **arguments)
    assert fs["f"] == b"new\n"


def test_what_a_server_wrote_or_showed_in_part_and_an_empty_file_are_overwritten(fs):
    fs["empty"], fs["read"], fs["found"], agent = "", "a\nb\n", "needle\nb\n", Agent(fs)
    agent("read", file="read:2")
    agent("find", text="needle")
    agent("write", file="written", content="a\n")
    for name in ("empty", "read", "found", "written"):
        agent("write", file=name, content="new\n")


def test_a_view_without_lines_shows_nothing_but_a_view_in_the_call_does(fs):
    fs["f"], agent = "a\n", Agent(fs)
    view = agent("read", file="f", brief=True).viewed_code_id
    stale(Agent(fs), "write", file="f", content="b\n")
    agent("write", file="f", content="b\n", view=view)


def test_the_library_overwrites_as_it_is_told(fs):
    fs["f"] = "unseen\n"
    betools.write("f", "new\n", fs=fs)
    assert fs["f"] == b"new\n"


def test_an_edit_by_text_does_not_hide_another_programs_change(fs):
    fs["f"], agent = "one\ntwo\nthree\n", Agent(fs)
    agent("read", file="f")
    fs["f"] = "zero\none\ntwo\nthree\n"
    agent("replace", file="f", old="three", content="drei")
    agent("replace", file="f:4", content="3")
    assert "2\tone" in stale(agent, "delete", file="f:2").message
    agent("delete", file="f:3")
    assert fs["f"] == b"zero\none\n3\n"


def test_a_file_that_was_shown_may_be_overwritten_under_its_new_name(fs):
    fs["shown"], fs["unseen"], agent = "one\n", "two\n", Agent(fs)
    agent("read", file="shown")
    agent("batch", edits=[{"op": "rename", "file": name, "to": f"{name}2"} for name in ("shown", "unseen")])
    agent("write", file="shown2", content="1\n")
    stale(agent, "write", file="unseen2", content="2\n")
    assert (fs["shown2"], fs["unseen2"]) == (b"1\n", b"two\n")


def test_what_the_caller_knows_follows_a_renamed_folder_there_and_back(fs):
    fs["a/shown"], fs["a/changed"], fs["ab/other"], agent = "one\n", "one\ntwo\n", "x\n", Agent(fs)
    agent("read", files=["a/shown", "a/changed", "ab/other"])
    fs["a/changed"] = "zero\none\ntwo\n"
    agent("batch", edits=[{"op": "rename", "file": "a", "to": "b"}])
    agent("write", file="b/shown", content="1\n", preview=True)
    agent("write", file="ab/other", content="1\n", preview=True)
    agent("trx", action="rollback")
    agent("write", file="a/shown", content="1\n")
    agent("batch", edits=[{"op": "rename", "file": "a", "to": "c"}])
    assert "2\tone" in stale(agent, "delete", file="c/changed:2").message


@pytest.mark.parametrize(
    ("tool", "arguments", "name"),
    [
        ("trx", {"action": "rollback"}, "f"),
        ("batch", {"edits": [{"op": "rename", "file": "f", "to": "g"}]}, "g"),
        ("batch", {"edits": [{"op": "chmod", "file": "f", "executable": True}]}, "f"),
    ],
)
def test_a_call_that_shows_no_lines_does_not_hide_another_programs_change(project, tool, arguments, name):
    agent = Agent()
    agent("write", file="f", content="one\ntwo\nthree\nfour\n")
    agent("replace", file="f:4", content="4")
    (project / "f").write_bytes(b"zero\none\ntwo\nthree\n4\n")
    agent(tool, **arguments)
    assert "2\tone" in stale(agent, "delete", file=f"{name}:2").message


def test_deleting_and_adding_a_file_does_not_lose_another_programs_change(fs):
    fs["f"], agent = "one\n", Agent(fs)
    patch = "*** Begin Patch\n*** Delete File: f\n*** Add File: f\n+new\n*** End Patch"
    agent("read", file="f")
    fs["f"] = "one\nlater work\n"
    assert "later work" in stale(agent, "patch", patch=patch).message
    agent("patch", patch=patch)
    assert fs["f"] == b"new\n"
