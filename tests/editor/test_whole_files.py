"""Renaming and removing, and building a new file in one batch."""

import os
import sys

import pytest

import betools
from betools import Edit
from betools.plan import folders
from tests.editor.programs import tree

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")


def mode(name):
    return os.stat(name).st_mode & 0o777


@posix
@pytest.mark.parametrize("edit", [Edit("remove", "tool"), Edit("rename", "tool", to="bin/tool")])
def test_any_file_comes_back_with_its_mode(project, edit):
    (project / "tool").write_bytes(b"\0\xff")
    os.chmod("tool", 0o700)
    betools.batch([edit])
    after = tree(project)
    assert after == ({"bin/tool": b"\0\xff"} if edit.to else {})
    assert [mode(name) for name in after] == [0o700] * len(after)
    betools.trx("rollback")
    assert (tree(project), mode("tool"), os.listdir()) == ({"tool": b"\0\xff"}, 0o700, ["tool"])
    betools.trx("redo")
    assert tree(project) == after


@posix
@pytest.mark.parametrize("target", ["real", "missing", "/"])
@pytest.mark.parametrize("edit", [Edit("remove", "link"), Edit("rename", "link", to="other")])
def test_a_link_is_taken_and_never_what_it_leads_to(project, edit, target):
    (project / "real").write_bytes(b"kept")
    os.symlink(target, "link")
    betools.batch([edit], fs=(fs := betools.RootedFileSystem(project)))
    assert sorted(os.listdir()) == sorted(filter(None, ["real", edit.to]))
    betools.trx("rollback", fs=fs)
    assert (os.readlink("link"), (project / "real").read_bytes()) == (target, b"kept")


def test_other_edits_of_the_batch_name_the_old_path(fs):
    fs["a"] = "1\n2\n"
    (result,) = betools.batch([Edit("rename", "a", to="b"), Edit("replace", "a:2", "two")], fs=fs).results
    assert (fs["b"], "a" in fs, result.file, result.renamed_from) == (b"1\ntwo\n", False, "b", "a")
    betools.delete("b:1", viewed_code_id=result.viewed_code_id, fs=fs)
    betools.trx("rollback", step=2, fs=fs)
    assert (fs["a"], "b" in fs) == (b"1\n2\n", False)


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ([Edit("rename", "a", to="dir/b")], "conflict"),
        ([Edit("rename", "a", to="dir")], "conflict"),
        ([Edit("rename", "a", to="../outside")], "outside_root"),
        ([Edit("rename", "a", to="c"), Edit("rename", "dir/b", to="c")], "conflict"),
        ([Edit("rename", "a", to="c"), Edit("remove", "a")], "conflict"),
        ([Edit("rename", "missing", to="c")], "not_found"),
        ([Edit("remove", "app.py:1")], "invalid"),
        ([Edit("remove", "a"), Edit("insert", "a:1", "lost")], "conflict"),
        ([Edit("remove", "a"), Edit("remove", "dir/b")], "too_large"),
    ],
)
def test_a_refused_batch_leaves_every_file(project, monkeypatch, edits, code):
    monkeypatch.setattr(folders, "SNAPSHOT_BYTES", 3)
    betools.write(files=[betools.FileContent("a", "a\n"), betools.FileContent("dir/b", "large\n")])
    with pytest.raises(betools.EditError) as refusal:
        betools.batch(edits, fs=betools.RootedFileSystem(project))
    assert (refusal.value.code, tree(project)) == (code, {"a": b"a\n", "dir/b": b"large\n"})


@pytest.mark.parametrize("edit", [Edit("remove", "a"), Edit("rename", "a", to="b")])
def test_an_undo_never_overwrites_a_newer_file_of_that_name(fs, edit):
    fs["a"] = "old"
    betools.batch([edit], fs=fs)
    fs["a"] = "newer"
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback", fs=fs)
    assert fs["a"] == b"newer"


class IgnoresCase(betools.MemoryFileSystem):
    """As on macOS: any spelling finds a file, and a resolved path keeps the caller's."""

    def _stored(self, path):
        return next((each for each in self._files if each.lower() == path.lower()), path)

    def exists(self, path):
        return super().exists(self._stored(path))

    def read(self, path):
        return super().read(self._stored(path))

    def publish(self, path, data, token):
        super().publish(self._stored(path), data, token)

    def remove(self, path):
        super().remove(self._stored(path))


def codex_move(old, new):
    return f"*** Begin Patch\n*** Update File: {old}\n*** Move to: {new}\n-old\n+new\n*** End Patch\n"


@pytest.mark.parametrize("to", ["docs/README", "Docs/readme"])
def test_a_change_of_case_alone_is_refused_where_the_disk_ignores_case_and_the_advice_works(to):
    fs = IgnoresCase({"docs/readme": "old\n"})
    with pytest.raises(betools.ConflictError, match="third name"):
        betools.patch(codex_move("docs/readme", to), fs=fs)
    with pytest.raises(betools.ConflictError, match="third name"):
        betools.batch([Edit("rename", "docs/readme", to=to)], fs=fs)
    betools.batch([Edit("rename", "docs/readme", to="third")], fs=fs)
    betools.batch([Edit("rename", "third", to=to)], fs=fs)
    assert fs[to] == b"old\n"


def test_names_that_differ_in_case_are_two_files_elsewhere():
    fs = betools.MemoryFileSystem({"a": "old\n", "A": "other\n"})
    betools.patch(codex_move("a", "A"), fs=fs)
    assert ("a" in fs, fs["A"]) == (False, b"new\n")


def test_a_batch_builds_a_new_file_in_the_order_of_its_edits(fs):
    fs["a"] = "1\n2\n3\n"
    edits = [
        Edit("write", "new", "head\n"),
        Edit("move", "a:3", to="new:ALL"),
        Edit("insert", "new:0", "mid"),
    ]
    betools.batch([*edits, Edit("move", "a:1", to="new:ALL")], fs=fs)
    assert (fs["a"], fs["new"]) == (b"2\n", b"head\n3\nmid\n1\n")


def test_two_old_edits_of_one_line_both_apply(fs):
    fs["f"] = "call(left, right)\n"
    betools.batch([Edit("replace", "f", "R", old="right"), Edit("replace", "f", "L", old="left")], fs=fs)
    assert fs["f"] == b"call(L, R)\n"


@pytest.mark.skipif(sys.platform != "linux", reason="sets a Linux attribute")
def test_extended_attributes_survive_an_edit_and_a_rename(project):
    (project / "a").write_bytes(b"1\n")
    try:
        os.setxattr("a", "user.note", b"kept")
    except OSError:
        pytest.skip("this disk has no extended attributes")
    betools.batch([Edit("replace", "a:1", "2"), Edit("rename", "a", to="b")])
    assert os.getxattr("b", "user.note") == b"kept"


def test_a_rename_out_of_the_roots_is_refused_under_the_name_given(project):
    betools.write("root/a", "x")
    with pytest.raises(betools.OutsideRootError, match=r"\.\./away is outside"):
        betools.batch([betools.Edit("rename", "a", to="../away")], fs=betools.RootedFileSystem("root"))
