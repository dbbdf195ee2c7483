import os
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import betools
from betools.state import database, opening, pruning, schema
from betools.state.sqlite_versions import has_wal_fault
from tests.editor.programs import cli, cli_json


def database_in(state):
    (path,) = state.glob("*.sqlite3")
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="checks the Linux location")
def test_the_state_is_private_and_outside_the_project(project, home):
    betools.write("f", "x")
    folder = home / ".local/state/better-edit-tools/workspaces"
    assert {path.stat().st_mode & 0o077 for path in (folder.parent, folder, *folder.iterdir())} == {0}
    assert os.listdir(project) == ["f"]


def test_a_workspace_is_a_repository_or_what_the_variable_says(project, monkeypatch):
    for folder in ("one/.git", "one/sub", "two"):
        (project / folder).mkdir(parents=True)

    def edits_seen_from(folder):
        monkeypatch.chdir(project / folder)
        return len(betools.trx().snapshots)

    betools.write("f", "x", fs=betools.RealFileSystem(project / "one/sub"))
    assert (edits_seen_from("one"), edits_seen_from("two")) == (1, 0)
    monkeypatch.setenv("BETTER_EDIT_WORKSPACE", str(project / "one"))
    assert edits_seen_from("two") == 1


def test_without_persistence_the_state_stays_in_memory(project, state, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_PERSIST", "false")
    assert betools.write("f", "x").warnings == []
    assert betools.trx("rollback").rolled_back == 1
    assert not state.exists()


def test_edits_work_and_warn_where_the_state_cannot_be_written(project, state):
    state.write_bytes(b"a file in the way")
    assert "BETTER_EDIT_SNAPSHOT_DIR" in betools.write("f", "x").warnings[0]
    assert betools.trx("rollback").rolled_back == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"garbage" * 999,
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data[:6000],
    ],
)
def test_a_damaged_database_is_set_aside_and_editing_goes_on(project, state, damage):
    cli("write", "f", "-c", "a")
    path = database_in(state)
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert ".damaged" in cli_json("replace", "f:1", "-c", "b")["warnings"][0]
    assert path.with_name(f"{path.name}.damaged").read_bytes() == damaged
    cli("trx", "rollback")
    assert (project / "f").read_bytes() == b"a"


def test_the_state_of_a_later_release_is_left_alone(project, state):
    cli("write", "f", "-c", "a")
    with closing(sqlite3.connect(database_in(state))) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = database_in(state).read_bytes()
    assert len(cli_json("replace", "f:1", "-c", "b")["warnings"]) == 1
    assert database_in(state).read_bytes() == before


def test_the_state_stays_within_its_budget_by_forgetting_the_oldest(project, state, monkeypatch):
    monkeypatch.setattr(pruning, "_BUDGET", 1_000_000)
    for number in range(40):
        betools.write("f", f"{number % 10}" * 100_000)
    with closing(sqlite3.connect(database_in(state))) as connection:
        assert connection.execute("PRAGMA page_count").fetchone()[0] * 4096 < 1_300_000
    assert 2 <= len(betools.trx().snapshots) < 10
    betools.trx("rollback", step=2)
    assert (project / "f").read_text() == "7" * 100_000


class Stored(betools.MemoryFileSystem):
    workspace = "stored"


@pytest.fixture
def database_of_format(state, monkeypatch):
    """Gives a connection to a literal copy, for the workspace of `Stored`."""
    state.mkdir()
    monkeypatch.setattr(time, "time", lambda: 1_800_000_100.0)
    with closing(sqlite3.connect(state / "87b04e58961f9a99.sqlite3", isolation_level=None)) as connection:

        def load(number):
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(Path(__file__).with_name(f"state_format_{number}.sql").read_text())
            return connection

        yield load


def test_a_database_of_format_1_opens_whole(database_of_format):
    database_of_format(1).close()
    fs = Stored({"f": b"c\r\nb\r\n", "new/g": "é"})

    assert [(chip.id, chip.preview) for chip in betools.list_chips(fs=fs).chips] == [
        ("a4559a", "the content of a call that failed"),
        ("1e2e44", "a"),
    ]
    assert [each.tool for each in betools.trx(fs=fs).snapshots] == ["batch", "delete"]
    fs["f"] = b"theirs\r\n" + fs["f"]
    view = "c7aaee42-b956-464c-9d5d-c64180308af6"
    assert betools.replace("f:2", "B", viewed_code_id=view, preview=True, fs=fs).affected == "3"
    fs["f"] = b"c\r\nb\r\n"
    assert betools.trx("rollback", step=2, fs=fs).warnings == []
    assert (fs["f"], "new/g" in fs) == (b"a\r\nb\r\nc\r\n", False)


