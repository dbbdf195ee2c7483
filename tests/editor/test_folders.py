"""Renaming, removing and copying whole folders, and chmod."""

import errno
import os
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

import betools
from betools import Edit
from betools.plan import folders
from tests.editor.agents import Agent
from tests.editor.programs import cli, git, tree
from tests.editor.trees import inodes, make, mark, picture
from tests.privacy.serving import Served

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")
FILES = {"d/a": b"1\n2\n", "d/sub/b": b"\0b", "top": b"t\n"}


class Plain(betools.FileSystem):
    """Storage of a user's own, with just the abstract methods."""

    workspace = None

    def __init__(self, files):
        self.files, self.staged = {f"/{name}": data for name, data in files.items()}, set()

    def resolve(self, name):
        return betools.MemoryFileSystem().resolve(name)

    def exists(self, path):
        return path in self.files

    def read(self, path):
        if path not in self.files:
            raise FileNotFoundError(errno.ENOENT, path)
        return self.files[path]

    def is_read_only(self, path):
        return False

    def lock(self, paths):
        return nullcontext()

    def stage(self, path, data, token):
        self.staged.add((path, token))

    def is_staged(self, path, token):
        return (path, token) in self.staged

    def publish(self, path, data, token):
        self.staged.remove((path, token))
        self.files[path] = data

    def discard(self, path, token):
        self.staged.discard((path, token))

    def remove(self, path):
        del self.files[path]

    def remove_empty_folder(self, path):
        pass


class Listing(Plain):
    def list_folder(self, path):
        return betools.MemoryFileSystem(self.files).list_folder(path)


def files_in(fs, folder="."):
    found = {}
    for name, kind in fs.list_folder(fs.resolve(folder)).items():
        path = f"{folder}/{name}".removeprefix("./")
        found |= files_in(fs, path) if kind == "folder" else {path: fs.read(fs.resolve(path))}
    return found


@pytest.fixture(params=["real", "memory", "own"])
def any_fs(request, project):
    make(FILES)
    kinds = {"memory": betools.MemoryFileSystem, "own": Listing}
    return kinds[request.param](FILES) if request.param in kinds else betools.RootedFileSystem(project)


A, B, TOP = FILES.values()


