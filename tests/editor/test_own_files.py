"""What our own reads must leave alone: the state, secrets, and the locks of the process."""

import os
import subprocess
import sys

import pytest

import betools
from betools.fs.ordinary import read_ordinary
from tests.editor.test_forgetting import stored
from tests.privacy.serving import put

TRY_TO_LOCK = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"


def is_locked(path):
    return subprocess.run([sys.executable, "-c", TRY_TO_LOCK, path], capture_output=True).returncode != 0


def test_a_secret_that_is_only_read_is_not_copied_and_its_view_works(project, state):
    put(".env", "KEY=hunter2\nA=1\n")
    view = betools.read(".env").viewed_code_id
    assert b"hunter2" not in stored(state)
    betools.edit(".env", view, [("2", "A=2")])
    betools.trx("commit")
    assert b"hunter2" not in stored(state)


@pytest.mark.skipif(sys.platform == "win32", reason="makes a symlink")
@pytest.mark.parametrize("suffix", ["", "-wal", "-shm"])
def test_no_tool_opens_a_file_of_the_state(project, state, suffix):
    betools.write("f", "x")
    (database,) = state.glob("*.sqlite3")
    os.symlink(f"{database}{suffix}", "link")
    for name in (f"{database}{suffix}", "link"):
        for call in (
            betools.read,
            lambda name: betools.write(name, "x"),
            lambda name: betools.find("x", name),
        ):
            with pytest.raises(betools.PermissionDeniedError, match="own state"):
                call(name)
    assert betools.write(state / "notes.txt", "another file in that folder").event_id


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process of its own locks")
def test_reads_and_searches_keep_the_locks_of_the_process(project, state):
    import fcntl

    betools.write("f", "x")
    (database,) = state.glob("*.sqlite3")
    os.link(database, "another name of the state")
    with open(put("hosts.db", "needle\n"), "r+") as file:
        fcntl.lockf(file, fcntl.LOCK_SH)
        betools.find("needle")
        descriptors = len(os.listdir("/proc/self/fd"))
        for _ in range(3):
            assert (len(betools.find("needle").results), betools.read("hosts.db").total) == (1, 1)
        with pytest.raises(betools.BinaryFileError):
            betools.read("another name of the state")
        assert (is_locked("hosts.db"), is_locked(database)) == (True, True)
        assert len(os.listdir("/proc/self/fd")) <= descriptors + 3
    betools.trx()
    assert not any(os.path.realpath(each).endswith("hosts.db") for each in os.scandir("/proc/self/fd"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process of its own locks")
def test_a_quick_read_of_the_state_under_another_name_keeps_its_lock(project, state):
    betools.write("f", "x")
    (database,) = state.glob("*.sqlite3")
    os.link(database, "other.txt")
    assert read_ordinary(str(project / "other.txt"), lambda data: True) is None
    assert is_locked(database)
