"""Renames, removals and copies of whole trees meet a kill or a full disk at each of their steps."""

import errno
import itertools
import os
import shutil
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import betools
from betools import Edit
from tests.editor.trees import make, mark, picture

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="forks, and needs modes and symlinks")

CALLS = ("fsync", "rename", "replace", "unlink", "mkdir", "rmdir", "chmod", "symlink")
NEEDING_SPACE = ("fsync", "mkdir", "symlink")


def batch(*edits):
    return lambda: betools.batch(edits)


def replace_a_folder():
    betools.batch([Edit("remove", "d")])
    betools.batch([Edit("rename", "e", to="d")])


def swap():
    for file, to in ("xt", "yx", "ty"):
        betools.batch([Edit("rename", file, to=to)])


def remove_and_roll_back():
    betools.batch([Edit("remove", "d")])
    betools.trx("rollback")


def copy_a_read_only_folder():
    os.chmod("e", 0o555)
    betools.batch([Edit("copy", "e", to="twin")])
    os.chmod("e", 0o755)


def stray_from_a_checkpoint():
    betools.trx("checkpoint")
    shutil.rmtree("e")
    make({"e": "now a file\n", "y": "changed\n", "generated/g": "g\n"})


# What happened before, and the call that meets the fault.
CASES = {
    "rename a folder": (
        None,
        batch(Edit("rename", "d", to="new/d"), Edit("replace", "d/f:1", "F"), Edit("write", "d/n", "n")),
    ),
    "file into its own name": (None, batch(Edit("rename", "x", to="x/main"))),
    "file in place of its folder": (None, batch(Edit("rename", "e/only", to="e"))),
    "swap equal files": (swap, lambda: betools.trx("rollback", step=3)),
    "remove a folder": (None, batch(Edit("remove", "d"))),
    "copy and chmod": (None, batch(Edit("copy", "d", to="twin"), Edit("chmod", "y", executable=True))),
    "undo two": (replace_a_folder, lambda: betools.trx("rollback", step=2)),
    "redo": (remove_and_roll_back, lambda: betools.trx("redo")),
    "undo a read-only copy": (copy_a_read_only_folder, lambda: betools.trx("rollback")),
    "restore": (stray_from_a_checkpoint, lambda: betools.trx("restore")),
}
RENAMES = ["rename a folder", "file into its own name"]
each_case = pytest.mark.parametrize(
    ("case", "disks"), [*((case, 1) for case in CASES), *((case, 2) for case in RENAMES)]
)


@pytest.fixture
def start(project, monkeypatch):
    """Gives a function that sets a case up in a new folder, and returns its call."""
    numbers, rename = itertools.count(), os.rename

    def across_disks(source, target):
        raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))

    def set_up(case, disks):
        folder = project / str(next(numbers))
        folder.mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setattr(os, "rename", rename if disks == 1 else across_disks)
        make({"d/": ("", 0o750), "d/f": "f\n", "d/empty/": ("", 0o700), "e/only": "o\n"})
        make({"x": ("same\n", 0o755), "y": ("same\n", 0o600)})
        os.symlink("f", "d/link")
        for name in ("d", "d/f", "x"):
            mark(name)
        earlier, call = CASES[case]
        (earlier or betools.trx)()
        return call

    return set_up


def state():
    """The tree, and how many edits can be undone. Any call first settles an interrupted edit."""
    count = len(betools.trx().snapshots)
    return picture(), count


def sides(start, case, disks):
    call = start(case, disks)
    before = state()
    call()
    return before, state()


def counting(step, fault, patch, *, lasts=False):
    """Make the call of that number meet the fault. Return a list that then holds something."""
    numbers, met = itertools.count(), []

    def counted(name, real):
        def call(*args, **named):
            if next(numbers) == step or (met and lasts and name in NEEDING_SPACE):
                met.append(name)
                fault()
            return None if name == "fsync" else real(*args, **named)

        return call

    for name in CALLS:
        patch.setattr(os, name, counted(name, getattr(os, name)))
    return met


def is_killed(step, call):
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        child = os.fork()
    if child == 0:
        status = 1
        try:
            counting(step, lambda: os._exit(9), pytest.MonkeyPatch())
            call()
            status = 0
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


def no_space():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@each_case
def test_after_a_kill_at_any_step_all_is_before_or_after(start, case, disks):
    before, after = sides(start, case, disks)
    outcomes = []
    for step in itertools.count():
        if not is_killed(step, start(case, disks)):
            break
        # The recovery is killed too, at some step or other.
        is_killed(step % 5, betools.trx)
        outcomes.append(state())
        assert outcomes[-1] in (before, after), step
    assert (before in outcomes or case in ("remove a folder", "redo"), after in outcomes) == (True, True)


@each_case
def test_a_full_disk_at_any_step_changes_nothing(start, monkeypatch, case, disks):
    before, after = sides(start, case, disks)
    for step in itertools.count():
        call, expected, message = start(case, disks), after, ""
        with monkeypatch.context() as patch:
            met = counting(step, no_space, patch, lasts=step % 2)
            try:
                call()
            except betools.StorageError as error:
                expected, message = before, error.message
        if "No file was changed" in message:
            assert picture() == before[0], step
        # If the disk was too full to put the files back, the message says so, and the next call settles it.
        assert state() in ((before, after) if "could not be put back" in message else (expected,)), step
        if not met:
            break
    assert step > 3


def test_a_recovery_that_is_killed_between_content_and_mode_is_taken_up_again(start):
    call = batch(Edit("replace", "y:1", "new"), Edit("chmod", "y", executable=True))
    for step in itertools.count():
        start("remove a folder", 1)
        before = state()
        assert is_killed(step, call)
        if Path("y").read_text() == "new\n":
            break
    assert is_killed(1, betools.trx)
    assert state() == before


def test_a_parked_file_is_named_when_both_its_places_are_taken(start):
    for step in itertools.count():
        assert is_killed(step, start("swap equal files", 1))
        if not os.path.exists("x") and not os.path.exists("y"):
            break
    make({"x": "theirs", "y": "theirs too"})
    (warning,) = betools.trx().warnings
    assert Path(warning.partition("waits at ")[2].partition(". Move")[0]).read_text() == "same\n"
    for name in "xy":
        os.rename(name, f"{name}.theirs")
    assert "interrupted edit was" in betools.trx().warnings[0]
    assert [Path(name).read_text() for name in "xy"] == ["same\n"] * 2


def test_what_was_written_in_a_renamed_folder_after_a_kill_is_kept(start):
    for step in itertools.count():
        if not is_killed(step, start("rename a folder", 1)):
            break
        with suppress(FileNotFoundError):
            Path("new/d/f").write_text("theirs\n")
            betools.trx()
            assert sorted(os.listdir("new/d")) == ["empty", "f", "link", "n"]
            assert Path("new/d/f").read_text() == "theirs\n"
    assert step > 5