@pytest.mark.parametrize(
    ("edits", "after"),
    [
        ([Edit("rename", "d/", to="x/y/")], {"x/y/a": A, "x/y/sub/b": B, "top": TOP}),
        ([Edit("remove", "d")], {"top": TOP}),
        ([Edit("copy", "d/sub", to="e"), Edit("copy", "top", to="e/top")], {**FILES, "e/b": B, "e/top": TOP}),
        ([Edit("copy", "top", to="old"), Edit("write", "top", "new")], {**FILES, "old": TOP, "top": b"new"}),
        (
            [
                Edit("rename", "d", to="e"),
                Edit("delete", "d/a:1"),
                Edit("remove", "d/sub"),
                Edit("write", "d/n", "n"),
            ],
            {"e/a": b"2\n", "e/n": b"n", "top": TOP},
        ),
        (
            [Edit("write", "e/n", "n"), Edit("rename", "top", to="e/top"), Edit("rename", "d", to="e")],
            {"e/a": A, "e/sub/b": B, "e/n": b"n", "e/top": TOP},
        ),
        (
            [
                Edit("rename", "d", to="e"),
                Edit("rename", "d/sub", to="d/part"),
                Edit("rename", "d/a", to="a"),
            ],
            {"a": A, "e/part/b": B, "top": TOP},
        ),
        (
            [Edit("remove", "d"), Edit("rename", "d/sub", to="sub"), Edit("move", "d/a:2", to="top:1")],
            {"sub/b": B, "top": b"t\n2\n"},
        ),
        ([Edit("remove", "d"), Edit("write", "d", "file")], {"d": b"file", "top": TOP}),
    ],
)
def test_a_batch_on_folders_is_previewed_made_undone_and_redone(any_fs, edits, after):
    fs = any_fs
    betools.batch(edits, preview=True, fs=fs)
    assert files_in(fs) == FILES
    betools.batch(edits, fs=fs)
    assert files_in(fs) == after
    assert (betools.trx("rollback", preview=True, fs=fs).diff != "", files_in(fs)) == (True, after)
    betools.trx("rollback", fs=fs)
    assert (files_in(fs), sorted(fs.list_folder(fs.resolve(".")))) == (FILES, ["d", "top"])
    betools.trx("redo", fs=fs)
    assert files_in(fs) == after


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ([Edit("rename", "d", to="d/sub/d")], "invalid"),
        ([Edit("copy", "d", to="d/twin")], "invalid"),
        ([Edit("rename", "d/sub", to="d")], "conflict"),
        ([Edit("rename", "d", to="top")], "conflict"),
        ([Edit("copy", "top", to="d/a")], "conflict"),
        ([Edit("copy", "d/sub", to="d")], "conflict"),
        ([Edit("rename", "d", to="top/d")], "invalid"),
        ([Edit("rename", "d", to="e"), Edit("copy", "top", to="e")], "conflict"),
        ([Edit("rename", "d", to="e"), Edit("write", "e/a", "lost")], "conflict"),
        ([Edit("rename", "d", to="e"), Edit("delete", "e/a:1")], "conflict"),
        ([Edit("rename", "d", to="e"), Edit("remove", "d")], "conflict"),
        ([Edit("remove", "d"), Edit("insert", "d/a:0", "lost")], "conflict"),
        ([Edit("remove", "d"), Edit("rename", "top", to="d/top")], "conflict"),
        ([Edit("remove", ".")], "invalid"),
        ([Edit("remove", "top/")], "invalid"),
        ([Edit("copy", "missing", to="e")], "not_found"),
        ([Edit("chmod", "missing", executable=True)], "not_found"),
        ([Edit("chmod", "top")], "invalid"),
    ],
)
def test_a_refused_batch_leaves_every_folder(any_fs, edits, code, preview):
    with pytest.raises(betools.EditError) as refusal:
        betools.batch(edits, preview=preview, fs=any_fs)
    assert (refusal.value.code, files_in(any_fs)) == (code, FILES)


def test_storage_with_only_the_abstract_methods_renames_and_removes_files():
    fs = Plain({"d/a": b"a", "d/b": b"b"})
    betools.batch([Edit("remove", "d/b")], fs=fs)
    betools.batch([Edit("rename", "d/a", to="d/b"), Edit("copy", "d/a", to="e/c")], fs=fs)
    assert fs.files == {"/d/b": b"a", "/e/c": b"a"}
    with pytest.raises(betools.InvalidError, match="no modes"):
        betools.batch([Edit("chmod", "d/b", executable=True)], fs=fs)
    betools.trx("rollback", step=2, fs=fs)
    assert (fs.files, fs.staged) == ({"/d/a": b"a", "/d/b": b"b"}, set())


@posix
def test_a_renamed_folder_is_the_same_folder_and_no_copy_is_stored(project, state):
    make({"d/f": "not for the state\n"})
    os.mkfifo("d/pipe")
    before = inodes()
    betools.batch([Edit("rename", "d", to="e")])
    assert list(inodes().values()) == list(before.values())
    assert not any(b"not for the state" in path.read_bytes() for path in state.iterdir())
    make({"e/later": "theirs"})
    betools.trx("rollback")
    assert (inodes().items() > before.items(), Path("d/later").read_text()) == (True, "theirs")


@posix
def test_a_copy_and_an_undone_removal_have_the_modes_owners_and_links(project):
    make({"d/": ("", 0o710), "d/run": ("r", 0o750), "d/empty/": ("", 0o700), "kept/f": "f"})
    os.symlink("../kept", "d/link")
    for name in ("d", "d/run"):
        mark(name)
    before = picture()
    betools.batch([Edit("copy", "d", to="twin")])
    assert (picture("twin"), picture()["twin"]) == (picture("d"), before["d"])
    (report,) = betools.batch([Edit("remove", "d")]).results
    assert (report.is_folder, report.files, report.exists, Path("kept/f").exists()) == (True, 2, False, True)
    betools.trx("rollback", step=2)
    assert picture() == before


