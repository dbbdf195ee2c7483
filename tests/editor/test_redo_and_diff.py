"""Whose edit an undo takes, redo, previews of both, and the total diff."""

import os
import sys

import pytest

import betools
from tests.editor.agents import Agent
from tests.editor.programs import cli, git, tree


def test_a_server_that_has_edited_undoes_only_its_own(project):
    ours, theirs = Agent(), Agent()
    ours("write", file="a", content="a")
    other = theirs("write", file="b", content="b").event_id
    assert [each.own for each in ours("trx").snapshots] == [False, True]
    ours("trx", action="rollback")
    with pytest.raises(betools.NotFoundError, match="event_id"):
        ours("trx", action="rollback")
    assert tree(project) == {"b": b"b"}
    ours("trx", action="rollback", event_id=other)
    assert tree(project) == {}


def test_the_library_takes_the_last_edit_and_a_new_server_none(project):
    agent = Agent()
    for name in "abc":
        agent("write", file=name, content=name)
    with pytest.raises(betools.NotFoundError, match="event_id"):
        Agent()("trx", action="rollback")
    betools.trx("rollback")
    assert tree(project) == {"a": b"a", "b": b"b"}


def test_redo_brings_back_ones_own_last_rollback_whole(project):
    ours, theirs = Agent(), Agent()
    ours("write", file="a", content="1\n")
    ours("insert", file="a:1", content="2")
    theirs("write", file="b", content="b")
    ours("trx", action="rollback", step=2)
    theirs("trx", action="rollback")
    assert (ours("trx", action="redo").redone, tree(project)) == (2, {"a": b"1\n2\n"})
    with pytest.raises(betools.NotFoundError):
        ours("trx", action="redo")
    ours("trx", action="rollback")
    assert tree(project) == {"a": b"1\n"}


def test_redo_never_destroys_a_later_change(fs):
    fs["f"] = "a\nb\n"
    betools.replace("f:1", "A", fs=fs)
    betools.trx("rollback", fs=fs)
    betools.replace("f:1", "later", fs=fs)
    with pytest.raises(betools.ConflictError):
        betools.trx("redo", fs=fs)
    assert fs["f"] == b"later\nb\n"


def test_a_preview_shows_the_undo_or_redo_and_changes_nothing(fs):
    fs["f"] = "a\n"
    betools.replace("f:1", "b", fs=fs)
    assert "-b\n+a\n" in betools.trx("rollback", preview=True, fs=fs).diff
    assert (fs["f"], betools.trx("rollback", fs=fs).rolled_back) == (b"b\n", 1)
    assert "-a\n+b\n" in betools.trx("redo", preview=True, fs=fs).diff
    assert (fs["f"], betools.trx("redo", fs=fs).redone) == (b"a\n", 1)


@pytest.mark.parametrize("command", [["checkout", "f"], ["stash"]])
def test_a_line_that_git_brought_back_is_not_put_back_again(project, command):
    (project / "f").write_bytes(b"a\nb\nc\n")
    for words in (["init"], ["add", "f"], ["commit", "-m", "Start"]):
        git(*words)
    betools.delete("f:2")
    git(*command)
    assert "already" in betools.trx("rollback").warnings[0]
    assert tree(project) == {"f": b"a\nb\nc\n"}


def test_old_keeps_to_the_place_where_its_view_had_it(fs):
    fs["f"] = "def a():\n    return 1\n\ndef b():\n    return 2\n"
    view = betools.read("f", fs=fs).viewed_code_id
    fs["f"] = swapped = b"def a():\n    return 3\n\ndef b():\n    return 1\n"
    with pytest.raises(betools.StaleError):
        betools.replace("f", "return 0", old="return 1", viewed_code_id=view, fs=fs)
    assert fs["f"] == swapped


