"""Checkpoints cover the changes of every program, and a restore is an edit that can be rolled back."""

import json
import os
import random
import shutil
import sys

import pytest

import betools
from betools.calls.library import session_for
from betools.history.checkpoints import survey
from betools.search import walk
from betools.state import checkpoints
from tests.editor import trees
from tests.editor.agents import Agent
from tests.editor.programs import cli, git, tree
from tests.editor.test_forgetting import later, stored  # noqa: F401 (a fixture)
from tests.privacy.serving import Served, put

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")


def picture(folder):
    """Every entry under a folder, with its mode and its content."""

    def facts(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.stat().st_mode, path.read_bytes() if path.is_file() else None

    return {path.relative_to(folder).as_posix(): facts(path) for path in folder.rglob("*")}


def names():
    return [each.name for each in betools.trx().checkpoints]


def test_a_restore_takes_back_the_changes_of_every_program_and_can_be_rolled_back(project):
    for name in ("ours", "both", "theirs", "src/gone", "same"):
        put(name, f"{name}\r\n")
    put("image", b"\x89PNG\0\xff")
    before = picture(project)
    assert betools.trx("checkpoint", name="start").checkpoints[0].files == 6
    betools.write("ours", "edited")
    betools.write("both", "edited")
    for name in ("both", "theirs", "new/deep/file", "image"):
        put(name, b"from\0a shell")
    shutil.rmtree("src")
    after = picture(project)

    result = betools.trx("restore")
    assert result.restored == ["both", "image", "new/deep/file", "ours", "src/gone", "theirs"]
    assert "5 of these files: both, image, new/deep/file, src/gone, theirs." in result.warnings[0]
    assert (picture(project), betools.trx("restore").restored) == (before, [])
    betools.trx("rollback", event_id=result.snapshots[0].event_id)
    assert picture(project) == after


def test_a_change_that_keeps_the_size_and_the_times_is_seen(project):
    status = put("f", "a").stat()
    betools.trx("checkpoint", name="a")
    os.utime(put("f", "b"), ns=(status.st_atime_ns, status.st_mtime_ns))
    betools.trx("checkpoint", name="b")
    for name in "ab":
        betools.trx("restore", name=name)
        assert tree(project) == {"f": name.encode()}


@posix_only
def test_modes_links_and_names_that_changed_kind_come_back(project):
    for name in ("run", "frozen", "to_link", "to_folder", "to_file/x", " odd\\name:1", os.fsdecode(b"\xff")):
        put(name, "old\n")
    for name in ("link", "link_to_file"):
        os.symlink("run", name)
    before = picture(project)
    betools.trx("checkpoint")
    for name in ("to_link", "to_folder", "link", "link_to_file", " odd\\name:1", os.fsdecode(b"\xff")):
        os.unlink(name)
    shutil.rmtree("to_file")
    for name in ("frozen", "to_folder/y", "to_file", "link_to_file"):
        put(name, "new\n")
    for name in ("to_link", "link", "new_link"):
        os.symlink("frozen", name)
    os.chmod("run", 0o755)
    os.chmod("frozen", 0o444)
    after = picture(project)
    betools.trx("restore")
    assert picture(project) == before
    betools.trx("rollback")
    assert picture(project) == after


@posix_only
def test_a_restore_never_writes_through_a_link_that_took_a_folders_place(project, tmp_path):
    put("src/f", "ours")
    betools.trx("checkpoint")
    shutil.rmtree("src")
    os.symlink(put(tmp_path / "elsewhere/f", "theirs").parent, "src")
    with pytest.raises(betools.ConflictError, match="Remove the link"):
        betools.trx("restore")
    betools.batch([{"op": "remove", "file": "src"}])
    betools.trx("restore")
    assert (tree(project), tree(tmp_path / "elsewhere")) == ({"src/f": b"ours"}, {"f": b"theirs"})


def test_a_restore_writes_through_only_the_hard_links_that_it_recorded(project):
    trees.make({".gitignore": "out/\n", "out/": "", "a": "a\n", "b": "b\n", "c": "c\n", "old": "old\n"})
    os.link("old", "twin")
    before = trees.picture()
    betools.trx("checkpoint")
    os.remove("b")
    os.link("a", "b")
    os.link("c", "out/c")
    trees.make({"c": "ignored\n", "twin": "changed\n"})
    assert betools.trx("restore").restored == ["b", "c", "old", "twin"]
    after = trees.picture()
    assert after.pop("out/c").content == b"ignored\n"
    assert after == before
    betools.trx("rollback")
    assert [(project / name).read_text() for name in ("b", "c", "old")] == ["a\n", "ignored\n", "changed\n"]


def test_a_folder_that_was_empty_stays(project):
    os.mkdir("uploads")
    betools.trx("checkpoint")
    put("uploads/f")
    put("new/f")
    betools.trx("restore")
    assert list(picture(project)) == ["uploads"]


@posix_only
def test_folders_come_back_with_their_modes_and_new_ones_go(project):
    for name in ("private/f", "now_a_folder", "now_a_file/empty/f", ".env"):
        put(name, "old")
    os.unlink("now_a_file/empty/f")
    os.makedirs("empty/deeper")
    os.chmod("private", 0o700)
    before = picture(project)
    betools.trx("checkpoint")
    for name in ("private", "empty", "now_a_file"):
        shutil.rmtree(name)
    os.unlink("now_a_folder")
    for name in ("now_a_file", "new/f"):
        put(name, "new")
    for name in ("now_a_folder", "new/empty"):
        os.mkdir(name)
    after = picture(project)
    assert betools.trx("restore").restored == [
        *(
            "empty/deeper/",
            "new/empty/",
            "new/f",
            "now_a_file",
            "now_a_file/empty/",
            "now_a_folder",
            "private/f",
        )
    ]
    assert picture(project) == before
    betools.trx("rollback")
    assert picture(project) == after
    os.unlink(".env")
    assert betools.trx("restore", file="private/f").restored == ["private/f"]
    assert picture(project)["private"] == before["private"]
    assert "secrets are gone" in betools.trx("restore").warnings[0]


@posix_only
@pytest.mark.parametrize("seed", range(12))
def test_any_tree_is_restored_exactly_and_so_is_the_one_before_the_restore(project, seed):
    chance = random.Random(seed)

    def stir():
        for _ in range(8):
            path = project.joinpath(*chance.choices("ab", k=chance.randint(1, 3)))
            for each in (*reversed(path.parents), path):
                if each.is_symlink() or each.is_file():
                    each.unlink()
            shutil.rmtree(path, ignore_errors=True)
            kind = chance.choice(["file", "file", "folder", "nothing"])
            if kind == "file":
                put(path, chance.choice(["", "same\n", "\ufeffa\r\nb", "\0"])).chmod(
                    chance.choice([0o600, 0o755])
                )
            elif kind == "folder":
                path.mkdir(parents=True)
        return picture(project)

    before = stir()
    betools.trx("checkpoint")
    after = stir()
    is_edit = betools.trx("restore").snapshots
    assert picture(project) == before
    for action, expected in (("rollback", after), ("redo", before)) if is_edit else ():
        betools.trx(action)
        assert picture(project) == expected


def test_a_notebook_is_restored_with_its_outputs(project):
    cell = {"cell_type": "code", "source": ["x"], "metadata": {}, "outputs": [], "execution_count": 1}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    put("n.ipynb", notebook)
    betools.trx("checkpoint")
    betools.read("n.ipynb")
    put("n.ipynb", notebook.replace('count": 1', 'count": 2'))
    assert (betools.trx("restore").restored, tree(project)) == (["n.ipynb"], {"n.ipynb": notebook.encode()})


def test_a_change_of_the_ignore_rules_makes_no_file_go(project):
    put(".gitignore", "out/\n*.log\n")
    for name in ("out/old", "old.log", "data"):
        put(name, "old")
    betools.trx("checkpoint")
    put(".gitignore", "data\ncache/\n")
    for name in ("out/old", "out/new", "old.log", "data", "cache/new"):
        put(name, "new")
    result = betools.trx("restore")
    assert (result.restored, "data" in result.warnings[0]) == ([".gitignore"], True)
    assert list(tree(project).values()).count(b"new") == 5


@pytest.mark.parametrize("change_rules", [lambda: put(".gitignore"), lambda: os.unlink(".gitignore")])
def test_a_new_file_that_the_checkpoints_rules_ignore_stays(project, change_rules):
    put(".gitignore", "out/\n*.log\n")
    betools.trx("checkpoint")
    change_rules()
    for name in ("out/new", "src/new.log", "src/new.py"):
        put(name)
    assert betools.trx("restore").restored == [".gitignore", "src/new.py"]


def test_git_applies_the_diff_and_its_index_is_untouched(project):
    git("init")
    put("a", "1\n2\n")
    put("gone", "g\n")
    betools.trx("checkpoint", name="start")
    put("a", "1\ntwo\n")
    put("dir/new", "n\n")
    os.unlink("gone")
    git("add", "-A")
    after, index = tree(project), (project / ".git/index").read_bytes()
    diff = cli("trx", "diff", "--name", "start").stdout
    assert b"gone" not in cli("trx", "diff", "--name", "start", "--file", "dir").stdout
    cli("trx", "restore")
    assert (project / ".git/index").read_bytes() == index
    git("apply", stdin=diff)
    assert tree(project) == after


def test_file_narrows_a_restore_and_a_preview_changes_nothing(project):
    for name in ("a", "ab", "dir/b"):
        put(name, "old\n")
    assert (betools.trx("checkpoint", preview=True).checkpoint, names()) == ("cp1", [])
    betools.trx("checkpoint")
    for name in ("a", "ab", "dir/b", "dir/c"):
        put(name, "new\n")
    preview = betools.trx("restore", file="a", preview=True)
    assert (preview.restored, preview.diff.endswith("-new\n+old\n"), preview.snapshots) == (["a"], True, [])
    assert betools.trx("restore", file="dir/").restored == ["dir/b", "dir/c"]
    assert tree(project) == {"a": b"new\n", "ab": b"new\n", "dir/b": b"old\n"}
    with pytest.raises(betools.NotFoundError, match="does not cover"):
        betools.trx("restore", file="typo")


def test_a_checkpoint_of_a_subfolder_leaves_the_rest_of_the_repository_alone(project):
    put(".git/HEAD")
    put("sub/f", "old")
    cli("trx", "checkpoint", cwd="sub")
    put("sub/f", "new")
    put("top", "new")
    assert betools.trx("restore").restored == ["sub/f"]


def test_a_checkpoint_covers_every_root(project):
    fs = betools.RootedFileSystem(put("one/f", "old").parent, put("two/f", "old").parent, folder="one")
    betools.trx("checkpoint", fs=fs)
    put("two/f", "new")
    assert betools.trx("restore", fs=fs).restored == [str(project / "two/f")]


def test_checkpoints_work_in_memory():
    fs = betools.MemoryFileSystem({"a": "1", "d/b": "2"})
    betools.trx("checkpoint", fs=fs)
    fs["a"], fs["d/c"] = "x", "y"
    assert betools.trx("restore", fs=fs).restored == ["a", "d/c"]
    assert (fs["a"], "d/c" in fs) == (b"1", False)


def test_secrets_and_private_files_are_neither_stored_nor_touched(project):
    put(".aiignore", "deal*\n")
    for name in (".env", "deals/plan", "open"):
        put(name, f"old {name}")
    with Served() as server:
        assert ".env" in server.call("trx", action="checkpoint")
    saved = session_for(None).store.checkpoints
    assert {saved.content(each) for each in saved.digests()} == {b"deal*\n", b"old open"}
    for name in (".env", "new.pem", "deals/plan", "open"):
        put(name, "new")
    assert betools.trx("restore").restored == ["open"]


def test_a_server_sees_and_restores_only_its_part_of_anothers_checkpoint(project):
    put(".git/HEAD")
    put("pub/.aiignore", "deal\n")
    for name in ("top", "pub/deal", "pub/open"):
        put(name, f"old {name}\n")
    betools.trx("checkpoint", name="all")
    put("pub/.aiignore", "deal\n# changed\n")
    for name in ("top", "pub/open"):
        put(name, "new\n")
    os.unlink("pub/deal")
    with Served("--root", project / "pub", cwd="pub") as server:
        diff = server.call("trx", action="diff", name="all")
        restored = server.call("trx", action="restore", name="all")
    assert [text for text in ("old top", "old pub/deal", "old pub/open") if text in diff] == ["old pub/open"]
    assert ("2 of the checkpoint's files" in diff, "may not change" in restored) == (True, True)
    assert tree(project) == {
        "top": b"new\n",
        "pub/open": b"old pub/open\n",
        "pub/.aiignore": b"deal\n# changed\n",
    }


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_server_does_not_take_back_another_servers_edit(project, is_committed):
    ours, theirs = Agent(), Agent()
    theirs("write", file="earlier", content="theirs")
    ours("trx", action="checkpoint")
    theirs("trx", action="checkpoint")
    put("earlier", "a shell's")
    ours("write", file="ours", content="x")
    betools.write("a script's", "x")
    theirs("write", file="theirs", content="x")
    for agent in (ours, theirs) if is_committed else ():
        agent("trx", action="commit")
    with pytest.raises(betools.ConflictError, match=r"edits of theirs\."):
        ours("trx", action="restore")
    for name, warnings in (("earlier", 1), ("ours", 0), ("a script's", 0)):
        assert len(ours("trx", action="restore", file=name).warnings) == warnings
    assert betools.trx("restore", name="cp1").restored == ["theirs"]


def test_the_advice_to_roll_back_the_other_edit_works(project):
    ours, theirs = Agent(), Agent()
    ours("trx", action="checkpoint")
    ours("write", file="f", content="1\n")
    ours("trx", action="rollback", event_id=theirs("insert", file="f:1", content="2").event_id)
    assert ours("trx", action="restore").restored == ["f"]


def test_a_server_restores_its_own_last_checkpoint_unless_it_names_one(project):
    ours = Agent()
    betools.trx("checkpoint", name="theirs")
    with pytest.raises(betools.NotFoundError, match="as name: theirs"):
        ours("trx", action="restore")
    assert "another caller" in ours("trx", action="checkpoint", name="theirs").warnings[0]


def test_a_later_checkpoint_stores_only_what_changed(project, state):
    for number in range(500):
        put(f"a long folder name/{number}", os.urandom(1000))
    betools.trx("checkpoint")
    size = len(stored(state))
    put("a long folder name/7", "changed")
    betools.trx("checkpoint")
    assert len(stored(state)) - size <= 3 * 4096


def test_each_checkpoint_stays_whole_while_others_are_replaced_and_dropped(project, monkeypatch):
    monkeypatch.setattr(checkpoints, "CHECKPOINTS", 4)
    chance, expected = random.Random(0), {}
    for _ in range(40):
        path = put(f"d{chance.randrange(2)}/f{chance.randrange(3)}", str(chance.randrange(3)))
        if chance.random() < 0.3:
            path.unlink()
        name = betools.trx("checkpoint", name=chance.choice("abcdef")).checkpoint
        expected[name] = tree(project)
        name = chance.choice(names())
        betools.trx("restore", name=name)
        assert (tree(project), len(names()) <= 4) == (expected[name], True)


def test_the_oldest_checkpoints_go_whole_when_the_contents_do_not_fit(project, monkeypatch):
    monkeypatch.setattr(checkpoints, "CHECKPOINT_BYTES", 25_000)
    for name in "abc":
        put("f", os.urandom(10_000))
        warnings = betools.trx("checkpoint", name=name).warnings
    assert (names(), warnings[0].endswith(": a.")) == (["c", "b"], True)


def test_a_checkpoint_expires_after_a_week_with_its_contents(project, state, later):  # noqa: F811
    content = put("f", os.urandom(100)).read_bytes()
    betools.trx("checkpoint", name="old")
    betools.trx("commit")
    later(6.9)
    assert (names(), content in stored(state)) == (["old"], True)
    later(7.1)
    assert (names(), content in stored(state)) == ([], False)


def test_a_project_that_is_too_large_is_refused_with_its_largest_folders(project, monkeypatch):
    monkeypatch.setattr(survey, "CHECKPOINT_BYTES", 2**20)
    betools.trx("checkpoint")
    for name, size in (("assets/video/a", 2**21), ("assets/logo", 9), ("data.bin", 2**20), ("src/a", 9)):
        put(name, bytes(size))
    for action in ("checkpoint", "restore"):
        with pytest.raises(betools.TooLargeError, match=r"are assets/video/ \(2 MiB\), data.bin \(1 MiB\)"):
            betools.trx(action)
    put(".gitignore", "assets/video/\ndata.bin\n")
    assert betools.trx("checkpoint").checkpoints[0].files == 3


def test_a_project_with_too_many_files_is_refused_with_its_fullest_folders(project, monkeypatch):
    monkeypatch.setattr(walk, "WALK_ENTRIES", 10)
    for number in range(20):
        put(f"node_modules/{number}")
    with pytest.raises(betools.TooLargeError, match="in node_modules/"):
        betools.trx("checkpoint")


@pytest.mark.parametrize(
    "arguments",
    [
        {"action": "rollback", "name": "a"},
        {"action": "restore", "step": 2},
        {"action": "checkpoint", "file": "f"},
        {"action": "checkpoint", "name": "two\nlines"},
        {"action": "diff", "name": "a", "event_id": "1"},
    ],
)
def test_arguments_that_make_no_sense_together_are_refused(project, arguments):
    with pytest.raises(betools.InvalidError):
        betools.trx(**arguments)
