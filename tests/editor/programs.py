"""Runs the program as a shell or an MCP client would."""

import json
import shutil
import subprocess
import sys

import pytest

PROGRAM = (sys.executable, "-m", "betools")


def cli(*words, stdin=b"", status=0, program=PROGRAM, **options):
    done = subprocess.run([*program, *words], input=stdin, capture_output=True, timeout=120, **options)
    assert b"Traceback" not in done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cli_json(*words, **options):
    return json.loads(cli(*words, "--output", "json", **options).stdout)


def request(identifier, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}).encode()


def tool_call(identifier, name, /, **arguments):
    return request(identifier, "tools/call", name=name, arguments=arguments)


def converse(lines, *flags, **options):
    """Sends the lines to a new server, and returns all its replies."""
    done = cli(*flags, stdin=b"\n".join(lines) + b"\n", **options)
    return [json.loads(line) for line in done.stdout.split(b"\n") if line]


def text_of(reply):
    return reply["result"]["content"][0]["text"]


def git(*words, stdin=None):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false")
    return subprocess.run(["git", *identity, *words], input=stdin, capture_output=True, check=True).stdout


def tree(folder):
    """Every file under a folder but git's own, by name."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".git/")}