def test_git_applies_the_total_diff_both_ways(project):
    before = {
        "a": b"1\r\n2\r\n",
        "no end": b"x",
        "gone": b"g\n",
        "名字": b"n\n" * 9,
        "run": b"r\n",
        "nil": b"",
    }
    for name, data in before.items():
        (project / name).write_bytes(data)
    git("init")
    if sys.platform != "win32":
        os.chmod("run", 0o755)
    betools.replace("a:1", "one")
    betools.insert("a:2", "three")
    betools.insert("no end:1", "y")
    betools.write("new/empty", "")
    betools.batch(
        [
            *(betools.Edit("remove", name) for name in ("gone", "nil", "run")),
            betools.Edit("replace", "名字:1", "m"),
            betools.Edit("rename", "名字", to='new/q"uote' if sys.platform != "win32" else "new/q"),
        ]
    )
    after, diff = tree(project), betools.trx("diff").diff.encode()
    git("apply", "-R", stdin=diff)
    assert (tree(project), os.access("run", os.X_OK)) == (before, True)
    git("apply", stdin=diff)
    assert tree(project) == after


def test_git_applies_the_diff_of_files_that_are_not_utf8_text(project):
    far = b"\xe9\n" + b"x\n" * 5 + b"y\n"
    before = {"image": bytes(range(256)), "latin": b"caf\xe9\nold\n", "far": far}
    for name, data in before.items():
        (project / name).write_bytes(data)
    git("init")
    betools.replace("latin:2", "new", encoding="latin-1")
    betools.replace("far:7", "z", encoding="latin-1")
    betools.batch([betools.Edit("remove", "image"), betools.Edit("rename", "latin", to="moved")])
    after, result = tree(project), betools.trx("diff")
    assert (result.warnings, "\n# +new\n" in result.diff, "\n+z\n" in result.diff) == ([], True, True)
    git("apply", "-R", stdin=result.diff.encode())
    assert tree(project) == before
    git("apply", stdin=result.diff.encode())
    assert tree(project) == after


def test_a_large_binary_file_is_only_named_for_a_model_and_whole_for_a_script(project):
    (project / "image").write_bytes(image := b"\0" + os.urandom(1_100_000))
    git("init")
    agent = Agent()
    agent("batch", edits=[{"op": "remove", "file": "image"}])
    result = agent("trx", action="diff")
    assert (len(result.diff) < 200, "cannot apply" in result.warnings[0]) == (True, True)
    git("apply", "-R", stdin=betools.trx("diff").diff.encode())
    assert tree(project) == {"image": image}


@pytest.mark.parametrize("folder", ["src", "src/"])
def test_a_folder_narrows_the_diff_to_its_files(project, folder):
    for name in ("src/a", "src2/b"):
        betools.write(name, "x\n")
    assert betools.trx("diff", file=folder).diff == betools.trx("diff", file="src/a").diff != ""


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize("obstacle", ["d", "d/f/inner"])
def test_a_file_whose_place_is_taken_is_a_conflict_in_the_preview_too(project, obstacle, preview):
    betools.write("d/f", "x\n")
    betools.batch([betools.Edit("remove", "d/f")])
    os.rmdir("d")
    (project / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (project / obstacle).write_bytes(b"theirs")
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback", preview=preview)
    assert tree(project) == {obstacle: b"theirs"}


def test_the_diff_is_narrowed_by_step_event_and_file(fs):
    first = betools.write("a", "1\n", fs=fs).event_id
    betools.write("b", "2\n", fs=fs)

    def added(**narrowing):
        return [
            row for row in betools.trx("diff", fs=fs, **narrowing).diff.split("\n") if row in ("+1", "+2")
        ]

    assert added() == ["+1", "+2"]
    assert added(step=1) == ["+2"]
    assert added(event_id=first) == added(file="a") == ["+1"]


def test_a_long_diff_is_cut_and_says_how_to_narrow_it(project):
    agent = Agent()
    agent("write", file="big", content="a line of text\n" * 50_000)
    result = agent("trx", action="diff")
    assert (len(result.diff) < 50_000, "Narrow" in result.warnings[0]) == (True, True)
    assert result.diff.count("+a line of text\n") > 1000
    assert result.diff.endswith("+a line of text\n[diff cut short]\n")


def test_commit_warns_that_it_ignores_a_step(fs):
    for name in "ab":
        betools.write(name, "x", fs=fs)
    result = betools.trx("commit", step=1, fs=fs)
    assert (result.committed, "ignored" in result.warnings[0]) == (2, True)


def test_a_command_gives_the_whole_diff(project):
    betools.write("big", "a line of text\n" * 50_000)
    assert cli("trx", "diff").stdout.count(b"+a line of text\n") == 50_000
