"""A running server that a test talks to, one message at a time."""

import json
import shlex
import subprocess
from pathlib import Path

from tests.editor.programs import PROGRAM, tool_call


class Served:
    def __init__(self, *flags, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([*PROGRAM, *map(str, flags)], **pipes, **options)
        self.said = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.said += map(json.loads, self._process.communicate(timeout=60)[0].splitlines())

    def send(self, *lines):
        self._process.stdin.write(b"\n".join(lines) + b"\n")
        self._process.stdin.flush()

    def receive(self):
        self.said.append(json.loads(self._process.stdout.readline()))
        return self.said[-1]

    def call(self, tool, /, **arguments):
        """Return the text of the tool's reply, which for a refusal starts with its code."""
        self.send(tool_call(1, f"be-{tool}", **arguments))
        return self.receive()["result"]["content"][0]["text"]


def put(name, text=""):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def advised_glob(refusal):
    """Read the flag's value out of a refusal, as a shell would."""
    (glob,) = shlex.split(refusal.partition(" --allow ")[2].splitlines()[0])
    return glob
