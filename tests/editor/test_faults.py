"""A batch meets an error, or is killed, at each of its steps on disk."""

import errno
import itertools
import json
import os
import subprocess
import sys

import pytest

import betools
from betools.catalogue import tool_named
from betools.session.session import Session
from tests.editor.programs import tree

BEFORE = {"a": b"a1\na2\n", "b": b"b1\n", "gone": b"g", "old": b"o"}
AFTER = {"a": b"A\n", "b": b"b1\na2\n", "new/c": b"c", "renamed": b"o"}
EDITS = [
    {"op": "replace", "file": "a:1", "content": "A"},
    {"op": "move", "file": "a:2", "to": "b:1"},
    {"op": "write", "file": "new/c", "content": "c"},
    {"op": "remove", "file": "gone"},
    {"op": "rename", "file": "old", "to": "renamed"},
]
SYSTEM_CALLS = ("fsync", "replace", "chmod", "mkdir", "unlink")
DYING = f"""
import json, os, sys
import betools

remaining = int(sys.argv[1])

def counted(real):
    def call(*args, **named):
        global remaining
        remaining -= 1
        if remaining < 0:
            os._exit(9)
        return real(*args, **named)
    return call

betools.trx()
for name in {SYSTEM_CALLS}:
    setattr(os, name, counted(getattr(os, name)))
getattr(betools, sys.argv[2])(json.loads(sys.argv[3]))
"""


def fresh_project(project, step, monkeypatch):
    folder = project / str(step)
    folder.mkdir()
    for name, data in BEFORE.items():
        (folder / name).write_bytes(data)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(project.parent / f"state-{step}"))
    return folder


def dies_at(step, tool, argument):
    status = subprocess.run([sys.executable, "-c", DYING, str(step), tool, json.dumps(argument)]).returncode
    assert status in (0, 9)
    return status == 9


def failing_once(real, countdown):
    def call(*args, **named):
        if next(countdown) == 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*args, **named)

    return call


@pytest.mark.parametrize("hard_link", [False, True])
def test_a_full_disk_at_any_step_changes_nothing_and_loses_nothing(project, monkeypatch, hard_link):
    refusals = 0
    for step in itertools.count():
        folder, countdown, chip = fresh_project(project, step, monkeypatch), itertools.count(-step), None
        if hard_link:
            os.link(folder / "b", project / f"link-{step}")
        betools.trx()
        with monkeypatch.context() as patch:
            for name in SYSTEM_CALLS:
                patch.setattr(os, name, failing_once(getattr(os, name), countdown))
            try:
                betools.batch(EDITS)
            except betools.StorageError as error:
                chip = error.chip
        assert tree(folder) == (BEFORE if chip else AFTER)
        assert (len(betools.trx().snapshots), (folder / "new").exists()) == (
            (0, False) if chip else (1, True)
        )
        if chip:
            refusals += 1
            assert betools.insert_chip(f"chip://{chip}/2", "c:ALL").added == 1
        if next(countdown) <= 0:
            break
    assert refusals >= 7


@pytest.mark.parametrize("hard_link", [False, True])
def test_after_a_kill_at_any_step_the_next_call_leaves_all_before_or_all_after(
    project, monkeypatch, hard_link
):
    outcomes = []
    for step in itertools.count():
        folder = fresh_project(project, step, monkeypatch)
        if hard_link:
            os.link(folder / "b", project / f"link-{step}")
        if not dies_at(step, "batch", EDITS):
            break
        betools.read("a")
        outcomes.append(tree(folder))
        assert outcomes[-1] in (BEFORE, AFTER)
        if outcomes[-1] == AFTER:
            betools.trx("rollback")
        assert (tree(folder), betools.trx().snapshots, (folder / "new").exists()) == (BEFORE, [], False)
    assert BEFORE in outcomes
    # Windows cannot sync a folder, so no step follows the last rename there.
    assert AFTER in outcomes or sys.platform == "win32"


@pytest.mark.parametrize("name", ["a", "b"])
def test_recovery_never_overwrites_what_someone_changed_meanwhile(project, monkeypatch, name):
    for step in itertools.count():
        folder = fresh_project(project, step, monkeypatch)
        if not dies_at(step, "batch", EDITS):
            break
        found = (folder / name).read_bytes()
        (folder / name).write_bytes(found + b"theirs\n")
        betools.trx()
        side = BEFORE if found == BEFORE[name] else AFTER
        assert tree(folder) == {**side, name: found + b"theirs\n"}
    assert step >= 7


def test_a_killed_rollback_is_all_or_nothing_too(project, monkeypatch):
    for step in itertools.count():
        folder = fresh_project(project, step, monkeypatch)
        betools.batch(EDITS)
        if not dies_at(step, "trx", "rollback"):
            break
        assert (len(betools.trx().snapshots), tree(folder)) in ((0, BEFORE), (1, AFTER))
    assert step >= 5


def test_a_write_by_another_program_during_the_call_is_not_overwritten(project):
    class Raced(betools.RealFileSystem):
        def stage(self, path, data, token):
            super().stage(path, data, token)
            (project / "b").write_bytes(b"theirs\n")

    for name, data in BEFORE.items():
        (project / name).write_bytes(data)
    with pytest.raises(betools.ConflictError):
        betools.batch(EDITS, fs=Raced(project))
    assert tree(project) == {**BEFORE, "b": b"theirs\n"}


def test_a_file_that_cannot_be_put_back_is_named_and_restored_later(project, monkeypatch):
    def runs_out_of_space(path, data):
        with open(path, "r+b") as file:
            file.write(data[:2] if data != BEFORE["b"] else b"")
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = fresh_project(project, 0, monkeypatch)
    os.link(folder / "b", project / "link")
    with monkeypatch.context() as patch:
        patch.setattr("betools.fs.durable.overwrite", runs_out_of_space)
        with pytest.raises(betools.StorageError, match="half written: b") as failure:
            betools.batch([betools.Edit("replace", name, "longer than it was") for name in ("a:1", "b:1")])
    assert "No file was changed" not in failure.value.message
    assert "undone" in betools.read("a").warnings[0]
    assert (tree(folder), (project / "link").read_bytes()) == (BEFORE, BEFORE["b"])


def fails_in_place(project, monkeypatch, overwrite):
    """A command's error, with the state in memory."""
    folder = fresh_project(project, 0, monkeypatch)
    os.link(folder / "b", project / "link")
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_PERSIST", "false")

    def runs_out_of_space(path, data):
        with open(path, "r+b") as file:
            file.write(overwrite(data))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("betools.fs.durable.overwrite", runs_out_of_space)
    with pytest.raises(betools.StorageError) as failure:
        tool_named("replace").call(
            Session(betools.RealFileSystem(), "command"), {"file": "b:1", "content": "XY"}
        )
    return failure.value.message


def test_a_file_that_is_whole_again_keeps_no_marker_though_its_restoring_failed(project, monkeypatch):
    assert "No file was changed" in fails_in_place(project, monkeypatch, lambda data: data[:1])
    assert tree(project / "0") == BEFORE


def test_a_command_with_no_stored_state_promises_no_later_repair(project, monkeypatch):
    message = fails_in_place(project, monkeypatch, lambda data: b"X")
    assert ("half written: b" in message, "no later call" in message) == (True, True)
