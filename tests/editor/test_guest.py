"""The library leaves its host's signals, forks and locks as they were."""

import os
import shlex
import signal
import subprocess
import sys
import textwrap
import threading

import pytest

import betools
from betools.fs import locks
from tests.editor.programs import PROGRAM, cli, tree

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="forks, and sends POSIX signals")

SIGNALLED = """
    class Signalled(betools.RealFileSystem):
        def publish(self, *arguments):
            os.kill(os.getpid(), signal.SIGTERM)
            super().publish(*arguments)
"""
PAUSED_IN_A_CALL = """
    inside, go = threading.Event(), threading.Event()
    class Paused(betools.RealFileSystem):
        def publish(self, *arguments):
            if threading.current_thread() is thread:
                inside.set()
                go.wait()
            super().publish(*arguments)
    fs = Paused()
    thread = threading.Thread(target=lambda: betools.write("a", "parent", fs=fs))
    thread.start()
    inside.wait()
"""


def host(*parts, status=0):
    imports = "import asyncio, faulthandler, fcntl, os, signal, subprocess, sys, threading, time, betools\n"
    program = imports + "".join(map(textwrap.dedent, parts))
    done = subprocess.run([sys.executable, "-W", "ignore", "-c", program], capture_output=True, timeout=60)
    assert done.returncode == status, done.stderr.decode()
    return done


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize(
    "call", ["betools.batch(edits)", "sys.exit(run(['batch', '--edits', dumps(edits)]))"]
)
def test_a_signal_waits_for_the_commit_to_finish(project, number, call):
    program = f"""
        from json import dumps
        from betools.cli.program import run
        # A background job starts with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        edits = [dict(op="write", file=name, content="new") for name in "abc"]
        replace = os.replace
        os.replace = lambda *names: (replace(*names), os.kill(os.getpid(), {int(number)}))
        {call}
    """
    host(program, status=130 if "run" in call and number == signal.SIGINT else -number)
    assert (tree(project), betools.trx().warnings) == (dict.fromkeys("abc", b"new"), [])


def test_a_signal_reaches_asyncio_once(project):
    program = """
        async def main():
            seen, loop = [], asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, seen.append, "signal")
            betools.write("a", "x", fs=Signalled())
            await asyncio.sleep(0.1)
            print(*seen)
        asyncio.run(main())
    """
    assert host(SIGNALLED, program).stdout == b"signal\n"


def test_a_handler_that_was_set_from_c_is_kept(project):
    program = """
        faulthandler.register(signal.SIGTERM)
        betools.write("a", "x", fs=Signalled())
        os.kill(os.getpid(), signal.SIGTERM)
        assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
    """
    assert host(SIGNALLED, program).stderr.count(b"most recent call first") >= 2


def test_a_child_that_outlives_its_parent_shares_the_history_with_other_programs(project):
    host(f"""
        betools.write("a", "parent")
        parent = os.getpid()
        if os.fork():
            sys.exit(0)
        while os.getppid() == parent:
            time.sleep(0.01)
        for number in range(2):
            betools.write("a", f"child {{number}}")
            subprocess.run([*{PROGRAM}, "write", f"b{{number}}", "--content", "x"], check=True)
    """)
    assert len(betools.trx().snapshots) == 5


def test_a_child_that_is_forked_during_a_call_keeps_no_lock_and_can_edit(project):
    program = """
        if not (child := os.fork()):
            signal.alarm(20)
            os._exit(betools.write("b", "child", fs=fs).warnings != [])
        go.set()
        thread.join()
        assert os.waitpid(child, 0)[1] == 0
    """
    host(PAUSED_IN_A_CALL, program)
    assert (tree(project), len(betools.trx().snapshots)) == ({"a": b"parent", "b": b"child"}, 2)


def test_forks_among_busy_threads_lose_no_edit(project):
    host("""
        def edit(name):
            for number in range(40):
                betools.write(name, str(number))
        threads = [threading.Thread(target=edit, args=[name]) for name in "ab"]
        for thread in threads:
            thread.start()
        for number in range(10):
            if not (child := os.fork()):
                signal.alarm(20)
                os._exit(betools.write(f"child{number}", "x").warnings != [])
            assert os.waitpid(child, 0)[1] == 0
        for thread in threads:
            thread.join()
    """)
    assert len(betools.trx().snapshots) == 90


def test_a_wait_for_a_lock_ends_when_the_call_is_no_longer_wanted(project):
    def cancel():
        raise InterruptedError

    def wait():
        locks.confirm_wanted.set(cancel)
        with pytest.raises(InterruptedError), locks.lock_files([str(project / "f")]):
            pass
        ended.set()

    ended = threading.Event()
    with locks.lock_files([str(project / "f")]):
        threading.Thread(target=wait, daemon=True).start()
        assert ended.wait(20)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [("write", "f", "-c", "x"), ("write", "f", "-c", "x", "-o", "json")])
def test_a_full_disk_under_stdout_is_one_sentence_that_says_the_edit_stands(project, words):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*PROGRAM, *words], stdout=full, stderr=subprocess.PIPE)
        assert subprocess.run([*PROGRAM, "read", "f"], stdout=full, stderr=full).returncode == 1
    assert (done.returncode, done.stderr.count(b"\n"), b"stands" in done.stderr) == (1, 1, True)
    assert cli("read", "f").stdout.endswith(b"x\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_server_whose_replies_meet_a_full_disk_says_so(project):
    with open("/dev/full", "wb") as full:
        ping = b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n'
        done = subprocess.run(PROGRAM, input=ping, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"cannot write its replies (No space left on device)" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_an_edit_with_closed_outputs_succeeds(project):
    command = shlex.join([*PROGRAM, "write", "f", "-c", "x"])
    assert subprocess.run(["sh", "-c", f"{command} >&- 2>&-"]).returncode == 0
    assert (project / "f").read_text().strip() == "x"
