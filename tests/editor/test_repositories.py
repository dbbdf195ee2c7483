"""The finder of checkouts agrees with git about where a checkout's files are."""

import os

from betools import MemoryFileSystem, RealFileSystem, RootedFileSystem
from betools.fs.repositories import Checkout, checkout_of
from tests.editor.programs import git


def as_git_says(folder):
    asked = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"]
    return Checkout(*map(os.path.realpath, os.fsdecode(git("-C", folder, "rev-parse", *asked)).splitlines()))


def test_a_clone_and_its_worktree_share_a_common_folder(tmp_path):
    main, other = tmp_path.resolve() / "main", tmp_path.resolve() / "other"
    (main / "src").mkdir(parents=True)
    git("-C", main, "init")
    git("-C", main, "commit", "--allow-empty", "-m", "first")
    git("-C", main, "worktree", "add", str(other))

    ours = checkout_of(RealFileSystem(), str(main / "src"))
    theirs = checkout_of(RootedFileSystem(other), str(other))

    assert (ours, theirs) == (as_git_says(main / "src"), as_git_says(other))
    assert ours.is_other_worktree(theirs)
    assert not ours.is_other_worktree(ours)


def test_a_submodule_in_memory_points_to_its_git_folder():
    fs = MemoryFileSystem({"/p/.git/modules/m/HEAD": "", "/p/m/.git": "gitdir: ../.git/modules/m\r\n"})

    assert checkout_of(fs, "/p/m/src") == ("/p/m", "/p/.git/modules/m", "/p/.git/modules/m")
    assert checkout_of(fs, "/p/src") == ("/p", "/p/.git", "/p/.git")
    assert checkout_of(fs, "/elsewhere") is None
