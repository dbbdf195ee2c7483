"""The frozen editor among Windows' own kinds of files and processes."""

import ctypes
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.driving import call, client_of, output_of, result_of
from tests.worker.helpers import HANGS, eventually

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def batch(binary, *edits):
    return result_of(binary, "batch", "--edits", json.dumps(edits))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def attributes(name):
    return os.stat(name).st_file_attributes & ~stat.FILE_ATTRIBUTE_ARCHIVE & ~stat.FILE_ATTRIBUTE_NORMAL


def processes():
    """Each process's executable, by its number."""
    numbers, size = (ctypes.c_uint32 * 8192)(), ctypes.c_uint32()
    kernel = ctypes.windll.kernel32
    kernel.K32EnumProcesses(numbers, ctypes.sizeof(numbers), ctypes.byref(size))
    found = {}
    for number in numbers[: size.value // 4]:
        handle, path = kernel.OpenProcess(0x1000, False, number), ctypes.create_unicode_buffer(1024)
        kernel.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(ctypes.c_uint32(len(path))))
        kernel.CloseHandle(handle)
        found[number] = path.value
    return found


@pytest.mark.parametrize("flags", [0, stat.FILE_ATTRIBUTE_HIDDEN, stat.FILE_ATTRIBUTE_SYSTEM])
def test_a_file_keeps_its_attributes_through_an_edit_a_rename_and_an_undo(binary, flags):
    Path("a.txt").write_bytes(b"one\r\n")
    ctypes.windll.kernel32.SetFileAttributesW("a.txt", flags | stat.FILE_ATTRIBUTE_ARCHIVE)
    output_of(binary, "replace", "a.txt:1", "--content", "two")
    assert (Path("a.txt").read_bytes(), attributes("a.txt")) == (b"two\r\n", flags)
    edit = {"op": "replace", "file": "a.txt:1", "content": "three"}
    batch(binary, edit, {"op": "rename", "file": "a.txt", "to": "b.txt"})
    assert attributes("b.txt") == flags
    output_of(binary, "trx", "rollback", "--step", "2")
    assert (Path("a.txt").read_bytes(), attributes("a.txt")) == (b"one\r\n", flags)


@pytest.mark.skipif(UNDER_WINE, reason="Wine has no named streams")
def test_an_edit_keeps_a_named_stream(binary):
    Path("a.txt").write_bytes(b"one\n")
    Path("a.txt:note").write_bytes(b"kept")
    output_of(binary, "replace", "a.txt:1", "--content", "two")
    assert Path("a.txt:note").read_bytes() == b"kept"


def test_a_file_that_another_program_holds_open_is_edited(binary, project):
    Path("a.txt").write_bytes(b"one\n")
    with open("a.txt", "rb"):
        output_of(binary, "replace", "a.txt:1", "--content", "two")
    # Wine's own ReplaceFile leaves this when it fails.
    for litter in project.glob("rf*.tmp") if UNDER_WINE else ():
        litter.unlink()
    assert files_in(project) == {"a.txt": b"two\n"}


@pytest.mark.parametrize(
    "edit", [{"op": "remove"}, {"op": "rename", "to": "c.txt"}], ids=["remove", "rename"]
)
def test_a_file_that_is_held_open_stays_and_the_batch_changes_nothing(binary, project, edit):
    before = {"a.txt": b"one\n", "b.txt": b"two\n"}
    for name, data in before.items():
        Path(name).write_bytes(data)
    edits = [{"op": "replace", "file": "a.txt:1", "content": "x"}, {"file": "b.txt", **edit}]
    with open("b.txt", "rb"):
        done = subprocess.run([binary, "batch", "--edits", json.dumps(edits)], capture_output=True)
    assert (done.returncode, b"b.txt" in done.stderr, files_in(project)) == (1, True, before)


@pytest.mark.anyio
async def test_a_root_a_file_and_its_view_go_by_any_case(binary, project):
    Path("Notes.txt").write_bytes(b"one\ntwo\n")
    async with client_of(binary, "--root", str(project).swapcase()) as client:
        view = (await call(client, "be-read", file=str(project / "NOTES.TXT")))["viewed_code_id"]
        await call(client, "be-edit", file="notes.txt", view=view, edits=[["2", "three"]])
        edits = [
            {"op": "replace", "file": "NOTES.txt", "old": "one", "content": "1"},
            {"op": "replace", "file": "notes.TXT", "old": "three", "content": "3"},
        ]
        await call(client, "be-batch", edits=edits)
    assert files_in(project) == {"Notes.txt": b"1\n3\n"}


@pytest.mark.parametrize("flags", [0, stat.FILE_ATTRIBUTE_READONLY])
def test_a_rename_and_a_removal_are_undone_and_redone(binary, project, flags):
    before = {"a.bat": b"a\r\n", "b.txt": b"b"}
    for name, data in before.items():
        Path(name).write_bytes(data)
        ctypes.windll.kernel32.SetFileAttributesW(name, flags | stat.FILE_ATTRIBUTE_ARCHIVE)
    batch(binary, {"op": "remove", "file": "a.bat"}, {"op": "rename", "file": "b.txt", "to": "c.txt"})
    assert (files_in(project), attributes("c.txt")) == ({"c.txt": b"b"}, flags)
    output_of(binary, "trx", "rollback")
    assert (files_in(project), attributes("b.txt")) == (before, flags)
    assert attributes("a.bat") & stat.FILE_ATTRIBUTE_READONLY == flags
    output_of(binary, "trx", "redo")
    assert files_in(project) == {"c.txt": b"b"}


def test_a_change_of_case_alone_takes_the_two_calls_that_its_refusal_advises(binary, project):
    Path("readme").write_bytes(b"text")
    with pytest.raises(AssertionError, match="third name"):
        batch(binary, {"op": "rename", "file": "readme", "to": "README"})
    batch(binary, {"op": "rename", "file": "readme", "to": "third"})
    batch(binary, {"op": "rename", "file": "third", "to": "README"})
    assert files_in(project) == {"README": b"text"}


def test_a_project_is_searched_and_changed_by_names_with_backslashes(binary):
    Path("src/deep").mkdir(parents=True)
    Path("src/deep/a.py").write_bytes(b"load()\r\n")
    (found,) = result_of(binary, "find", "load", "--path", r"src\**\*.py")["results"]
    assert os.path.samefile(found["file"], "src/deep/a.py")
    output_of(binary, "replace-all", "load", "--content", "fetch", "--path", r"src\deep")
    assert Path("src/deep/a.py").read_bytes() == b"fetch()\r\n"
    assert "--- a/src/deep/a.py" in result_of(binary, "trx", "diff")["diff"]


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_a_server_has_one_worker_and_leaves_no_process_behind(binary, tmp_path, ending):
    # A copy of its own, so that no other test's processes have the same path.
    program = result_of(binary, "install", "--dir", tmp_path / "bin")["path"]

    def running():
        return [number for number, path in processes().items() if path.lower() == program.lower()]

    def ask(file):
        request = {"name": "be-outline", "arguments": {"file": file}}
        message = {"jsonrpc": "2.0", "id": file, "method": "tools/call", "params": request}
        server.stdin.write(json.dumps(message).encode() + b"\n")
        server.stdin.flush()

    Path("Sound.kt").write_bytes(b"fun main() = 1\n")
    Path("Hangs.kt").write_bytes(HANGS)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        ask("Sound.kt")
        assert b"main" in server.stdout.readline()
        assert len(running()) == 2
        if ending == "kill":
            ask("Hangs.kt")
            server.kill()
    assert eventually(lambda: not running())
