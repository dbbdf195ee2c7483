"""Shows a frozen program forged attestations, to prove that it holds all the code which checks real ones."""

import json
import subprocess
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from betools_installer.fetch.source import ATTESTATION
from betools_installer.messages import say
from betools_installer.sigstore.root import SHIPPED, read_root
from release.project import ReleaseError


def require_refusals(program: str, folder: Path, environment: dict[str, str]) -> None:
    """Try forgeries in `folder`, which holds a release's checksums."""
    with _empty_repository() as url:
        environment = {
            **environment,
            "BETTER_EDIT_TOOLS_TUF_URL": url,
            "no_proxy": "127.0.0.1",
            # These keep the program out of the user's own cache.
            "XDG_CACHE_HOME": str(folder / "cache"),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder / "cache"),
        }

        def require(expected: str, log_id: bytes, time: datetime) -> None:
            (folder / ATTESTATION).write_text(json.dumps(_forged_bundle(log_id, time)))
            words = [
                "install",
                "--from",
                str(folder),
                "--signer",
                "a/b",
                "--dir",
                str(folder),
                "--lang",
                "en",
            ]
            done = subprocess.run([program, *words], env=environment, capture_output=True)
            said = done.stderr.decode().strip()
            if expected not in said:
                raise ReleaseError(
                    f"The program did not get as far as checking a signature. It said:\n{said}"
                )

        # The cryptography library loads each curve's code only when a key of that kind is used.
        for log in read_root(SHIPPED).tlogs:
            require(say("signature.log"), log.log_id.key_id, log.public_key.valid_for.start)
        # python-tuf asks for this file only after it has checked the signatures of the keys that we ship.
        require("timestamp.json", b"an unknown log", datetime.now(UTC))


@contextmanager
def _empty_repository() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), _NotFound) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _NotFound(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the requests out of the build's output."""


def _forged_bundle(log_id: bytes, time: datetime) -> dict[str, object]:
    proof = {"logIndex": "0", "treeSize": "1", "rootHash": "", "hashes": [], "checkpoint": {"envelope": ""}}
    entry = {
        "logIndex": "0",
        "logId": {"keyId": b64encode(log_id).decode()},
        "kindVersion": {"kind": "dsse", "version": "0.0.1"},
        "integratedTime": str(int(time.timestamp()) + 1),
        "inclusionPromise": {"signedEntryTimestamp": ""},
        "inclusionProof": proof,
        "canonicalizedBody": "",
    }
    return {
        "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
        "verificationMaterial": {"certificate": {"rawBytes": "MAA="}, "tlogEntries": [entry]},
        "dsseEnvelope": {"payload": "", "payloadType": "", "signatures": [{"sig": ""}]},
    }
