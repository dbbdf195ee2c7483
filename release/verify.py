"""Tries a built archive as a user would: install it, edit a file over MCP, refuse a forgery."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path

from betools_installer.fetch.source import ATTESTATION, CHECKSUMS
from betools_installer.messages import say
from betools_installer.sigstore.root import Log, trusted_root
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
        install = ("install", "--from", release_folder.resolve(), "--output", "json")

        first = json.loads(run(sys.executable, "-m", "betools", *install, "--dir", scratch / "first"))
        # Once more, by the frozen program's own installer.
        second = json.loads(run(first["path"], *install, "--dir", scratch / "second", env=environment))
        if second["version"] != version():
            raise ReleaseError(f"The archive holds version {second['version']}, not {version()}.")
        run(second["path"], "self", "check", "--dir", scratch / "second", env=environment)
        _edit_over_mcp(second["path"], scratch / "project", environment)
        shutil.copy(release_folder / CHECKSUMS, scratch)
        for log in trusted_root().tlogs:
            _refuse_a_forged_entry(second["path"], log, scratch, environment)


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


def _refuse_a_forged_entry(program: str, log: Log, folder: Path, environment: dict[str, str]) -> None:
    """The cryptography library loads each curve's code only when a key of that kind is used."""
    proof = {"logIndex": "0", "treeSize": "1", "rootHash": "", "hashes": [], "checkpoint": {"envelope": ""}}
    entry = {
        "logIndex": "0",
        "logId": {"keyId": b64encode(log.log_id.key_id).decode()},
        "kindVersion": {"kind": "dsse", "version": "0.0.1"},
        "integratedTime": str(int(log.public_key.valid_for.start.timestamp()) + 1),
        "inclusionPromise": {"signedEntryTimestamp": ""},
        "inclusionProof": proof,
        "canonicalizedBody": "",
    }
    bundle = {
        "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
        "verificationMaterial": {"certificate": {"rawBytes": "MAA="}, "tlogEntries": [entry]},
        "dsseEnvelope": {"payload": "", "payloadType": "", "signatures": [{"sig": ""}]},
    }
    (folder / ATTESTATION).write_text(json.dumps(bundle))
    words = ["install", "--from", str(folder), "--signer", "a/b", "--dir", str(folder), "--lang", "en"]
    said = subprocess.run([program, *words], env=environment, capture_output=True).stderr.decode().strip()
    if said != say("signature.log"):
        raise ReleaseError(f"The program did not get as far as checking a signature. It said:\n{said}")
