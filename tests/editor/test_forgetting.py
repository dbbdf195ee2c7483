"""The state keeps what undo needs, and no more."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

import betools
from betools.state import database, pruning

DAY = 24 * 3600


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by that many days."""
    now = time.time()
    return lambda days: monkeypatch.setattr(time, "time", lambda: now + days * DAY)


def stored(state):
    return b"".join(path.read_bytes() for path in state.iterdir())


@pytest.mark.parametrize("call", [lambda: betools.read("f"), lambda: betools.read("missing"), betools.trx])
def test_a_file_that_was_only_read_leaves_the_state_with_its_view(project, state, later, call):
    for name, text in ((".env", "KEY=hunter2\n"), ("f", "a\n")):
        (project / name).write_text(text)
    betools.read(".env")
    assert b"hunter2" in stored(state)
    later(2)
    with suppress(betools.NotFoundError):
        call()
    assert b"hunter2" not in stored(state)


@pytest.mark.parametrize("is_removed", [False, True])
def test_another_workspace_loses_its_old_views_and_if_it_is_gone_its_database(
    project, state, later, is_removed
):
    for name in ("worktree", "main"):
        (project / name).mkdir()
        (project / name / "f").write_text(f"secret of {name}\n")
    betools.read("f", fs=betools.RealFileSystem("worktree"))
    if is_removed:
        shutil.rmtree("worktree")
    later(2)
    betools.read("f", fs=betools.RealFileSystem("main"))
    assert len(list(state.glob("*.sqlite3"))) == (1 if is_removed else 2)
    assert b"secret of worktree" not in stored(state)


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_database_of_format_2_goes_with_its_workspace_and_is_else_left_alone(
    project, state, later, is_removed
):
    worktree = project / "worktree"
    worktree.mkdir()
    state.mkdir()
    path = Path(database.database_path(str(worktree)))
    with closing(sqlite3.connect(path, isolation_level=None)) as older:
        older.executescript(Path(__file__).with_name("state_format_2.sql").read_text())
        older.execute("DELETE FROM workspace")
        older.execute("INSERT INTO workspace VALUES (?)", [os.fsencode(worktree)])
        older.execute("UPDATE views SET created = ?", [time.time()])
    before = path.read_bytes()
    if is_removed:
        worktree.rmdir()
    later(2)
    betools.write("f", "x")
    assert not path.exists() if is_removed else path.read_bytes() == before


def test_reads_of_a_growing_log_do_not_evict_what_an_undo_needs(project, state, monkeypatch):
    monkeypatch.setattr(pruning, "_BUDGET", 1_000_000)
    (project / "f").write_bytes(b"a\nb\nc\n")
    betools.replace("f:1", "A")
    for _ in range(12):
        with open("log", "a") as log:
            log.write(f"{os.urandom(50_000).hex()}\n")
        betools.read("log:1")
    (project / "f").write_bytes(b"A\nb\nc\ntheirs\n")
    betools.trx("rollback")
    assert (project / "f").read_bytes() == b"a\nb\nc\ntheirs\n"


def test_removing_the_folder_wipes_the_state_under_a_running_program(project, state):
    if os.name == "nt":
        pytest.skip("an open database cannot be removed there")
    betools.write("f", "x")
    shutil.rmtree(state)
    assert (betools.trx().snapshots, betools.write("f", "x\ny").event_id is None) == ([], False)
