import hashlib
import os
import sys
import time
from pathlib import Path

import pytest

from betools.worker.checks import Edited
from betools.worker.text import SourceText
from tests.structure.helpers import replacing

HANGS = b"val x = 1\n@Test"
"""Kotlin's scanner loops in C on an annotation at the end of the file."""
CRASHES = b"".join(b" " * depth + b"if x:\n" for depth in range(512)) + b" " * 512 + b"y='s'\n"
"""Python's scanner overruns a buffer at this depth."""
SOUND = b"def f():\n    return g(1)\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


def text(path, data):
    return SourceText(path, hashlib.sha256(data).digest(), data)


def edited(path, data, old, new):
    after, edits = replacing(data, old, new)
    return Edited(text(path, data), text(path, after), edits)


def check(parser, *arguments):
    (result,) = parser.start_checks([edited(*arguments)]).results()
    return result


def status(pid):
    """The fields of /proc/PID/stat from the state on; none once the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def children(parent=None):
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return {pid for pid in pids if status(pid)[1:2] == [str(parent or os.getpid())]}


def is_running(pid):
    return status(pid)[:1] not in ([], ["Z"])


def cpu_seconds(pid):
    return int(status(pid)[11]) / os.sysconf("SC_CLK_TCK")


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result
