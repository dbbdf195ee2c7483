"""The worker in programs of several kinds, each run as a script with no `__main__` guard."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.worker.helpers import CRASHES, HANGS, children, cpu_seconds, eventually, is_running, on_linux

PRELUDE = f"""
import os, signal, sys
from betools.structure.results import GaveUp
from betools.worker.parser import Parser
from betools.worker.text import SourceText

HANGS, CRASHES = {HANGS!r}, {CRASHES!r}

def name_in(parser, data=b"def f(): pass", path="a.py"):
    try:
        return parser.syntax(SourceText(path, data, data)).outline()[0].name
    except GaveUp as error:
        return error.reason
"""
SURVIVES = "parser = Parser()\nprint(name_in(parser), name_in(parser, CRASHES), name_in(parser))"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
forked_or_spawned = pytest.mark.parametrize("is_own_program", [True, False], ids=["forked", "spawned"])


@pytest.fixture
def command(tmp_path):
    def write(program):
        (tmp_path / "host.py").write_text(PRELUDE + program)
        return [sys.executable, "-X", "dev", str(tmp_path / "host.py")]

    return write


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_script_is_not_run_again_and_exits_without_a_warning(command):
    assert output_of(command("print('once')\n" + SURVIVES)) == ["once", "f", "crash", "f"]


def test_the_working_folder_is_not_searched_for_modules(command, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "msgspec.py").write_text("open(__file__ + '.ran', 'w')")
    assert output_of(command("sys.path.insert(0, '')\n" + SURVIVES), cwd=project) == ["f", "crash", "f"]
    assert os.listdir(project) == ["msgspec.py"]


def test_start_up_code_that_prints_does_no_harm(command, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("print('hello', end='', flush=True)")
    program = f"os.environ['PYTHONPATH'] = {str(tmp_path / 'site')!r}\n"
    assert output_of(command(program + SURVIVES)) == ["f", "crash", "f"]


@posix_only
@pytest.mark.parametrize(
    "setting",
    [
        "sys.frozen = True; sys.executable = HOST",
        "sys.executable = HOST",
        "sys.executable = None",
        "sys.executable = '/nowhere/python'",
        "os.environ['PYTHONHOME'] = '/nowhere'",
    ],
)
def test_a_host_with_no_usable_interpreter_is_never_started_again(command, tmp_path, setting):
    host = tmp_path / "application"
    host.write_text('#!/bin/sh\ntouch "$0.ran"\n')
    host.chmod(0o755)
    assert output_of(command(f"HOST = {str(host)!r}\n{setting}\n{SURVIVES}")) == ["f", "crash", "f"]
    assert not (tmp_path / "application.ran").exists()


def test_where_no_process_can_be_started_questions_are_still_answered(command):
    program = """
def refuse():
    raise BlockingIOError
sys.executable = ""
if hasattr(os, "fork"):
    os.fork = refuse
print(name_in(Parser()))
"""
    assert output_of(command(program)) == ["f"]


@posix_only
def test_a_daemon_with_closed_streams_and_signals_of_its_own(command):
    program = """
sys.stdout = open(os.dup(1), "w", closefd=False)
os.closerange(0, 3)
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
"""
    assert output_of(command(program + SURVIVES)) == ["f", "crash", "f"]


@posix_only
def test_a_fork_of_the_host_has_its_own_worker_and_leaves_the_first_alone(command):
    program = """
import warnings
warnings.simplefilter("ignore", DeprecationWarning)  # Of a fork beside a thread.
parser = Parser()
name_in(parser)
child = os.fork()
own = "f" if child else "g"
names = {name_in(parser, f"def {own}(): return {n}".encode()) for n in range(200)}
if child:
    os.waitpid(child, 0)
print(*names, name_in(parser), flush=True)
"""
    assert output_of(command(program)) == ["g", "f", "f", "f"]


@on_linux
@forked_or_spawned
def test_the_worker_holds_no_descriptor_of_its_parent(command, tmp_path, is_own_program):
    program = f"""
os.set_inheritable(os.open({str(tmp_path)!r}, os.O_RDONLY), True)
print(name_in(Parser(is_own_program={is_own_program})), flush=True)
sys.stdin.read()
"""
    with subprocess.Popen(command(program), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        assert host.stdout.readline() == b"f\n"
        (worker,) = children(host.pid)
        held = {os.readlink(each) for each in Path(f"/proc/{worker}/fd").iterdir()} - {os.devnull}
        streams = {os.readlink(f"/proc/{host.pid}/fd/{number}") for number in range(3)}
    assert [each[:5] for each in held - streams] == ["pipe:"] * 3
    assert held.isdisjoint(streams)
    assert not is_running(worker)


@on_linux
@forked_or_spawned
def test_a_worker_that_spins_in_c_dies_with_its_killed_parent(command, is_own_program):
    program = f"""
from betools.worker import questions
questions._SECONDS_IF_SMALL = 60
signal.signal(signal.SIGIO, signal.SIG_IGN)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
parser = Parser(is_own_program={is_own_program})
print(name_in(parser, b"fun f() = 1\\n", "A.kt"), flush=True)
name_in(parser, HANGS, "A.kt")
"""
    with subprocess.Popen(command(program), stdout=subprocess.PIPE) as host:
        assert host.stdout.readline() == b"f\n"
        (worker,) = children(host.pid)
        idle = cpu_seconds(worker)
        assert eventually(lambda: cpu_seconds(worker) > idle + 0.1)
        host.kill()
    assert eventually(lambda: not is_running(worker))
