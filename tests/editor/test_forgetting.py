"""The state keeps what undo needs, and no more."""

import json
import os
import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

import betools
from betools.state import database, history, opening, pruning
from tests.editor.agents import Agent
from tests.privacy.serving import Served, put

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
    for name, text in (("notes", "KEY=hunter2\n"), ("f", "a\n")):
        (project / name).write_text(text)
    betools.read("notes")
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


def test_commit_erases_deleted_text_and_views_go_on_working(project, state):
    put("f", "hunter2\na\nb\n")
    old_view = betools.read("f").viewed_code_id
    deleted = betools.delete("f:1")
    assert (betools.trx("commit").committed, b"hunter2" in stored(state)) == (1, False)
    assert betools.list_chips().chips == []
    assert betools.replace("f:3", "B", viewed_code_id=old_view, preview=True).affected == "2"
    put("f", "theirs\na\nb\n")
    betools.replace("f:2", "B", viewed_code_id=deleted.viewed_code_id)
    assert (project / "f").read_bytes() == b"theirs\na\nB\n"


@pytest.mark.parametrize(
    "get_rid_of_it",
    [
        lambda: betools.write("f", "clean\n"),
        lambda: betools.trx("rollback"),
        lambda: betools.batch([{"op": "remove", "file": "f"}]),
        lambda: (betools.batch([{"op": "rename", "file": "f", "to": "g"}]), betools.delete("g:2")),
        lambda: put("f", "changed by another program\n"),
        lambda: os.unlink("f"),
    ],
)
def test_commit_erases_text_that_an_edit_wrote_however_it_left(project, state, get_rid_of_it):
    put("f", "a\n")
    betools.insert("f:1", "hunter2")
    betools.read("f")
    get_rid_of_it()
    betools.trx("commit")
    assert b"hunter2" not in stored(state)


@pytest.mark.parametrize("is_changed_between", [False, True])
@pytest.mark.parametrize("is_changed_after", [False, True])
def test_a_servers_commit_leaves_anothers_undo_and_chips(
    project, state, is_changed_between, is_changed_after
):
    ours, theirs = Agent(), Agent()
    put("f", "theirs\none\ntwo\nthree\n")
    their_chip = theirs("delete", file="f:1").chip
    if is_changed_between:
        put("f", "one\ntwo\nthree\nhunter2\n")
    else:
        ours("insert", file="f:3", content="hunter2")
    ours("delete", file="f", old="hunter2\n")
    if is_changed_after:
        put("f", "one\ntwo\nthree\nlater\n")
    assert ours("trx", action="commit").committed == (1 if is_changed_between else 2)
    assert b"hunter2" not in stored(state)
    assert [chip.id for chip in betools.list_chips().chips] == [their_chip]
    theirs("trx", action="rollback")
    assert (project / "f").read_text() == "theirs\none\ntwo\nthree\n" + "later\n" * is_changed_after


def test_commit_erases_text_from_a_notebooks_listing_too(project, state):
    cell = {"cell_type": "markdown", "source": ["hunter2\n", "a"], "metadata": {}}
    put("n.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))
    betools.read("n.ipynb")
    betools.delete("n.ipynb:2")
    view = betools.read("n.ipynb").viewed_code_id
    betools.trx("commit")
    assert b"hunter2" not in stored(state)
    assert betools.edit("n.ipynb", view, [("2", "b")]).affected == "2"


def test_a_diff_says_how_many_edits_the_history_has_dropped(project, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_EDITS", 2)
    agent = Agent()
    agent("write", file="theirs", content="x")
    for name in "abc":
        betools.write(name, "x")
    assert "leaves out 2 older edits" in betools.trx("diff").warnings[0]
    assert "leaves out 1 older edits" in agent("trx", action="diff").warnings[0]
    assert betools.trx("diff", step=2).warnings == []
    betools.trx("commit")
    assert betools.trx("diff").warnings == []


def test_erasing_reaches_rows_that_sqlite_has_moved_between_pages(state):
    chance = random.Random(1)
    numbers = chance.sample(range(1000), 1000)
    with closing(opening.open_file(database.database_path("workspace"))[0]) as stored_state:
        for number in numbers:
            data = b"<%d>" % number + b"x" * chance.choice([5, 50, 500, 1500])
            stored_state.run("INSERT INTO snapshots VALUES (?, 'f', ?)", number, data)
        deleted = chance.sample(range(1000), 700)
        for number in deleted:
            stored_state.run("DELETE FROM snapshots WHERE version = ?", number)
        stored_state.erase_deleted()
        left = stored(state)
    assert [number for number in deleted if b"<%d>" % number in left] == []


def test_a_chip_expires_after_a_day_and_its_text_goes(project, state, later):
    with pytest.raises(betools.NotFoundError) as refusal:
        betools.replace("missing:1", "hunter2 " * 10)
    betools.trx("commit")
    later(0.9)
    assert [chip.id for chip in betools.list_chips().chips] == [refusal.value.chip]
    later(1.1)
    assert (betools.list_chips().chips, b"hunter2" in stored(state)) == ([], False)


def test_a_new_view_does_not_keep_an_old_snapshot_alive(project, state, later, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_EDITS", 1)
    put("f", "hunter2\na\n")
    betools.delete("f:1")
    betools.write("g", "this edit pushes the other out of the history")
    later(0.9)
    view = betools.read("f").viewed_code_id
    later(1.1)
    put("f", "theirs\na\n")
    assert betools.replace("f:1", "A", viewed_code_id=view).affected == "2"
    assert b"hunter2" not in stored(state)


def test_status_names_no_edit_that_a_server_may_not_know_of(project):
    put(".git/HEAD")
    put("pub/.aiignore", "deal*\n")
    for name in ("other/plan", "pub/deal", "pub/open", "other/undone"):
        betools.write(name, "x")
    betools.trx("rollback")
    with Served("--root", project / "pub", "--output", "json", cwd=project / "pub") as server:
        status = server.call("trx")
    assert [word for word in ("plan", "deal", "open", "other") if word in status] == ["open"]