@posix
def test_git_applies_the_diff_of_folders(project):
    make({**FILES, "gone/x": "x\n"})
    git("init")
    before = tree(project)
    betools.batch([Edit("rename", "d", to="e"), Edit("replace", "d/a:1", "one"), Edit("remove", "gone")])
    betools.batch([Edit("copy", "e/sub", to="twin"), Edit("chmod", "e/a", executable=True)])
    after, diff = tree(project), betools.trx("diff").diff
    assert "rename from d/sub/b\nrename to e/sub/b\n" in diff
    assert "rename to e/a" in betools.trx("diff", file="d").diff
    git("apply", stdin=betools.trx("rollback", step=2, preview=True).diff.encode())
    assert tree(project) == before
    git("apply", stdin=diff.encode())
    assert (tree(project), os.access("e/a", os.X_OK)) == (after, True)


def test_the_reply_has_one_row_for_a_folder_and_a_view_for_each_edited_file(project):
    make(FILES)
    edits = '[{"op": "copy", "file": "d", "to": "twin"}, {"op": "rename", "file": "d", "to": "e"}]'
    rows = cli("batch", "--edits", edits).stdout.decode().splitlines()
    assert (rows[0].startswith("twin/ files=2 event_id="), rows[1:]) == (True, ["d/ → e/"])
    _, edited = betools.batch([Edit("rename", "e", to="d"), Edit("delete", "e/a:1")]).results
    betools.replace(f"{edited.file}:1", "two", view=edited.viewed_code_id)
    assert Path("d/a").read_text() == "two\n"


@pytest.mark.parametrize("inside", ["d/x/.git/HEAD", "d/.git", "d/.hg/x", "d/bare/HEAD"])
def test_a_folder_that_holds_a_repository_is_not_removed(project, inside):
    make({inside: "x", "d/bare/objects/": "", "d/bare/refs/": ""})
    with pytest.raises(betools.ConflictError, match="repository"):
        betools.batch([Edit("remove", "d")])
    betools.batch([Edit("rename", "d", to="e")])


@pytest.mark.parametrize("edit", [Edit("remove", "d"), Edit("copy", "d", to="e")])
@pytest.mark.parametrize("limit", ["FOLDER_BYTES", "FOLDER_ENTRIES", "SNAPSHOT_BYTES"])
def test_more_than_an_undo_can_restore_is_refused(monkeypatch, edit, limit):
    monkeypatch.setattr(folders, limit, 2)
    with pytest.raises(betools.TooLargeError):
        betools.batch([edit], fs=betools.MemoryFileSystem(FILES))


def test_neither_a_root_nor_the_state_can_be_taken_away(project, monkeypatch):
    make({"one/f": "f", "two/f": "f"})
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(project / "one/d/state"))
    fs = betools.RootedFileSystem("one", "two")
    for name, reason in (("../two", "root"), ("d", "own state")):
        with pytest.raises(betools.InvalidError, match=reason):
            betools.batch([Edit("rename", name, to="e")], fs=fs)


def test_a_failed_batch_keeps_its_edits_of_folders_and_modes():
    fs = betools.MemoryFileSystem({**FILES, "gone/x": "x"})
    good = [Edit("copy", "d/sub", to="twin"), Edit("rename", "d", to="e"), Edit("remove", "gone")]
    with pytest.raises(betools.EditError) as refusal:
        betools.batch([*good, Edit("chmod", "top", executable=True), Edit("delete", "top:9")], fs=fs)
    betools.batch([Edit("delete", "top:1")], source=f"chip://{refusal.value.chip}", fs=fs)
    assert (files_in(fs), fs.mode("/top")) == ({"e/a": A, "e/sub/b": B, "twin/b": B, "top": b""}, 0o755)


