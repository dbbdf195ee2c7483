"""Patches through the tool: whole files, roots, refusals and their mending."""

import json
import os
import sys

import pytest

import betools
from betools import Edit

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")


def envelope(body):
    return f"*** Begin Patch\n{body}*** End Patch\n"


def update(name, old, new, to=None):
    move = f"*** Move to: {to}\n" if to else ""
    return f"*** Update File: {name}\n{move}@@\n-{old}\n+{new}\n"


def block(name, old, new):
    return f"{name}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def git_rename(old, new):
    return f"diff --git a/{old} b/{new}\nsimilarity index 100%\nrename from {old}\nrename to {new}\n"


def contents(fs):
    return {each.file: fs.read(fs.resolve(each.file)).decode() for each in betools.find(fs=fs).results}


START = {"a": "1\n", "b": "2\r\n"}
ADD_C = "--- /dev/null\n+++ b/c\n@@ -0,0 +1 @@\n+3\n"
DELETE_A = "--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n"


@pytest.mark.parametrize(
    ("patch", "after", "warning"),
    [
        (envelope(update("a", 1, 3) + update("a", 3, 4)), {"a": "4\n", "b": "2\r\n"}, ""),
        (envelope(update("a", 1, 3, "d/c") + update("d/c", 3, 4)), {"b": "2\r\n", "d/c": "4\n"}, ""),
        (envelope(update("a", 1, 3, "c") + "*** Add File: a\n+n\n"), {**START, "a": "n\n", "c": "3\n"}, ""),
        (envelope(update("a", 1, 3, "b")), {"b": "3\n"}, "overwritten"),
        (envelope("*** Add File: b\n+n\n"), {"a": "1\n", "b": "n\r\n"}, "overwritten"),
        (envelope("*** Add File: a\n+1\n"), START, "already applied"),
        (envelope("*** Delete File: a\n*** Add File: a\n+n\n"), {**START, "a": "n\n"}, ""),
        (envelope("*** Delete File: b\n" + update("a", 1, 3, "b")), {"b": "3\n"}, ""),
        (envelope("*** Add File: c\n+n\n" + update("c", "n", "m", "d")), {**START, "d": "m\n"}, ""),
        (envelope("*** Add File: c\n+n\n*** Delete File: c\n"), START, "changes nothing"),
        (envelope("*** Add File: c:1\n"), {**START, "c:1": ""}, ""),
        (envelope(update("a", "1 ", 3)), {**START, "a": "3\n"}, "trailing white space"),
        (block("c", "", "x\n") + block("c", "x\n", "y\n"), {**START, "c": "y\n"}, ""),
        (git_rename("a", "b") + git_rename("b", "a"), {"a": "2\r\n", "b": "1\n"}, ""),
        (git_rename("a", "b") + git_rename("b", "c"), {"b": "1\n", "c": "2\r\n"}, ""),
        (git_rename("a", "c") + git_rename("c", "d"), {"b": "2\r\n", "d": "1\n"}, ""),
        (git_rename("a", "c").replace("rename", "copy"), {**START, "c": "1\n"}, ""),
        (git_rename("a", "a/c"), {"a/c": "1\n", "b": "2\r\n"}, ""),
        (f"```diff\n{DELETE_A}{ADD_C}```", {"b": "2\r\n", "c": "3\n"}, ""),
    ],
)
def test_parts_build_on_each_other_and_are_one_undo(make_fs, patch, after, warning):
    if ":" in "".join(after) and sys.platform == "win32":
        pytest.skip("no such name")
    fs = make_fs(START)
    assert betools.patch(patch, preview=True, fs=fs).event_id is None
    assert contents(fs) == START
    result = betools.patch(patch, fs=fs)
    assert contents(fs) == after
    assert warning in " ".join(result.warnings) if warning else not result.warnings
    if result.event_id:
        betools.trx("rollback", fs=fs)
    assert contents(fs) == START


@pytest.mark.parametrize(
    ("patch", "code", "words"),
    [
        (ADD_C.replace("b/c", "b/a"), "conflict", "already exists"),
        (ADD_C + ADD_C.replace("+3", "+4"), "conflict", "already exists"),
        (git_rename("a", "b"), "conflict", "already exists"),
        (DELETE_A.replace("-1\n", "-9\n"), "mismatch", "does not fit"),
        (envelope("*** Delete File: a\n" + update("a", 1, 2)), "conflict", "earlier part"),
        (envelope("*** Add File: c\n+x\n*** Add File: c/d\n+x\n"), "invalid", "not a folder"),
        (envelope("*** Add File: a/c\n+x\n"), "invalid", "not a folder"),
        (envelope("*** Add File: $HOME/c\n+x\n"), "invalid", "Variables"),
        (envelope("*** Add File: c\n+\0\n"), "invalid", "NUL"),
        (envelope(update("c", 1, 2)), "not_found", "does not exist"),
        (block("c", "1\n", "2\n"), "not_found", "does not exist"),
        ("diff --git a/a b/a\nindex 1..2 100644\nBinary files a/a and b/a differ\n", "binary", "binary"),
        ("diff --git a/a b/a\ndeleted file mode 100644\nindex e69de29..0000000\n", "mismatch", "has changed"),
        ("diff --git a/m b/m\nindex 1..2 160000\n--- a/m\n+++ b/m\n@@\n-1\n+2\n", "invalid", "submodule"),
    ],
)
def test_a_refusal_changes_nothing(make_fs, patch, code, words):
    fs = make_fs(START)
    with pytest.raises(betools.EditError) as refused:
        betools.patch(patch, fs=fs)
    assert (refused.value.code, contents(fs)) == (code, START)
    assert words in refused.value.message