def test_a_database_of_format_2_opens_whole(database_of_format):
    database_of_format(2).close()
    fs = Stored({"f": "a\nb\nc\n", "new": "o\n"})
    assert betools.edit("f", "257182", [("2", "B")], preview=True, fs=fs).affected == "2"
    betools.trx("redo", fs=fs)
    betools.batch(source="chip://e8a1fe", fs=fs)
    assert (fs["f"], fs["new"]) == (b"a\nb\nC\n", b"o\nkept\n")
    betools.trx("rollback", step=3, fs=fs)
    assert (fs["f"], fs["gone"], fs["old"], "new" in fs) == (b"a\nb\nc\n", b"g\n", b"o\n", False)


@pytest.mark.skipif(sys.platform == "win32", reason="an open database cannot be replaced there")
@pytest.mark.parametrize("number", [1, 2])
def test_an_older_server_that_is_still_running_cannot_touch_the_upgraded_state(
    database_of_format, state, number
):
    older = database_of_format(number)
    edits = older.execute("SELECT count(*) FROM events").fetchone()[0]
    inode = database_in(state).stat().st_ino
    assert betools.trx(fs=Stored()).warnings == []
    # This is how released servers notice that they must open the file again.
    assert database_in(state).stat().st_ino != inode
    assert older.execute("PRAGMA user_version").fetchone() == (number,)
    older.execute("DELETE FROM events")
    older.close()
    assert len(betools.trx(fs=Stored()).snapshots) == edits
    assert {path.suffix for path in state.iterdir()} <= {".sqlite3", ".sqlite3-wal", ".sqlite3-shm"}


def test_a_migration_that_fails_leaves_the_history_as_it_was(database_of_format, state, monkeypatch):
    database_of_format(1).close()
    *earlier, last = schema.MIGRATIONS
    slip = ("DELETE FROM events", "SELECT json(id) FROM chips")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*earlier, last + slip])
        assert "left as it is" in betools.write("f", "x", fs=Stored()).warnings[0]
    assert (len(betools.trx(fs=Stored()).snapshots), list(state.glob("*.damaged"))) == (2, [])


def test_an_error_in_our_own_sql_is_reported_and_sets_nothing_aside(project, state):
    betools.write("f", "a")
    with closing(sqlite3.connect(database_in(state))) as connection:
        connection.execute("DROP TABLE shown")
    with pytest.raises(betools.StorageError, match="no such table"):
        betools.write("f", "b")
    assert ((project / "f").read_text(), list(state.glob("*.damaged"))) == ("a", [])


@pytest.mark.parametrize(
    ("faulty", "fixed"), [((3, 44, 5), (3, 44, 6)), ((3, 50, 6), (3, 50, 7)), ((3, 51, 2), (3, 51, 3))]
)
def test_the_versions_of_sqlite_with_the_wal_fault(faulty, fixed):
    assert (has_wal_fault(faulty), has_wal_fault(fixed)) == (True, False)
    assert (has_wal_fault((3, 45, 9)), has_wal_fault((3, 53, 0))) == (True, False)


def test_with_the_wal_fault_the_log_is_copied_only_while_no_other_process_can_write(state, monkeypatch):
    monkeypatch.setattr(database, "_HAS_WAL_FAULT", True)
    path = database.database_path("workspace")
    writes_during_copies = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    writes_during_copies.append("allowed")
                except sqlite3.OperationalError:
                    writes_during_copies.append("refused")

    with closing(opening.open_file(path)[0]) as stored:
        assert stored.value("PRAGMA wal_autocheckpoint") == 0
        stored._connected().set_trace_callback(try_to_write)
        for number in range(200):
            with stored.transaction():
                stored.run("INSERT INTO snapshots VALUES (?, 'f', zeroblob(20000))", number)
        assert os.path.getsize(f"{path}-wal") < os.path.getsize(path)
    assert set(writes_during_copies) == {"refused"}


def test_processes_that_start_at_once_upgrade_an_older_state_once(project, state):
    state.mkdir()
    with closing(sqlite3.connect(database.database_path(str(project)), isolation_level=None)) as older:
        older.execute("PRAGMA journal_mode = WAL")
        older.executescript(Path(__file__).with_name("state_format_2.sql").read_text())
        edits = older.execute("SELECT count(*) FROM events").fetchone()[0]
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda name: cli_json("write", name, "-c", "x"), "abcd"))
    assert [reply["warnings"] for reply in replies] == [[]] * 4
    assert len(betools.trx().snapshots) == edits + 4