@posix
@pytest.mark.parametrize(("mode", "program"), [(0o644, 0o755), (0o640, 0o750), (0o400, 0o500)])
def test_whoever_may_read_a_program_may_run_it(project, mode, program):
    make({"f": (b"\0", mode)})
    os.symlink("f", "link")
    for executable, wanted in ((True, program), (False, mode)):
        betools.batch([Edit("chmod", "link", executable=executable)])
        assert picture()["f"].mode == wanted
    assert betools.batch([Edit("chmod", "f", executable=False)]).event_id is None
    betools.trx("rollback")
    assert picture()["f"].mode == program


@posix
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o755), (0o077, 0o700)])
def test_a_new_file_can_be_made_a_program_at_once_and_keeps_to_the_umask(project, umask, mode):
    usual = os.umask(umask)
    try:
        betools.batch([Edit("write", "run", "#!/bin/sh\n"), Edit("chmod", "run", executable=True)])
    finally:
        os.umask(usual)
    assert picture()["run"].mode == mode


def test_delete_on_a_bare_name_points_to_remove(fs):
    fs["f"] = "x"
    with pytest.raises(betools.InvalidError, match="op remove"):
        betools.delete("f", fs=fs)
    betools.batch([Edit("remove", "f")], fs=fs)
    assert "f" not in fs


def test_an_undo_leaves_a_made_folder_that_now_holds_more(project):
    make(FILES)
    betools.batch([Edit("copy", "d", to="twin")])
    make({"twin/sub/theirs": "t"})
    betools.trx("rollback")
    assert tree(project) == {**FILES, "twin/sub/theirs": b"t"}


def test_an_edit_is_not_undone_in_an_equal_file_that_has_taken_its_name(fs):
    fs["a"], fs["b"] = "old\n", "new\n"
    event = betools.write("a", "new\n", fs=fs).event_id
    betools.batch([Edit("rename", "a", to="c")], fs=fs)
    betools.batch([Edit("rename", "b", to="a")], fs=fs)
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback", event_id=event, fs=fs)


def test_a_rename_is_not_undone_under_another_agents_later_edit(project):
    make(FILES)
    ours, theirs = Agent(), Agent()
    ours("batch", edits=[{"op": "rename", "file": "d", "to": "e"}])
    theirs("delete", file="e/a:1")
    with pytest.raises(betools.ConflictError, match="later edit first"):
        ours("trx", action="rollback")
    theirs("trx", action="rollback")
    ours("trx", action="rollback")
    assert tree(project) == FILES


@pytest.mark.parametrize("cleans", [False, True])
def test_a_rename_is_undone_and_redone_after_git_brought_the_old_name_back(project, cleans):
    make({"a": "a\n"})
    for words in (["init"], ["add", "a"], ["commit", "-m", "Start"]):
        git(*words)
    betools.batch([Edit("rename", "a", to="b")])
    git("checkout", "a")
    git("clean", "-f" if cleans else "-n")
    betools.trx("rollback")
    assert tree(project) == {"a": b"a\n"}
    betools.trx("redo")
    assert tree(project) == {"b": b"a\n"}


def test_a_server_takes_no_private_file_along_and_makes_no_rule_file(project):
    make({".aiignore": "d/key\n", "d/key": "hidden", "c/settings.json": "{}", "e/.env": "KEY=hidden\n"})
    before = picture()
    refused = [("remove", "d", None), ("rename", "d", "x"), ("copy", "d", "x"), ("rename", "c", ".claude")]
    with Served() as server:
        for op, file, to in [*refused, ("copy", "c", ".claude")]:
            for preview in (False, True):
                said = server.call("batch", edits=[{"op": op, "file": file, "to": to}], preview=preview)
                assert said.startswith("permission"), said
        assert picture() == before
        server.call("batch", edits=[{"op": "remove", "file": "e"}], format="diff")
        assert "may hold secrets" in server.call("trx", action="diff")
        assert "KEY=" not in str(server.said)
        assert "KEY=" in server.call("trx", action="diff", file="e/.env")


def test_a_server_undoes_no_edit_of_a_file_that_it_may_not_change(project):
    event = betools.write(".aiignore", "secret\n").event_id
    with Served() as server:
        for preview in (False, True):
            assert server.call("trx", action="rollback", event_id=event, preview=preview).startswith(
                "permission"
            )