@pytest.mark.parametrize(
    "patch",
    [ADD_C, DELETE_A, git_rename("a", "c"), envelope(update("a", 1, 3, "c")), block("c", "", "x\n")],
)
def test_a_second_application_says_so(patch):
    fs = betools.MemoryFileSystem(START)
    betools.patch(patch, fs=fs)
    with pytest.raises(betools.EditError, match="already applied"):
        betools.patch(patch, fs=fs)


@needs_posix
@pytest.mark.parametrize(
    "patch",
    [
        envelope("*** Add File: ../new\n+x\n"),
        envelope("*** Add File: up/new\n+x\n"),
        envelope("*** Delete File: ../outside\n"),
        envelope(update("link", "x", "y")),
        envelope(update("a", 1, 2, "../new")),
        git_rename("../outside", "c").replace("rename", "copy"),
        block("../outside", "x\n", "y\n"),
        ADD_C.replace("b/c", "b/../new"),
    ],
)
def test_a_path_is_held_to_the_roots(put, project, patch):
    put({**START, "../outside": "x\n"})
    (project / "up").symlink_to(project.parent)
    (project / "link").symlink_to(project.parent / "outside")
    with pytest.raises(betools.OutsideRootError):
        betools.patch(patch, fs=betools.RootedFileSystem(project))
    assert sorted(os.listdir(project.parent)) == ["outside", "project"]


@needs_posix
def test_a_link_that_the_patch_makes_is_no_way_out(put, project):
    put({"up/new/a": "1\n"})
    link = "diff --git a/up b/up\nnew file mode 120000\n--- /dev/null\n+++ b/up\n@@ -0,0 +1 @@\n+..\n\\ No\n"
    with pytest.raises(betools.InvalidError, match="not a folder"):
        betools.patch(
            DELETE_A.replace("a/a", "a/up/new/a") + link + ADD_C.replace("b/c", "b/up/new"),
            fs=betools.RootedFileSystem(project),
        )
    assert os.listdir(project.parent) == ["project"]


@needs_posix
def test_a_mode_changes_only_the_run_bits(put, project):
    put(START)
    (project / "a").chmod(0o640)
    betools.patch("diff --git a/a b/a\nold mode 100644\nnew mode 104777\n")
    assert (project / "a").stat().st_mode & 0o7777 == 0o750


def failing_patch(fs):
    hunks = "@@\n-a = 1\n+a = 2\n@@\n b = 1\n-c = 9\n+c = 2\n"
    patch = envelope(f"*** Update File: f.py\n{hunks}{update('g.py', 'y', 'z', 'h.py')}*** Add File: n\n+n\n")
    with pytest.raises(betools.MismatchError) as refused:
        betools.patch(patch, fs=fs)
    return refused.value


@pytest.mark.parametrize("tool", ["batch", "patch"])
def test_a_refusal_shows_each_failing_hunk_and_from_mends_it(make_fs, tool):
    fs = make_fs({"f.py": "a = 1\nb = 1\nc = 1\n", "g.py": "x\n"})
    error = failing_patch(fs)
    assert [(each.edit, each.code) for each in error.failures] == [(2, "mismatch"), (3, "mismatch")]
    assert "-c = 9\nThe nearest lines:\n1\ta = 1\n2\tb = 1\n3\tc = 1" in error.failures[0].message
    assert f"from=chip://{error.chip}" in error.message
    if tool == "batch":
        by_number = Edit("replace", "f.py:3", "c = 2", viewed_code_id=error.viewed_code_id)
        betools.batch([by_number, Edit("replace", "g.py", "z", "x")], source=error.chip, fs=fs)
    else:
        mended = envelope(update("f.py", "c = 1", "c = 2") + update("g.py", "x", "z", "h.py"))
        betools.patch(mended, source=error.chip, fs=fs)
    assert contents(fs) == {"f.py": "a = 2\nb = 1\nc = 2\n", "h.py": "z\n", "n": "n\n"}


def test_the_lines_of_a_refusal_can_be_edited_by_number():
    fs = betools.MemoryFileSystem({"f.py": "a = 1\nb = 1\nc = 1\n", "g.py": "x\n"})
    view = failing_patch(fs).failures[1].message.rpartition("view=")[2]
    betools.edit("g.py", view, [("1", "z")], fs=fs)
    assert fs["g.py"] == b"z\n"


def test_other_lines_keep_their_bytes_and_their_view():
    fs = betools.MemoryFileSystem({"a.py": "# 求和\nx = 1\ny = 2\n".encode("gbk")})
    view = betools.read("a.py", fs=fs).viewed_code_id
    [report] = betools.patch(block("a.py", "x = 1\n", "x = (\n"), fs=fs).results
    assert report.balance
    with pytest.raises(betools.EncodingError):
        betools.patch(block("a.py", "x = (\n", "x = '和'\n"), fs=fs)
    betools.patch(block("a.py", "x = (\n", "x = '和'\nz = 0\n"), encoding="gbk", fs=fs)
    betools.edit("a.py", view, [("3", "y = 3")], fs=fs)
    assert fs["a.py"].decode("gbk") == "# 求和\nx = '和'\nz = 0\ny = 3\n"


@pytest.mark.parametrize(
    "words", [["-"], ["--patch-file", "-"], ["--patch-file", "p.diff"], ["--patch", ADD_C]]
)
def test_the_command_takes_a_file_or_standard_input(put, project, run, words):
    put({"p.diff": "\ufeff" + ADD_C.replace("\n", "\r\n")})
    assert json.loads(run("patch", *words, "--output", "json", stdin=ADD_C).stdout)["status"] == "ok"
    assert (project / "c").read_bytes() == b"3\n"
