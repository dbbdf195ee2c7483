"""A made-up program prints the same after a refactoring that leaves nothing."""

import re
import shutil
import subprocess
import sys

import pytest

import betools
from tests.refactor import javascript_programs, python_programs

NODE = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


def output_of(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("programs", "command", "count"),
    [
        (python_programs, [sys.executable, "-SB", "main.py"], 100),
        pytest.param(javascript_programs, ["node", "main.js"], 40, marks=NODE),
    ],
    ids=["python", "javascript"],
)
def test_a_program_does_what_it_did(w, programs, command, count):
    compared = 0
    for seed in range(count):
        for each in w.folder.iterdir():
            shutil.rmtree(each) if each.is_dir() else each.unlink()
        files, arguments = programs.program_and_call(seed)
        w.put(files)
        before = output_of(command)
        try:
            result = betools.refactor(**arguments)
        except (betools.ConflictError, betools.InvalidError):
            continue
        # A few programs hide their own names, and so fail or print an object's address.
        if re.fullmatch(r"(<\d+>\n?)+", before) and not result.left:
            assert output_of(command) == before, f"seed {seed}: {arguments}"
            compared += 1
    assert compared > count / 3
