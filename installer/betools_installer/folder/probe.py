"""Runs a program to see that it works."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.target import PROGRAM
from betools_installer.versions import version_in

_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": f"{PROGRAM} self check", "version": "1"},
}
_HANDSHAKE = (
    {"id": 1, "method": "initialize", "params": _HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


def reported_version(executable: Path) -> str:
    output = _run([str(executable), "--version"]).strip()
    if version_in(output) is None:
        raise InstallError("self_check_failed", "probe.no_version", output=repr(output[:200]))
    return output


def require_version(version: str, expected: str | None) -> None:
    if expected and version_in(version) != version_in(expected):
        raise InstallError("self_check_failed", "probe.wrong_version", version=version, expected=expected)


def require_handshake(executable: Path) -> None:
    requests = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in _HANDSHAKE)
    # The server takes its working folder for a workspace, and a check should leave no state for it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        output = _run([str(executable)], requests, scratch, BETTER_EDIT_SNAPSHOT_DIR=scratch)
    try:
        replies = {reply.get("id"): reply for reply in map(json.loads, output.strip().split("\n"))}
        works = replies[1]["result"]["protocolVersion"] and replies[2]["result"]["tools"]
    except (ValueError, LookupError, TypeError, AttributeError):
        works = False
    if not works:
        raise InstallError("self_check_failed", "probe.no_handshake", output=repr(output[:200]))


def _run(command: list[str], stdin: str = "", cwd: str | None = None, **variables: str) -> str:
    # A frozen parent would otherwise lend its own libraries to the child, and hide missing ones.
    environment = {**os.environ, **variables, "PYINSTALLER_RESET_ENVIRONMENT": "1"}
    if "_PYI_ARCHIVE_FILE" in environment:
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    try:
        done = subprocess.run(
            command,
            input=stdin.encode(),
            capture_output=True,
            cwd=cwd,
            env=environment,
            timeout=limits.PROBE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise InstallError("self_check_failed", "probe.silent", seconds=f"{error.timeout:g}") from error
    except OSError as error:
        raise InstallError("self_check_failed", "probe.cannot_run", reason=error.strerror) from error
    if done.returncode:
        output = repr(done.stderr.decode(errors="replace").strip().rpartition("\n")[2][-300:])
        raise InstallError("self_check_failed", "probe.failed", status=done.returncode, output=output)
    return done.stdout.decode(errors="replace")
