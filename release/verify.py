"""Tries a built archive as a user would: install it, edit a file over MCP, refuse a forgery."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from betools_installer.fetch.source import CHECKSUMS
from release.forgeries import require_refusals
from release.project import ReleaseError, run, version

BEFORE = "def greet():\r\n    return 'hello'\r\n\r\n\r\nprint(greet())\r\n"
AFTER = BEFORE.replace("hello", "你好").replace("greet", "greeting")
CLIENT = {"name": "release-check", "version": "1"}
# These load the native parts of a build: a grammar for the function, RE2, and SQLite for the history.
EDIT = {
    "file": "greet.py",
    "target": {"kind": "function", "value": "greet"},
    "content": "def greet():\n    return '你好'\n",
}
RENAME = {"path": "*.py", "old": r"(gre+t)\(", "content": r"\1ing(", "regex": True}
CONVERSATION: list[dict[str, object]] = [
    {
        "id": 1,
        "method": "initialize",
        "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT},
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "be-replace", "arguments": EDIT}},
    {"id": 3, "method": "tools/call", "params": {"name": "be-replace-all", "arguments": RENAME}},
]


def verify(release_folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = {**os.environ, "BETTER_EDIT_SNAPSHOT_DIR": str(scratch / "state")}
        environment.pop("BETTER_EDIT_TOOLS_VERSION", None)
        environment.pop("BETTER_EDIT_TOOLS_TRUST_ROOT", None)
        install = ("install", "--from", release_folder.resolve(), "--output", "json")

        first = json.loads(run(sys.executable, "-m", "betools", *install, "--dir", scratch / "first"))
        # Once more, by the frozen program's own installer.
        second = json.loads(run(first["path"], *install, "--dir", scratch / "second", env=environment))
        if second["version"] != version():
            raise ReleaseError(f"The archive holds version {second['version']}, not {version()}.")
        run(second["path"], "self", "check", "--dir", scratch / "second", env=environment)
        _edit_over_mcp(second["path"], scratch / "project", environment)
        shutil.copy(release_folder / CHECKSUMS, scratch)
        require_refusals(second["path"], scratch, environment)


def _edit_over_mcp(program: str, folder: Path, environment: dict[str, str]) -> None:
    # Plain JSON lines: the official client's dependencies lack wheels for some of the six platforms.
    requests = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in CONVERSATION)
    folder.mkdir()
    source = folder / "greet.py"
    source.write_bytes(BEFORE.encode())
    server = subprocess.run(
        [program], cwd=folder, env=environment, input=requests.encode(), capture_output=True
    )
    if server.returncode or source.read_bytes() != AFTER.encode():
        said = (server.stdout + server.stderr).decode(errors="replace")
        raise ReleaseError(f"The installed server did not make the edit. It said:\n{said}")
